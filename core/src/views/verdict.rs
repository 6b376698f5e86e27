//! Whether a chain can be relied on for a launch.

use serde::Serialize;

use super::recheck::{Cause, Recheck};
use crate::audit::HostNote;
use crate::chain::{Chain, Unknown};
use crate::{Audit, ProjectPath};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Verdict {
    /// `unseen` counts the things that no check could ever settle.
    Ready {
        unseen: usize,
    },
    /// Opened without its files. It is legible, but nobody has checked it.
    Snapshot {
        revision: String,
    },
    Provisional,
    /// Files may have changed since the audit.
    Unchecked,
    Stale {
        path: ProjectPath,
        cause: Cause,
        revision: String,
    },
    /// The agent's adapter has changed since, and gives another chain.
    Revised,
    Unread {
        unknown: Unknown,
    },
}

impl Verdict {
    pub fn is_ready(&self) -> bool {
        matches!(self, Self::Ready { .. })
    }
}

/// `recheck` is the latest comparison of `audit` with the tree, if there has been one.
pub fn verdict(audit: &Audit, chain: &Chain, recheck: Option<&Recheck>) -> Verdict {
    let revision = audit.provenance.label();
    if let Some((path, cause)) = recheck.and_then(|recheck| first_stale(audit, chain, recheck)) {
        return Verdict::Stale { path, cause, revision };
    }
    match chain.unknowns.iter().find(|unknown| unknown.withholds_verdict()) {
        _ if recheck.is_some_and(|recheck| recheck.revised_agents.iter().any(|id| id == chain.agent)) => {
            Verdict::Revised
        }
        Some(unknown @ Unknown::NotScanned) => Verdict::Unread { unknown: unknown.clone() },
        _ if !audit.has_files && recheck.is_none() => Verdict::Snapshot { revision },
        _ if audit.provenance.notes.contains(&HostNote::Provisional) => Verdict::Provisional,
        Some(unknown) => Verdict::Unread { unknown: unknown.clone() },
        None if recheck.is_some_and(|recheck| recheck.is_pending) => Verdict::Unchecked,
        None => Verdict::Ready { unseen: chain.unknowns.len() },
    }
}

/// A stale source that this chain consults, or a new one where the agent would look.
fn first_stale(audit: &Audit, chain: &Chain, recheck: &Recheck) -> Option<(ProjectPath, Cause)> {
    let considered = chain.skipped.iter().filter(|file| file.is_consulted()).map(|file| &file.path);
    let mut consulted =
        chain.entries.iter().map(|entry| &entry.path).chain(&chain.settings).chain(considered);
    let looks_in = |folder: &str| {
        chain.cwd.is_within(folder) || chain.file.as_ref().is_some_and(|file| file.is_within(folder))
    };
    let adapter = crate::agents::get(chain.agent).ok()?;
    let is_new = |(path, cause): &(&ProjectPath, &Cause)| {
        let in_place = adapter.all_places().any(|place| {
            place.locate(path).is_some_and(|(folder, _)| looks_in(folder))
                || path.strip_suffix(place.path).is_some_and(|folder| looks_in(folder.trim_end_matches('/')))
        });
        // A file outside every place can only be an import or a linked file, and may be this agent's.
        let anyones = || {
            !crate::agents::ALL
                .iter()
                .flat_map(|adapter| adapter.all_places())
                .any(|place| place.locate(path).is_some())
        };
        audit.inventory.source(path).is_none() && **cause != Cause::Removed && (in_place || anyones())
    };
    consulted
        .find_map(|path| Some((path.clone(), recheck.cause(audit, path)?)))
        .or_else(|| recheck.stale.iter().find(is_new).map(|(path, cause)| (path.clone(), *cause)))
}
