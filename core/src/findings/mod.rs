//! What is worth a user's attention. A finding is ids, paths and numbers: its sentences are made
//! from those, so that a summary can carry it without any text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::audit::Texts;
use crate::chain::Stop;
use crate::discovery::Tree;
use crate::{Audit, ProjectPath, is_default};

mod cut;

static CHECKS: &[&Check] = &[&cut::CHECK];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    pub id: String,
    pub severity: Severity,
    /// The agents that it happens to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agents: Vec<String>,
    /// The start folder from which to see it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cwd: ProjectPath,
    /// Where to look, the main place first.
    pub locations: Vec<Location>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub numbers: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Location {
    pub path: ProjectPath,
    pub line: u32,
}

/// A finding in sentences. They hold paths as they are, so a view must keep them inert.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// A word or two, for a badge.
    pub badge: &'static str,
    /// What happens, to which agent, and what it costs.
    pub message: String,
    /// The smallest fix that breaks no other agent in use.
    pub fix: String,
}

struct Check {
    id: &'static str,
    find: fn(&Context<'_>) -> Vec<Finding>,
    explain: fn(&Finding) -> Explanation,
}

struct Context<'a> {
    /// A survey of each agent in use.
    stops: &'a [Stop],
}

impl Finding {
    pub fn explain(&self) -> Explanation {
        match CHECKS.iter().find(|check| check.id == self.id) {
            Some(check) => (check.explain)(self),
            None => Explanation {
                badge: "finding",
                message: format!("A newer inforce reported `{}` here.", self.id),
                fix: "Update inforce to see what it means.".into(),
            },
        }
    }

    pub fn concerns(&self, path: &ProjectPath) -> bool {
        self.locations.iter().any(|location| location.path == *path)
    }

    pub fn happens_to(&self, agent: &str) -> bool {
        self.agents.is_empty() || self.agents.iter().any(|id| id == agent)
    }
}

pub(crate) fn is_known(id: &str) -> bool {
    CHECKS.iter().any(|check| check.id == id)
}

/// The files beyond the sources that checks want to read.
pub(crate) fn manifests_needed(_audit: &Audit, _tree: &Tree) -> Vec<ProjectPath> {
    Vec::new()
}

pub(crate) fn find(audit: &Audit, _tree: &Tree, _manifests: &Texts) -> Vec<Finding> {
    let stops: Vec<_> = audit.agents_in_use().into_iter().flat_map(|adapter| audit.survey(adapter)).collect();
    CHECKS.iter().flat_map(|check| (check.find)(&Context { stops: &stops })).collect()
}
