//! What a check reports: one fault at one place, seen by one agent.

use super::{Location, Severity};
use crate::ProjectPath;

#[derive(Clone, Debug)]
pub(super) struct Hit {
    pub severity: Severity,
    pub cause: String,
    pub place: Location,
    pub related: Vec<Location>,
    pub agents: Vec<&'static str>,
    pub cwd: ProjectPath,
    /// Added up over the hits of one finding.
    pub numbers: Vec<(&'static str, u64)>,
    /// Hits of one severity, cause and group become one finding.
    pub group: (ProjectPath, u32),
}

impl Hit {
    pub fn new(severity: Severity, cause: &str, path: &ProjectPath, line: u32) -> Self {
        let (related, agents, cwd, numbers, group) = Default::default();
        let place = Location { path: path.clone(), line, ..Location::default() };
        Self { severity, cause: cause.into(), place, related, agents, cwd, numbers, group }
    }

    pub fn to(mut self, agents: impl IntoIterator<Item = &'static str>) -> Self {
        self.agents.extend(agents);
        self
    }

    pub fn started_in(self, cwd: &ProjectPath) -> Self {
        Self { cwd: cwd.clone(), ..self }
    }

    pub fn with(mut self, name: &'static str, number: impl Into<u64>) -> Self {
        self.numbers.push((name, number.into()));
        self
    }

    pub fn beside(mut self, path: &ProjectPath, line: u32) -> Self {
        self.related.push(Location { path: path.clone(), line, related: true, readers: Vec::new() });
        self
    }

    /// One finding with the other hits that are grouped by this name.
    pub fn grouped_by(self, name: &str) -> Self {
        Self { group: (ProjectPath::trusted(name), 0), ..self }
    }

    /// A finding of its own.
    pub fn alone(self) -> Self {
        Self { group: (self.place.path.clone(), self.place.line), ..self }
    }
}
