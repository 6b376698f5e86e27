//! The one boundary to the outside. A host answers batches of requests and decides nothing.

mod archive;
mod memory;
mod revision;

pub use archive::{ZipError, ZipHost};
pub use memory::{MemoryFile, MemoryHost, TreeManifest};
pub use revision::{RevisionError, RevisionHost};

use compact_str::CompactString;

use crate::ProjectPath;

/// Paths below `.git` name the git directory, wherever that really is. No other requested path
/// passes through a link, as far as the core can tell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    List(ProjectPath),
    /// Up to `length` bytes. Fewer come back at the end of the file.
    Read {
        path: ProjectPath,
        offset: u64,
        length: u64,
    },
    /// A symlink's target, as written.
    Link(ProjectPath),
}

#[derive(Clone, Debug)]
pub enum Answer {
    Entries(Vec<DirEntry>),
    Bytes(Vec<u8>),
    Target(String),
    Cannot,
}

#[derive(Clone, Debug)]
pub struct DirEntry {
    pub name: CompactString,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A pipe, socket or device. It is never opened.
    Special,
}

/// How a host shows symlinks in a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkView {
    #[default]
    Marked,
    /// Left out, as in Chromium.
    Hidden,
    /// Left out or shown as their targets, so only the git index can tell.
    Unmarked,
}

#[derive(Clone, Debug, Default)]
pub struct HostInfo {
    /// The folder's name.
    pub name: String,
    pub links: LinkView,
    /// Listings may lack files that exist, as with a browser's folder input.
    pub partial_listings: bool,
    /// The files stand for a git checkout, even with no `.git` among them.
    pub is_checkout: bool,
    /// Every file is tracked, so ignore rules hide none.
    pub all_tracked: bool,
    /// It was given names that point outside the root, and lists none of them.
    pub has_outside_names: bool,
    pub revision: Option<String>,
    /// Where the root is, to recognise absolute references that stay inside it. Never stored.
    pub absolute_root: Option<String>,
}

pub trait Host {
    fn info(&self) -> HostInfo;

    /// A hint before the walk: these folders will be listed, so a host may read ahead.
    fn expect_folders(&self, _tracked: &dyn Fn() -> Vec<ProjectPath>) {}

    /// One answer for each request, in the same order.
    fn answer(&self, requests: &[Request]) -> impl Future<Output = Vec<Answer>>;
}

impl Request {
    /// Reads one byte more than `limit`, so that a larger file shows.
    pub(crate) fn whole(path: ProjectPath, limit: u64) -> Self {
        Self::Read { path, offset: 0, length: limit + 1 }
    }
}

impl Answer {
    pub(crate) fn bytes(self) -> Option<Vec<u8>> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    pub(crate) fn entries(self) -> Option<Vec<DirEntry>> {
        if let Self::Entries(entries) = self { Some(entries) } else { None }
    }

    /// The requested range of a file that is held whole.
    pub fn range_of(bytes: &[u8], offset: u64, length: u64) -> Self {
        let clamp = |at: u64| at.min(bytes.len() as u64) as usize;
        Self::Bytes(bytes[clamp(offset)..clamp(offset.saturating_add(length))].to_vec())
    }
}

pub(crate) async fn ask(host: &impl Host, request: Request) -> Answer {
    host.answer(&[request]).await.pop().unwrap_or(Answer::Cannot)
}
