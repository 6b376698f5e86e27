//! Every path that discovery has seen, and git's view of it.

use compact_str::CompactString;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;
use rustc_hash::FxHashMap;

use crate::ProjectPath;
use crate::inventory::Omission;
use crate::path::split;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    File,
    Folder,
    Link,
    Special,
    /// A submodule, or another repository inside this one. It is listed only where an agent looks.
    Repository,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Tracked,
    Untracked,
    Ignored,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// Most fit without an allocation, and there may be millions.
    pub name: CompactString,
    pub kind: NodeKind,
    pub status: Status,
}

#[derive(Debug, Default)]
pub struct Tree {
    /// The listing of each folder that belongs to the project, sorted by name.
    pub(super) folders: FxHashMap<ProjectPath, Vec<Node>>,
    /// Ignored folders and other repositories' folders, listed because an agent looks in them.
    pub(super) ignored_folders: FxHashMap<ProjectPath, Vec<Node>>,
    /// Ignore patterns by the folder that they belong to. Later ones win.
    ignore_rules: FxHashMap<ProjectPath, Vec<gix_glob::Pattern>>,
    /// An ignore file could not be read.
    pub(super) lacks_ignore_rules: bool,
    pub(super) omissions: Vec<Omission>,
    /// Files and links that are tracked, or untracked and not ignored.
    pub path_count: usize,
}

impl Node {
    /// Whether a clean clone lacks it.
    pub fn is_local(&self) -> bool {
        self.status == Status::Ignored || (self.status == Status::Untracked && self.name.contains(".local."))
    }
}

impl Tree {
    pub fn listing(&self, folder: &str) -> Option<&[Node]> {
        self.folders.get(folder).or_else(|| self.ignored_folders.get(folder)).map(Vec::as_slice)
    }

    /// What is really at this path. Links are not followed.
    pub fn node(&self, path: &str) -> Option<&Node> {
        let (folder, name) = split(path);
        named(self.listing(folder)?, name)
    }

    /// The folders that belong to the project, in no order.
    pub fn folders(&self) -> impl Iterator<Item = (&ProjectPath, &[Node])> {
        self.folders.iter().map(|(folder, nodes)| (folder, nodes.as_slice()))
    }

    /// The files and links of a clean clone, in no order.
    pub fn files(&self) -> impl Iterator<Item = (&ProjectPath, &Node)> {
        let all = self.folders().flat_map(|(folder, nodes)| nodes.iter().map(move |node| (folder, node)));
        all.filter(|(_, node)| matches!(node.kind, NodeKind::File | NodeKind::Link) && !node.is_local())
    }

    pub(super) fn has_local(&self) -> bool {
        self.folders.values().flatten().any(Node::is_local)
    }

    pub(super) fn add_ignore_rules(&mut self, folder: &ProjectPath, file: &[u8]) {
        let patterns = gix_ignore::parse(file, false).map(|(pattern, _, _)| pattern);
        self.ignore_rules.entry(folder.clone()).or_default().extend(patterns);
    }

    /// Whether the project's own rules ignore this path or a folder above it. It need not exist.
    pub fn is_ignored(&self, path: &str, is_folder: bool) -> bool {
        path.match_indices('/').any(|(end, _)| self.rule_ignores(&path[..end], true))
            || (!path.is_empty() && self.rule_ignores(path, is_folder))
    }

    pub(super) fn rule_ignores(&self, path: &str, is_folder: bool) -> bool {
        let nearest_first = path.rmatch_indices('/').map(|(end, _)| (&path[..end], &path[end + 1..]));
        let verdict = nearest_first.chain([("", path)]).find_map(|(folder, inner)| {
            let name_start = inner.rfind('/').map(|slash| slash + 1);
            self.ignore_rules.get(folder)?.iter().rfind(|rule| {
                let mode = Mode::NO_MATCH_SLASH_LITERAL;
                rule.matches_repo_relative_path(
                    inner.into(),
                    name_start,
                    Some(is_folder),
                    Case::Sensitive,
                    mode,
                )
            })
        });
        verdict.is_some_and(|rule| !rule.is_negative())
    }
}

pub(super) fn named<'a>(nodes: &'a [Node], name: &str) -> Option<&'a Node> {
    nodes.binary_search_by(|node| node.name.as_str().cmp(name)).ok().map(|position| &nodes[position])
}
