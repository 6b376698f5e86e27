//! What the full chain costs in each of many scopes, without resolving it in each.
//!
//! A survey's chain lacks the listings and waiting rules of the scopes above. That remainder is
//! the same for all scopes under the same such scopes and settings, so it is worked out once.

use rustc_hash::FxHashMap;

use super::survey::StandingRules;
use super::{Chain, Query, Sends, When};
use crate::agents::Adapter;
use crate::inventory::{Kind, Part};
use crate::{Audit, ProjectPath};

/// In tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Totals {
    /// Sent at launch.
    pub bodies: u64,
    pub listings: u64,
    /// Every scoped rule, and all that is on request but subagents, which have their own contexts.
    pub optional: u64,
}

pub struct Tally<'a> {
    audit: &'a Audit,
    adapter: &'static Adapter,
    notes: TallyNotes,
}

/// What a tally has worked out so far. It holds for one audit and one adapter.
#[derive(Default)]
pub struct TallyNotes {
    standing_rules: StandingRules,
    adds_optional: FxHashMap<ProjectPath, bool>,
    /// A full chain's totals and its survey chain's, by the scopes and settings that they depend on.
    samples: FxHashMap<Vec<ProjectPath>, (Totals, Totals)>,
}

impl Totals {
    pub fn of(audit: &Audit, chain: &Chain) -> Self {
        let mut totals = Self::default();
        for entry in &chain.entries {
            *match (entry.when, entry.sends) {
                (When::Launch, Sends::Body) => &mut totals.bodies,
                (When::Launch, Sends::Listing) => &mut totals.listings,
                _ if entry.kind == Kind::Subagent => continue,
                _ => &mut totals.optional,
            } += u64::from(entry.tokens);
        }
        let waiting = chain
            .skipped
            .iter()
            .filter(|file| file.awaits_match())
            .filter_map(|file| audit.inventory.source(file.real_path.as_ref()?));
        totals.optional += waiting.map(|source| u64::from(source.tokens_of(Part::Body))).sum::<u64>();
        totals
    }

    pub fn launch(&self) -> u64 {
        self.bodies + self.listings
    }
}

impl<'a> Tally<'a> {
    pub fn new(audit: &'a Audit, adapter: &'static Adapter) -> Self {
        Self::resume(audit, adapter, TallyNotes::default())
    }

    /// With [`Tally::pause`], for a caller that cannot keep the audit borrowed.
    pub fn resume(audit: &'a Audit, adapter: &'static Adapter, notes: TallyNotes) -> Self {
        Self { audit, adapter, notes }
    }

    pub fn pause(self) -> TallyNotes {
        self.notes
    }

    /// The survey's chain for this start folder, and the totals of the full one.
    pub fn at(&mut self, scope: &ProjectPath) -> (Chain, Totals) {
        let chain = self.survey(scope);
        let partial = Totals::of(self.audit, &chain);
        let mut key = chain.settings.clone();
        for folder in scope
            .lineage()
            .into_iter()
            .filter(|folder| self.audit.inventory.scopes.binary_search(folder).is_ok())
        {
            if !self.notes.adds_optional.contains_key(&folder) {
                self.survey(&folder);
            }
            key.extend(
                self.notes.adds_optional[&folder]
                    .then(|| folder.child(if folder == *scope { "itself" } else { "above" })),
            );
        }
        let sample = || {
            (
                Totals::of(
                    self.audit,
                    &self.audit.lean_chain(self.adapter, &Query::new(self.adapter.id, scope)),
                ),
                partial,
            )
        };
        let (full, part) = *self.notes.samples.entry(key).or_insert_with(sample);
        let whole = |field: fn(&Totals) -> u64| (field(&partial) + field(&full)).saturating_sub(field(&part));
        (
            chain,
            Totals {
                bodies: whole(|t| t.bodies),
                listings: whole(|t| t.listings),
                optional: whole(|t| t.optional),
            },
        )
    }

    fn survey(&mut self, scope: &ProjectPath) -> Chain {
        let chain = self.audit.focused(
            self.adapter,
            &Query::new(self.adapter.id, scope),
            scope,
            &self.notes.standing_rules,
        );
        let optional =
            chain.entries.iter().filter(|entry| (entry.when, entry.sends) != (When::Launch, Sends::Body));
        let waiting = chain.skipped.iter().filter(|file| file.awaits_match());
        let adds = optional
            .map(|entry| &entry.path)
            .chain(waiting.map(|file| &file.path))
            .any(|path| path.is_within(scope));
        // The scopes inside this one may be thinned of these.
        let is_crowded = self.audit.is_crowd(chain.entries.len() + chain.skipped.len());
        self.notes.adds_optional.insert(scope.clone(), adds || is_crowded);
        chain
    }
}
