//! A file whose end does not reach the agent, or for which a cap leaves no room at all.

use super::prelude::*;

pub(super) static CHECK: Check =
    Check { id: "cut", title: "A size cap cuts a file or leaves it out.", badge: "cut", find, explain };

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for chain in context.stops().flat_map(|(_, stop)| stop.chains()) {
        let hit =
            |cause, path, line| Hit::new(Error, cause, path, line).to([chain.agent]).started_in(&chain.cwd);
        for (entry, cut) in chain.entries.iter().filter_map(|entry| Some((entry, entry.cut_at?))) {
            let whole = context.source(&entry.real_path).map_or(0, |source| source.tokens);
            let hit = hit("", &entry.path, cut.line.unwrap_or(1))
                .with("tokens", whole.saturating_sub(entry.tokens));
            hits.push(hit.with("lost", cut.lost_bytes).with("cap", cut.cap).alone());
        }
        for file in &chain.skipped {
            if file.reasons.iter().any(|reason| matches!(reason, Reason::OverCap { .. })) {
                let size = context.source(&file.real_path).map_or(0, |source| source.size);
                hits.push(hit("dropped", &file.path, 1).with("lost", size));
            }
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, lost) = (finding.who(), finding.number("lost"));
    if finding.cause == "dropped" {
        let message = format!(
            "A size cap leaves no room for {}: {lost} bytes never reach {who}.",
            finding.these("file")
        );
        return (message, "Shorten the files that load first, or move detail into skills.".into());
    }
    let message = format!(
        "Started in {}, {who} stops reading at this line: the last {lost} bytes are past the cap of {}.",
        words::folder(&finding.cwd),
        finding.number("cap"),
    );
    (
        message,
        format!(
            "Take {lost} bytes out of this file or one that loads before it, or move detail into skills."
        ),
    )
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn files_that_fit_alone_are_cut_together() {
        let (half, more) = (prose("a", 500), prose("b", 500));
        let files = [("AGENTS.md", &*half), ("api/AGENTS.md", &more), ("api/v1/AGENTS.md", "Be brief.")];
        assert_eq!(found("cut", &files), ["error api/AGENTS.md:320", "error dropped api/v1/AGENTS.md:1"]);
    }

    #[test]
    fn vendored_skill_content_is_no_start_folder() {
        let long = prose("a", 2000);
        quiet("cut", &[("AGENTS.md", "Hi"), ("skills/x/SKILL.md", "x"), ("skills/x/AGENTS.md", &long)]);
        quiet("cut", &[("AGENTS.md", "Hi"), (".agents/skills/x/AGENTS.md", &long)]);
    }
}
