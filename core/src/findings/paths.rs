//! Questions about all of a project's paths, answered from one index of their names.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Context;
use crate::ProjectPath;
use crate::discovery::{NodeKind, Tree};

/// A name that more folders have than this tells nothing, and whatever is asked of it is taken to exist.
pub(super) const NAMESAKES: usize = 2_000;

pub(super) struct Names {
    /// Sorted.
    folders: Vec<ProjectPath>,
    /// The hash of each name with the position of its folder, sorted.
    names: Vec<(u32, u32)>,
    extensions: FxHashSet<u32>,
}

fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

impl Names {
    pub fn new(tree: &Tree) -> Self {
        let mut listings: Vec<_> = tree.folders().collect();
        listings.sort_unstable_by_key(|(folder, _)| *folder);
        let (mut names, mut extensions) = (Vec::with_capacity(tree.path_count), FxHashSet::default());
        for ((_, nodes), position) in listings.iter().zip(0..) {
            for node in nodes.iter().filter(|node| !node.is_local()) {
                names.push((hash(&node.name), position));
                extensions.extend(node.name.rsplit_once('.').map(|(_, extension)| hash(extension)));
            }
        }
        names.sort_unstable();
        Self { folders: listings.into_iter().map(|(folder, _)| folder.clone()).collect(), names, extensions }
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.contains(&hash(extension))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Presence {
    There,
    /// Ignored, or behind a link or in a submodule.
    Unknown,
    /// In another letter case.
    Misspelt(ProjectPath),
    /// Only this many of its first parts exist.
    Missing(usize),
}

impl<'a> Context<'a> {
    pub fn names(&self) -> &'a Names {
        self.study.names.get_or_init(|| Names::new(self.tree))
    }

    /// The folders that hold something of this name, sorted.
    pub fn folders_with<'n>(&'n self, name: &'n str) -> impl Iterator<Item = &'a ProjectPath> + 'n {
        let (index, wanted) = (self.names(), hash(name));
        let from = index.names.partition_point(|(hash, _)| *hash < wanted);
        let alike = index.names[from..].iter().take_while(move |(hash, _)| *hash == wanted);
        alike
            .map(|(_, position)| &index.folders[*position as usize])
            .filter(move |folder| self.child(folder, name).is_some())
    }

    pub fn child(&self, folder: &str, name: &str) -> Option<NodeKind> {
        let nodes = self.tree.listing(folder)?;
        let node = &nodes[nodes.binary_search_by(|node| node.name.as_str().cmp(name)).ok()?];
        (!node.is_local()).then_some(node.kind)
    }

    /// Does not ask whether git would ignore what is missing, which costs far more.
    pub fn presence(&self, path: &ProjectPath) -> Presence {
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        for (depth, end) in ends.enumerate().filter(|_| !path.is_root()) {
            let (folder, name) = crate::path::split(&path[..end]);
            match self.child(folder, name) {
                Some(NodeKind::Link | NodeKind::Repository) if end < path.len() => return Presence::Unknown,
                Some(NodeKind::Folder) if self.tree.listing(&path[..end]).is_none() => {
                    return Presence::Unknown;
                }
                Some(_) => {}
                None => {
                    let other = self
                        .listing(folder)
                        .find(|node| end == path.len() && node.name.eq_ignore_ascii_case(name));
                    return other.map_or(Presence::Missing(depth), |node| {
                        Presence::Misspelt(path.parent().child(&node.name))
                    });
                }
            }
        }
        Presence::There
    }
}
