//! The tree with what has been read of it so far. Every question about it either has an answer or
//! names the request that it waits for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::tree::{Node, NodeKind, Status, Tree};
use super::walk::nodes_from;
use crate::ProjectPath;
use crate::git::{GitDir, Index};
use crate::host::{Answer, Host, LinkView, Request};
use crate::inventory::{Gap, Link, LinkTarget, Omission};
use crate::limits::LIMITS;

/// Reads are asked for a few at a time, so that the limit on all text holds memory down.
const READS_PER_BATCH: usize = 64;

pub(super) type Content = Result<Arc<[u8]>, Gap>;

#[derive(Default)]
pub(super) struct Files {
    pub tree: Tree,
    pub index: Option<Index>,
    pub absolute_root: Option<String>,
    /// Folders that a user asked about, by the names given.
    pub entered: Vec<ProjectPath>,
    /// Whether agents look only in the root's own places, for a first glance.
    pub root_only: bool,
    contents: FxHashMap<ProjectPath, Content>,
    content_bytes: u64,
    link_texts: FxHashMap<ProjectPath, Option<String>>,
}

/// Which checkout to see.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub local: bool,
    pub flatten_links: bool,
}

pub(super) struct Resolved {
    pub end: End,
    /// The links passed on the way.
    pub links: Vec<Link>,
    pub local: bool,
}

#[derive(PartialEq)]
pub(super) enum End {
    File(ProjectPath),
    Folder(ProjectPath),
    /// At this link or unopenable file.
    Gap(ProjectPath, Gap),
    Missing,
}

impl Files {
    pub fn content(&self, path: &ProjectPath) -> Result<Content, Request> {
        if self.tree.node(path).is_some_and(|node| node.kind == NodeKind::Link) {
            return Ok(self.link_text(path)?.map(|text| text.as_bytes().into()).ok_or(Gap::Unreadable));
        }
        self.contents.get(path).cloned().ok_or_else(|| Request::whole(path.clone(), LIMITS.file_bytes))
    }

    fn link_text(&self, path: &ProjectPath) -> Result<Option<&str>, Request> {
        self.link_texts.get(path).map(Option::as_deref).ok_or_else(|| Request::Link(path.clone()))
    }

    /// Where a path written in `folder` leads, if that is inside the root.
    pub fn locate(&self, folder: &ProjectPath, written: &str) -> Option<ProjectPath> {
        folder.join(written).or_else(|| {
            let inner = written.strip_prefix(self.absolute_root.as_deref()?.trim_end_matches('/'))?;
            inner.strip_prefix('/')?.parse().ok()
        })
    }

    pub fn resolve(&self, path: &ProjectPath, view: View) -> Result<Resolved, Request> {
        let (mut path, mut links) = (path.clone(), Vec::<Link>::new());
        let mut local = false;
        let end = 'hop: loop {
            let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
            let end = loop {
                let Some(end) = ends.next().filter(|_| !path.is_root()) else {
                    break End::Folder(path.clone());
                };
                let (here, is_last) = (&path[..end], end == path.len());
                let (folder, name) = crate::path::split(here);
                let listing =
                    self.tree.listing(folder).ok_or_else(|| Request::List(ProjectPath::trusted(folder)))?;
                let Some(node) =
                    super::tree::named(listing, name).filter(|node| view.local || !node.is_local())
                else {
                    break End::Missing;
                };
                local = node.is_local();
                match node.kind {
                    NodeKind::Folder | NodeKind::Repository => {}
                    NodeKind::Link if !view.flatten_links || node.is_local() => {
                        let link = self.link(ProjectPath::trusted(here), local, &links)?;
                        links.push(link.clone());
                        match link.target {
                            LinkTarget::Broken(gap) => break End::Gap(link.path, gap),
                            LinkTarget::Inside(target) => {
                                drop(ends);
                                path = target.child(path.below(&link.path).unwrap_or_default());
                                continue 'hop;
                            }
                        }
                    }
                    _ if !is_last => break End::Missing,
                    NodeKind::Special => break End::Gap(path.clone(), Gap::NotAFile),
                    NodeKind::File | NodeKind::Link => break End::File(path.clone()),
                }
            };
            break end;
        };
        Ok(Resolved { end, links, local })
    }

    fn link(&self, path: ProjectPath, local: bool, passed: &[Link]) -> Result<Link, Request> {
        let target = match self.link_text(&path)? {
            None => Err(Gap::LinkUnreadable),
            Some(_) if passed.len() >= LIMITS.link_hops => Err(Gap::LinkLoops),
            Some(text) => self.locate(&path.parent(), text).ok_or(Gap::LinkLeavesRoot),
        };
        Ok(Link { path, target: target.map_or_else(LinkTarget::Broken, LinkTarget::Inside), local })
    }

    /// The folders that the walk did not go into.
    pub fn unlisted_folders(&self, local: bool) -> impl Iterator<Item = Omission> {
        let seen = self
            .tree
            .omissions
            .iter()
            .filter(move |omission| local || !self.tree.node(&omission.path).is_some_and(Node::is_local));
        seen.cloned().map(|omission| {
            let entered = omission.cause == Gap::NestedRepository
                && self.entered.iter().any(|folder| folder.is_within(&omission.path));
            if entered { Omission { cause: Gap::EnteredRepository, ..omission } } else { omission }
        })
    }

    /// Asks the host. What it cannot give is remembered too, so nothing is asked twice.
    pub async fn fetch(&mut self, host: &impl Host, requests: Vec<Request>) {
        // A host that does not mark links would follow one if asked about it.
        let asks_for_links = host.info().links == LinkView::Marked;
        let (asked, unasked): (Vec<_>, Vec<_>) =
            requests.into_iter().partition(|request| asks_for_links || !matches!(request, Request::Link(_)));
        let mut unknown_links = unasked;
        for batch in asked.chunks(READS_PER_BATCH) {
            let over_limit = self.content_bytes > LIMITS.text_bytes;
            let mut answers = if over_limit { Vec::new() } else { host.answer(batch).await }.into_iter();
            for request in batch {
                match (request, answers.next().unwrap_or(Answer::Cannot)) {
                    (Request::List(folder), answer) => {
                        // What a submodule holds is not local, as what an ignored folder holds is.
                        let status = self.tree.node(folder).map_or(Status::Ignored, |node| node.status);
                        let nodes = nodes_from(answer.entries().unwrap_or_default(), status);
                        self.tree.ignored_folders.insert(folder.clone(), nodes);
                    }
                    (Request::Link(path), Answer::Target(text)) => {
                        drop(self.link_texts.insert(path.clone(), Some(text)))
                    }
                    (Request::Link(_), _) => unknown_links.push(request.clone()),
                    (Request::Read { path, .. }, answer) => {
                        let content: Content = match answer.bytes() {
                            Some(bytes) if bytes.len() as u64 > LIMITS.file_bytes => Err(Gap::TooLarge),
                            Some(bytes) => Ok(bytes.into()),
                            None if over_limit => Err(Gap::TooMuchText),
                            None if path.is_garbled() => Err(Gap::NameNotUtf8),
                            None => Err(Gap::Unreadable),
                        };
                        self.content_bytes += content.as_ref().map_or(0, |bytes| bytes.len() as u64);
                        self.contents.insert(path.clone(), content);
                    }
                }
            }
        }
        if !unknown_links.is_empty() {
            self.recover_links(host, unknown_links).await;
        }
    }

    /// Git stores a link's target as a blob, which the index names.
    async fn recover_links(&mut self, host: &impl Host, requests: Vec<Request>) {
        let git = GitDir::open(host).await;
        for request in requests {
            let Request::Link(path) = request else { continue };
            let blob = match self.index.as_ref().and_then(|index| index.blob(&path)) {
                Some(id) => git.object(id).await,
                None => None,
            };
            self.link_texts.insert(path, blob.map(|blob| String::from_utf8_lossy(&blob.data).into()));
        }
    }

    /// Fetches until the question has an answer.
    pub async fn settle<T>(&mut self, host: &impl Host, question: impl Fn(&Self) -> Result<T, Request>) -> T {
        loop {
            match question(self) {
                Ok(answer) => return answer,
                Err(request) => self.fetch(host, vec![request]).await,
            }
        }
    }

    /// The text of a file at a fixed path, such as the config. `None` if there is no such file.
    pub async fn text(&mut self, host: &impl Host, path: &str, view: View) -> Option<Result<String, Gap>> {
        let path = ProjectPath::trusted(path);
        let content = match self.settle(host, |files| files.resolve(&path, view)).await.end {
            End::File(real) => self.settle(host, |files| files.content(&real)).await,
            End::Gap(_, gap) => Err(gap),
            End::Folder(_) | End::Missing => return None,
        };
        Some(content.map(|bytes| crate::text::decode_saved(&bytes).into()))
    }
}
