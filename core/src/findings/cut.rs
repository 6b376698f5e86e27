//! A file whose end does not reach the agent.

use super::{Check, Context, Explanation, Finding, Location, Severity};
use crate::agents::name_of;
use crate::words::number;

pub(super) static CHECK: Check = Check { id: "cut", find, explain };

fn find(context: &Context<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for chain in context.stops.iter().flat_map(|stop| stop.chains()) {
        for (entry, cut) in chain.entries.iter().filter_map(|entry| Some((entry, entry.cut_at?))) {
            if !findings.iter().any(|finding| finding.concerns(&entry.path)) {
                findings.push(Finding {
                    id: CHECK.id.into(),
                    severity: Severity::Error,
                    agents: vec![chain.agent.into()],
                    cwd: chain.cwd.clone(),
                    locations: vec![Location { path: entry.path.clone(), line: cut.line.unwrap_or(1) }],
                    numbers: [("lost".into(), cut.lost_bytes.into())].into(),
                });
            }
        }
    }
    findings
}

fn explain(finding: &Finding) -> Explanation {
    let agent = finding.agents.first().map_or("An agent", |id| name_of(id));
    let lost = number(finding.numbers.get("lost").copied().unwrap_or(0));
    Explanation {
        badge: "cut",
        message: format!("{agent}, started in {}, stops at this line and loses {lost} bytes.", finding.cwd),
        fix: "Shorten this file or one that loads before it.".into(),
    }
}
