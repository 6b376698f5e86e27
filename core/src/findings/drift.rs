//! Twin guides, kept by hand for different agents, that no longer say the same.

use super::prelude::*;
use super::study::Guide;
use super::{Location, agent_names, likeness};
use crate::order::Order;

pub(super) static CHECK: Check = Check {
    id: "drift",
    title: "Twin guides for different agents have drifted apart.",
    badge: "drifted",
    find,
    explain,
};

/// A few extra lines on one side may be meant for that agent alone.
const FEWEST_ONE_WAY: usize = 4;
const SECTIONS_SHOWN: usize = 3;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for likeness in context.likenesses() {
        let (first, second) = (&context.guides[likeness.first], &context.guides[likeness.second]);
        let longest = first.page.lines.len().max(second.page.lines.len());
        let are_twins =
            first.reach.scope == second.reach.scope && first.reach.readers != second.reach.readers;
        if !are_twins || likeness.shared * 2 < longest {
            continue;
        }
        let only_in = |a: &Guide<'_>, b: &Guide<'_>| {
            let text = context.text(&a.source.path);
            let (mut numbers, lines) =
                (likeness::only_in(text, &a.page.lines, &b.page.lines), text.lines().collect::<Vec<_>>());
            // Rules name each other with the ending that their own agent needs.
            numbers
                .retain(|number| a.source.kind != Kind::Rule || !lines[*number as usize - 1].contains(".md"));
            numbers
        };
        let (in_first, in_second) = (only_in(first, second), only_in(second, first));
        let differences = in_first.len() + in_second.len();
        if differences == 0 {
            continue;
        }
        // What a rule lacks of a whole guide may be in the rules beside it.
        let is_part = (first.source.kind == Kind::Rule) != (second.source.kind == Kind::Rule);
        let is_sure =
            !is_part && (differences >= FEWEST_ONE_WAY || (!in_first.is_empty() && !in_second.is_empty()));
        let mut places = sections(first, &in_first).into_iter().chain(sections(second, &in_second));
        let mut hit = Hit::new(Severity::warning_if(is_sure), "", &first.source.path, 1);
        hit.place = Location { related: false, ..places.next().unwrap_or_default() };
        hit.related = places.collect();
        let hit = hit.to(first.reach.readers.iter().chain(&second.reach.readers).copied());
        let hit = hit.with("first", in_first.len() as u64).with("second", in_second.len() as u64);
        hits.push(hit.with("shared", likeness.shared as u64).started_in(&first.reach.scope).alone());
    }
    hits
}

/// The first differing line of the sections that differ most. The first place says who reads the file.
fn sections(guide: &Guide<'_>, lines: &[u32]) -> Vec<Location> {
    let blocks = &guide.page.blocks;
    let section = |line: &u32| {
        let position = blocks.partition_point(|block| block.line <= *line).checked_sub(1)?;
        let is_heading = matches!(blocks[position].form, super::page::Form::Heading(_));
        if is_heading { Some(position) } else { blocks[position].heading }
    };
    let mut runs: Vec<_> = lines.chunk_by(|a, b| section(a) == section(b)).collect();
    runs.order_by_key(|run| std::cmp::Reverse(run.len()));
    let mut starts: Vec<_> = runs.iter().take(SECTIONS_SHOWN).map(|run| run[0]).collect();
    starts.sort_unstable();
    starts.resize(starts.len().max(1), 1);
    let mut readers: Vec<_> = guide.reach.readers.iter().map(|id| (*id).to_owned()).collect();
    let place = |line| Location {
        path: guide.source.path.clone(),
        line,
        related: true,
        readers: std::mem::take(&mut readers),
    };
    starts.into_iter().map(place).collect()
}

fn explain(finding: &Finding) -> (String, String) {
    let first = finding.locations.first();
    let second = finding.locations.iter().find(|place| place.path != finding.path());
    let side = |place: Option<&Location>, lines: &str| {
        let place = place.cloned().unwrap_or_default();
        let readers = if place.readers.is_empty() { "no agent".into() } else { agent_names(&place.readers) };
        format!("{} only in {} (read by {readers})", finding.number(lines), place.path)
    };
    let message = format!(
        "These twins share {} lines, with {} and {}.",
        finding.number("shared"),
        side(first, "first"),
        side(second, "second")
    );
    (message, "Merge them into one file, and make the other a link to it or an import of it.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn each_side_has_a_line_that_the_other_lacks() {
        let (agents, claude) = (prose("a", 20) + "Deploy on Mondays.", prose("a", 20) + "Deploy on Fridays.");
        assert_eq!(
            found("drift", &[("AGENTS.md", &agents), ("CLAUDE.md", &claude)]),
            ["warning AGENTS.md:21 (CLAUDE.md:21)"]
        );
    }

    #[test]
    fn a_rule_that_differs_from_a_guide_is_a_note() {
        let rule = format!("---\nalwaysApply: true\n---\n{}Deploy on Mondays.", prose("a", 20));
        let guide = prose("a", 20) + "Deploy on Fridays.";
        let files = [(".cursor/rules/a.mdc", rule.as_str()), (".claude/CLAUDE.md", &guide)];
        assert!(matches!(&found("drift", &files)[..], [only] if only.starts_with("note ")));
    }

    #[test]
    fn swapped_names_are_no_drift() {
        let (agents, claude) = (
            prose("a", 20) + "Codex: keep AGENTS.md short.",
            prose("a", 20) + "Claude: keep CLAUDE.md short.",
        );
        quiet("drift", &[("AGENTS.md", &agents), ("CLAUDE.md", &claude)]);
    }
}
