//! A project held in memory, as a file-tree manifest describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Answer, DirEntry, EntryKind, Host, HostInfo, Request};
use crate::ProjectPath;
use crate::limits::LIMITS;

/// A JSON of paths with their text or link targets, with which any program can ask for an audit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TreeManifest {
    #[serde(default)]
    pub name: String,
    pub files: BTreeMap<ProjectPath, MemoryFile>,
    /// Links, for those who prefer them apart from `files`.
    #[serde(default, alias = "links", skip_serializing_if = "BTreeMap::is_empty")]
    pub symlinks: BTreeMap<ProjectPath, String>,
    /// Whether the root is a git top level. Most agents look above the start folder only then.
    #[serde(default)]
    pub git: Option<bool>,
}

impl TreeManifest {
    /// A path that is given as a file and also holds others.
    pub(crate) fn clash(&self) -> Option<&str> {
        let is_file = |path: &&str| self.files.contains_key(*path) || self.symlinks.contains_key(*path);
        let paths = self.files.keys().chain(self.symlinks.keys());
        paths.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).find(is_file)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a file's text, {\"link\": TARGET}, or null for a file without text")]
pub enum MemoryFile {
    Text(String),
    Link {
        link: String,
    },
    /// It exists, but its text was left out.
    Unread,
}

/// Folder listings, made from a flat list of paths.
#[derive(Debug, Default)]
pub(super) struct Listings(BTreeMap<ProjectPath, BTreeMap<String, EntryKind>>);

impl Listings {
    pub(super) fn add(&mut self, path: &ProjectPath, kind: EntryKind) {
        // The walk stops at this depth, and each further level would hold all the names above it.
        let (mut path, mut kind) = match path.match_indices('/').nth(LIMITS.folder_depth) {
            Some((end, _)) => (ProjectPath::trusted(&path[..end]), EntryKind::Folder),
            None => (path.clone(), kind),
        };
        if kind == EntryKind::Folder {
            self.0.entry(path.clone()).or_default();
        }
        while !path.is_root() {
            let parent = path.parent();
            let names = self.0.entry(parent.clone()).or_default();
            if names.insert(path.name().into(), kind).is_some() {
                break;
            }
            (path, kind) = (parent, EntryKind::Folder);
        }
    }

    pub(super) fn answer(&self, folder: &ProjectPath) -> Answer {
        let entry = |(name, kind): (&String, &EntryKind)| DirEntry { name: name.into(), kind: *kind };
        match self.0.get(folder) {
            Some(names) => Answer::Entries(names.iter().map(entry).collect()),
            None if folder.is_root() => Answer::Entries(Vec::new()),
            None => Answer::Cannot,
        }
    }
}

#[derive(Debug)]
pub struct MemoryHost {
    pub info: HostInfo,
    files: BTreeMap<ProjectPath, MemoryFile>,
    listings: Listings,
}

impl MemoryHost {
    pub fn new(manifest: TreeManifest) -> Self {
        let TreeManifest { name, mut files, symlinks, git } = manifest;
        files.extend(symlinks.into_iter().map(|(path, link)| (path, MemoryFile::Link { link })));
        let mut listings = Listings::default();
        for (path, file) in &files {
            let is_link = matches!(file, MemoryFile::Link { .. });
            listings.add(path, if is_link { EntryKind::Link } else { EntryKind::File });
        }
        let info = HostInfo { name, is_checkout: git.unwrap_or(true), ..HostInfo::default() };
        Self { info, files, listings }
    }
}

impl Host for MemoryHost {
    fn info(&self) -> HostInfo {
        self.info.clone()
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        let answer = |request: &Request| match request {
            Request::List(folder) => self.listings.answer(folder),
            Request::Read { path, offset, length } => match self.files.get(path) {
                Some(MemoryFile::Text(text)) => Answer::range_of(text.as_bytes(), *offset, *length),
                _ => Answer::Cannot,
            },
            Request::Link(path) => match self.files.get(path) {
                Some(MemoryFile::Link { link }) => Answer::Target(link.clone()),
                _ => Answer::Cannot,
            },
        };
        requests.iter().map(answer).collect()
    }
}
