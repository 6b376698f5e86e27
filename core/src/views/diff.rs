//! Who gains or loses what between two audits.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::agents::Adapter;
use crate::chain::{Chain, Query, Reason, Sends, Tally, When};
use crate::inventory::{Omission, Source};
use crate::order::Order;
use crate::{Audit, ProjectPath, parallel};

const UNREAD_NAMED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Diff {
    pub chains: Vec<ChainDiff>,
    /// The agents that one side was not scanned for.
    pub unknown_agents: Vec<&'static str>,
    /// What went unread on either side, and so could not be compared.
    pub unread: Vec<Omission>,
}

/// The changes in one scope that a scope above it does not already show.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChainDiff {
    pub agent: &'static str,
    pub scope: ProjectPath,
    pub launch_tokens_before: u64,
    pub launch_tokens_after: u64,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub path: ProjectPath,
    pub when: When,
    pub sends: Sends,
    /// The change in tokens.
    pub tokens: i64,
    /// For a cut, its line.
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Gained,
    Lost,
    Changed,
    Reordered,
    NewlyCut,
    CutMoved,
    NoLongerCut,
}

/// An entry, or a scoped rule that waits for its file.
struct Item<'a> {
    key: (ProjectPath, When, Sends, usize),
    source: Option<&'a Source>,
    tokens: i64,
    /// `Some` if it is cut, with the line.
    cut: Option<Option<u32>>,
    is_ordered: bool,
}

impl Diff {
    /// What a reader must know besides the changes, a sentence each.
    pub fn remarks(&self) -> Vec<String> {
        let nothing = match self.unread.is_empty() {
            true => "No agent gains or loses anything.",
            false => "No agent gains or loses anything that could be compared.",
        };
        let unknown = self.unknown_agents.iter().map(|id| {
            format!("{}: unknown, as one side was scanned without it.", crate::agents::name_of(id))
        });
        let unread = self.unread.iter().take(UNREAD_NAMED).map(|Omission { path, cause }| {
            format!("`{}` could not be compared: {cause}.", path.to_string().replace('`', "<U+0060>"))
        });
        let mut remarks = Vec::from_iter(self.chains.is_empty().then(|| nothing.into()));
        remarks.extend(unknown.chain(unread));
        if self.unread.len() > UNREAD_NAMED {
            remarks.push(format!("Nor could {} more.", self.unread.len() - UNREAD_NAMED));
        }
        remarks
    }
}

/// The agents shown for either side.
pub fn usual_agents(old: &Audit, new: &Audit) -> Vec<&'static Adapter> {
    let shown = [old.agents_shown(), new.agents_shown()].concat();
    crate::agents::ALL.iter().copied().filter(|adapter| shown.contains(adapter)).collect()
}

pub fn diff(old: &Audit, new: &Audit, agents: &[&'static Adapter]) -> Diff {
    let is_known =
        |adapter: &&Adapter| old.adapters.contains_key(adapter.id) && new.adapters.contains_key(adapter.id);
    let (known, unknown): (Vec<_>, Vec<_>) = agents.iter().copied().partition(is_known);
    let mut scopes = [&old.inventory.scopes[..], &new.inventory.scopes].concat();
    scopes.order();
    scopes.dedup();
    let mut chains = parallel::map(&known, 2, |adapter| diff_agent(old, new, adapter, &scopes)).concat();
    let mut unread: Vec<_> = old.inventory.unread().chain(new.inventory.unread()).cloned().collect();
    unread.order();
    unread.dedup();
    let unread_paths: FxHashSet<_> = unread.iter().map(|omission| &omission.path).collect();
    // What could not be read is not known to be gone, or new.
    let is_doubtful = |change: &Change| {
        matches!(change.kind, ChangeKind::Gained | ChangeKind::Lost)
            && change.path.lineage().iter().skip(1).any(|path| unread_paths.contains(path))
    };
    chains.iter_mut().for_each(|chain| chain.changes.retain(|change| !is_doubtful(change)));
    chains.retain(|chain| !chain.changes.is_empty());
    Diff { chains, unknown_agents: unknown.iter().map(|adapter| adapter.id).collect(), unread }
}

fn diff_agent(old: &Audit, new: &Audit, adapter: &'static Adapter, scopes: &[ProjectPath]) -> Vec<ChainDiff> {
    let mut shown: FxHashMap<ProjectPath, FxHashSet<Change>> = FxHashMap::default();
    let (mut diffs, mut tallies) = (Vec::new(), [old, new].map(|audit| Tally::new(audit, adapter)));
    for (before, after) in old.survey_of(adapter, scopes).zip(new.survey_of(adapter, scopes)) {
        let scope = before.scope.clone();
        let mut changes = between(old, &before.started_here, new, &after.started_here);
        if before.started_here.is_thinned != after.started_here.is_thinned {
            changes.retain(|change| change.path.is_within(&scope));
        }
        if let (Some(before), Some(after)) = (&before.reached_from_root, &after.reached_from_root) {
            let named: FxHashSet<_> =
                changes.iter().map(|change| (change.path.clone(), change.kind)).collect();
            let on_read = between(old, before, new, after).into_iter();
            let is_own = |change: &Change| {
                change.path.is_within(&scope) && !named.contains(&(change.path.clone(), change.kind))
            };
            changes.extend(on_read.filter(|change| change.when == When::Touch && is_own(change)));
        }
        let above: Vec<_> = scope.lineage().iter().filter_map(|folder| shown.get(folder)).collect();
        changes.retain(|change| !above.iter().any(|shown| shown.contains(change)));
        if !changes.is_empty() {
            let [launch_tokens_before, launch_tokens_after] =
                tallies.each_mut().map(|tally| tally.at(&scope).1.launch());
            shown.insert(scope.clone(), changes.iter().cloned().collect());
            diffs.push(ChainDiff {
                agent: adapter.id,
                scope,
                launch_tokens_before,
                launch_tokens_after,
                changes,
            });
        }
    }
    diffs
}

/// The changes between two chains, each with the audit that it comes from.
pub fn between(old: &Audit, before: &Chain, new: &Audit, after: &Chain) -> Vec<Change> {
    let (before, after) = (items(old, before), items(new, after));
    let earlier: FxHashMap<_, _> =
        before.iter().zip(0..).map(|(item, position)| (&item.key, (item, position))).collect();
    let later: FxHashSet<_> = after.iter().map(|item| &item.key).collect();
    let change = |kind, item: &Item<'_>, tokens| {
        let (path, when, sends, _) = item.key.clone();
        Change { kind, path, when, sends, tokens, line: item.cut.flatten() }
    };
    let lost = before.iter().filter(|item| !later.contains(&item.key));
    let mut changes: Vec<_> = lost.map(|item| change(ChangeKind::Lost, item, -item.tokens)).collect();
    let mut furthest = 0;
    for item in &after {
        let Some((was, position)) = earlier.get(&item.key) else {
            changes.push(change(ChangeKind::Gained, item, item.tokens));
            changes.extend(item.cut.map(|_| change(ChangeKind::NewlyCut, item, 0)));
            continue;
        };
        let same_text = match (was.source, item.source) {
            _ if item.key.2 == Sends::Listing => was.tokens == item.tokens,
            (Some(was), Some(is)) => was.content().agrees_with(is.content()),
            (was, is) => was.is_none() == is.is_none(),
        };
        let kind = match (was.cut, item.cut) {
            (None, Some(_)) => Some(ChangeKind::NewlyCut),
            (Some(_), None) => Some(ChangeKind::NoLongerCut),
            (Some(was), Some(is)) if was != is => Some(ChangeKind::CutMoved),
            _ if !same_text => Some(ChangeKind::Changed),
            _ => None,
        };
        changes.extend(kind.map(|kind| change(kind, item, item.tokens - was.tokens)));
        if item.is_ordered && was.is_ordered {
            changes.extend((*position < furthest).then(|| change(ChangeKind::Reordered, item, 0)));
            furthest = furthest.max(*position);
        }
    }
    changes
}

fn items<'a>(audit: &'a Audit, chain: &Chain) -> Vec<Item<'a>> {
    let source = |real: &Option<ProjectPath>| audit.inventory.source(real.as_ref()?);
    let mut copies: FxHashMap<_, usize> = FxHashMap::default();
    let sent = chain.entries.iter().map(|entry| {
        let copy =
            copies.entry((&entry.path, entry.when, entry.sends)).and_modify(|count| *count += 1).or_default();
        Item {
            key: (entry.path.clone(), entry.when, entry.sends, *copy),
            source: source(&entry.real_path),
            tokens: entry.tokens.into(),
            cut: entry.cut.then(|| entry.cut_at.and_then(|cut| cut.line)),
            is_ordered: entry.unordered_group.is_none()
                && entry.sends == Sends::Body
                && entry.when != When::Request,
        }
    });
    let waiting = chain.skipped.iter().filter(|file| file.awaits_match()).map(|file| {
        let source = source(&file.real_path);
        let tokens = source.map_or(0, |source| source.tokens_of(crate::inventory::Part::Body)).into();
        Item {
            key: (file.path.clone(), When::Touch, Sends::Body, 0),
            source,
            tokens,
            cut: None,
            is_ordered: false,
        }
    });
    sent.chain(waiting).collect()
}

/// The files and tokens that approving external includes would add, if the chain waits for that.
pub fn gained_by_approval(audit: &Audit, query: &Query, chain: &Chain) -> Option<(usize, u64)> {
    chain
        .skipped
        .iter()
        .flat_map(|file| &file.reasons)
        .find(|reason| matches!(reason, Reason::NeedsApproval { .. }))?;
    let mut approved = query.clone();
    approved.assume.external_includes = true;
    let approved = audit.lean_chain(crate::agents::get(chain.agent).ok()?, &approved);
    let cost = |chain: &Chain| chain.tokens(When::Launch) + chain.tokens(When::Touch);
    Some((
        approved.entries.len().saturating_sub(chain.entries.len()),
        cost(&approved).saturating_sub(cost(chain)),
    ))
}
