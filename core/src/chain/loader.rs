//! The workbench on which an adapter builds a chain: folders to look in, names to find, and the
//! record of what was sent and skipped.

use rustc_hash::{FxHashMap, FxHashSet};

use super::delivery::TextKey;
use super::survey::Focus;
use super::{Chain, Entry, Query, Reason, Sends, Skipped, Unknown, When, Why};
use crate::config::Assumptions;
use crate::discovery::place::{Follow, Misfit, Place};
use crate::discovery::{MISSING, OUTSIDE};
use crate::glob::{self, Dialect};
use crate::inventory::{Found, Gap, Inventory, Kind, Part, Source, Target};
use crate::{Audit, Digest, ProjectPath};

pub(crate) struct Loader<'a> {
    pub(super) audit: &'a Audit,
    pub inventory: &'a Inventory,
    pub assume: Assumptions,
    pub cwd: &'a ProjectPath,
    pub file: Option<&'a ProjectPath>,
    /// The settings that may switch skills and subagents off. The last one has the last word.
    pub switches: Vec<&'a Source>,
    file_folder: Option<ProjectPath>,
    pub(super) subagent: Option<&'a ProjectPath>,
    pub(super) focus: Option<&'a Focus<'a>>,
    pub(super) chain: Chain,
    pub(super) when: When,
    /// Whether the agent loads nested files after a read.
    pub(super) reads_nested: bool,
    pub(super) group: Option<u32>,
    groups: u32,
    /// The name under which each real file, text and listed name was first sent.
    pub(super) sent_files: FxHashMap<&'a ProjectPath, ProjectPath>,
    pub(super) sent_texts: FxHashMap<TextKey<'a>, ProjectPath>,
    pub(super) sent_names: FxHashSet<ProjectPath>,
    pub(super) listed_names: FxHashMap<(bool, Digest), ProjectPath>,
    pub(super) listed_files: FxHashMap<&'a ProjectPath, ProjectPath>,
    pub(super) import_count: usize,
}

impl<'a> Loader<'a> {
    pub(super) fn new(
        audit: &'a Audit,
        agent: &'static str,
        query: &'a Query,
        focus: Option<&'a Focus<'a>>,
    ) -> Self {
        let (sent_files, sent_texts, sent_names, listed_names, listed_files) = Default::default();
        Self {
            audit,
            inventory: &audit.inventory,
            assume: audit.config.assume.and(&query.assume),
            cwd: &query.cwd,
            file: query.file.as_ref(),
            switches: Vec::new(),
            file_folder: query.file.as_ref().map(ProjectPath::parent),
            subagent: query.subagent.as_ref(),
            focus,
            chain: Chain { agent, cwd: query.cwd.clone(), file: query.file.clone(), ..Chain::default() },
            when: When::Launch,
            reads_nested: false,
            group: None,
            groups: 0,
            sent_files,
            sent_texts,
            sent_names,
            listed_names,
            listed_files,
            import_count: 0,
        }
    }

    /// From the root down to the start folder.
    pub fn ancestors(&self) -> Vec<ProjectPath> {
        self.cwd.lineage()
    }

    /// The same, from the top of the nearest git repository if there is one.
    pub fn ancestors_to_git_top(&self) -> Vec<ProjectPath> {
        let mut folders = self.ancestors();
        folders
            .split_off(folders.iter().rposition(|folder| self.inventory.is_repository(folder)).unwrap_or(0))
    }

    /// The same, but the start folder alone outside a repository.
    pub fn ancestors_in_git(&self) -> Vec<ProjectPath> {
        let folders = self.ancestors_to_git_top();
        if self.inventory.git || !folders[0].is_root() { folders } else { vec![self.cwd.clone()] }
    }

    /// The name of the project's folder.
    pub fn project_name(&self) -> &'a str {
        &self.audit.provenance.name
    }

    /// Makes `towards_file` lead to where the file really is.
    pub fn resolve_links_to_file(&mut self) {
        self.file_folder =
            self.file_folder.take().map(|folder| self.inventory.real(&folder).unwrap_or(folder));
    }

    /// Whether this name is a link that leads back to itself, which some agents trip over.
    pub fn loops(&self, folder: &ProjectPath, place: &Place) -> bool {
        self.inventory.real(&folder.child(place.path)) == Err(Gap::LinkLoops)
    }

    pub fn at_launch(&mut self) {
        self.when = When::Launch;
    }

    /// What is sent from here on follows the read of the file.
    pub fn after_read(&mut self) {
        self.when = When::Touch;
    }

    /// The folders on the way to the file that launch did not cover, outermost first.
    pub fn towards_file(&mut self) -> Vec<ProjectPath> {
        self.reads_nested = true;
        let lineage = self.file_folder.as_ref().map(ProjectPath::lineage).unwrap_or_default();
        lineage.into_iter().filter(|folder| !self.cwd.is_within(folder)).collect()
    }

    /// The same, for an agent that stays inside its start folder.
    pub fn below_start(&mut self) -> Vec<ProjectPath> {
        let cwd = self.cwd;
        self.towards_file().into_iter().filter(|folder| folder.is_within(cwd)).collect()
    }

    /// The file's path from `folder`, if it is inside.
    pub fn file_from(&self, folder: &ProjectPath) -> Option<&'a str> {
        self.file?.below(folder)
    }

    /// For an agent whose subagents do not simply add their prompt to the project's chain.
    pub fn take_subagent(&mut self) -> Option<&'a ProjectPath> {
        self.subagent.take()
    }

    /// Everything sent in `load` forms one group without an order.
    pub fn unordered(&mut self, load: impl FnOnce(&mut Self)) {
        let outer = self.group;
        self.groups += 1;
        self.group = outer.or(Some(self.groups));
        load(self);
        self.group = outer;
    }

    pub fn find(&mut self, folder: &ProjectPath, place: &Place) -> Option<Found<'a>> {
        self.open(&place.at(folder, self.assume.data_folder.as_ref()), place.any_case)
    }

    /// A link that leads nowhere is recorded, and is then as absent to the adapter as to the agent.
    pub fn open(&mut self, path: &ProjectPath, any_case: bool) -> Option<Found<'a>> {
        let any_case = any_case || self.assume.ignore_case;
        let found = if any_case { self.inventory.open_any_case(path) } else { self.inventory.open(path) }?;
        if let Target::Gap(cause @ (Gap::LinkDangles | Gap::LinkLoops | Gap::NotAFile)) = found.target {
            self.skip(&found, Reason::Unread { cause });
            return None;
        }
        Some(found)
    }

    /// Those of `places` that `folder` has.
    pub fn find_all(&mut self, folder: &ProjectPath, places: &[Place]) -> Vec<Found<'a>> {
        places.iter().filter_map(|place| self.find(folder, place)).collect()
    }

    /// The first file wins, and hides the others.
    pub fn first_of(&mut self, files: Vec<Found<'a>>) -> Option<Found<'a>> {
        let mut files = files.into_iter();
        let first = files.next()?;
        self.hide(files.filter(|file| file.path != first.path), &first.path);
        Some(first)
    }

    pub fn find_first(&mut self, folder: &ProjectPath, places: &[Place]) -> Option<Found<'a>> {
        let files = self.find_all(folder, places);
        self.first_of(files)
    }

    pub fn hide(&mut self, files: impl IntoIterator<Item = Found<'a>>, by: &ProjectPath) {
        files.into_iter().for_each(|file| self.skip(&file, Reason::Hidden { by: by.clone() }));
    }

    /// The files that the agent takes from a folder place, sorted by path.
    pub fn files(&mut self, folder: &ProjectPath, place: &Place) -> Vec<Found<'a>> {
        let top = place.at(folder, self.assume.data_folder.as_ref());
        let mut files = self.inventory.files_below(&top);
        if let Err(cause) = self.inventory.real(&top) {
            files.push(Found { path: top.clone(), target: Target::Gap(cause) });
        }
        files.retain(|file| {
            let inner = file.path.below(&top).unwrap_or_default();
            let mut reasons = match file.target {
                Target::Gap(cause @ (Gap::LinkDangles | Gap::LinkLoops | Gap::NotAFile)) => {
                    vec![Reason::Unread { cause }]
                }
                // What is behind a link that cannot be entered may well be a folder.
                Target::Gap(_) if !file.path.name().contains('.') => Vec::new(),
                _ if place.gathers(inner).is_none() => return false,
                _ => place
                    .misfits(inner)
                    .into_iter()
                    .filter_map(|misfit| self.reason_for(misfit, place))
                    .collect(),
            };
            if !self.follows(place.links, &top, file) {
                reasons.push(Reason::LinkNotFollowed);
            }
            let taken = reasons.is_empty();
            reasons.into_iter().for_each(|reason| self.skip(file, reason));
            taken
        });
        files
    }

    pub(super) fn reason_for(&self, misfit: Misfit, place: &Place) -> Option<Reason> {
        match misfit {
            // An agent opens `SKILL.md` by name, but filters a rule folder's listing by itself.
            Misfit::LetterCase if self.assume.ignore_case && place.kind != Kind::Rule => None,
            Misfit::LetterCase => Some(Reason::WrongCase),
            Misfit::Extension => Some(Reason::WrongExtension),
            Misfit::Hidden => {
                Some(Reason::AgentRule { rule: "the agent passes over names that start with a dot" })
            }
            Misfit::Depth => Some(Reason::TooDeep),
        }
    }

    fn follows(&self, links: Follow, top: &ProjectPath, file: &Found<'_>) -> bool {
        if links == Follow::All || file.path == *top {
            return true;
        }
        let hops = |path: &ProjectPath| self.inventory.trace(path).1.len();
        let is_folder_link = file.source().is_none() && !file.path.name().contains('.');
        let (in_folders, in_all) = (hops(&file.path.parent()), hops(&file.path));
        match links {
            Follow::Folders => is_folder_link || in_all == in_folders,
            Follow::Files if !is_folder_link => in_folders == hops(top),
            _ => in_all == hops(top),
        }
    }

    /// A settings file, noted as consulted.
    pub fn settings(&mut self, folder: &ProjectPath, place: &Place) -> Option<&'a Source> {
        let found = self.find(folder, place)?;
        self.consult(&found)
    }

    pub fn consult(&mut self, found: &Found<'a>) -> Option<&'a Source> {
        match found.target {
            Target::File(source) => self.chain.settings.push(source.path.clone()),
            Target::Gap(cause) => self.gap(&found.path, cause),
        }
        found.source()
    }

    /// The paths under a key, without those that lead nowhere or outside.
    pub fn paths_in(&mut self, settings: &'a Source, key: &str) -> Vec<&'a str> {
        let values = settings.setting(key).unwrap_or_default();
        if values.iter().any(|value| value == OUTSIDE) {
            self.unknown(Unknown::Outside { path: settings.path.clone(), line: None });
        }
        values.iter().map(String::as_str).filter(|value| ![OUTSIDE, MISSING].contains(value)).collect()
    }

    /// The same, for a key whose files are all meant to exist.
    pub fn required_paths_in(&mut self, settings: &'a Source, key: &str) -> Vec<&'a str> {
        if settings.setting(key).unwrap_or_default().iter().any(|value| value == MISSING) {
            self.unknown(Unknown::Missing { path: settings.path.clone() });
        }
        self.paths_in(settings, key)
    }

    /// The files that a path or a glob names from `folder`.
    pub fn matching(&mut self, folder: &ProjectPath, written: &str) -> Vec<Found<'a>> {
        let Some(pattern) = folder.join(written) else { return Vec::new() };
        if let Some(file) = self.open(&pattern, false) {
            return vec![file];
        }
        if !glob::has_wildcard(written) {
            return Vec::new();
        }
        let mut files = self.inventory.files_below(&ProjectPath::trusted(glob::fixed_folder(&pattern)));
        let pattern = [pattern.to_string()];
        files.retain(|file| Dialect::Anchored.matching(&pattern, &file.path).is_some());
        files
    }

    pub fn skip(&mut self, file: &Found<'_>, reason: Reason) {
        let (path, real_path) = (file.path.clone(), file.real_path().cloned());
        self.chain.skipped.push(Skipped { path, real_path, reasons: vec![reason] });
    }

    pub fn unknown(&mut self, unknown: Unknown) {
        if !self.chain.unknowns.iter().rev().take(64).any(|known| *known == unknown) {
            self.chain.unknowns.push(unknown);
        }
    }

    /// Said only where the chain has something that it could concern.
    pub fn not_established(&mut self, what: &'static str) {
        if !self.chain.entries.is_empty() {
            self.unknown(Unknown::NotEstablished { what });
        }
    }

    pub(super) fn gap(&mut self, path: &ProjectPath, cause: Gap) {
        match cause {
            Gap::LinkLeavesRoot => self.unknown(Unknown::Outside { path: path.clone(), line: None }),
            _ if cause.withholds_verdict() => self.unknown(Unknown::Unread { path: path.clone(), cause }),
            _ => {}
        }
    }

    /// Adds an entry for the whole of a file, which the caller may then adjust.
    pub(super) fn push(&mut self, file: &Found<'_>, injector: &'static str, why: Why) -> &mut Entry {
        let source = file.source();
        let linked_locally = || self.inventory.trace(&file.path).1.iter().any(|link| link.local);
        let is_own_name = file.real_path() == Some(&file.path);
        let entry = Entry {
            path: file.path.clone(),
            real_path: file.real_path().cloned(),
            kind: source.map_or(Kind::Instructions, |source| source.kind),
            when: self.when,
            sends: Sends::Body,
            cut: false,
            cut_at: None,
            unordered_group: self.group,
            tokens: source.map_or(0, |source| source.tokens),
            why,
            injector,
            part: Part::Whole,
            is_inline: false,
            shows_description: false,
            depth: 0,
            local: source.is_some_and(|source| source.local) || (!is_own_name && linked_locally()),
        };
        self.chain.entries.push_mut(entry)
    }

    /// How many entries there are so far, to name those that follow.
    pub fn mark(&self) -> usize {
        self.chain.entries.len()
    }
}
