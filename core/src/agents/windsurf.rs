//! Cascade, the legacy agent of Windsurf and Devin Desktop.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "windsurf",
    name: "Windsurf Cascade",
    version: "docs of 2026-06",
    evidence: Evidence::Unverified,
    note: "The start folder stands for the open workspace.",
    own: &[".windsurf/", ".windsurfrules"],
    looks_for: &[&RULES, &SKILLS, &[AGENTS, LEGACY]],
    deprecated: &[Deprecated {
        path: ".windsurfrules",
        key: None,
        effect: "it is a legacy name, though it still loads",
        fix: "Move its text to a rule in `.devin/rules/` with `trigger: always_on`.",
    }],
    load,
    ..Adapter::BASE
};

const AGENTS: Place = Place::file("AGENTS.md").in_any_case();
pub(super) const LEGACY: Place = Place::file(".windsurfrules");
pub(super) const RULES: [Place; 2] = [Place::rules(".devin/rules", MD), Place::rules(".windsurf/rules", MD)];
const SKILLS: [Place; 3] =
    [Place::skills(".devin/skills"), Place::skills(".windsurf/skills"), Place::skills(".agents/skills")];

pub(super) const RULE: Rules = Rules::new(Delivery::body("rules"), by_trigger, Dialect::NameOrPath);
const RULE_CHARACTERS: u32 = 12_000;

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    l.unordered(|l| l.ancestors_in_git().iter().for_each(|folder| folder_rules(l, folder)));
    l.list(&Listing::SKILLS, from_ref(cwd), &SKILLS);
    l.after_read();
    l.unordered(|l| l.below_start().iter().for_each(|folder| folder_rules(l, folder)));
    l.not_established("order, the glob dialect, rules without a trigger, and whether `.devin/rules` hides `.windsurf/rules`");
}

fn folder_rules(l: &mut Loader<'_>, folder: &ProjectPath) {
    l.send_all(&Delivery::whole("rules"), folder, &[AGENTS, LEGACY]);
    for place in &RULES {
        for file in l.rule_files(folder, place, by_trigger) {
            l.rule(&RULE, &file, folder);
            let length = file.source().map_or(0, |source| source.length(Unit::Characters));
            if length > RULE_CHARACTERS {
                l.meter(
                    "Rule file",
                    &[(file.path, length)],
                    RULE_CHARACTERS.into(),
                    Unit::Characters,
                    Effect::Unknown,
                );
            }
        }
    }
}

pub(super) fn by_trigger(source: &Source) -> Activation {
    let Some(header) = source.lenient_header() else { return Activation::Manual };
    match header.switch("trigger") {
        Some("always_on") => Activation::Always,
        Some("glob") => {
            Activation::on_demand([header.comma_globs("globs"), header.comma_globs("glob")].concat(), false)
        }
        Some("model_decision" | "agent") => Activation::Described,
        _ => Activation::Manual,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, chain, loads};

    #[test]
    fn triggers_decide_and_a_long_rule_has_an_unknown_fate() {
        let long = format!("---\ntrigger: always_on\n---\n{}", "x".repeat(12_000));
        let project = audit(&[
            ("agents.md", "a"),
            (".windsurf/rules/long.md", &long),
            (".devin/rules/t.md", "---\ntrigger: glob\nglobs: **/*.test.ts\n---\nx"),
        ]);
        assert_eq!(
            loads(&project, "windsurf", ".", "a/b.test.ts"),
            "agents.md .windsurf/rules/long.md | .devin/rules/t.md"
        );
        assert!(chain(&project, "windsurf", ".", "").meters[0].to_string().contains("unknown"));
    }
}
