//! One type for every host, so that the download holds discovery only once.

use inforce_core::host::{Answer, Host, HostInfo, MemoryHost, Request, ZipHost};

use crate::js_host::JsHost;

pub enum AnyHost {
    Folder(JsHost),
    Zip(ZipHost),
    Tree(MemoryHost),
}

impl Host for AnyHost {
    fn info(&self) -> HostInfo {
        match self {
            Self::Folder(host) => host.info(),
            Self::Zip(host) => host.info(),
            Self::Tree(host) => host.info(),
        }
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        match self {
            Self::Folder(host) => host.answer(requests).await,
            Self::Zip(host) => host.answer(requests).await,
            Self::Tree(host) => host.answer(requests).await,
        }
    }
}
