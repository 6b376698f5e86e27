//! What is worth a user's attention. A finding is ids, paths and numbers: its sentences are made
//! from those, so that a summary can carry it without any text.
//!
//! Each check is one file. It reports hits, which `rank` filters, groups by cause and orders.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agents::name_of;
use crate::{ProjectPath, is_default, words};

mod claims;
mod commands;
mod context;
mod hit;
mod inquiry;
mod likeness;
mod page;
mod paths;
mod rank;
mod standing;
mod study;
#[cfg(test)]
mod testing;

use context::Context;
use hit::Hit;
pub(crate) use inquiry::Inquiry;

// One module for each check.
mod always_on;
mod bad_settings;
mod broken_link;
mod contradiction;
mod cut;
mod dead_glob;
mod dead_import;
mod dead_path;
mod dead_script;
mod deprecated;
mod drift;
mod flattened_link;
mod hidden;
mod invalid_skill;
mod invisible;
mod library;
mod near_cap;
mod near_copy;
mod needs_approval;
mod never_on;
mod not_utf8;
mod old_version;
mod over_budget;
mod over_limit;
mod overrides;
mod pointer;
mod sent_twice;
mod skill_drift;
mod stray_at;
mod unread;
mod unseen_guide;
mod wrong_name;
mod wrong_tool;

/// Among findings of one severity, the earlier check does more harm.
pub static CHECKS: &[&Check] = &[
    &unread::CHECK,
    &invisible::CHECK,
    &cut::CHECK,
    &flattened_link::CHECK,
    &broken_link::CHECK,
    &bad_settings::CHECK,
    &not_utf8::CHECK,
    &over_budget::CHECK,
    &hidden::CHECK,
    &pointer::CHECK,
    &dead_import::CHECK,
    &always_on::CHECK,
    &never_on::CHECK,
    &contradiction::CHECK,
    &dead_glob::CHECK,
    &unseen_guide::CHECK,
    &wrong_name::CHECK,
    &invalid_skill::CHECK,
    &needs_approval::CHECK,
    &drift::CHECK,
    &wrong_tool::CHECK,
    &old_version::CHECK,
    &dead_script::CHECK,
    &near_cap::CHECK,
    &over_limit::CHECK,
    &sent_twice::CHECK,
    &near_copy::CHECK,
    &library::CHECK,
    &skill_drift::CHECK,
    &dead_path::CHECK,
    &deprecated::CHECK,
    &overrides::CHECK,
    &stray_at::CHECK,
];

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
    /// Which of its check's cases this is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: String,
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
    /// How many more places have the same fault than are listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unlisted: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Location {
    pub path: ProjectPath,
    pub line: u32,
    /// It is the evidence or the other side, and not itself at fault.
    #[serde(default, skip_serializing_if = "is_default")]
    pub related: bool,
    /// Where two sides differ, the agents that read this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub readers: Vec<String>,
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

pub struct Check {
    pub id: &'static str,
    /// What it looks for, in one sentence.
    pub title: &'static str,
    badge: &'static str,
    find: fn(&Context<'_>) -> Vec<Hit>,
    /// The message and the fix.
    explain: fn(&Finding) -> (String, String),
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }

    fn warning_if(sure: bool) -> Self {
        if sure { Self::Warning } else { Self::Note }
    }
}

impl Finding {
    pub fn explain(&self) -> Explanation {
        let Some(check) = CHECKS.iter().find(|check| check.id == self.id) else {
            return Explanation {
                badge: "finding",
                message: format!("A newer inforce reported `{}` here.", self.id),
                fix: "Update inforce to see what it means.".into(),
            };
        };
        let (message, fix) = (check.explain)(self);
        Explanation { badge: check.badge, message, fix }
    }

    pub fn concerns(&self, path: &ProjectPath) -> bool {
        self.locations.iter().any(|location| location.path == *path)
    }

    pub fn happens_to(&self, agent: &str) -> bool {
        self.agents.is_empty() || self.agents.iter().any(|id| id == agent)
    }

    /// The listed places that are at fault.
    pub fn faults(&self) -> impl Iterator<Item = &Location> {
        self.locations.iter().filter(|location| !location.related)
    }

    fn who(&self) -> String {
        agent_names(&self.agents)
    }

    fn amount(&self, name: &str) -> u64 {
        self.numbers.get(name).copied().unwrap_or(0)
    }

    fn number(&self, name: &str) -> String {
        words::number(self.amount(name))
    }

    fn tokens(&self) -> String {
        let tokens = self.amount("tokens");
        format!("{} token{}", words::tokens(tokens), if tokens == 1 { "" } else { "s" })
    }

    /// `this rule` or `these 3 rules`
    fn these(&self, noun: &str) -> String {
        match self.faults().count() + self.unlisted as usize {
            0 | 1 => format!("this {noun}"),
            several => format!("these {}", words::count(several, noun)),
        }
    }

    fn path(&self) -> ProjectPath {
        self.locations.first().map(|location| location.path.clone()).unwrap_or_default()
    }

    /// The first related place.
    fn other(&self) -> ProjectPath {
        let related = self.locations.iter().find(|location| location.related);
        related.map(|location| location.path.clone()).unwrap_or_default()
    }
}

/// `Claude Code`, `Claude Code and Cursor`
pub fn agent_names(ids: &[String]) -> String {
    let names: Vec<_> = ids.iter().map(|id| name_of(id)).collect();
    match &names[..] {
        [] => "the agent".into(),
        [only] => (*only).into(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

pub(crate) fn is_known(id: &str) -> bool {
    CHECKS.iter().any(|check| check.id == id)
}

/// What checks are written with.
mod prelude {
    pub(super) use super::Severity::{self, Error, Note, Warning};
    pub(super) use super::{Check, Context, Finding, Hit};
    pub(super) use crate::chain::{Reason, Sends, When, Why};
    pub(super) use crate::inventory::{Gap, Kind, Source};
    pub(super) use crate::{ProjectPath, words};
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_docs_have_one_entry_for_each_check() {
        let headings =
            include_str!("../../../docs/findings.md").lines().filter_map(|line| line.strip_prefix("### "));
        let mut documented: Vec<_> = headings.map(|heading| heading.trim_matches('`')).collect();
        let mut ids: Vec<_> = CHECKS.iter().map(|check| check.id).collect();
        documented.sort_unstable();
        ids.sort_unstable();
        assert_eq!(documented, ids);
    }

    #[test]
    fn a_stored_finding_with_nothing_in_it_can_be_explained() {
        for check in CHECKS {
            let stored = serde_json::json!({ "id": check.id, "severity": "note", "locations": [] });
            assert!(serde_json::from_value::<Finding>(stored).unwrap().explain().message.ends_with('.'));
        }
    }
}
