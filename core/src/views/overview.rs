//! The whole project at a glance: scopes by agents.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use crate::agents::Adapter;
use crate::chain::{Chain, Reason, Sends, Tally, When};
use crate::findings::Severity;
use crate::order::Order;
use crate::{Audit, ProjectPath, parallel};

/// One agent, started in one folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Cell {
    pub launch_tokens: u64,
    /// Bodies sent at launch.
    pub files: usize,
    /// A cap cuts or drops something.
    pub cut: bool,
    /// Errors and warnings for this agent in this scope.
    pub conflicts: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    pub scope: ProjectPath,
    /// The other scopes in which every one of these agents loads the same.
    pub folded: Vec<ProjectPath>,
    /// One for each agent asked about.
    pub cells: Vec<Cell>,
}

impl Cell {
    pub fn of(chain: &Chain) -> Self {
        let dropped = chain
            .skipped
            .iter()
            .flat_map(|file| &file.reasons)
            .any(|reason| matches!(reason, Reason::OverCap { .. }));
        Self {
            launch_tokens: chain.tokens(When::Launch),
            files: chain.at(When::Launch).filter(|entry| entry.sends == Sends::Body).count(),
            cut: dropped || chain.entries.iter().any(|entry| entry.cut),
            conflicts: 0,
        }
    }
}

/// How many errors and warnings each scope has, for one agent or for any.
pub fn conflicts_by_scope(audit: &Audit, agent: Option<&str>) -> FxHashMap<ProjectPath, usize> {
    let mut counts = FxHashMap::default();
    let serious = audit.findings.iter().filter(|finding| finding.severity != Severity::Note);
    for finding in serious.filter(|finding| agent.is_none_or(|agent| finding.happens_to(agent))) {
        let folder = finding.locations.first().map(|location| location.path.parent()).unwrap_or_default();
        *counts.entry(audit.inventory.scope_of(&folder)).or_default() += 1;
    }
    counts
}

/// Worst first: cuts, then conflicts, then cost.
pub fn matrix(audit: &Audit, agents: &[&'static Adapter]) -> Vec<Row> {
    let scopes: Vec<_> =
        audit.inventory.scopes.iter().filter(|scope| !audit.config.excludes(&scope.child("-"))).collect();
    let columns = parallel::map(agents, 2, |adapter| {
        let (mut tally, conflicts) =
            (Tally::new(audit, adapter), conflicts_by_scope(audit, Some(adapter.id)));
        let cell = |scope: &&ProjectPath| {
            let (chain, totals) = tally.at(scope);
            let bodies: Vec<_> = chain
                .at(When::Launch)
                .filter(|entry| entry.sends == Sends::Body)
                .map(|entry| &entry.path)
                .collect();
            let conflicts = conflicts.get(*scope).copied().unwrap_or(0);
            (
                Cell { launch_tokens: totals.launch(), conflicts, ..Cell::of(&chain) },
                FxBuildHasher.hash_one((bodies, totals)),
            )
        };
        scopes.iter().map(cell).collect::<Vec<_>>()
    });
    let (mut rows, mut row_with) = (Vec::<Row>::new(), FxHashMap::default());
    for (number, scope) in scopes.into_iter().enumerate() {
        let (cells, outline): (Vec<_>, Vec<_>) = columns.iter().map(|column| column[number].clone()).unzip();
        let position = *row_with.entry(outline).or_insert(rows.len());
        match rows.get_mut(position) {
            Some(row) => {
                row.folded.push(scope.clone());
                row.cells.iter_mut().zip(cells).for_each(|(kept, folded)| kept.conflicts += folded.conflicts);
            }
            None => rows.push(Row { scope: scope.clone(), folded: Vec::new(), cells }),
        }
    }
    rows.order_by_key(|row| {
        let cells = row.cells.iter();
        let worst = cells.clone().map(|cell| cell.launch_tokens).max();
        std::cmp::Reverse((cells.clone().any(|cell| cell.cut), cells.map(|cell| cell.conflicts).max(), worst))
    });
    rows
}
