//! GitHub Copilot code review on github.com.

use super::copilot::{PATH_RULES, SKILLS};
use super::copilot_cloud::{DELIVERY, GUIDES, by_apply_to};
use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "copilot-review",
    name: "Copilot code review",
    version: "docs of 2027-01",
    evidence: Evidence::Unverified,
    note: "Reads the pull request's head branch, from the root. Its limit of 4,000 characters a file was removed on 2026-06-12.",
    looks_for: &[&GUIDES, &SKILLS, &[REVIEW, PATH_RULES]],
    load,
    ..Adapter::BASE
};

const REVIEW: Place = Place::file("REVIEW.md");

fn load(l: &mut Loader<'_>) {
    let root = ProjectPath::root();
    l.unordered(|l| {
        l.send_all(&DELIVERY, &root, &GUIDES);
        l.send_all(&DELIVERY, &root, &[REVIEW]);
        l.rules(
            &Rules::new(DELIVERY, |source| by_apply_to(source, &["code-review"]), Dialect::Anchored),
            &root,
            &PATH_RULES,
        );
    });
    l.list(&Listing::SKILLS, from_ref(&root), &SKILLS);
    l.not_established("order, imports, links, and whether nested AGENTS.md files load");
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, chain, loads};

    #[test]
    fn it_reads_review_md_whole_and_honours_its_own_opt_out() {
        let rule = "---\napplyTo: '**'\nexcludeAgent: code-review\n---\nx";
        let project =
            audit(&[("REVIEW.md", &"long ".repeat(900)), (".github/instructions/r.instructions.md", rule)]);
        assert_eq!(loads(&project, "copilot-review", ".", ""), "REVIEW.md");
        assert!(!chain(&project, "copilot-review", ".", "").entries[0].cut);
    }
}
