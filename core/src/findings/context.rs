//! What one check may look at: the study, the project's paths, and files beyond the sources.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::study::Study;
use crate::ProjectPath;
use crate::discovery::{Node, NodeKind, Tree};

/// Files that checks asked for. `None` for one that could not be read.
pub(super) type Manifests = FxHashMap<ProjectPath, Option<Arc<str>>>;

pub(super) struct Context<'a> {
    pub study: &'a Study<'a>,
    pub tree: &'a Tree,
    pub manifests: &'a Manifests,
    /// What the check asked for and has not been read yet. It runs again once that is at hand.
    pub wanted: RefCell<Vec<ProjectPath>>,
    /// See [`Study::sees_everything`].
    pub can_tell_absence: bool,
}

impl<'a> Deref for Context<'a> {
    type Target = Study<'a>;

    fn deref(&self) -> &Study<'a> {
        self.study
    }
}

impl<'a> Context<'a> {
    /// What a clean clone has at this path. Findings never depend on a listing of local files.
    pub fn node(&self, path: &str) -> Option<&'a Node> {
        self.tree.node(path).filter(|node| !node.is_local())
    }

    pub fn listing(&self, folder: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.tree.listing(folder).unwrap_or_default().iter().filter(|node| !node.is_local())
    }

    /// Whether git would ignore it, so that it may well be generated.
    pub fn is_ignored(&self, path: &str) -> bool {
        self.tree.is_ignored(path, true)
    }

    /// The text of a regular file.
    pub fn manifest(&self, path: &ProjectPath) -> Option<&'a str> {
        self.node(path).filter(|node| node.kind == NodeKind::File).and_then(|_| self.read(path))
    }

    /// A link's target as it is written.
    pub fn link_text(&self, path: &ProjectPath) -> Option<&'a str> {
        self.node(path).filter(|node| node.kind == NodeKind::Link).and_then(|_| self.read(path))
    }

    fn read(&self, path: &ProjectPath) -> Option<&'a str> {
        let known = self.manifests.get(path);
        if known.is_none() {
            self.wanted.borrow_mut().push(path.clone());
        }
        known?.as_deref()
    }
}
