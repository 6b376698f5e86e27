//! Google Antigravity.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "antigravity",
    name: "Antigravity",
    version: "docs of 2027-01",
    evidence: Evidence::Documented,
    note: "Always-on rules share 20,000 tokens with your global ones; past that the largest become pointers.",
    own: &[".agent/rules/"],
    looks_for: &[&NAMES, &RULES, &SKILLS, &[SUBAGENTS, MANIFEST]],
    deprecated: &[Deprecated {
        path: ".agent/rules/",
        key: None,
        effect: "`.agent/` is an old name, though it is still read",
        fix: "Rename it to `.agents/`.",
    }],
    load,
    ..Adapter::BASE
};

const fn guide(path: &'static str) -> Place {
    Place::file(path).importing(Syntax::AtLink)
}

const fn rules(path: &'static str) -> Place {
    Place::rules(path, MD).importing(Syntax::AtLink)
}

const NAMES: [Place; 4] =
    [guide("AGENTS.md"), guide("GEMINI.md"), guide(".agents/AGENTS.md"), guide(".agents/GEMINI.md")];
const RULES: [Place; 4] =
    [rules(".agents/rules"), rules(".agent/rules"), rules("_agents/rules"), rules("_agent/rules")];
const SKILLS: [Place; 2] = [Place::skills(".agents/skills"), Place::skills(".agent/skills")];
const SUBAGENTS: Place = Place::subagents(".agents/agents").down_to(2);
const MANIFEST: Place = Place::settings(
    ".agents/rules.json",
    &[
        Key::new("entries", Role::Present(&[])),
        Key::new("inherits", Role::Present(&[])),
        Key::new("include_only", Role::Present(&[])),
        Key::new("exclude", Role::Present(&[])),
    ],
);

const DELIVERY: Delivery =
    Delivery::body("rules").with(Imports::new(Syntax::AtLink, 1, ImportRepeats::Always));
const FILE_BYTES: u32 = 24_000;

fn load(l: &mut Loader<'_>) {
    let folders = l.ancestors_in_git();
    l.unordered(|l| folders.iter().for_each(|folder| folder_rules(l, folder)));
    l.after_read();
    l.unordered(|l| l.below_start().iter().for_each(|folder| folder_rules(l, folder)));
    l.cap_each(0, FILE_BYTES, Unit::Bytes);
    l.at_launch();
    l.list(&Listing { identity: Identity::Nothing, ..Listing::UNNAMED_SUBAGENTS }, &folders, &[SUBAGENTS]);
    l.list(&Listing { needs_name: false, ..Listing::SKILLS }, &nearest_first(folders), &SKILLS);
    l.not_established("order, the glob dialect, import depth, links, and whether subfolders load at all: its pages disagree");
}

fn folder_rules(l: &mut Loader<'_>, folder: &ProjectPath) {
    l.send_all(&DELIVERY, folder, &NAMES);
    RULES
        .iter()
        .for_each(|place| l.rules(&Rules::new(DELIVERY, by_trigger, Dialect::NameOrPath), folder, place));
    if let Some(manifest) = l.settings(folder, &MANIFEST) {
        l.unknown(Unknown::Unsupported {
            path: manifest.path.clone(),
            key: "entries, inherits, include_only, exclude",
        });
    }
}

fn by_trigger(source: &Source) -> Activation {
    match source.lenient_header().and_then(|header| header.switch("trigger")) {
        Some("always_on" | "glob" | "model_decision" | "manual") => super::windsurf::by_trigger(source),
        _ => Activation::Dropped(Reason::Header { fault: HeaderFault::NoMode }),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, chain, loads};

    #[test]
    fn a_rule_needs_a_trigger_and_a_file_is_cut_at_24000_bytes() {
        let project = audit(&[
            ("GEMINI.md", &"x".repeat(24_001)),
            (".agents/rules/a.md", "no header"),
            (".agents/rules/b.md", "---\ntrigger: always_on\n---\n@[more](../../m.md)"),
            ("m.md", "m"),
        ]);
        assert_eq!(loads(&project, "antigravity", ".", ""), "GEMINI.md .agents/rules/b.md m.md");
        assert_eq!(chain(&project, "antigravity", ".", "").entries[0].cut_at.unwrap().lost_bytes, 1);
    }
}
