//! Every recording of a real agent, held against its adapter: live, and from a summary and a link.

use std::collections::BTreeSet;

use inforce_core::chain::{Chain, Entry, Query, Sends, When};
use inforce_core::discovery::{Options, Scan};
use inforce_core::host::{MemoryFile, MemoryHost, TreeManifest};
use inforce_core::stored::{self, Opened, Summary, link};
use inforce_core::testing::path;
use inforce_core::{Audit, ProjectPath};
use pollster::block_on;
use serde_json::Value;

const SCENARIOS: &str = include_str!("../../tests/recordings/scenarios.json");
const RECORDINGS: &str = include_str!("../../tests/recordings/observed.json");
const FILLER: &str = "Filler text that only takes up room in the instruction file.\n";

fn content(spec: &Value) -> String {
    let Some(size) = spec["bytes"].as_u64().map(|size| size as usize) else {
        return spec.as_str().unwrap().into();
    };
    format!("Size {size}.\n{}", FILLER.repeat(size / FILLER.len() + 1))[..size - 2].to_owned() + ".\n"
}

fn audit_of(scenario: &Value) -> (Audit, Query) {
    let members = |key: &str| {
        scenario[key]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((name.parse::<ProjectPath>().ok()?, value)))
    };
    let mut host = MemoryHost::new(TreeManifest {
        name: "project".into(),
        files: members("files").map(|(name, spec)| (name, MemoryFile::Text(content(spec)))).collect(),
        symlinks: members("symlinks").map(|(name, target)| (name, target.as_str().unwrap().into())).collect(),
        git: scenario["git"].as_bool(),
    });
    host.info.absolute_root = Some("/ws/project".into());
    let query = Query {
        file: scenario["touch"].as_str().map(path),
        ..Query::new("", &path(scenario["cwd"].as_str().unwrap_or(".")))
    };
    let mut scan = block_on(Scan::new(&host, |_| {})).unwrap();
    for folder in std::iter::once(query.cwd.clone()).chain(query.file.as_ref().map(ProjectPath::parent)) {
        block_on(scan.enter(&host, &folder)).unwrap();
    }
    (block_on(scan.audit(&host, &Options::default())), query)
}

fn inside(paths: &Value) -> Vec<&str> {
    paths
        .as_array()
        .unwrap()
        .iter()
        .map(|path| path.as_str().unwrap())
        .filter(|path| !path.starts_with("../"))
        .collect()
}

fn real(entry: &Entry) -> &str {
    entry.real_path.as_deref().unwrap()
}

/// Only these agents leave some order to the file system; any other group would hide a miss.
fn same_order(agent: &str, entries: &[&Entry], sent: &[&str]) -> bool {
    let may_be_unordered = ["claude", "opencode", "kilo"].contains(&agent);
    let mut rest = sent;
    let groups_agree = entries
        .chunk_by(|a, b| {
            may_be_unordered && a.unordered_group.is_some() && a.unordered_group == b.unordered_group
        })
        .all(|group| {
            let Some((actual, later)) = rest.split_at_checked(group.len()) else { return false };
            rest = later;
            group.iter().map(|entry| real(entry)).collect::<BTreeSet<_>>() == actual.iter().copied().collect()
        });
    groups_agree && rest.is_empty()
}

fn differences(chain: &Chain, seen: &Value) -> Vec<String> {
    let pick = |when, sends| {
        chain.at(when).filter(|entry| entry.sends == sends && entry.real_path.is_some()).collect::<Vec<_>>()
    };
    let names = |when, sends| pick(when, sends).into_iter().map(real).collect::<BTreeSet<_>>();
    let mut faults = Vec::new();
    for (when, key) in [(When::Launch, "launch"), (When::Touch, "after_touch")] {
        let (bodies, sent) = (pick(when, Sends::Body), inside(&seen[key]));
        let is_recorded = when == When::Launch || seen["touch_failed"] != true;
        if is_recorded && !same_order(chain.agent, &bodies, &sent) {
            faults.push(format!(
                "{key}: predicted {:?}, sent {sent:?}",
                bodies.into_iter().map(real).collect::<Vec<_>>()
            ));
        }
    }
    let cut = chain.entries.iter().filter(|entry| entry.cut).map(real).collect();
    let listed = &names(When::Launch, Sends::Listing) - &names(When::Launch, Sends::Body);
    for (key, predicted) in [("truncated", cut), ("listed", listed)] {
        let actual: BTreeSet<_> = inside(&seen[key]).into_iter().collect();
        if predicted != actual {
            faults.push(format!(
                "{key}: extra {:?}, missing {:?}",
                &predicted - &actual,
                &actual - &predicted
            ));
        }
    }
    faults
}

fn reopened(text: &str) -> Audit {
    let Ok(Opened::Audit(audit, _)) = stored::open(text.as_bytes()) else { panic!("it does not open") };
    *audit
}

#[test]
fn adapters_agree_with_every_recording() {
    let (scenarios, recordings): (Vec<Value>, Value) =
        (serde_json::from_str(SCENARIOS).unwrap(), serde_json::from_str(RECORDINGS).unwrap());
    let (mut faults, mut compared) = (Vec::new(), 0);
    for scenario in &scenarios {
        let name = scenario["name"].as_str().unwrap();
        let (audit, query) = audit_of(scenario);
        let stored = [reopened(&Summary::of(&audit).to_json()), reopened(&link::encode(&audit, None))];
        for (agent, seen) in recordings[name].as_object().unwrap() {
            if seen.get("error").or(seen.get("unreliable")).is_some() {
                continue;
            }
            let query = Query { agent: agent.clone(), ..query.clone() };
            let chain = audit.chain(&query).unwrap();
            compared += 1;
            faults
                .extend(differences(&chain, seen).into_iter().map(|fault| format!("{name} {agent} {fault}")));
            let redacted = audit.redacted().chain(&query).unwrap();
            if !differences(&redacted, seen).is_empty()
                || stored.iter().any(|audit| audit.chain(&query).unwrap() != redacted)
            {
                faults.push(format!("{name} {agent}: a summary or link gives another chain"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(compared > 700, "only {compared} recordings were compared");
}
