//! Cline CLI.

use super::prelude::*;
use crate::text::collate;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "cline",
    name: "Cline",
    version: "3.0.76",
    evidence: Evidence::Observed,
    note: "Ignores `paths`, although its docs describe it.",
    own: &[".clinerules", ".clinerules/", ".cline/"],
    looks_for: &[&FILES, &FOLDERS, &SKILLS],
    load,
    ..Adapter::BASE
};

const TEXT: &[&str] = &[".md", ".markdown", ".txt"];
const FILES: [Place; 2] = [Place::file("AGENTS.md"), Place::file(".clinerules")];
const FOLDERS: [Place; 2] =
    [Place::rules(".clinerules", TEXT).in_any_case(), Place::rules(".cline/rules", TEXT).in_any_case()];
const SKILLS: [Place; 4] = [
    Place::skills(".agents/skills"),
    Place::skills(".claude/skills"),
    Place::skills(".cline/skills"),
    Place::skills(".clinerules/skills"),
];

const RULE: Rules = Rules::new(Delivery::body("rules"), activation, Dialect::Anchored);
const SKILL: Listing = Listing {
    reads: HeaderSyntax::Yaml,
    shows_description: false,
    unique_names: false,
    ..Listing::ANY_SKILL
};

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let mut files = l.find_all(cwd, &FILES);
    files.extend(FOLDERS.iter().flat_map(|place| l.files(cwd, place)));
    // Of two rules with one name, the later replaces the earlier.
    files.reverse();
    files.sort_by_cached_key(|file| collate::key(&rule_name(file), l.assume.locale.as_deref()));
    for twins in files.chunk_by(|a, b| rule_name(a) == rule_name(b)) {
        l.rule(&RULE, &twins[0], cwd);
        twins[1..].iter().for_each(|file| l.skip(file, Reason::SameName { as_path: twins[0].path.clone() }));
    }
    l.list(&SKILL, &l.ancestors_in_git()[..1], &SKILLS);
}

fn rule_name(file: &Found<'_>) -> String {
    if file.path.name() == "AGENTS.md" {
        "workspace agents.md".into()
    } else {
        file.path.stem().to_lowercase()
    }
}

fn activation(source: &Source) -> Activation {
    let fault = match &source.header {
        Some(header) if header.syntax != HeaderSyntax::Yaml => HeaderFault::Invalid,
        Some(header) if header.is_on("disabled") || header.switch("enabled") == Some("false") => {
            HeaderFault::SwitchedOff
        }
        _ => return Activation::Always,
    };
    Activation::Dropped(Reason::Header { fault })
}
