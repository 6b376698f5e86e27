//! Cline CLI.

use super::prelude::*;
use crate::order::Order;
use crate::text::collate;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "cline",
    name: "Cline",
    version: "3.0.76",
    revision: 2,
    evidence: Evidence::Observed,
    note: "Ignores `paths`, although its docs describe it.",
    own: &[".clinerules", ".clinerules/", ".cline/"],
    looks_for: &[&FILES, &FOLDERS, &SKILLS],
    load,
    ..Adapter::BASE
};

const TEXT: &[&str] = &[".md", ".markdown", ".txt"];
const FILES: [Place; 2] = [
    Place::file("AGENTS.md").sorted_by_name(default_name),
    Place::file(".clinerules").sorted_by_name(default_name),
];
const FOLDERS: [Place; 2] = [rules(".clinerules"), rules(".cline/rules")];
const SKILLS: [Place; 4] = [
    skills(".agents/skills"),
    skills(".claude/skills"),
    skills(".cline/skills"),
    skills(".clinerules/skills"),
];

const fn rules(path: &'static str) -> Place {
    Place::rules(path, TEXT).in_any_case().sorted_by_name(default_name)
}

const fn skills(path: &'static str) -> Place {
    Place::skills(path).following(Follow::Folders)
}

const RULE: Rules = Rules::new(Delivery::body("rules"), activation, Dialect::Anchored);
const SKILL: Listing = Listing {
    reads: HeaderSyntax::Yaml,
    drops_invalid: true,
    fences: &[Fence::Plain],
    typed: &["description"],
    needs_body: true,
    shows_description: false,
    offer: |_, file, _| match file.source().map(activation) {
        Some(Activation::Dropped(reason)) => Offer::Refused(reason),
        _ => Offer::Listed,
    },
    identity: Identity::Nothing,
    ..Listing::ANY_SKILL
};

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let mut files = l.find_all(cwd, &FILES);
    files.extend(FOLDERS.iter().flat_map(|place| l.files(cwd, place)));
    // Of two rules with one name, the later replaces the earlier.
    files.reverse();
    let locale = l.assume.locale.clone();
    let key = |file: &Found<'_>| {
        let by_path = || collate::key(&default_name(&file.path), locale.as_deref());
        file.source().and_then(|source| source.rank).ok_or_else(by_path)
    };
    files.order_by_cached_key(key);
    for twins in files.chunk_by(|a, b| key(a) == key(b)) {
        l.rule(&RULE, &twins[0], cwd);
        twins[1..].iter().for_each(|file| l.skip(file, Reason::SameName { as_path: twins[0].path.clone() }));
    }
    l.list(&SKILL, &l.ancestors_in_git()[..1], &SKILLS);
}

fn default_name(path: &ProjectPath) -> String {
    if path.name() == "AGENTS.md" { "workspace agents.md".into() } else { path.stem().to_lowercase() }
}

fn activation(source: &Source) -> Activation {
    let fault = match source.header_in(SKILL.fences) {
        Some(header)
            if header.syntax != HeaderSyntax::Yaml || header.mistypes(&["name", "disabled", "enabled"]) =>
        {
            HeaderFault::Invalid
        }
        Some(header) if header.is_on("disabled") || header.switch("enabled") == Some("false") => {
            HeaderFault::SwitchedOff
        }
        _ => return Activation::Always,
    };
    Activation::Dropped(Reason::Header { fault })
}
