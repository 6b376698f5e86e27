//! Summaries and links on their way out.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use inforce_core::discovery::Options;
use inforce_core::stored::link;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{App, Msg};
use crate::scanner::{Export, Job};

/// Browsers start a download some time after the click.
const KEEP_DOWNLOAD_MILLISECONDS: u32 = 60_000;

#[derive(Clone, PartialEq)]
pub struct SharedLink {
    pub url: String,
    /// Whether its address is one that nobody else can open.
    pub is_private: bool,
    pub has_local: bool,
    pub copied: bool,
}

impl App {
    pub(super) fn download(&mut self) {
        self.export(Export::Summary);
    }

    pub(super) fn copy_link(&mut self) {
        self.export(Export::Link(self.state.place.query.clone()));
    }

    /// A summary is of the files as they are, not of a pretended Windows checkout.
    fn export(&mut self, export: Export) {
        let Some(session) = &self.session else { return };
        if session.audit.has_files {
            let options = Options { local: self.state.share_local, windows: false, ..self.audit_options() };
            self.work(&Job::Store(options, export), &JsValue::UNDEFINED);
        } else {
            self.deliver(&export, export.of(&session.audit), None);
        }
    }

    pub(super) fn deliver(&mut self, export: &Export, text: String, viewer: Option<&str>) {
        let Some(audit) = self.session.as_ref().map(|session| &session.audit) else { return };
        if let Export::Summary = export {
            let name = Some(audit.provenance.name.as_str()).filter(|name| !name.is_empty());
            if save(&format!("{}.inforce.json", name.unwrap_or("project")), &text).is_err() {
                self.state.error = Some("this browser refused the download".into());
            }
            return;
        }
        // An embedder's own address is no viewer. A bare fragment can still be pasted into one.
        let here = window().location().href().ok().filter(|_| !self.state.embedded).unwrap_or_default();
        let viewer = viewer.and_then(link::viewer_address).or(here.split('#').next()).unwrap_or_default();
        let has_local = if audit.has_files { self.state.share_local } else { audit.local };
        let mut place = self.state.place.clone();
        if !has_local
            && audit
                .inventory
                .local_paths()
                .any(|path| place.source.as_ref().is_some_and(|source| source.is_within(path)))
        {
            (place.source, place.line) = (None, None);
        }
        let url = format!("{viewer}#{text}{}", place.link_suffix());
        // Absent on pages that are not served securely.
        let clipboard = window().navigator().clipboard();
        if !clipboard.is_undefined() {
            let written = JsFuture::from(clipboard.write_text(&url));
            self.scope.send_future(async { Msg::Copied(written.await.is_ok()) });
        }
        self.state.link = Some(SharedLink { is_private: is_private(viewer), url, has_local, copied: false });
    }
}

fn save(name: &str, json: &str) -> Result<(), JsValue> {
    let url = ObjectUrl::from(Blob::new_with_options(json, Some("application/json")));
    let anchor: web_sys::HtmlElement = document().create_element("a")?.unchecked_into();
    anchor.set_attribute("href", &url)?;
    anchor.set_attribute("download", name)?;
    anchor.click();
    Timeout::new(KEEP_DOWNLOAD_MILLISECONDS, move || drop(url)).forget();
    Ok(())
}

fn is_private(address: &str) -> bool {
    let Some(rest) = address.strip_prefix("https://").or(address.strip_prefix("http://")) else {
        return true;
    };
    let host = rest.split(['/', ':']).next().unwrap_or_default();
    let is_local = |ip: std::net::Ipv4Addr| ip.is_loopback() || ip.is_private() || ip.is_unspecified();
    !host.contains('.')
        || host.ends_with(".localhost")
        || host.ends_with(".local")
        || host.parse().is_ok_and(is_local)
}
