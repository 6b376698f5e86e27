//! For each agent, why one file loads or does not.

use serde::Serialize;

use crate::agents::Adapter;
use crate::chain::{Chain, Entry, Query, Reason};
use crate::{Audit, ProjectPath, parallel};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    pub agent: &'static str,
    /// Each time that it is sent.
    pub entries: Vec<Entry>,
    /// If it is not sent.
    pub reasons: Vec<Reason>,
    /// The summary was made without this agent's adapter.
    pub unknown: bool,
}

/// `query` gives the start folder and the file that is read; its agent is not used.
pub fn why(audit: &Audit, path: &ProjectPath, query: &Query, agents: &[&'static Adapter]) -> Vec<Answer> {
    parallel::map(agents, 2, |adapter| {
        let chain = audit.chain_about(adapter, query, path);
        answer(audit, &chain, path)
    })
}

fn answer(audit: &Audit, chain: &Chain, path: &ProjectPath) -> Answer {
    let real = audit.inventory.real(path).ok();
    let is_it = |name: &ProjectPath, behind: &Option<ProjectPath>| {
        name == path || (behind.is_some() && *behind == real)
    };
    let entries: Vec<_> =
        chain.entries.iter().filter(|entry| is_it(&entry.path, &entry.real_path)).cloned().collect();
    let mut reasons = Vec::new();
    for reason in
        chain.skipped.iter().filter(|file| is_it(&file.path, &file.real_path)).flat_map(|file| &file.reasons)
    {
        if entries.is_empty() && !reasons.contains(reason) {
            reasons.push(reason.clone());
        }
    }
    if reasons.len() > 1 {
        reasons.retain(|reason| !matches!(reason, Reason::NotLookedFor | Reason::NotImported));
    }
    let unknown = !audit.adapters.contains_key(chain.agent);
    if entries.is_empty() && reasons.is_empty() && !unknown && !chain.settings.contains(path) {
        reasons.push(Reason::NotLookedFor);
    }
    Answer { agent: chain.agent, entries, reasons, unknown }
}
