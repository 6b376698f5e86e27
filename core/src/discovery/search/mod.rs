//! Finds the files that adapters look for. Settings, imports and links name more, until nothing
//! is new.

mod follow_up;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Candidate, Want};
use super::files::{End, Files, View};
use super::place::{Place, Shape};
use super::tree::{Node, NodeKind};
use crate::ProjectPath;
use crate::host::{Host, Request};
use crate::inventory::{Gap, Kind, Link, LinkTarget, Omission, Syntax};
use crate::limits::{LIMITS, NAME_ALLOWANCE, name_cost};
use crate::order::Order;

const FOLDER_DEPTH: usize = 32;
/// Not entered where git ignores them.
const TOOL_FOLDERS: &[&str] = &["node_modules", "__pycache__", ".venv", "venv"];

enum Job {
    /// A place, for an agent that looks in `base`.
    Look {
        base: ProjectPath,
        place: &'static Place,
    },
    Open {
        name: ProjectPath,
        want: Want,
    },
    /// Something met inside a folder that is being gathered: a file, a folder or a link to either.
    Gather {
        name: ProjectPath,
        top: ProjectPath,
        want: Want,
        place: Option<&'static Place>,
        entered: Vec<ProjectPath>,
    },
}

#[derive(Default)]
pub(super) struct Catch {
    pub candidates: BTreeMap<ProjectPath, Candidate>,
    pub links: BTreeMap<ProjectPath, Link>,
    pub scopes: Vec<ProjectPath>,
    pub omissions: Vec<Omission>,
    /// The names asked for by imports and settings that led to something.
    pub reached: FxHashSet<ProjectPath>,
}

impl Catch {
    fn add_links(&mut self, links: impl IntoIterator<Item = Link>) {
        self.links.extend(links.into_iter().map(|link| (link.path.clone(), link)));
    }
}

pub(super) struct Search<'a> {
    view: View,
    data_folder: Option<&'a ProjectPath>,
    catch: Catch,
    jobs: Vec<Job>,
    /// Candidates that are wanted in a way that has not been followed up yet.
    changed: BTreeSet<ProjectPath>,
    searched_everywhere: FxHashSet<(String, Option<Syntax>)>,
    gather_allowance: usize,
}

impl<'a> Search<'a> {
    pub fn new(view: View, data_folder: Option<&'a ProjectPath>) -> Self {
        let (catch, jobs, changed, searched_everywhere) = Default::default();
        Self {
            view,
            data_folder,
            catch,
            jobs,
            changed,
            searched_everywhere,
            gather_allowance: NAME_ALLOWANCE,
        }
    }

    pub async fn run(mut self, host: &impl Host, files: &mut Files, places: &[&'static Place]) -> Catch {
        self.seed(files, places);
        while !self.jobs.is_empty() || !self.changed.is_empty() {
            let (mut waiting, mut requests, mut asked) = (Vec::new(), Vec::new(), FxHashSet::default());
            while let Some(job) = self.jobs.pop() {
                if let Err(request) = self.advance(files, &job) {
                    waiting.push(job);
                    requests.push(request);
                }
            }
            let unread = self.changed.iter().filter_map(|path| files.content(path).err());
            requests.extend(unread);
            requests.retain(|request| asked.insert(request.clone()));
            files.fetch(host, requests).await;
            self.jobs = waiting;
            self.follow_up(files);
        }
        self.catch
    }

    fn seed(&mut self, files: &Files, places: &[&'static Place]) {
        let mut by_first_name: FxHashMap<String, Vec<&'static Place>> = FxHashMap::default();
        for place in places {
            let signs =
                if place.beside.is_empty() { std::slice::from_ref(&place.path) } else { place.beside };
            for first in signs.iter().filter_map(|sign| sign.split('/').next()) {
                by_first_name.entry(first.to_ascii_lowercase()).or_default().push(place);
            }
        }
        // Every path passes here, and most are ruled out by their first letter and their length.
        let outline = |name: &str| (usize::from(name.bytes().next().unwrap_or(0) % 32), name.len() % 32);
        let mut outlines = [[false; 32]; 32];
        by_first_name
            .keys()
            .map(|name| outline(name))
            .for_each(|(letter, length)| outlines[letter][length] = true);
        let mut folded = String::new();
        let mut hits = Vec::new();
        let entered: BTreeSet<_> = files.entered.iter().flat_map(ProjectPath::lineage).collect();
        let ignored = entered
            .iter()
            .filter_map(|folder| Some((folder, files.tree.ignored_folders.get(folder)?.as_slice())));
        for resolved in files.entered.iter().filter_map(|folder| files.resolve(folder, self.view).ok()) {
            let sound = resolved.links.into_iter().filter(|_| matches!(resolved.end, End::Folder(_)));
            self.catch.add_links(sound);
        }
        let bases = files.tree.folders().chain(ignored);
        for (base, nodes) in bases.filter(|(base, _)| !files.root_only || base.is_root()) {
            for node in nodes {
                let (letter, length) = outline(&node.name);
                if !outlines[letter][length] {
                    continue;
                }
                folded.replace_range(.., &node.name);
                folded.make_ascii_lowercase();
                if let Some(places) = by_first_name.get(&folded) {
                    hits.push((base, &node.name, places));
                }
            }
        }
        // The order decides what a limit leaves out, so it may not depend on the host.
        hits.order_by(|a, b| (b.0, b.1).cmp(&(a.0, a.1)));
        hits.dedup_by(|a, b| a.0 == b.0 && a.1.eq_ignore_ascii_case(b.1));
        for (base, _, places) in hits {
            self.jobs.extend(places.iter().map(|place| Job::Look { base: base.clone(), place }));
        }
    }

    fn advance(&mut self, files: &Files, job: &Job) -> Result<(), Request> {
        match job {
            Job::Look { base, place } => self.look(files, base, place),
            Job::Open { name, want } => {
                let resolved = files.resolve(name, self.view)?;
                match resolved.end {
                    End::Folder(_) if want.enters_folders => {
                        self.jobs.push(Job::gather(name, want.clone(), None))
                    }
                    End::Folder(_) if want.base.is_none() => {}
                    End::Folder(_) => self.catch.add_links(resolved.links),
                    end => self.take(files, name, end, resolved.links, resolved.local, want)?,
                }
                Ok(())
            }
            Job::Gather { name, top, want, place, entered } => {
                self.gather(files, name, top, want, *place, entered)
            }
        }
    }

    fn look(&mut self, files: &Files, base: &ProjectPath, place: &'static Place) -> Result<(), Request> {
        // A sign of one name, in any letter case, is what brought the search here.
        let exists = |name: &&str| {
            !name.contains('/') || files.tree.node(&base.child(name)).is_some_and(|node| self.sees(node))
        };
        if !place.beside.is_empty() && !place.beside.iter().any(exists) {
            return Ok(());
        }
        let (name, want) = (place.at(base, self.data_folder), Want::of(place, base));
        if !matches!(place.shape, Shape::File) {
            self.jobs.push(Job::gather(&name, want, Some(place)));
            return Ok(());
        }
        // Every spelling is taken, so that a wrong one can be pointed out.
        let folder = name.parent();
        let End::Folder(real) = files.resolve(&folder, self.view)?.end else {
            self.jobs.push(Job::Open { name, want });
            return Ok(());
        };
        let nodes = files.tree.listing(&real).ok_or_else(|| Request::List(real.clone()))?;
        let spellings = nodes.iter().filter(|node| node.name.eq_ignore_ascii_case(name.name()));
        self.jobs
            .extend(spellings.map(|node| Job::Open { name: folder.child(&node.name), want: want.clone() }));
        Ok(())
    }

    fn gather(
        &mut self,
        files: &Files,
        name: &ProjectPath,
        top: &ProjectPath,
        want: &Want,
        place: Option<&'static Place>,
        entered: &[ProjectPath],
    ) -> Result<(), Request> {
        let resolved = files.resolve(name, self.view)?;
        let kind_of =
            |name: &ProjectPath| place.map_or(Some(want.kind), |place| place.gathers(name.below(top)?));
        let End::Folder(real) = &resolved.end else {
            let kind = match resolved.end {
                // A file where a folder belongs is what a Windows checkout makes of a link.
                End::File(_) if name == top => name.contains('/').then_some(Kind::Unsupported),
                End::File(_) => kind_of(name),
                _ => Some(want.kind),
            };
            let Some(kind) = kind else { return Ok(()) };
            let member =
                place.filter(|place| place.holds_scopes).and_then(|_| name.below(top)?.split_once('/'));
            let base = member.map(|(folder, _)| top.child(folder)).or_else(|| want.base.clone());
            return self.take(
                files,
                name,
                resolved.end,
                resolved.links,
                resolved.local,
                &Want { kind, base, ..want.clone() },
            );
        };
        let nodes = files.tree.listing(real).ok_or_else(|| Request::List(real.clone()))?;
        if entered.iter().any(|above| above.is_within(real)) {
            return Ok(());
        }
        let Some(left) = self
            .gather_allowance
            .checked_sub(nodes.len() * name_cost(resolved.links.len()))
            .filter(|_| entered.len() < FOLDER_DEPTH)
        else {
            self.catch.omissions.push(Omission { path: ProjectPath::root(), cause: Gap::TooManyPaths });
            return Ok(());
        };
        self.gather_allowance = left;
        let entered = [entered, std::slice::from_ref(real)].concat();
        for node in nodes.iter().rev() {
            let name = name.child(&node.name);
            let wanted = match node.kind {
                NodeKind::File | NodeKind::Special => kind_of(&name).is_some(),
                _ => !(node.is_local() && TOOL_FOLDERS.contains(&node.name.as_str())),
            };
            if wanted && self.sees(node) {
                self.jobs.push(Job::Gather {
                    name,
                    top: top.clone(),
                    want: want.clone(),
                    place,
                    entered: entered.clone(),
                });
            }
        }
        Ok(())
    }

    fn sees(&self, node: &Node) -> bool {
        self.view.local || !node.is_local()
    }

    /// Records what a name led to, and the links on the way.
    fn take(
        &mut self,
        files: &Files,
        name: &ProjectPath,
        end: End,
        mut links: Vec<Link>,
        local: bool,
        want: &Want,
    ) -> Result<(), Request> {
        match end {
            End::File(real)
                if self.catch.candidates.len() >= LIMITS.sources
                    && !self.catch.candidates.contains_key(&real) =>
            {
                self.catch.omissions.push(Omission { path: ProjectPath::root(), cause: Gap::TooManySources });
                return Ok(());
            }
            End::File(real) => {
                let candidate =
                    self.catch.candidates.entry(real.clone()).or_insert_with(|| Candidate::new(local));
                if candidate.add(want, name, &real) {
                    self.changed.insert(real);
                }
            }
            End::Gap(_, Gap::LinkLoops) => {
                links.truncate(1);
                links.iter_mut().for_each(|link| link.target = LinkTarget::Broken(Gap::LinkLoops));
            }
            End::Gap(path, cause) => self.catch.omissions.push(Omission { path, cause }),
            End::Folder(_) | End::Missing => {
                // A name may be missing from a linked folder that is itself fine.
                let Some(link) = links.last_mut() else { return Ok(()) };
                if files.resolve(&link.path, self.view)?.end != End::Missing {
                    return Ok(());
                }
                link.target = LinkTarget::Broken(Gap::LinkDangles);
            }
        }
        self.catch.add_links(links);
        self.catch.reached.insert(name.clone());
        self.catch.reached.extend(want.named_as.clone());
        self.catch.scopes.extend(want.scope().filter(|_| want.kind != Kind::Settings));
        Ok(())
    }
}

impl Job {
    fn gather(top: &ProjectPath, want: Want, place: Option<&'static Place>) -> Self {
        Self::Gather { name: top.clone(), top: top.clone(), want, place, entered: Vec::new() }
    }
}
