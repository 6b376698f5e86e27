//! Runs the checks. One that asks for a file runs again once the file has been read, so that only the
//! manifests that matter are ever opened.

use super::context::{Context, Manifests};
use super::study::Study;
use super::{CHECKS, Finding, rank};
use crate::audit::Texts;
use crate::discovery::Tree;
use crate::order::Order;
use crate::{Audit, ProjectPath, parallel};

pub(crate) struct Inquiry<'a> {
    study: Study<'a>,
    manifests: Manifests,
    /// For each check, its findings once it has finished.
    results: Vec<Option<Vec<Finding>>>,
}

impl<'a> Inquiry<'a> {
    pub fn new(audit: &'a Audit, tree: &Tree) -> Self {
        Self {
            study: Study::new(audit, tree),
            manifests: Manifests::default(),
            results: vec![None; CHECKS.len()],
        }
    }

    /// Takes the files that were read, and returns those to read next. `None` when all is done.
    pub fn advance(&mut self, tree: &Tree, read: Texts) -> Option<Vec<ProjectPath>> {
        self.manifests.extend(read.into_iter().map(|(path, text)| (path, Some(text))));
        let open: Vec<_> = (0..CHECKS.len()).filter(|at| self.results[*at].is_none()).collect();
        let (study, manifests, can_tell_absence) =
            (&self.study, &self.manifests, self.study.sees_everything());
        let outcomes = parallel::map(&open, 2, |at| {
            let context = Context { study, tree, manifests, wanted: Default::default(), can_tell_absence };
            let hits = (CHECKS[*at].find)(&context);
            let wanted = context.wanted.take();
            if wanted.is_empty() { Ok(rank::findings(study, CHECKS[*at], hits)) } else { Err(wanted) }
        });
        let mut wanted = Vec::new();
        for (at, outcome) in open.into_iter().zip(outcomes) {
            match outcome {
                Ok(findings) => self.results[at] = Some(findings),
                Err(paths) => wanted.extend(paths),
            }
        }
        wanted.order();
        wanted.dedup();
        self.manifests.extend(wanted.iter().map(|path| (path.clone(), None)));
        (!wanted.is_empty()).then_some(wanted)
    }

    /// Worst first.
    pub fn findings(self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.results.into_iter().flatten().flatten().collect();
        findings.order_by_key(|finding| finding.severity);
        findings
    }
}
