//! Two instructions that one agent has together and cannot both follow.

use super::claims::Clash;
use super::prelude::*;
use crate::order::Order;

pub(super) static CHECK: Check = Check {
    id: "contradiction",
    title: "Two instructions that load together cannot both be followed.",
    badge: "contradiction",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let equals = context.clashes().iter().filter(|clash| !narrows(context, clash));
    equals.map(|clash| hit(context, clash)).collect()
}

/// Whether one side is for fewer files than the other.
pub(super) fn narrows(context: &Context<'_>, clash: &Clash) -> bool {
    let (first, second) = (&context.guides[clash.first.0].reach, &context.guides[clash.second.0].reach);
    first.scope != second.scope || first.is_standing != second.is_standing
}

/// The narrower side, or else the later one, is the main place. It is a note, because words alone too
/// often suggest a clash that a reader would not see.
pub(super) fn hit(context: &Context<'_>, clash: &Clash) -> Hit {
    let mut sides = [clash.first, clash.second].map(|(position, line)| (&context.guides[position], line));
    sides.order_by_key(|(guide, _)| (guide.reach.scope.len(), !guide.reach.is_standing));
    let [(outer, outer_line), (inner, line)] = sides;
    let hit = Hit::new(Note, clash.cause, &inner.source.path, line).beside(&outer.source.path, outer_line);
    hit.to(clash.readers.iter().copied()).started_in(&inner.reach.scope).alone()
}

/// `the line width`
pub(super) fn matter(finding: &Finding) -> String {
    match finding.cause.as_str() {
        "opposite" => "whether to do one thing".into(),
        setting => format!("the {}", setting.replace('_', " ")),
    }
}

fn explain(finding: &Finding) -> (String, String) {
    let message = format!(
        "These lines seem to disagree on {}. Both reach {}, and nothing says which wins.",
        matter(finding),
        finding.who()
    );
    (message, "Delete the one that is out of date, or say when each applies.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    /// Each line is two instructions parted by `||`, with `\n` for a line break.
    fn wrongly_judged(examples: &str, clash: bool) -> Vec<&str> {
        let pairs = examples.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
        let is_wrong = |line: &&str| {
            let line = line.replace("\\n", "\n");
            let (a, b) = line.split_once(" || ").unwrap();
            let clashes =
                |a, b| !found("contradiction", &[("CLAUDE.md", a), (".claude/rules/a.md", b)]).is_empty();
            clashes(a, b) != clash || clashes(b, a) != clash
        };
        pairs.filter(is_wrong).collect()
    }

    #[test]
    fn contradictions_in_many_wordings() {
        let missed = wrongly_judged(include_str!("claims/examples/clashing.txt"), true);
        assert!(missed.is_empty(), "{}", missed.join("\n"));
    }

    #[test]
    fn instructions_that_only_look_opposed() {
        let raised = wrongly_judged(include_str!("claims/examples/agreeing.txt"), false);
        assert!(raised.is_empty(), "{}", raised.join("\n"));
    }

    #[test]
    fn within_one_file_and_across_an_import() {
        let one = [("AGENTS.md", "Use tabs.\n\nIndent with 2 spaces.")];
        assert_eq!(found("contradiction", &one), ["note indentation AGENTS.md:3 (AGENTS.md:1)"]);
        let two = [
            ("CLAUDE.md", "Never squash commits.\n\n@docs/git.md"),
            ("docs/git.md", "Always squash commits."),
        ];
        assert_eq!(found("contradiction", &two), ["note opposite docs/git.md:1 (CLAUDE.md:1)"]);
    }

    #[test]
    fn files_that_no_agent_has_together() {
        quiet("contradiction", &[("a/AGENTS.md", "Use tabs."), ("b/AGENTS.md", "Use 2 spaces.")]);
        quiet("contradiction", &[("AGENTS.md", "Use tabs."), ("CLAUDE.md", "Use 2 spaces.")]);
    }
}
