//! The inventory seen as a file system: open a name or list a folder, following links.

use rustc_hash::FxHashMap;

use super::{Gap, Inventory, Link, LinkTarget, Source};
use crate::ProjectPath;
use crate::limits::{LIMITS, NAME_ALLOWANCE, name_cost};
use crate::order::Order;

/// A name that an agent could open.
#[derive(Clone, Debug)]
pub struct Found<'a> {
    pub path: ProjectPath,
    pub target: Target<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    File(&'a Source),
    Gap(Gap),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    sources: FxHashMap<ProjectPath, usize>,
    links: FxHashMap<ProjectPath, usize>,
    /// The lengths of the links' paths, sorted. Few beginnings of a path need looking up.
    link_lengths: Vec<usize>,
    gaps: FxHashMap<ProjectPath, Gap>,
    /// The first real spelling of each path, by its lower-case form.
    spellings: FxHashMap<String, ProjectPath>,
    /// Every source, link and omission, sorted.
    paths: Vec<ProjectPath>,
    /// Every name that leads to one of them, sorted.
    names: std::sync::OnceLock<Vec<ProjectPath>>,
}

impl<'a> Found<'a> {
    pub fn source(&self) -> Option<&'a Source> {
        if let Target::File(source) = self.target { Some(source) } else { None }
    }

    pub fn leaves_root(&self) -> bool {
        matches!(self.target, Target::Gap(Gap::LinkLeavesRoot))
    }

    pub fn real_path(&self) -> Option<&'a ProjectPath> {
        self.source().map(|source| &source.path)
    }
}

impl Inventory {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let sources: FxHashMap<_, _> = self.sources.iter().map(|s| s.path.clone()).zip(0..).collect();
            let links: FxHashMap<_, _> = self.links.iter().map(|l| l.path.clone()).zip(0..).collect();
            let gaps: FxHashMap<_, _> = self.omissions.iter().map(|o| (o.path.clone(), o.cause)).collect();
            let mut paths: Vec<_> = sources.keys().chain(links.keys()).chain(gaps.keys()).cloned().collect();
            paths.order();
            paths.dedup();
            let spellings = paths.iter().rev().map(|p| (p.to_ascii_lowercase(), p.clone())).collect();
            let mut link_lengths: Vec<_> = self.links.iter().map(|link| link.path.len()).collect();
            link_lengths.sort_unstable();
            link_lengths.dedup();
            Index { sources, links, link_lengths, gaps, spellings, paths, names: Default::default() }
        })
    }

    /// The source that is really at this path.
    pub fn source(&self, path: &str) -> Option<&Source> {
        self.index().sources.get(path).map(|position| &self.sources[*position])
    }

    /// Whether another repository starts in this folder.
    pub fn is_repository(&self, folder: &str) -> bool {
        matches!(self.index().gaps.get(folder), Some(Gap::NestedRepository | Gap::EnteredRepository))
    }

    pub fn link(&self, path: &str) -> Option<&Link> {
        self.index().links.get(path).map(|position| &self.links[*position])
    }

    /// The path with every link in it resolved, and the links that were passed.
    pub fn trace(&self, path: &ProjectPath) -> (Result<ProjectPath, Gap>, Vec<&Link>) {
        let (mut path, mut passed) = (path.clone(), Vec::new());
        while let Some(link) = self.first_link(&path) {
            passed.push(link);
            path = match &link.target {
                LinkTarget::Broken(gap) => return (Err(*gap), passed),
                _ if passed.len() > LIMITS.link_hops => return (Err(Gap::LinkLoops), passed),
                LinkTarget::Inside(target) => target.child(path.below(&link.path).unwrap_or_default()),
            };
        }
        (Ok(path), passed)
    }

    fn first_link(&self, path: &str) -> Option<&Link> {
        let lengths = self.index().link_lengths.iter().take_while(|length| **length <= path.len());
        let mut ends = lengths.filter(|end| path.as_bytes().get(**end).is_none_or(|byte| *byte == b'/'));
        ends.find_map(|end| self.link(&path[..*end]))
    }

    pub fn real(&self, path: &ProjectPath) -> Result<ProjectPath, Gap> {
        self.trace(path).0
    }

    /// What opening `path` gives. `None` if there is no such file.
    pub fn open(&self, path: &ProjectPath) -> Option<Found<'_>> {
        let target = match self.real(path) {
            Ok(real) => match self.source(&real) {
                Some(source) => Target::File(source),
                None => Target::Gap(*self.index().gaps.get(&real).filter(|gap| !gap.covers_folder())?),
            },
            // Below a linked folder that cannot be entered, no name is known to exist.
            Err(_) if self.real(&path.parent()).is_err() => return None,
            Err(gap) => Target::Gap(gap),
        };
        Some(Found { path: path.clone(), target })
    }

    /// Like `open`, but the name may be spelt in any letter case.
    pub fn open_any_case(&self, path: &ProjectPath) -> Option<Found<'_>> {
        self.open(path).or_else(|| {
            let folder = path.parent();
            let key = self.real(&folder).ok()?.child(path.name()).to_ascii_lowercase();
            self.open(&folder.child(self.index().spellings.get(&key)?.name()))
        })
    }

    /// Every file at any depth below `folder`, by the name it has there, sorted.
    pub fn files_below(&self, folder: &ProjectPath) -> Vec<Found<'_>> {
        let mut found = Vec::new();
        self.gather(folder, &mut Vec::new(), &mut found, &mut { NAME_ALLOWANCE });
        found.order_by(|a, b| a.path.cmp(&b.path));
        found
    }

    fn gather<'a>(
        &'a self,
        folder: &ProjectPath,
        entered: &mut Vec<ProjectPath>,
        found: &mut Vec<Found<'a>>,
        allowance: &mut usize,
    ) {
        let Ok(real) = self.real(folder) else { return };
        if entered.iter().any(|above| above.is_within(&real)) || entered.len() > LIMITS.link_hops {
            return;
        }
        let paths = &self.index().paths;
        let prefix = if real.is_root() { String::new() } else { format!("{real}/") };
        let start = paths.partition_point(|path| path.as_str() < prefix.as_str());
        for path in paths[start..].iter().take_while(|path| path.starts_with(&prefix)) {
            let Some(left) = allowance.checked_sub(name_cost(entered.len())) else { return };
            *allowance = left;
            let name = if real == *folder { path.clone() } else { folder.child(&path[prefix.len()..]) };
            if let Some(file) = self.open(&name) {
                found.push(file);
            } else if self.link(path).is_some() {
                entered.push(path.parent());
                self.gather(&name, entered, found, allowance);
                entered.pop();
            }
        }
    }

    /// Every name by which a source, a broken link or an unread file can be reached, sorted.
    pub fn names(&self) -> impl Iterator<Item = Found<'_>> {
        let all = || self.files_below(&ProjectPath::root()).into_iter().map(|file| file.path).collect();
        self.index().names.get_or_init(all).iter().filter_map(|path| self.open(path))
    }
}
