//! Holds an earlier audit against the tree as it is now.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::diff::{self, ChainDiff, ChangeKind};
use crate::agents::Adapter;
use crate::discovery::{Options, Scan, hidden_globs};
use crate::host::Host;
use crate::inventory::{Kind, LinkTarget, Source};
use crate::stored::chains_digest;
use crate::{Audit, ProjectPath};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recheck {
    /// Every other source is current.
    pub stale: BTreeMap<ProjectPath, Cause>,
    /// The agents whose adapter has changed and now gives another chain.
    pub revised_agents: Vec<String>,
    /// Files may have changed since, and nobody has looked yet.
    pub is_pending: bool,
    /// The chains that all this alters.
    #[serde(skip_deserializing)]
    pub chains: Vec<ChainDiff>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Edited,
    Added,
    Removed,
    Retargeted,
    SettingChanged,
    /// Its text is the same, but a glob that a summary could not hold now names something.
    GlobRevived,
    /// Its text is the same, but an agent's cap now falls elsewhere in it.
    CutMoved,
    /// Its line ends decide whether an agent takes it for a copy of another file.
    LineEnds,
    /// A local file that changes a chain, and that the summary leaves out.
    Local,
    /// Its manifest says so.
    Declared,
    /// It could not be read, so nobody knows.
    Unread,
}

impl Recheck {
    pub fn is_current(&self) -> bool {
        self.stale.is_empty() && self.revised_agents.is_empty()
    }

    /// The JSON of `inforce verify`.
    pub fn report(&self) -> serde_json::Value {
        let stale: Vec<_> =
            self.stale.iter().map(|(path, cause)| json!({ "path": path, "cause": cause })).collect();
        json!({
            "current": self.is_current(),
            "stale": stale,
            "revised_agents": self.revised_agents,
            "chains": self.chains,
        })
    }

    /// Why this name, or a link on the way to it, is stale.
    pub fn cause(&self, audit: &Audit, path: &ProjectPath) -> Option<Cause> {
        let (real, links) = audit.inventory.trace(path);
        let passed = links.iter().map(|link| &link.path);
        std::iter::once(path)
            .chain(passed)
            .chain(real.as_ref().ok())
            .find_map(|path| self.stale.get(path).copied())
    }

    /// Takes a watcher's word that these sources changed, until [`verify`] knows better.
    pub fn suspect(&mut self, audit: &Audit, paths: &[ProjectPath]) {
        self.is_pending = true;
        for path in paths {
            if audit.inventory.source(path).is_some() || audit.inventory.link(path).is_some() {
                self.stale.entry(path.clone()).or_insert(Cause::Edited);
            }
        }
    }
}

/// Whether a change at this path is worth a new scan. It errs towards yes: a name without an
/// extension may be a folder, and any text file may be what a dead import was waiting for.
pub fn may_matter(audit: &Audit, path: &ProjectPath) -> bool {
    if path.parts().any(|part| part == ".git") {
        return matches!(path.name(), "index" | "HEAD" | "exclude");
    }
    let inventory = &audit.inventory;
    let mut places = crate::agents::ALL.iter().flat_map(|adapter| adapter.all_places());
    inventory.sources.iter().any(|source| source.path.is_within(path))
        || inventory.links.iter().any(|link| link.path.is_within(path))
        || path.eq_ignore_ascii_case(crate::config::FILE_NAME)
        || matches!(path.name().rsplit_once('.'), None | Some(("", _) | (_, "md" | "mdc" | "txt")))
        || places.any(|place| place.locate(path).is_some())
}

/// Audits the scanned tree as `old` was audited, and compares. With `mind_local`, a local file
/// that `old` leaves out is stale too, if it changes a chain.
pub async fn verify(old: &Audit, scan: &mut Scan, host: &impl Host, mind_local: bool) -> Recheck {
    let agents = Some(old.adapters.keys().cloned().collect());
    let assume = old.config.stated.clone();
    let options =
        Options { local: old.local, findings: false, agents, assume, windows: false, dirty_flag: false };
    let now = scan.audit(host, &options).await;
    let mut recheck = compare(old, &now);
    if mind_local && !old.local {
        let working = scan.audit(host, &Options { local: true, ..options }).await;
        if working.inventory.has_local() {
            let chains = diff::diff(&now, &working, &diff::usual_agents(&now, &working)).chains;
            let local = working.inventory.local_paths().filter(|_| !chains.is_empty());
            recheck.stale.extend(local.map(|path| (path.clone(), Cause::Local)));
            recheck.chains.extend(chains);
        }
    }
    recheck
}

/// For two audits made with the same options.
pub fn compare(old: &Audit, now: &Audit) -> Recheck {
    let now = &*if old.has_files { Cow::Borrowed(now) } else { now.redacted() };
    let revised = |adapter: &&Adapter| {
        old.adapters.get(adapter.id).is_some_and(|stamp| stamp.revision != adapter.revision)
    };
    let differs = |adapter: &&'static Adapter| old.adapters[adapter.id].chains != chains_digest(now, adapter);
    let revised: Vec<_> = now.scanned_adapters().filter(revised).collect();
    let revised_agents = revised.iter().copied().filter(differs).map(|adapter| adapter.id.into()).collect();
    let mut stale = stale_paths(old, now);
    let same_sizes = old.inventory.sources.iter().map(|source| source.size).eq(now
        .inventory
        .sources
        .iter()
        .map(|source| source.size));
    let same_git = old.inventory.git == now.inventory.git;
    if stale.is_empty() && same_sizes && same_git {
        return Recheck { stale, revised_agents, ..Recheck::default() };
    }
    let chains = diff::diff(old, now, &diff::usual_agents(old, now)).chains;
    if !same_git && !chains.is_empty() {
        stale.insert(
            ProjectPath::trusted(".git"),
            if now.inventory.git { Cause::Added } else { Cause::Removed },
        );
    } else if stale.is_empty() {
        // Only line ends differ. They can move a cut, or make two equal files differ.
        let changes = chains
            .iter()
            .flat_map(|chain| &chain.changes)
            .filter(|change| change.kind != ChangeKind::Changed);
        stale.extend(changes.map(|change| {
            (
                change.path.clone(),
                if matches!(change.kind, ChangeKind::Gained | ChangeKind::Lost) {
                    Cause::LineEnds
                } else {
                    Cause::CutMoved
                },
            )
        }));
    } else if !revised.is_empty() && chains.is_empty() {
        // A new adapter may look at more or fewer files, to no effect.
        stale.retain(|_, cause| !matches!(cause, Cause::Added | Cause::Removed));
    }
    Recheck { stale, revised_agents, is_pending: false, chains }
}

/// Holds the checksums in a GigaLoom manifest against the tree. What it calls stale stays stale.
pub fn compare_foreign(
    manifest: &crate::stored::gigaloom::Manifest,
    now: &Audit,
    exists: impl Fn(&ProjectPath) -> bool,
) -> Recheck {
    let stale = manifest.sources.iter().filter_map(|listed| {
        let path: ProjectPath = listed.path.parse().ok()?;
        let cause = match (now.inventory.source(&path), listed.sha256.as_deref()) {
            _ if listed.is_stale() => Cause::Declared,
            (Some(source), Some(sha256))
                if [&source.sha256, source.content()].iter().any(|digest| digest.as_str() == sha256) =>
            {
                return None;
            }
            (Some(_), Some(_)) => Cause::Edited,
            (None, _) if exists(&path) => Cause::Unread,
            (None, _) => Cause::Removed,
            (Some(_), None) => Cause::Unread,
        };
        Some((path, cause))
    });
    let added = now.inventory.sources.iter().filter(|source| !source.local && manifest.should_list(source));
    let stale = stale.chain(added.map(|source| (source.path.clone(), Cause::Added)));
    Recheck { stale: stale.collect(), ..Recheck::default() }
}

fn stale_paths(old: &Audit, now: &Audit) -> BTreeMap<ProjectPath, Cause> {
    let (before, after) = (&old.inventory, &now.inventory);
    let mut stale = BTreeMap::new();
    let counts = |source: &&Source| source.kind < Kind::Library;
    for source in before.sources.iter().filter(counts) {
        let cause = match after.source(&source.path).filter(counts) {
            _ if source.kind == Kind::Settings => {
                let settings = after.source(&source.path).map(|source| &source.settings);
                (settings != Some(&source.settings)).then_some(Cause::SettingChanged)
            }
            None => Some(Cause::Removed),
            Some(current) if !current.content().agrees_with(source.content()) => Some(Cause::Edited),
            Some(current) => (hidden_globs(current) < hidden_globs(source)).then_some(Cause::GlobRevived),
        };
        stale.extend(cause.map(|cause| (source.path.clone(), cause)));
    }
    for source in after
        .sources
        .iter()
        .filter(counts)
        .filter(|source| before.source(&source.path).filter(counts).is_none())
    {
        stale.insert(
            source.path.clone(),
            if source.kind == Kind::Settings { Cause::SettingChanged } else { Cause::Added },
        );
    }
    let target = |audit: &Audit, path: &ProjectPath| -> Option<LinkTarget> {
        Some(audit.inventory.link(path)?.target.clone())
    };
    for path in before.links.iter().chain(&after.links).map(|link| &link.path) {
        let cause = match (target(old, path), target(now, path)) {
            (was, is) if was == is => continue,
            (None, _) if before.source(path).is_none() => Cause::Added,
            (_, None) if after.source(path).is_none() => Cause::Removed,
            _ => Cause::Retargeted,
        };
        stale.insert(path.clone(), cause);
    }
    let unread = after.unread();
    stale.retain(|path, _| {
        !unread.clone().any(|omission| omission.cause.covers_folder() && path.is_within(&omission.path))
    });
    stale.extend(unread.map(|omission| (omission.path.clone(), Cause::Unread)));
    let broke = now.config_error.is_some() && now.config_error != old.config_error;
    if broke || old.config.assume != now.config.assume {
        stale.insert(ProjectPath::trusted(crate::config::FILE_NAME), Cause::SettingChanged);
    }
    stale
}
