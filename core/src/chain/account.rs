//! Finishes a chain, so that nothing vanishes: every candidate is in force or skipped with reasons.

use rustc_hash::FxHashSet;

use super::probe::{ProbeNotes, Probes};
use super::{Chain, Loader, Reason, Sends, Skipped, Unknown, When, Why};
use crate::ProjectPath;
use crate::agents::Adapter;
use crate::audit::HostNote;
use crate::inventory::{Found, Gap, Kind, Target};
use crate::order::Order;

impl Loader<'_> {
    /// Orders the entries, and merges what the adapter said of each skipped file.
    pub(super) fn settle(&mut self) {
        self.enter_subagent();
        let Chain { entries, skipped, settings, .. } = &mut self.chain;
        entries.order_by_key(|entry| entry.when);
        // A group that was spread over launch and later, or left with one member, is renumbered.
        let mut number = 0;
        for run in entries.chunk_by_mut(|a, b| (a.when, a.unordered_group) == (b.when, b.unordered_group)) {
            let is_group = run.len() > 1 && run[0].unordered_group.is_some();
            number += u32::from(is_group);
            run.iter_mut().for_each(|entry| entry.unordered_group = is_group.then_some(number));
        }
        let bodies = entries.iter().filter(|entry| entry.sends == Sends::Body);
        let sent_as: rustc_hash::FxHashMap<_, _> =
            bodies.clone().rev().filter_map(|entry| Some((entry.real_path.as_ref()?, &entry.path))).collect();
        let sent: FxHashSet<_> = bodies.map(|entry| &entry.path).collect();
        skipped.retain(|file| !sent.contains(&file.path));
        for file in skipped.iter_mut().filter(|file| matches!(file.reasons[..], [Reason::Hidden { .. }])) {
            if let Some(name) = file.real_path.as_ref().and_then(|real| sent_as.get(real)) {
                file.reasons = vec![Reason::SameFile { as_path: (*name).clone() }];
            }
        }
        skipped.order_by(|a, b| a.path.cmp(&b.path));
        skipped.dedup_by(|later, first| {
            let same = later.path == first.path;
            if same && !first.reasons.contains(&later.reasons[0]) {
                first.reasons.append(&mut later.reasons);
            }
            same
        });
        settings.order();
        settings.dedup();
    }

    /// A subagent starts with its own prompt and the project's chain, and cannot start others.
    fn enter_subagent(&mut self) {
        let Some(subagent) = self.subagent else { return };
        let entries = &mut self.chain.entries;
        let own = entries.iter().find(|entry| entry.is(subagent) && entry.sends == Sends::Body).cloned();
        entries.retain(|entry| entry.kind != Kind::Subagent);
        if let Some(mut own) = own {
            (own.when, own.why, own.unordered_group) = (When::Launch, Why::OwnPrompt, None);
            entries.insert(0, own);
        }
    }

    /// Adds every candidate that the adapter never came across, and all that went unread.
    pub(super) fn account_for_the_rest(
        &mut self,
        adapter: &'static Adapter,
        wanted: &dyn Fn(&Found<'_>) -> bool,
        notes: &mut ProbeNotes,
    ) {
        let Chain { entries, skipped, .. } = &self.chain;
        let names: FxHashSet<_> =
            entries.iter().map(|entry| &entry.path).chain(skipped.iter().map(|file| &file.path)).collect();
        let reals =
            entries.iter().map(|entry| &entry.real_path).chain(skipped.iter().map(|file| &file.real_path));
        let reals: FxHashSet<_> = reals.flatten().collect();
        let mut probes = Probes::new(self.audit, adapter, self.cwd, &self.assume, notes);
        let rest =
            self.inventory.names().filter(|file| wanted(file) && !names.contains(&file.path)).filter_map(
                |file| {
                    let source = file.source();
                    if source.is_some_and(|source| source.kind == Kind::Settings) {
                        return None;
                    }
                    let mut reasons = self.reasons_by_place(adapter, &file, &mut probes);
                    if reasons.is_empty() {
                        // Another agent's name for a file that is accounted for adds nothing.
                        if file.real_path().is_some_and(|real| *real != file.path || reals.contains(real)) {
                            return None;
                        }
                        let is_import = source.is_some_and(|source| source.kind == Kind::Import);
                        reasons.push(if is_import { Reason::NotImported } else { Reason::NotLookedFor });
                    } else if let Target::Gap(cause) = file.target {
                        reasons.push(Reason::Unread { cause });
                    }
                    Some(Skipped { real_path: file.real_path().cloned(), path: file.path, reasons })
                },
            );
        let rest: Vec<_> = rest.collect();
        self.chain.skipped.extend(rest);
        self.chain.skipped.order_by(|a, b| (a.is_foreign(), &a.path).cmp(&(b.is_foreign(), &b.path)));
        self.note_blind_spots(adapter);
        let applies =
            |notice: &super::Notice| self.cwd.is_within(&self.inventory.scope_of(&notice.path.parent()));
        self.chain.notices = adapter.notices(self.inventory).into_iter().filter(applies).collect();
    }

    /// Empty if the file is in none of the adapter's places.
    fn reasons_by_place(&self, adapter: &Adapter, file: &Found<'_>, probes: &mut Probes<'_>) -> Vec<Reason> {
        let fits = adapter.all_places().filter_map(|place| Some((place, place.locate(&file.path)?)));
        let Some((place, (folder, misfits))) =
            fits.min_by_key(|(_, (folder, misfits))| (misfits.len(), folder.len()))
        else {
            return Vec::new();
        };
        let folder = ProjectPath::trusted(folder);
        let mut reasons: Vec<_> =
            misfits.into_iter().filter_map(|misfit| self.reason_for(misfit, place)).collect();
        let on_the_way = self.file.is_some_and(|file| file.is_within(&folder));
        if folder != *self.cwd && !(self.reads_nested && on_the_way && !reasons.is_empty()) {
            let is_guide = matches!(place.kind, Kind::Instructions | Kind::Rule);
            let awaits = self.reads_nested && is_guide && folder.is_within(self.cwd) && !on_the_way;
            if awaits {
                // It may be hidden or refused even once the agent has read something beside it.
                let later = probes.reasons_after_read(&file.path, &folder);
                let later: Vec<_> = later.into_iter().filter(|reason| !reasons.contains(reason)).collect();
                reasons.extend(later);
            } else if reasons.is_empty() || !self.cwd.is_within(&folder) {
                reasons.push(Reason::OutOfReach { folder });
            }
        }
        if reasons.is_empty() { vec![Reason::NotLookedFor] } else { reasons }
    }

    fn note_blind_spots(&mut self, adapter: &Adapter) {
        let looks_in = |folder: &ProjectPath| {
            self.cwd.is_within(folder) || self.file.is_some_and(|file| file.is_within(folder))
        };
        let Chain { entries, skipped, settings, .. } = &self.chain;
        let consulted = std::cell::LazyCell::new(|| {
            let skipped = skipped.iter().filter(|file| file.is_consulted());
            let skipped = skipped.map(|file| file.real_path.as_ref().unwrap_or(&file.path));
            entries.iter().flat_map(|entry| &entry.real_path).chain(skipped).collect::<FxHashSet<_>>()
        });
        let concerns = |path: &ProjectPath, cause: Gap| match cause {
            Gap::TooManyPaths | Gap::TooManySources => true,
            Gap::NestedRepository => looks_in(path),
            Gap::HeaderPastLimit | Gap::TooManyPatterns | Gap::NotAFile => consulted.contains(path),
            Gap::UnreadableSettings => settings.binary_search(path).is_ok(),
            _ if cause.is_unlisted_folder() => {
                let scope = self.inventory.scope_of(&path.parent());
                let in_place = adapter.all_places().any(|place| {
                    let top = scope.child(place.path);
                    top.is_within(path) || path.is_within(&top)
                });
                looks_in(path) || (looks_in(&scope) && in_place)
            }
            _ => false,
        };
        let unread =
            self.inventory.omissions.iter().filter(|omission| concerns(&omission.path, omission.cause));
        let unread: Vec<_> = unread
            .map(|omission| Unknown::Unread { path: omission.path.clone(), cause: omission.cause })
            .collect();
        self.chain.unknowns.extend(unread);
        if self.audit.provenance.notes.contains(&HostNote::LinksNotVisible) {
            self.chain.unknowns.push(Unknown::LinksNotVisible);
        }
    }
}
