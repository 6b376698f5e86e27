//! Reads a git directory through a host. It starts no process and acts on no setting that could.

mod index;
mod objects;
mod refs;

use std::cell::RefCell;

pub(crate) use index::{Index, Tracked};
pub(crate) use objects::Object;

use crate::ProjectPath;
use crate::host::{Host, Request, ask};
use crate::limits::LIMITS;

pub(crate) struct GitDir<'a, H> {
    host: &'a H,
    hash: gix_hash::Kind,
    /// With `core.symlinks = false`, git checks links out as text files.
    pub flattens_links: bool,
    store: RefCell<objects::Store>,
}

impl<'a, H: Host> GitDir<'a, H> {
    pub async fn open(host: &'a H) -> Self {
        let store = RefCell::default();
        let mut git = Self { host, hash: gix_hash::Kind::Sha1, flattens_links: false, store };
        let config = git.text("config").await.unwrap_or_default().replace([' ', '\t'], "");
        let has = |setting: &str| config.lines().any(|line| line.eq_ignore_ascii_case(setting));
        if has("objectformat=sha256") {
            git.hash = gix_hash::Kind::Sha256;
        }
        git.flattens_links = has("symlinks=false");
        git
    }

    pub async fn file(&self, name: &str) -> Option<Vec<u8>> {
        let bytes = self.range(name, 0, LIMITS.unpacked_bytes + 1).await?;
        (bytes.len() as u64 <= LIMITS.unpacked_bytes).then_some(bytes)
    }

    async fn text(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.file(name).await?).into())
    }

    async fn range(&self, name: &str, offset: u64, length: u64) -> Option<Vec<u8>> {
        ask(self.host, Request::Read { path: inside_git(name)?, offset, length }).await.bytes()
    }

    async fn names(&self, folder: &str) -> Option<Vec<String>> {
        let entries = ask(self.host, Request::List(inside_git(folder)?)).await.entries()?;
        Some(entries.into_iter().map(|entry| entry.name.into()).collect())
    }
}

/// Names come from files such as `HEAD`, so one may try to climb out.
fn inside_git(name: &str) -> Option<ProjectPath> {
    ProjectPath::trusted(".git").join(name).filter(|path| path.is_within(".git"))
}
