//! GitHub Copilot's cloud agent. It always works from the repository's root.

use super::copilot::{self, PATH_RULES};
use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "copilot-cloud",
    name: "Copilot cloud agent",
    version: "docs of 2027-01",
    evidence: Evidence::Documented,
    note: "Works from the repository's root, whatever the start folder.",
    looks_for: &[&GUIDES, &copilot::SKILLS, &[PATH_RULES, copilot::SUBAGENTS[0]]],
    load,
    ..Adapter::BASE
};

const AGENTS: Place = Place::file("AGENTS.md");
pub(super) const GUIDES: [Place; 4] = [
    Place::file(".github/copilot-instructions.md"),
    AGENTS,
    Place::file("CLAUDE.md"),
    Place::file("GEMINI.md"),
];
pub(super) const DELIVERY: Delivery = Delivery::body("custom instructions");

fn load(l: &mut Loader<'_>) {
    let root = ProjectPath::root();
    l.unordered(|l| {
        l.send_all(&DELIVERY, &root, &GUIDES);
        let activation = |source: &Source| by_apply_to(source, &["cloud-agent", "coding-agent"]);
        l.rules(&Rules::new(DELIVERY, activation, Dialect::Anchored), &root, &PATH_RULES);
    });
    l.list(&Listing::SKILLS, from_ref(&root), &copilot::SKILLS);
    l.list(&Listing::UNNAMED_SUBAGENTS, from_ref(&root), &copilot::SUBAGENTS[..1]);
    l.after_read();
    let on_the_way = l.file.map(|file| file.parent().lineage()).unwrap_or_default();
    let nested: Vec<_> =
        on_the_way.iter().skip(1).rev().filter_map(|folder| l.find(folder, &AGENTS)).collect();
    let nearest = l.first_of(nested);
    l.send_named(&DELIVERY, nearest);
    l.not_established(
        "order, imports, size caps, links, and whether farther AGENTS.md files load beside the nearest",
    );
}

pub(super) fn by_apply_to(source: &Source, surfaces: &[&str]) -> Activation {
    let Some(header) = source.lenient_header() else { return Activation::Manual };
    match header.comma_globs("applyTo") {
        _ if copilot::excludes(header, surfaces) => {
            Activation::Dropped(Reason::Header { fault: HeaderFault::SwitchedOff })
        }
        globs if globs.iter().any(|glob| glob == "**" || glob == "**/*") => Activation::Always,
        globs => Activation::on_demand(globs, false),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn the_nearest_nested_guide_prevails_and_a_rule_can_opt_out() {
        let rule = "---\napplyTo: '**'\nexcludeAgent: cloud-agent\n---\nx";
        let project = audit(&[
            ("AGENTS.md", "r"),
            ("a/AGENTS.md", "a"),
            ("a/b/AGENTS.md", "b"),
            (".github/instructions/r.instructions.md", rule),
        ]);
        assert_eq!(loads(&project, "copilot-cloud", "a", "a/b/x"), "AGENTS.md | a/b/AGENTS.md");
    }
}
