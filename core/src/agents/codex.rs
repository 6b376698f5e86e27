//! OpenAI Codex.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "codex",
    name: "Codex",
    version: "0.177.4",
    evidence: Evidence::Observed,
    note: "Assumes a trusted project: without trust its config is ignored, and if marked untrusted nothing is sent.",
    own: &["AGENTS.md", "AGENTS.override.md", ".codex/"],
    looks_for: &[&NAMES, &SKILLS, &[CONFIG]],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 2] = [Place::file("AGENTS.override.md"), Place::file("AGENTS.md")];
const SKILLS: [Place; 2] = [Place::skills(".agents/skills").deep(), Place::skills(".codex/skills").deep()];
const FALLBACKS: &str = "project_doc_fallback_filenames";
const CAP: &str = "project_doc_max_bytes";
const CONFIG: Place = Place::settings(
    ".codex/config.toml",
    &[Key::new(FALLBACKS, Role::FilesAnywhere(None)), Key::new(CAP, Role::Scalar)],
);
const DEFAULT_CAP: u32 = 32_768;

const DOCS: Delivery = Delivery::whole("project docs");
const SKILL: Listing = Listing {
    needs_name: false,
    tolerates_bom: false,
    shows_description: false,
    unique_names: false,
    ..Listing::SKILLS
};

fn load(l: &mut Loader<'_>) {
    let folders = l.ancestors_in_git();
    let configs: Vec<_> = folders.iter().filter_map(|folder| l.settings(folder, &CONFIG)).collect();
    let nearest = |key: &str| configs.iter().rfind(|config| config.setting(key).is_some());
    let cap = nearest(CAP).and_then(|config| config.setting(CAP)?.first()?.parse::<u64>().ok());
    let fallbacks = nearest(FALLBACKS).map(|config| l.paths_in(config, FALLBACKS)).unwrap_or_default();
    for folder in &folders {
        let mut files = l.find_all(folder, &NAMES);
        let why = if files.is_empty() { Why::Fallback } else { Why::Named };
        files.extend(fallbacks.iter().filter_map(|name| l.open(&folder.join(name)?, false)));
        // Even a blank file wins its folder.
        if let Some(file) = l.first_of(files) {
            l.send(&DOCS, &file, why);
        }
    }
    l.cap_together(
        0,
        "Project docs",
        cap.map_or(DEFAULT_CAP, |cap| cap.try_into().unwrap_or(u32::MAX)),
        Unit::Bytes,
    );
    l.list(&SKILL, &folders, &SKILLS);
}
