//! GigaLoom's own sources. Native rules stay with the CLI that injects them, so none is repeated here.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "gigaloom",
    name: "GigaLoom",
    version: "0.9.1",
    evidence: Evidence::Source,
    note: "Claude, Gemini and Cursor rules are injected by those CLIs: see their chains. Presets and profiles load when selected.",
    own: &[".giga/"],
    looks_for: &[&[AGENTS, HARNESS, PROFILES]],
    load,
    ..Adapter::BASE
};

const AGENTS: Place = Place::file("AGENTS.md");
const PRESET_PROMPTS: &str = "presets/*/prompt";
const PRESET_FILES: &str = "presets/*/prompt_file";
const PRESET_KEYS: &[Key] = &[
    Key::new(PRESET_PROMPTS, Role::Text),
    Key::new(PRESET_FILES, Role::Files("")),
    Key::new("presets/*/memory_selectors", Role::Present(&[])),
    Key::new("presets/*/context_selectors", Role::Present(&[])),
];
const HARNESS: Place = Place::settings(".giga/harness.toml", PRESET_KEYS);
const INSTRUCTIONS: &str = "instructions";
const PROMPT_FILES: &str = "prompt_files";
const PROFILE_KEYS: &[Key] = &[
    Key::new(INSTRUCTIONS, Role::Text),
    Key::new(PROMPT_FILES, Role::Files("")),
    Key::new("skills", Role::Present(&[])),
    Key::new("memory_selectors", Role::Present(&[])),
    Key::new("context_selectors", Role::Present(&[])),
];
const PROFILES: Place =
    Place::rules(".giga/agents", &[".yaml", ".yml"]).of(Kind::Subagent).with_keys(PROFILE_KEYS);

const GUIDE: Delivery = Delivery::whole("agent adapter");
const PROMPT: Delivery = Delivery::whole("project prompts");

fn load(l: &mut Loader<'_>) {
    let (root, selected) = (ProjectPath::root(), l.take_subagent());
    let profiles = l.files(&root, &PROFILES);
    let (own, others): (Vec<_>, Vec<_>) =
        profiles.iter().partition(|profile| Some(&profile.path) == selected);
    own.iter().for_each(|profile| prompts(l, profile, PROFILE_KEYS, true));
    l.ancestors().iter().for_each(|folder| guide(l, folder));
    if selected.is_none() {
        l.unordered(|l| {
            if let Some(harness) = l.find(&root, &HARNESS) {
                prompts(l, &harness, PRESET_KEYS, false);
            }
            others.iter().for_each(|profile| prompts(l, profile, PROFILE_KEYS, false));
        });
    }
    l.after_read();
    l.towards_file().iter().for_each(|folder| guide(l, folder));
}

fn guide(l: &mut Loader<'_>, folder: &ProjectPath) {
    let Some(file) = l.find(folder, &AGENTS) else { return };
    match l.inventory.link(&file.path) {
        Some(_) => l.skip(&file, Reason::LinkNotFollowed),
        None => l.send(&GUIDE, &file, l.named()),
    }
}

/// `keys` has the inline text, then the prompt files, then the selectors.
fn prompts<'a>(l: &mut Loader<'a>, file: &Found<'a>, keys: &'static [Key], selected: bool) {
    let Some(source) = l.consult(file) else { return };
    let (when, why) = if selected { (When::Launch, Why::OwnPrompt) } else { (When::Request, Why::UserAsks) };
    for tokens in source.setting(keys[0].name).unwrap_or_default() {
        l.send_inline(PROMPT.injector, file, tokens.parse().unwrap_or(0), when, why.clone());
    }
    for written in l.required_paths_in(source, keys[1].name) {
        let why = Why::Configured { by: file.path.clone() };
        for prompt in l.matching(&ProjectPath::root(), written) {
            if selected {
                l.send(&PROMPT, &prompt, why.clone())
            } else {
                l.on_request(&PROMPT, &prompt, why.clone())
            }
        }
    }
    for key in
        keys[2..].iter().filter(|key| source.setting(key.name).is_some_and(|values| !values.is_empty()))
    {
        l.unknown(Unknown::Unsupported {
            path: file.path.clone(),
            key: key.name.trim_start_matches("presets/*/"),
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads, path};

    const PROFILE: &str = ".giga/agents/writer.yaml";
    const FILES: &[(&str, &str)] = &[
        ("AGENTS.md", "a"),
        ("src/AGENTS.md", "s"),
        ("CLAUDE.md", "native"),
        (".giga/prompts/tone.md", "tone"),
        (".giga/prompts/review.md", "review"),
        (".giga/harness.toml", "[presets.review]\nprompt_file = '.giga/prompts/review.md'"),
        (
            PROFILE,
            "id: writer\ninstructions: Write well.\nprompt_files: [.giga/prompts/tone.md]\nmemory_selectors: [recent]",
        ),
    ];

    #[test]
    fn presets_and_profiles_wait_and_native_rules_are_not_repeated() {
        let expected =
            format!("AGENTS.md | src/AGENTS.md | .giga/prompts/review.md {PROFILE} .giga/prompts/tone.md");
        assert_eq!(loads(&audit(FILES), "gigaloom", ".", "src/a.ts"), expected);
    }

    #[test]
    fn a_profile_has_its_prompt_files_and_an_unsupported_selector() {
        use crate::chain::{Query, When};
        let query = Query { subagent: Some(path(PROFILE)), ..Query::new("gigaloom", &path(".")) };
        let profile = audit(FILES).chain(&query).unwrap();
        assert_eq!(
            crate::testing::bodies(&profile, When::Launch),
            [PROFILE, ".giga/prompts/tone.md", "AGENTS.md"]
        );
        assert_eq!(
            profile.unknowns[0].to_string(),
            format!("`memory_selectors` in {PROFILE} is unsupported: files cannot resolve it")
        );
    }
}
