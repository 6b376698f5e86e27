//! opencode, and the loader that Kilo shares with it.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "opencode",
    name: "opencode",
    version: "1.19.5",
    revision: 2,
    evidence: Evidence::Observed,
    note: "Without git it keeps looking above the project, which inforce does not see. \
           Environment variables such as OPENCODE_CONFIG_DIR and OPENCODE_DISABLE_PROJECT_CONFIG change the answer. \
           Of the files in ignored folders, a glob in `instructions` is shown to find only `FOLDER/*.md`.",
    own: &["opencode.json", "opencode.jsonc", ".opencode/"],
    looks_for: &[&NAMES, &CONFIGS, &SKILLS, &SUBAGENTS],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 3] = [Place::file("AGENTS.md"), Place::file("CLAUDE.md"), Place::file("CONTEXT.md")];
pub(super) const INSTRUCTIONS: &str = "instructions";
const SKILL_FOLDER: Place = Place::skills("").deep();
pub(super) const SKILL_FOLDERS: Key = Key::new("skills/paths", Role::Folders(Some(&SKILL_FOLDER)));
pub(super) const DENIED_SKILLS: Key = Key::new("permission/skill", Role::Names);
pub(super) const DENIED_SUBAGENTS: Key = Key::new("permission/task", Role::Names);
pub(super) const DISABLED_SUBAGENTS: Key = Key::new("agent", Role::Names);
const KEYS: &[Key] = &[
    Key::new(INSTRUCTIONS, Role::FilesAnywhere(None)),
    SKILL_FOLDERS,
    DENIED_SKILLS,
    DENIED_SUBAGENTS,
    DISABLED_SUBAGENTS,
];
const CONFIGS: [Place; 4] = [
    Place::settings("opencode.json", KEYS),
    Place::settings("opencode.jsonc", KEYS),
    Place::settings(".opencode/opencode.json", KEYS),
    Place::settings(".opencode/opencode.jsonc", KEYS),
];
const SKILLS: [Place; 4] = [
    Place::skills(".opencode/skills").deep(),
    Place::skills(".opencode/skill").deep(),
    Place::skills(".agents/skills").deep(),
    Place::skills(".claude/skills").deep(),
];
const SUBAGENTS: [Place; 2] =
    [Place::subagents(".opencode/agents").deep(), Place::subagents(".opencode/agent").deep()];

pub(super) const SKILL: Listing = Listing {
    reads: HeaderSyntax::BareColons,
    typed: &["name", "description"],
    switched_off_by: &[DENIED_SKILLS.name],
    ..Listing::SKILLS
};
pub(super) const SUBAGENT: Listing = Listing {
    reads: SKILL.reads,
    switched_off_by: &[DENIED_SUBAGENTS.name, DISABLED_SUBAGENTS.name],
    offer: |_, file, _| match file.source().and_then(Source::lenient_header) {
        Some(header) if header.is_on("disable") => {
            Offer::Refused(Reason::Header { fault: HeaderFault::SwitchedOff })
        }
        Some(header) if header.switch("mode") == Some("primary") => Offer::ManualOnly,
        _ => Offer::Listed,
    },
    ..Listing::UNNAMED_SUBAGENTS
};
pub(super) const DELIVERY: Delivery =
    Delivery { skips_file_read: true, ..Delivery::whole("instruction loader") };

fn load(l: &mut Loader<'_>) {
    let upward = nearest_first(l.ancestors_to_git_top());
    named_files(l, &DELIVERY, &upward, &NAMES);
    configured_files(l, &DELIVERY, &upward, &CONFIGS);
    list_skills(l, &SKILL, &upward, &SKILLS);
    l.list(&SUBAGENT, &upward, &SUBAGENTS);
    if l.has_name_clash() {
        l.not_established("which of two skills with one name wins; it varies from run to run");
    }
    after_read(l, &DELIVERY, &NAMES);
}

pub(super) fn named_files(l: &mut Loader<'_>, delivery: &Delivery, upward: &[ProjectPath], names: &[Place]) {
    // The first name that is anywhere on the way wins the whole way, even if its file is empty.
    let mut winner: Option<ProjectPath> = None;
    for name in names {
        let files: Vec<_> = upward.iter().filter_map(|folder| l.find(folder, name)).collect();
        match &winner {
            Some(by) => l.hide(files, by),
            None if upward.iter().any(|folder| l.loops(folder, name)) => {
                files.iter().for_each(|file| {
                    l.skip(
                        file,
                        Reason::AgentRule { rule: "a link that loops makes it drop every file of this name" },
                    )
                });
            }
            None => {
                winner = files.first().map(|file| file.path.clone());
                l.send_named(delivery, files);
            }
        }
    }
}

pub(super) fn configured_files(
    l: &mut Loader<'_>,
    delivery: &Delivery,
    upward: &[ProjectPath],
    configs: &[Place],
) {
    let places = upward.iter().rev().flat_map(|folder| configs.iter().map(move |place| (folder, place)));
    let configs: Vec<_> = places.filter_map(|(folder, place)| l.settings(folder, place)).collect();
    l.switches = configs.clone();
    for config in configs {
        for written in l.paths_in(config, INSTRUCTIONS) {
            for folder in upward {
                let files = l.matching(folder, written);
                l.unordered(|l| {
                    files
                        .iter()
                        .for_each(|file| l.send(delivery, file, Why::Configured { by: config.path.clone() }))
                });
            }
        }
    }
}

/// The last config that names folders replaces the others, and its paths start from the start folder.
pub(super) fn list_skills(l: &mut Loader<'_>, listing: &Listing, upward: &[ProjectPath], places: &[Place]) {
    let (cwd, key) = (l.cwd, SKILL_FOLDERS.name);
    let config = l.switches.iter().copied().rfind(|config| config.setting(key).is_some());
    let written = config.map(|config| l.paths_in(config, key)).unwrap_or_default();
    l.unordered(|l| {
        l.list(listing, upward, places);
        for folder in written.iter().filter_map(|folder| cwd.join(folder)) {
            l.files(&folder, &SKILL_FOLDER).iter().for_each(|file| l.list_file(listing, file, cwd));
        }
    });
}

pub(super) fn after_read(l: &mut Loader<'_>, delivery: &Delivery, names: &[Place]) {
    l.after_read();
    for folder in nearest_first(l.below_start()) {
        l.send_first(delivery, &folder, names);
    }
}
