//! Augment's CLI, Auggie.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "augment",
    name: "Augment",
    version: "0.36.0",
    evidence: Evidence::Source,
    note: "The start folder stands for the workspace. Whether AGENTS.md and CLAUDE.md count towards its cap is not established.",
    own: &[".augment/", ".augment-guidelines"],
    looks_for: &[&NAMES, &SKILLS, &SUBAGENTS, &[GUIDELINES, RULES]],
    deprecated: &[Deprecated {
        path: ".augment-guidelines",
        key: None,
        effect: "it is a legacy name, and the first to go when the cap is reached",
        fix: "Move its text to a file in `.augment/rules/`.",
    }],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 2] = [Place::file("AGENTS.md"), Place::file("CLAUDE.md")];
const GUIDELINES: Place = Place::file(".augment-guidelines");
const RULES: Place = Place::rules(".augment/rules", &[".md", ".mdc"]).deep();
const SKILLS: [Place; 3] =
    [Place::skills(".augment/skills"), Place::skills(".claude/skills"), Place::skills(".agents/skills")];
const SUBAGENTS: [Place; 3] = [
    Place::subagents(".augment/agents"),
    Place::subagents(".claude/agents"),
    Place::subagents(".agents/agents"),
];

const DELIVERY: Delivery = Delivery::body("rules");
const RULE_CHARACTERS: u64 = 49_512;

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    l.send_all(&DELIVERY, cwd, &NAMES);
    let mark = l.mark();
    l.send_all(&DELIVERY, cwd, &[GUIDELINES]);
    l.unordered(|l| l.rules(&Rules::new(DELIVERY, by_type, Dialect::Anchored), cwd, &RULES));
    l.meter_since(mark, "Guidelines and rules", RULE_CHARACTERS, Unit::Characters, Effect::Shortens);
    l.list(&Listing { longest_description: Some(1_024), ..Listing::STRICT_SKILLS }, from_ref(cwd), &SKILLS);
    l.list(&Listing::UNNAMED_SUBAGENTS, from_ref(cwd), &SUBAGENTS);
    l.after_read();
    nearest_first(l.below_start()).iter().for_each(|folder| l.send_all(&DELIVERY, folder, &NAMES));
}

fn by_type(source: &Source) -> Activation {
    let Some(header) = source.lenient_header() else { return Activation::Always };
    match header.switch("type") {
        Some("agent_requested") => Activation::Described,
        Some("manual") => Activation::Manual,
        None if !header.is_on("alwaysApply") && header.description.is_some() => Activation::Described,
        _ => Activation::Always,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn a_linked_twin_is_sent_twice_and_a_description_makes_a_rule_optional() {
        let project = audit(&[
            ("AGENTS.md", "a"),
            ("CLAUDE.md", "-> AGENTS.md"),
            (".augment/rules/r.md", "---\ndescription: SQL\n---\nx"),
        ]);
        assert_eq!(loads(&project, "augment", ".", ""), "AGENTS.md CLAUDE.md | | .augment/rules/r.md");
    }
}
