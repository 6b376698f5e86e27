//! A rule library's rule that is linked nowhere, or copied where it should be linked. A domain's rule
//! that shares its name with a common one adds to it, and is no fault.

use super::prelude::*;
use crate::views::library::library;

pub(super) static CHECK: Check = Check {
    id: "library",
    title: "A library rule is linked nowhere, or is copied instead of linked.",
    badge: "library",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let rules = library(context.audit);
    // Where nothing is linked, the folder is a catalogue for others to install.
    if !context.can_tell_absence || rules.iter().all(|rule| rule.reaches.is_empty()) {
        return Vec::new();
    }
    let mut hits = Vec::new();
    for rule in &rules {
        hits.extend(rule.copies.iter().map(|copy| Hit::new(Warning, "copy", copy, 1).beside(&rule.path, 1)));
        let is_used =
            !rule.reaches.is_empty() || !rule.copies.is_empty() || context.guide(&rule.path).is_some();
        if !is_used && !rule.path.stem().eq_ignore_ascii_case("readme") {
            hits.push(Hit::new(Warning, "unlinked", &rule.path, 1).with("tokens", rule.tokens));
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    match finding.cause.as_str() {
        "copy" => (
            format!(
                "Edits to the library will not reach {}: the text is copied, not linked.",
                finding.these("rule")
            ),
            "Replace each copy with a link to the library's rule.".into(),
        ),
        _ => (
            format!(
                "No agent folder links {} ({}), so no agent gets it.",
                finding.these("library rule"),
                finding.tokens()
            ),
            "Link it into the agents that need it, or delete it.".into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const COMMON: (&str, &str) = ("rules/common/tone.md", "Be brief.");
    const LINK: (&str, &str) = ("bot/.claude/rules/tone.md", "-> ../../../rules/common/tone.md");

    #[test]
    fn an_unlinked_rule_and_a_copy() {
        let files =
            [COMMON, LINK, ("rules/ops/pager.md", "Page me."), ("desk/.claude/rules/tone.md", COMMON.1)];
        let expected = [
            "warning unlinked rules/ops/pager.md:1",
            "warning copy desk/.claude/rules/tone.md:1 (rules/common/tone.md:1)",
        ];
        assert_eq!(found("library", &files), expected);
    }

    #[test]
    fn a_linked_delta_and_a_catalogue_are_fine() {
        let delta = ("bot/.claude/rules/ops-tone.md", "-> ../../../rules/ops/tone.md");
        quiet("library", &[COMMON, LINK, ("rules/ops/tone.md", "Give times in UTC."), delta]);
        quiet("library", &[COMMON, ("CLAUDE.md", "Hi")]);
    }
}
