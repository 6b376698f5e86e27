//! Roo Code, in its default Code mode.

use super::prelude::*;
use crate::order::Order;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "roo",
    name: "Roo Code",
    version: "3.54.0",
    evidence: Evidence::Source,
    note: "Shown for Code mode, with subfolder rules off. A rules folder in your home also hides the legacy files.",
    own: &[".roo/", ".roorules"],
    looks_for: &[&MODE_FILES, &GENERAL_FILES, &NAMES, &SKILLS, &[MODE_RULES, RULES, OTHER_MODES, PERSONAL]],
    deprecated: &[Deprecated {
        path: ".roorules",
        key: None,
        effect: "it loads only while no rules folder has a file",
        fix: "Move its text to a file in `.roo/rules/`.",
    }],
    load,
    ..Adapter::BASE
};

const MODE_RULES: Place = Place::picked(".roo/rules-code", rule);
const RULES: Place = Place::picked(".roo/rules", rule);
const OTHER_MODES: Place = Place::picked(".roo", |inner| rule(inner).filter(|_| inner.starts_with("rules-")));
const MODE_FILES: [Place; 2] = [Place::file(".roorules-code"), Place::file(".clinerules-code")];
const GENERAL_FILES: [Place; 2] = [Place::file(".roorules"), Place::file(".clinerules")];
const NAMES: [Place; 2] = [Place::file("AGENTS.md"), Place::file("AGENT.md")];
const PERSONAL: Place = Place::file("AGENTS.local.md");
const SKILLS: [Place; 4] = [
    Place::skills(".roo/skills-code"),
    Place::skills(".roo/skills"),
    Place::skills(".agents/skills-code"),
    Place::skills(".agents/skills"),
];
const NOT_RULES: &[&str] = &[".DS_Store", ".bak", ".cache", ".db", ".lock", ".log", ".old", ".swp", ".tmp"];

const DELIVERY: Delivery = Delivery::whole("custom instructions");

fn rule(inner: &str) -> Option<Kind> {
    (!NOT_RULES.iter().any(|ending| inner.ends_with(ending))).then_some(Kind::Rule)
}

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    folder_or_legacy(l, &MODE_RULES, &MODE_FILES);
    first_with_text(l, &NAMES);
    l.send_all(&DELIVERY, cwd, &[PERSONAL]);
    folder_or_legacy(l, &RULES, &GENERAL_FILES);
    for file in l.files(cwd, &OTHER_MODES) {
        l.skip(&file, Reason::AgentRule { rule: "it belongs to another mode" });
    }
    l.list(&Listing::STRICT_SKILLS, from_ref(cwd), &SKILLS);
}

fn folder_or_legacy(l: &mut Loader<'_>, folder: &Place, legacy: &[Place]) {
    let mut files = l.files(l.cwd, folder);
    files.order_by_cached_key(|file| file.path.name().to_lowercase());
    let Some(first) = files.first() else { return first_with_text(l, legacy) };
    let hidden = l.find_all(l.cwd, legacy);
    l.hide(hidden, &first.path);
    files.iter().for_each(|file| l.send(&DELIVERY, file, Why::Unconditional));
}

fn first_with_text(l: &mut Loader<'_>, places: &[Place]) {
    let mut files = l.find_all(l.cwd, places);
    files.order_by_key(|file| file.source().is_some_and(|source| source.is_blank(Part::Whole)));
    let first = l.first_of(files);
    l.send_named(&DELIVERY, first);
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn mode_rules_come_first_and_a_folder_hides_the_legacy_file() {
        let project = audit(&[
            (".roo/rules-code/m.md", "m"),
            (".roo/rules-ask/q.md", "q"),
            ("AGENTS.md", ""),
            ("AGENT.md", "a"),
            (".roo/rules/B.txt", "b"),
            (".roo/rules/z/a.md", "z"),
            (".roo/rules/x.log", "l"),
            (".roorules", "old"),
        ]);
        assert_eq!(
            loads(&project, "roo", ".", ""),
            ".roo/rules-code/m.md AGENT.md .roo/rules/z/a.md .roo/rules/B.txt"
        );
    }
}
