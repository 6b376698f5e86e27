//! From hits to findings: what the user excluded is dropped, the rest is grouped by cause, capped so
//! that it fits a link, and ordered by harm.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::standing::Standing;
use super::study::Study;
use super::{Check, Finding, Hit, Location, Severity};
use crate::agents;
use crate::glob::Dialect;
use crate::order::Order;

const PLACES: usize = 12;
const PLACES_OF_A_NOTE: usize = 6;
const RELATED_PLACES: usize = 5;
/// For each check and severity. The places of the rest are counted in the last one.
const FINDINGS: usize = 50;
const NOTES: usize = 4;

/// One check's findings, worst first.
pub(super) fn findings(study: &Study<'_>, check: &Check, mut hits: Vec<Hit>) -> Vec<Finding> {
    // The sort is stable, so of two hits at one place the first that a check saw is kept.
    hits.order_by(|a, b| (&a.cause, &a.place, a.severity).cmp(&(&b.cause, &b.place, b.severity)));
    hits.dedup_by(|later, first| {
        let same = (&later.cause, &later.place) == (&first.cause, &first.place);
        if same && later.severity == first.severity {
            later.agents.retain(|agent| !first.agents.contains(agent));
            first.agents.append(&mut later.agents);
        }
        same
    });
    let mut groups: BTreeMap<_, Vec<Hit>> = BTreeMap::new();
    for mut hit in hits.into_iter().filter(|hit| !is_silenced(study, check, hit)) {
        match study.standing(&hit.place.path) {
            Standing::Shipped => continue,
            Standing::Doubtful => hit.severity = Severity::Note,
            Standing::Own => {}
        }
        groups.entry((hit.severity, hit.cause.clone(), hit.group.clone())).or_default().push(hit);
    }
    let mut findings: Vec<_> = groups.into_values().map(|hits| merge(check, hits)).collect();
    findings.order_by_key(|finding| {
        (finding.severity, Reverse((finding.amount("tokens"), finding.locations.len())))
    });
    findings.chunk_by(|a, b| a.severity == b.severity).flat_map(capped).collect()
}

fn is_silenced(study: &Study<'_>, check: &Check, hit: &Hit) -> bool {
    let (config, path) = (&study.audit.config, &hit.place.path);
    let covers = |line: &String| Dialect::IgnoreFile.matching(std::slice::from_ref(line), path).is_some();
    config.excludes(path)
        || config.suppress.iter().any(|rule| rule.id == check.id && rule.path.as_ref().is_none_or(covers))
}

fn merge(check: &Check, hits: Vec<Hit>) -> Finding {
    let first = &hits[0];
    let most = if first.severity == Severity::Note { PLACES_OF_A_NOTE } else { PLACES };
    let mut numbers = BTreeMap::new();
    for (name, number) in hits.iter().flat_map(|hit| &hit.numbers) {
        *numbers.entry((*name).to_owned()).or_default() += number;
    }
    // Each file is named once before any is named twice.
    let (mut listed, repeats): (Vec<_>, Vec<_>) =
        (0..hits.len()).partition(|at| *at == 0 || hits[at - 1].place.path != hits[*at].place.path);
    listed.extend(repeats);
    listed.truncate(most);
    listed.sort_unstable();
    let mut locations: Vec<Location> = listed.iter().map(|at| hits[*at].place.clone()).collect();
    for place in listed.iter().flat_map(|at| &hits[*at].related) {
        if locations.len() < listed.len() + RELATED_PLACES && !locations.contains(place) {
            locations.push(place.clone());
        }
    }
    let ids = agents::ALL.iter().map(|adapter| adapter.id);
    Finding {
        id: check.id.into(),
        severity: first.severity,
        cause: first.cause.clone(),
        agents: ids.filter(|id| hits.iter().any(|hit| hit.agents.contains(id))).map(String::from).collect(),
        cwd: first.cwd.clone(),
        locations,
        numbers,
        unlisted: (hits.len() - listed.len()) as u32,
    }
}

fn capped(findings: &[Finding]) -> Vec<Finding> {
    let most = if findings[0].severity == Severity::Note { NOTES } else { FINDINGS };
    let (kept, rest) = findings.split_at(most.min(findings.len()));
    let mut kept = kept.to_vec();
    let left_out: u32 = rest.iter().map(|finding| finding.faults().count() as u32 + finding.unlisted).sum();
    kept.last_mut().into_iter().for_each(|last| last.unlisted += left_out);
    kept
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::found;
    use crate::testing::audit;

    const DEAD: &str = "@gone.md\n";

    #[test]
    fn excluded_folders_and_suppressed_paths_drop_their_places_only() {
        let config = "exclude = ['a']\n[[suppress]]\nid = 'dead-import'\npath = 'b/'\nreason = 'generated'";
        let files =
            [("inforce.toml", config), ("a/CLAUDE.md", DEAD), ("b/CLAUDE.md", DEAD), ("c/CLAUDE.md", DEAD)];
        assert_eq!(found("dead-import", &files), ["error missing c/CLAUDE.md:1"]);
    }

    #[test]
    fn shipped_files_raise_nothing_and_doubtful_ones_only_notes() {
        let files = [("CLAUDE.md", "Hi"), ("templates/app/CLAUDE.md", DEAD), ("docs/CLAUDE.md", DEAD)];
        assert_eq!(found("dead-import", &files), ["note missing docs/CLAUDE.md:1"]);
    }

    #[test]
    fn places_past_the_cap_are_counted() {
        let findings = audit(&[("CLAUDE.md", &DEAD.repeat(30))]).findings;
        assert_eq!((findings[0].locations.len(), findings[0].unlisted), (12, 18));
    }
}
