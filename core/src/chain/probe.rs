//! Asks what a read in some other folder would load, to say why a nested file is not loaded yet.

use rustc_hash::FxHashMap;

use super::survey::{ANY_FILE, StandingRules};
use super::{Query, Reason, Skipped};
use crate::agents::Adapter;
use crate::config::Assumptions;
use crate::{Audit, ProjectPath};

/// What probes have found so far. It holds for one audit, and starts over with another question.
#[derive(Default)]
pub struct ProbeNotes {
    question: Query,
    standing_rules: StandingRules,
    /// By folder, its files that a read there would still not load.
    refused: FxHashMap<ProjectPath, Vec<Skipped>>,
}

pub(super) struct Probes<'a> {
    audit: &'a Audit,
    adapter: &'static Adapter,
    notes: &'a mut ProbeNotes,
}

impl<'a> Probes<'a> {
    pub fn new(
        audit: &'a Audit,
        adapter: &'static Adapter,
        cwd: &ProjectPath,
        assume: &Assumptions,
        notes: &'a mut ProbeNotes,
    ) -> Self {
        let question = Query { assume: assume.clone(), ..Query::new(adapter.id, cwd) };
        if notes.question != question {
            *notes = ProbeNotes { question, ..ProbeNotes::default() };
        }
        Self { audit, adapter, notes }
    }

    pub fn reasons_after_read(&mut self, path: &ProjectPath, folder: &ProjectPath) -> Vec<Reason> {
        let ProbeNotes { question, standing_rules, refused } = &mut *self.notes;
        let refused = refused.entry(folder.clone()).or_insert_with(|| {
            let query = Query { file: Some(folder.child(ANY_FILE)), ..question.clone() };
            let mut skipped = self.audit.focused(self.adapter, &query, folder, standing_rules).skipped;
            // A file that would arrive under its neighbour's name has not arrived yet.
            let arrives = |reason: &Reason| match reason {
                Reason::SameFile { as_path } | Reason::SameText { as_path } => as_path.is_within(folder),
                _ => false,
            };
            skipped.retain(|file| file.path.is_within(folder) && !file.reasons.iter().any(arrives));
            skipped.shrink_to_fit();
            skipped
        });
        match refused.binary_search_by(|file| file.path.cmp(path)) {
            Ok(at) => refused[at].reasons.clone(),
            Err(_) => vec![Reason::AwaitsRead { folder: folder.clone() }],
        }
    }
}
