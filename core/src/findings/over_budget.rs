//! A launch that costs more than the user allows, or that is heavy by any measure.

use super::prelude::*;
use super::study::Survey;
use crate::chain::{Chain, Query, Tally};

pub(super) static CHECK: Check = Check {
    id: "over-budget",
    title: "An agent loads more at launch than the budget allows.",
    badge: "over budget",
    find,
    explain,
};

/// Without a budget, a launch from the root that costs this many tokens is worth a note.
const HEAVY: u64 = 20_000;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let budget = context.audit.config.budget.launch;
    let hit = |survey: &Survey| {
        let root = &survey.stops.first()?.started_here;
        let chain = if budget.is_some() { &costliest(context, survey)? } else { root };
        let tokens = Some(chain.tokens(When::Launch)).filter(|tokens| *tokens > budget.unwrap_or(HEAVY))?;
        let largest = chain.at(When::Launch).max_by_key(|entry| entry.tokens)?;
        let hit = match budget {
            Some(budget) => Hit::new(Error, chain.agent, &largest.path, 1).with("budget", budget),
            None => Hit::new(Note, chain.agent, &largest.path, 1),
        };
        Some(hit.to([chain.agent]).started_in(&chain.cwd).with("tokens", tokens))
    };
    context.surveys.iter().filter_map(hit).collect()
}

fn costliest(context: &Context<'_>, survey: &Survey) -> Option<Chain> {
    let mut tally = Tally::new(context.audit, survey.adapter);
    // Of equals, the outermost.
    let scopes = survey.stops.iter().rev().map(|stop| &stop.scope);
    let scope = scopes.max_by_key(|scope| tally.at(scope).1.launch())?;
    Some(context.audit.lean_chain(survey.adapter, &Query::new(survey.adapter.id, scope)))
}

fn explain(finding: &Finding) -> (String, String) {
    let against = match finding.numbers.get("budget") {
        Some(budget) => format!(", against a budget of {}", words::number(*budget)),
        None => String::new(),
    };
    let (start, who, tokens) = (words::folder(&finding.cwd), finding.who(), finding.number("tokens"));
    (
        format!(
            "Started in {start}, {who} loads about {tokens} tokens at launch{against}. This file is the largest part."
        ),
        "Scope rules to the files that they are about, and move procedures into skills.".into(),
    )
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn the_costliest_start_folder_is_held_against_the_budget() {
        let long = prose("a", 100);
        let files = |config| [("inforce.toml", config), ("AGENTS.md", "Hi"), ("api/AGENTS.md", &*long)];
        assert_eq!(found("over-budget", &files("budget.launch = 100")), ["error codex api/AGENTS.md:1"]);
        quiet("over-budget", &files("budget.launch = 9000"));
    }

    #[test]
    fn a_folder_pays_for_the_listings_above_it() {
        let skill = format!("---\nname: s\ndescription: {}\n---\n", "word ".repeat(150));
        let (more, less) = (prose("a", 12), prose("b", 8));
        let files = [
            ("inforce.toml", "budget.launch = 100"),
            ("plain/CLAUDE.md", &*more),
            ("skilled/.claude/skills/s/SKILL.md", &skill),
            ("skilled/inner/CLAUDE.md", &less),
        ];
        let audit = crate::testing::audit(&files);
        let finding = audit.findings.iter().find(|finding| finding.id == "over-budget").unwrap();
        assert_eq!(finding.cwd.as_str(), "skilled/inner");
    }

    #[test]
    fn without_a_budget_a_heavy_launch_is_a_note() {
        let files = [("CLAUDE.md", "@big.md"), ("big.md", &prose("a", 5000))];
        assert_eq!(found("over-budget", &files), ["note claude big.md:1"]);
    }
}
