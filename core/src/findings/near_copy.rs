//! Guides that share most of their lines: loaded together, or copied from one starter.

use super::prelude::*;

pub(super) static CHECK: Check =
    Check { id: "near-copy", title: "Guides share most of their lines.", badge: "near copy", find, explain };

const FEWEST_LINES: usize = 10;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for likeness in context.likenesses().iter().filter(|likeness| likeness.shared >= FEWEST_LINES) {
        let (first, second) = (&context.guides[likeness.first], &context.guides[likeness.second]);
        let (shorter, longer) =
            if second.page.lines.len() <= first.page.lines.len() { (second, first) } else { (first, second) };
        let is_exact = first.source.twin.is_some() && first.source.twin == second.source.twin;
        if is_exact || likeness.shared * 10 < shorter.page.lines.len() * 7 {
            continue;
        }
        let (readers, one, other) = (first.readers_with(second), &first.reach.scope, &second.reach.scope);
        if !readers.is_empty() {
            let tokens =
                u64::from(shorter.source.tokens) * likeness.shared as u64 / shorter.page.lines.len() as u64;
            let severity = Severity::warning_if(first.reach.is_standing || second.reach.is_standing);
            let hit = Hit::new(severity, "together", &shorter.source.path, 1).beside(&longer.source.path, 1);
            hits.push(hit.to(readers).started_in(one.max(other)).with("tokens", tokens));
        } else if !one.is_within(other) && !other.is_within(one) {
            hits.push(Hit::new(Note, "starter", &second.source.path, 1).beside(&first.source.path, 1));
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let these = finding.these("file");
    match finding.cause.as_str() {
        "starter" => (
            format!(
                "Most lines of {these} are also in {}, so a correction has to be made in each.",
                finding.other()
            ),
            "Move what they share to a guide in the folder above.".into(),
        ),
        _ => (
            format!(
                "Most lines of {these} also reach {} from another, wasting about {}.",
                finding.who(),
                finding.tokens()
            ),
            "Keep the shared lines in one file, and only the differences in the other.".into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn a_warning_only_when_one_agent_loads_both() {
        let (first, second) = (prose("a", 21), prose("a", 18) + &prose("b", 2));
        let nested = [("AGENTS.md", &*first), ("api/AGENTS.md", &second)];
        assert_eq!(found("near-copy", &nested), ["warning together api/AGENTS.md:1 (AGENTS.md:1)"]);
        let siblings = [("api/AGENTS.md", &*first), ("web/AGENTS.md", &second)];
        assert_eq!(found("near-copy", &siblings), ["note starter web/AGENTS.md:1 (api/AGENTS.md:1)"]);
        quiet("near-copy", &[("AGENTS.md", &first), ("CLAUDE.md", &second)]);
    }
}
