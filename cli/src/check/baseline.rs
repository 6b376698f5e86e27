//! The findings that a project has accepted. It counts places by check and file, and holds no text and
//! no line number, so that lines may move and change.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};
use inforce_core::ProjectPath;
use inforce_core::findings::{Finding, Severity};
use inforce_core::text::decode_saved;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    inforce_baseline: u32,
    /// Sorted.
    accepted: Vec<Accepted>,
}

#[derive(Serialize, Deserialize)]
struct Accepted {
    #[serde(flatten)]
    key: Key,
    places: u32,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    id: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    cause: String,
    severity: Severity,
    /// `None` for the places that a finding counts and does not list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    path: Option<ProjectPath>,
}

fn key(finding: &Finding, path: Option<&ProjectPath>) -> Key {
    Key {
        id: finding.id.clone(),
        cause: finding.cause.clone(),
        severity: finding.severity,
        path: path.cloned(),
    }
}

fn counts(findings: &[Finding]) -> BTreeMap<Key, u32> {
    let mut counts = BTreeMap::new();
    for finding in findings {
        let listed = finding.faults().map(|place| (Some(&place.path), 1));
        for (path, places) in listed.chain([(None, finding.unlisted)]).filter(|(_, places)| *places > 0) {
            let count: &mut u32 = counts.entry(key(finding, path)).or_default();
            *count = count.saturating_add(places);
        }
    }
    counts
}

impl Baseline {
    pub fn of(findings: &[Finding]) -> Self {
        let accepted = counts(findings).into_iter().map(|(key, places)| Accepted { key, places });
        Self { inforce_baseline: VERSION, accepted: accepted.collect() }
    }

    pub fn read(file: &Path) -> anyhow::Result<Self> {
        let name = file.display();
        let bytes = crate::project::read(file).with_context(|| format!("cannot read {name}"))?;
        let json: serde_json::Value =
            serde_json::from_str(&decode_saved(&bytes)).with_context(|| format!("{name} is not JSON"))?;
        let version =
            json["inforce_baseline"].as_u64().with_context(|| format!("{name} is not a baseline"))?;
        ensure!(
            version <= VERSION.into(),
            "{name} is a baseline of version {version}; update inforce to read it"
        );
        serde_json::from_value(json).with_context(|| format!("{name} is damaged"))
    }

    /// Where a file has more places than were accepted, all of them stay: any may be the new one.
    pub fn keep_new(&self, findings: &mut Vec<Finding>) {
        let accepted: BTreeMap<_, _> = self.accepted.iter().map(|entry| (&entry.key, entry.places)).collect();
        let now = counts(findings);
        let excess = |key: &Key| {
            i64::from(now.get(key).copied().unwrap_or(0)) - i64::from(accepted.get(key).copied().unwrap_or(0))
        };
        // A place may be listed now that was only counted then, and the other way round.
        let mut growth: BTreeMap<Key, i64> = BTreeMap::new();
        for key in now.keys().chain(accepted.keys().copied().filter(|key| !now.contains_key(key))) {
            *growth.entry(Key { path: None, ..key.clone() }).or_default() += excess(key);
        }
        findings.retain_mut(|finding| {
            let whole = key(finding, None);
            let has_grown = growth.get(&whole).is_some_and(|growth| *growth > 0);
            if accepted.contains_key(&whole) && !has_grown {
                return false;
            }
            let is_new = |path: &ProjectPath| excess(&Key { path: Some(path.clone()), ..whole.clone() }) > 0;
            if finding.faults().any(|place| is_new(&place.path)) {
                finding.locations.retain(|place| place.related || is_new(&place.path));
                return true;
            }
            has_grown && finding.unlisted > 0 && excess(&whole) > 0
        });
    }
}
