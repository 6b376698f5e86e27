//! A launch that costs more than the user allows, or that is heavy by any measure.

use super::prelude::*;
use super::study::Survey;
use crate::chain::{Chain, Query};
use crate::order::Order;

pub(super) static CHECK: Check = Check {
    id: "over-budget",
    title: "An agent loads more at launch than the budget allows.",
    badge: "over budget",
    find,
    explain,
};

/// Without a budget, a launch from the root that costs this many tokens is worth a note.
const HEAVY: u64 = 20_000;
/// How many of the costliest start folders are worked out in full.
const CANDIDATES: usize = 8;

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

/// A survey leaves out the listings of the folders above, so those are added before choosing.
fn costliest(context: &Context<'_>, survey: &Survey) -> Option<Chain> {
    let listed = |chain: &Chain| -> u64 {
        let listings = chain.at(When::Launch).filter(|entry| entry.sends == Sends::Listing);
        listings.map(|entry| u64::from(entry.tokens)).sum()
    };
    let listings: rustc_hash::FxHashMap<_, _> =
        survey.stops.iter().map(|stop| (&stop.scope, listed(&stop.started_here))).collect();
    let mut stops: Vec<_> = survey.stops.iter().skip(1).collect();
    stops.order_by_cached_key(|stop| {
        let above: u64 = stop.scope.parent().lineage().iter().filter_map(|scope| listings.get(scope)).sum();
        std::cmp::Reverse(above + stop.started_here.tokens(When::Launch))
    });
    let candidates = stops.into_iter().take(CANDIDATES).chain(survey.stops.first());
    let chains =
        candidates.map(|stop| context.audit.lean_chain(survey.adapter, &Query::new("", &stop.scope)));
    chains.max_by_key(|chain| chain.tokens(When::Launch))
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
    fn without_a_budget_a_heavy_launch_is_a_note() {
        let files = [("CLAUDE.md", "@big.md"), ("big.md", &prose("a", 5000))];
        assert_eq!(found("over-budget", &files), ["note claude big.md:1"]);
    }
}
