//! Resolves chains: one in full, or a lean one for every scope.
//!
//! A full chain for each scope would cost scopes times sources. So a survey's chain has its own
//! scope in focus: from the folders above, it leaves out listings and the rules that send nothing
//! at launch. Those appear in the chain of the scope that they belong to. Where scopes are very many,
//! it also leaves out a crowd of always-on rules or imports, and says that it is thinned.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Activation, Chain, Loader, ProbeNotes, Query, Unknown};
use crate::agents::{self, Adapter, UnknownAgent};
use crate::discovery::place::Place;
use crate::inventory::{Found, Source, Target};
use crate::limits::LIMITS;
use crate::{Audit, ProjectPath};

/// Stands for any file in a folder. No glob with an extension or a name matches it.
pub(super) const ANY_FILE: &str = "\u{fffd}";

/// The names of the rules that matter outside their own scope, by rule folder.
pub(super) type StandingRules = RefCell<FxHashMap<ProjectPath, Vec<ProjectPath>>>;

pub(super) struct Focus<'a> {
    scope: &'a ProjectPath,
    standing_rules: &'a StandingRules,
}

/// One scope of a survey. Each chain's `skipped` has only what the adapter came across.
#[derive(Clone, Debug)]
pub struct Stop {
    pub scope: ProjectPath,
    /// Started in the scope.
    pub started_here: Chain,
    /// Started in the root, after reading some file in the scope. `None` for the root itself.
    pub reached_from_root: Option<Chain>,
}

impl Audit {
    /// What is in force, with every other candidate accounted for.
    pub fn chain(&self, query: &Query) -> Result<Chain, UnknownAgent> {
        self.chain_with(query, &mut ProbeNotes::default())
    }

    /// The same. With the notes of an earlier call on this audit, it is quick if only the file differs.
    pub fn chain_with(&self, query: &Query, notes: &mut ProbeNotes) -> Result<Chain, UnknownAgent> {
        Ok(self.accounted(agents::get(&query.agent)?, query, &|_| true, notes))
    }

    /// The same, accounting only for the names of one file.
    pub fn chain_about(&self, adapter: &'static Adapter, query: &Query, path: &ProjectPath) -> Chain {
        let real = self.inventory.real(path).ok();
        let is_it =
            |file: &Found<'_>| file.path == *path || (real.is_some() && file.real_path() == real.as_ref());
        self.accounted(adapter, query, &is_it, &mut ProbeNotes::default())
    }

    fn accounted(
        &self,
        adapter: &'static Adapter,
        query: &Query,
        wanted: &dyn Fn(&Found<'_>) -> bool,
        notes: &mut ProbeNotes,
    ) -> Chain {
        let mut loader = self.load(adapter, query, None);
        if self.adapters.contains_key(adapter.id) {
            loader.account_for_the_rest(adapter, wanted, notes);
        }
        loader.chain
    }

    /// The same entries, much cheaper: `skipped` has only what the adapter came across.
    pub fn lean_chain(&self, adapter: &'static Adapter, query: &Query) -> Chain {
        self.load(adapter, query, None).chain
    }

    /// Whether so many files are too many to repeat for every scope.
    pub(super) fn is_crowd(&self, files: usize) -> bool {
        files.saturating_mul(self.inventory.scopes.len()) > LIMITS.files_times_scopes
    }

    /// Every scope in turn, each before the scopes inside it.
    pub fn survey(&self, adapter: &'static Adapter) -> impl Iterator<Item = Stop> {
        self.survey_of(adapter, &self.inventory.scopes)
    }

    pub fn survey_of(&self, adapter: &'static Adapter, scopes: &[ProjectPath]) -> impl Iterator<Item = Stop> {
        let standing_rules = StandingRules::default();
        scopes.iter().map(move |scope| {
            let chain = |query: Query| self.focused(adapter, &query, scope, &standing_rules);
            let reading = || Query { file: Some(scope.child(ANY_FILE)), ..Query::default() };
            Stop {
                scope: scope.clone(),
                started_here: chain(Query { cwd: scope.clone(), ..Query::default() }),
                reached_from_root: (!scope.is_root()).then(|| chain(reading())),
            }
        })
    }

    pub(super) fn focused(
        &self,
        adapter: &'static Adapter,
        query: &Query,
        scope: &ProjectPath,
        standing_rules: &StandingRules,
    ) -> Chain {
        self.load(adapter, query, Some(&Focus { scope, standing_rules })).chain
    }

    fn load<'a>(
        &'a self,
        adapter: &'static Adapter,
        query: &'a Query,
        focus: Option<&'a Focus<'a>>,
    ) -> Loader<'a> {
        let mut loader = Loader::new(self, adapter.id, query, focus);
        if self.adapters.contains_key(adapter.id) {
            (adapter.load)(&mut loader);
            loader.settle();
        } else {
            loader.unknown(Unknown::NotScanned);
        }
        loader
    }
}

impl Stop {
    pub fn chains(&self) -> impl Iterator<Item = &Chain> {
        std::iter::once(&self.started_here).chain(&self.reached_from_root)
    }
}

impl<'a> Loader<'a> {
    pub(super) fn in_focus(&self, folder: &ProjectPath) -> bool {
        self.focus.is_none_or(|focus| focus.scope == folder)
    }

    /// Whether a survey leaves out what is at `path`, for bringing so many files from outside its scope.
    pub(super) fn thins(&mut self, path: &ProjectPath, files: usize) -> bool {
        let thins =
            self.focus.is_some_and(|focus| self.audit.is_crowd(files) && !path.is_within(focus.scope));
        self.chain.is_thinned |= thins;
        thins
    }

    /// The files of a rule folder, sorted by path.
    pub fn rule_files(
        &mut self,
        folder: &ProjectPath,
        place: &Place,
        activation: fn(&Source) -> Activation,
    ) -> Vec<Found<'a>> {
        let Some(focus) = self.focus.filter(|focus| focus.scope != folder) else {
            return self.files(folder, place);
        };
        let mut standing_rules = focus.standing_rules.borrow_mut();
        let names = standing_rules.entry(folder.child(place.path)).or_insert_with(|| {
            let skipped = self.chain.skipped.len();
            let stands = |file: &Found<'_>| match file.target {
                Target::File(source) => {
                    !source.imports.is_empty() || matches!(activation(source), Activation::Always)
                }
                Target::Gap(_) => true,
            };
            let names = self.files(folder, place).into_iter().filter(stands).map(|file| file.path).collect();
            self.chain.skipped.truncate(skipped);
            names
        });
        if self.thins(folder, names.len()) {
            return Vec::new();
        }
        names.iter().filter_map(|name| self.inventory.open(name)).collect()
    }
}
