//! What each agent makes of each source, worked out once for a summary.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::agents::Adapter;
use crate::chain::{Chain, Reason, Sends, When};
use crate::inventory::CutMark;
use crate::{Audit, Digest, ProjectPath};

/// A longer one goes on from its own checksum.
const LONGEST_OUTLINE: usize = 1 << 20;

/// One agent's use of one source, from the outermost start folder in which it meets it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reach {
    pub scope: ProjectPath,
    /// Its place, from 1, among the bodies sent at launch there. Members of an unordered group share one.
    /// Absent past the limit on files times scopes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<u32>,
    /// Absent if it is skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<When>,
    /// Why it is included, or each reason why it is skipped, joined by commas.
    pub why: Cow<'static, str>,
    /// The agent's subsystem that puts it into the prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub injector: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Surveyed {
    /// By a source's real path, and by each link that names it.
    pub reach: FxHashMap<ProjectPath, Reach>,
    pub cuts: Vec<(ProjectPath, CutMark)>,
    pub chains: Option<Digest>,
}

pub(super) fn survey(audit: &Audit, adapter: &'static Adapter) -> Surveyed {
    let (mut surveyed, mut outline) = (Surveyed::default(), Vec::new());
    for stop in audit.survey(adapter) {
        surveyed.note(&stop.started_here);
        for chain in stop.chains() {
            surveyed.cuts.extend(
                chain
                    .entries
                    .iter()
                    .filter_map(|entry| Some((entry.real_path.clone()?, entry.cut_at?.mark?))),
            );
            write_outline(&stop.scope, chain, &mut outline);
        }
        if outline.len() > LONGEST_OUTLINE {
            outline = Digest::of(&outline).as_str().into();
        }
    }
    surveyed.chains = (!outline.is_empty()).then(|| Digest::of(outline).short());
    surveyed
}

/// A checksum of what an adapter loads in every scope. Line ends change it only by making a cut.
pub fn chains_digest(audit: &Audit, adapter: &'static Adapter) -> Option<Digest> {
    survey(audit, adapter).chains
}

fn write_outline(scope: &ProjectPath, chain: &Chain, outline: &mut Vec<u8>) {
    let sent = chain
        .entries
        .iter()
        .map(|entry| (&entry.path, [entry.when as u8, entry.sends as u8, entry.cut.into()]));
    let awaited =
        chain.skipped.iter().filter(|file| file.awaits_match()).map(|file| (&file.path, [u8::MAX; 3]));
    for (path, marks) in sent.chain(awaited) {
        for part in [scope.as_bytes(), b"\0", path.as_bytes(), b"\0", &marks] {
            outline.extend_from_slice(part);
        }
    }
}

impl Surveyed {
    fn note(&mut self, chain: &Chain) {
        let scope = &chain.cwd;
        let (mut priority, mut group) = (0, None);
        for entry in &chain.entries {
            let counts = entry.when == When::Launch && entry.sends == Sends::Body;
            if counts && (entry.unordered_group.is_none() || entry.unordered_group != group) {
                (priority, group) = (priority + 1, entry.unordered_group);
            }
            for path in std::iter::once(&entry.path).chain(&entry.real_path) {
                if self.reach.get(path).is_none_or(|known| known.when.is_none()) {
                    let (priority, why) =
                        ((counts && !chain.is_thinned).then_some(priority), entry.why.id().into());
                    let reach = Reach {
                        scope: scope.clone(),
                        priority,
                        when: Some(entry.when),
                        why,
                        injector: Some(entry.injector),
                    };
                    self.reach.insert(path.clone(), reach);
                }
            }
        }
        for file in &chain.skipped {
            for path in std::iter::once(&file.path).chain(&file.real_path) {
                self.reach.entry(path.clone()).or_insert_with(|| {
                    let when = file.awaits_match().then_some(When::Touch);
                    let why = file.reasons.iter().map(Reason::id).collect::<Vec<_>>().join(",").into();
                    Reach {
                        scope: scope.clone(),
                        priority: None,
                        when,
                        why,
                        injector: when.map(|_| "rule loader"),
                    }
                });
            }
        }
        for path in &chain.settings {
            let reach = || Reach {
                scope: scope.clone(),
                priority: None,
                when: None,
                why: "settings".into(),
                injector: None,
            };
            self.reach.entry(path.clone()).or_insert_with(reach);
        }
    }
}
