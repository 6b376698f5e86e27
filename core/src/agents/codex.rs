//! OpenAI Codex.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "codex",
    name: "Codex",
    version: "0.177.4",
    revision: 2,
    evidence: Evidence::Observed,
    note: "Assumes a trusted project: without trust its config is ignored, and if marked untrusted nothing is sent. \
           It also lists the roles in `.codex/agents`, which is not shown.",
    own: &["AGENTS.md", "AGENTS.override.md", ".codex/"],
    looks_for: &[&NAMES, &SKILLS, &POLICIES, &[CONFIG]],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 2] = [Place::file("AGENTS.override.md"), Place::file("AGENTS.md")];
const SKILLS: [Place; 2] = [skills(".agents/skills"), skills(".codex/skills")];
const POLICIES: [Place; 2] = [policies(".agents/skills"), policies(".codex/skills")];
const POLICY: Place = Place::file("agents/openai.yaml");
const IMPLICIT: &[Key] = &[Key::new("policy/allow_implicit_invocation", Role::Scalar)];
const BASE_PROMPT: &str = "model_instructions_file";
const FALLBACKS: &str = "project_doc_fallback_filenames";
const CAP: &str = "project_doc_max_bytes";
const CONFIG: Place = Place::settings(
    ".codex/config.toml",
    &[
        Key::new(FALLBACKS, Role::FilesAnywhere(None)),
        Key::new(CAP, Role::Scalar),
        Key::new(BASE_PROMPT, Role::Files(".codex")),
    ],
);
const DEFAULT_CAP: u32 = 32_768;

const DOCS: Delivery = Delivery::whole("project docs");
const SKILL: Listing = Listing {
    fences: &[Fence::Plain, Fence::Padded, Fence::Indented],
    typed: &["metadata"],
    needs_name: false,
    rejects_name: |name| name.too_long,
    offer,
    tolerates_bom: false,
    shows_description: false,
    identity: Identity::Nothing,
    ..Listing::SKILLS
};

const fn skills(path: &'static str) -> Place {
    Place::skills(path).down_to(7).without_hidden().following(Follow::Folders)
}

const fn policies(path: &'static str) -> Place {
    Place::rules(path, &["/agents/openai.yaml"]).deep().of(Kind::Settings).with_keys(IMPLICIT)
}

fn offer<'a>(l: &mut Loader<'a>, skill: &Found<'a>, _: &ProjectPath) -> Offer {
    let header = skill.source().and_then(|source| source.header_in(SKILL.fences));
    if header.is_some_and(|header| header.mistypes(&["description"]) && !header.colon_in_list) {
        return Offer::Refused(Reason::Header { fault: HeaderFault::Invalid });
    }
    match l.settings(&skill.path.parent(), &POLICY).and_then(|policy| policy.setting(IMPLICIT[0].name)) {
        Some(allowed) if allowed == ["false"] => Offer::ManualOnly,
        _ => Offer::Listed,
    }
}

fn load(l: &mut Loader<'_>) {
    let folders = l.ancestors_in_git();
    let configs: Vec<_> = folders.iter().filter_map(|folder| l.settings(folder, &CONFIG)).collect();
    let nearest = |key: &str| configs.iter().rfind(|config| config.setting(key).is_some());
    let cap = nearest(CAP).and_then(|config| config.setting(CAP)?.first()?.parse::<u64>().ok());
    let mut fallbacks = nearest(FALLBACKS).map(|config| l.paths_in(config, FALLBACKS)).unwrap_or_default();
    fallbacks.retain(|name| !name.contains('/'));
    if let Some(config) = nearest(BASE_PROMPT) {
        for written in l.required_paths_in(config, BASE_PROMPT) {
            for file in l.matching(&config.path.parent().parent(), written) {
                l.send(
                    &Delivery::whole("base instructions"),
                    &file,
                    Why::Configured { by: config.path.clone() },
                );
            }
        }
    }
    let mark = l.mark();
    let trips = folders.iter().any(|folder| NAMES.iter().any(|name| l.loops(folder, name)));
    for folder in &folders {
        let mut files = l.find_all(folder, &NAMES);
        let why = if files.is_empty() { Why::Fallback } else { Why::Named };
        files.extend(fallbacks.iter().filter_map(|name| l.open(&folder.join(name)?, false)));
        // Even a blank file wins its folder.
        match l.first_of(files) {
            Some(file) if trips => {
                l.skip(&file, Reason::AgentRule { rule: "a link that loops makes it drop every project doc" })
            }
            first => first.iter().for_each(|file| l.send(&DOCS, file, why.clone())),
        }
    }
    l.cap_together(
        mark,
        "Project docs",
        cap.map_or(DEFAULT_CAP, |cap| cap.try_into().unwrap_or(u32::MAX)),
        Unit::Bytes,
    );
    l.list(&SKILL, &folders, &SKILLS);
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, chain, reasons};

    #[test]
    fn the_cap_is_shared_and_cuts_mid_line() {
        let project = audit(&[
            (".codex/config.toml", "project_doc_max_bytes = 10"),
            ("AGENTS.md", "1234\n"),
            ("a/AGENTS.md", "12\n4567\n"),
            ("a/b/AGENTS.md", "x"),
        ]);
        let deep = chain(&project, "codex", "a/b", "");
        assert_eq!(deep.entries[1].cut_at.unwrap().to_string(), "cut at line 2, loses 3 bytes");
        assert_eq!(reasons(&deep, "a/b/AGENTS.md"), ["over_cap"]);
    }
}
