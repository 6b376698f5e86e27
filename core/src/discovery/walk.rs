//! Builds the tree from the git index and the host's listings. It goes level by level, so that it
//! never asks for anything below a link.

use rustc_hash::FxHashMap;

use super::tree::{Node, NodeKind, Status, Tree, named};
use crate::git::{Index, Tracked};
use crate::host::{Answer, DirEntry, EntryKind, Host, HostInfo, LinkView, Request};
use crate::inventory::{Gap, Omission};
use crate::limits::{LIMITS, is_too_deep};
use crate::order::Order;
use crate::path::split;
use crate::{ProjectPath, parallel};

/// Small enough for progress to move and for the path limit to stop a runaway level.
const FOLDERS_PER_BATCH: usize = 2048;

pub(super) struct Walker<'a> {
    info: &'a HostInfo,
    /// What the index has in each folder.
    tracked: FxHashMap<&'a str, Vec<(&'a str, Tracked)>>,
    links_are_flattened: bool,
}

impl<'a> Walker<'a> {
    pub fn new(info: &'a HostInfo, index: Option<&'a Index>, links_are_flattened: bool) -> Self {
        Self { info, tracked: index.map(by_folder).unwrap_or_default(), links_are_flattened }
    }

    /// The tracked paths alone, without asking the host.
    pub fn index_only(&self) -> Tree {
        let mut tree = Tree::default();
        for (folder, names) in &self.tracked {
            let nodes = names.iter().map(|(name, kind)| self.unlisted(name, *kind)).collect();
            tree.insert(ProjectPath::trusted(folder), nodes);
        }
        tree
    }

    pub async fn walk(&self, host: &impl Host, mut tree: Tree, progress: &impl Fn(usize)) -> Tree {
        host.expect_folders(&|| self.tracked.keys().map(|folder| ProjectPath::trusted(folder)).collect());
        let mut waiting = std::collections::VecDeque::from([ProjectPath::root()]);
        while !waiting.is_empty() {
            if tree.path_count + tree.folders.len() > LIMITS.paths {
                tree.omissions.push(Omission { path: ProjectPath::root(), cause: Gap::TooManyPaths });
                break;
            }
            let folders: Vec<_> = waiting.drain(..waiting.len().min(FOLDERS_PER_BATCH)).collect();
            let requests: Vec<_> = folders.iter().cloned().map(Request::List).collect();
            let mut listed = Vec::new();
            let answers = folders.into_iter().zip(host.answer(&requests).await).collect();
            let merged = parallel::map_owned(answers, 32, |(folder, answer): (ProjectPath, Answer)| {
                let is_own = folder.is_root() || self.tracked.contains_key(folder.as_str());
                let entries = answer.entries().map(|entries| {
                    (is_own || !entries.iter().any(|entry| entry.name == ".git"))
                        .then(|| self.merge(&folder, entries))
                });
                (folder, entries)
            });
            for (folder, nodes) in merged {
                match nodes {
                    Some(Some(nodes)) => listed.push((folder, nodes)),
                    Some(None) => tree.set_apart(folder),
                    None if folder.is_garbled() => tree.leave_out(folder, Gap::FolderNameNotUtf8),
                    None => tree.leave_out(folder, Gap::UnreadableFolder),
                }
            }
            read_ignore_files(host, &listed, &mut tree).await;
            let ignored = parallel::map(&listed, 256, |(folder, nodes)| tree.ignored_among(folder, nodes));
            for ((folder, mut nodes), ignored) in listed.into_iter().zip(ignored) {
                ignored.into_iter().for_each(|position| nodes[position].status = Status::Ignored);
                let entered = nodes
                    .iter()
                    .filter(|node| node.kind == NodeKind::Folder && node.status != Status::Ignored);
                for inner in entered.map(|node| folder.child(&node.name)) {
                    if is_too_deep(&inner) {
                        tree.leave_out(inner, Gap::FolderTooDeep)
                    } else {
                        waiting.push_back(inner)
                    }
                }
                tree.insert(folder, nodes);
            }
            progress(tree.path_count);
        }
        tree
    }

    /// One folder's listing, corrected by the index where the host cannot be trusted.
    fn merge(&self, folder: &str, entries: Vec<DirEntry>) -> Vec<Node> {
        let status = if self.info.all_tracked { Status::Tracked } else { Status::Untracked };
        let mut nodes = nodes_from(entries, status);
        let (mut position, mut unlisted) = (0, Vec::new());
        for (name, kind) in self.tracked.get(folder).into_iter().flatten() {
            while nodes.get(position).is_some_and(|node| node.name.as_str() < *name) {
                position += 1;
            }
            let is_link = *kind == Tracked::Link && !self.links_are_flattened;
            match nodes.get_mut(position).filter(|node| node.name == *name) {
                Some(node) => {
                    node.status = Status::Tracked;
                    if is_link && self.info.links == LinkView::Unmarked {
                        node.kind = NodeKind::Link;
                    } else if *kind == Tracked::Submodule && node.kind == NodeKind::Folder {
                        node.kind = NodeKind::Repository;
                    }
                }
                None if self.info.partial_listings || (self.info.links != LinkView::Marked && is_link) => {
                    unlisted.push(self.unlisted(name, *kind));
                }
                None => {}
            }
        }
        if !unlisted.is_empty() {
            nodes.append(&mut unlisted);
            nodes.order_by(|a, b| a.name.cmp(&b.name));
        }
        nodes
    }

    fn unlisted(&self, name: &str, kind: Tracked) -> Node {
        let kind = match kind {
            Tracked::Link if !self.links_are_flattened => NodeKind::Link,
            Tracked::File | Tracked::Link => NodeKind::File,
            Tracked::Folder => NodeKind::Folder,
            Tracked::Submodule => NodeKind::Repository,
        };
        Node { name: name.into(), kind, status: Status::Tracked }
    }
}

/// Sorted, and without any name that could lead elsewhere.
pub(super) fn nodes_from(entries: Vec<DirEntry>, status: Status) -> Vec<Node> {
    let node = |entry: DirEntry| {
        let kind = match entry.kind {
            EntryKind::File => NodeKind::File,
            EntryKind::Folder => NodeKind::Folder,
            EntryKind::Link => NodeKind::Link,
            EntryKind::Special => NodeKind::Special,
        };
        Node { name: entry.name, kind, status }
    };
    let mut nodes: Vec<_> = entries.into_iter().filter(|entry| is_plain(&entry.name)).map(node).collect();
    nodes.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    nodes
}

fn is_plain(name: &str) -> bool {
    !matches!(name, "" | "." | ".." | ".git") && !name.contains('/')
}

fn by_folder(index: &Index) -> FxHashMap<&str, Vec<(&str, Tracked)>> {
    let mut folders: FxHashMap<&str, Vec<(&str, Tracked)>> = FxHashMap::default();
    folders.insert("", Vec::new());
    let entries: Vec<_> = index
        .entries()
        .filter_map(|(path, kind)| Some((split(str::from_utf8(path).ok()?.trim_end_matches('/')), kind)))
        .collect();
    // The index is sorted, so a folder's files come in runs.
    for run in entries.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let ((own, _), _) = run[0];
        if !folders.contains_key(own) && (is_too_deep(own) || !own.split('/').all(is_plain)) {
            continue;
        }
        let mut folder = own;
        let mut is_new = !folders.contains_key(folder);
        let names =
            run.iter().filter(|((_, name), _)| is_plain(name)).map(|((_, name), kind)| (*name, *kind));
        folders.entry(own).or_default().extend(names);
        while is_new {
            let (parent, name) = split(folder);
            is_new = !folders.contains_key(parent);
            folders.entry(parent).or_default().push((name, Tracked::Folder));
            folder = parent;
        }
    }
    for names in folders.values_mut() {
        names.order_by_key(|(name, _)| *name);
        names.dedup_by_key(|(name, _)| *name);
    }
    folders
}

async fn read_ignore_files(host: &impl Host, listed: &[(ProjectPath, Vec<Node>)], tree: &mut Tree) {
    let has_rules =
        |nodes: &[Node]| named(nodes, ".gitignore").is_some_and(|node| node.kind == NodeKind::File);
    let folders: Vec<_> =
        listed.iter().filter(|(_, nodes)| has_rules(nodes)).map(|(folder, _)| folder).collect();
    let read = |folder: &&ProjectPath| Request::whole(folder.child(".gitignore"), LIMITS.file_bytes);
    let requests: Vec<_> = folders.iter().map(read).collect();
    for (folder, answer) in folders.into_iter().zip(host.answer(&requests).await) {
        match answer.bytes() {
            Some(rules) => tree.add_ignore_rules(folder, &rules),
            None => tree.lacks_ignore_rules = true,
        }
    }
}

impl Tree {
    fn insert(&mut self, folder: ProjectPath, nodes: Vec<Node>) {
        for node in nodes.iter().filter(|node| node.status != Status::Ignored) {
            match node.kind {
                NodeKind::Folder => {}
                NodeKind::Repository => {
                    self.omissions
                        .push(Omission { path: folder.child(&node.name), cause: Gap::NestedRepository });
                }
                _ => self.path_count += 1,
            }
        }
        self.folders.insert(folder, nodes);
    }

    fn leave_out(&mut self, folder: ProjectPath, cause: Gap) {
        self.folders.insert(folder.clone(), Vec::new());
        self.omissions.push(Omission { path: folder, cause });
    }

    /// An untracked repository is no part of this one, so a clean clone lacks it.
    fn set_apart(&mut self, folder: ProjectPath) {
        let siblings = self.folders.get_mut(split(&folder).0).into_iter().flatten();
        for node in siblings.filter(|node| node.name == folder.name()) {
            (node.kind, node.status) = (NodeKind::Repository, Status::Ignored);
        }
        self.omissions.push(Omission { path: folder, cause: Gap::NestedRepository });
    }

    /// Rules are tried on untracked names only, which in most folders means on none.
    fn ignored_among(&self, folder: &ProjectPath, nodes: &[Node]) -> Vec<usize> {
        let in_ignored_folder = std::cell::LazyCell::new(|| self.is_ignored(folder, true));
        let is_ignored = |node: &Node| {
            node.status == Status::Untracked
                && (*in_ignored_folder
                    || self.rule_ignores(&folder.child(&node.name), node.kind == NodeKind::Folder))
        };
        (0..nodes.len()).filter(|position| is_ignored(&nodes[*position])).collect()
    }
}
