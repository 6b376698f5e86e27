//! Qwen Code.

use super::gemini::{DISABLED_SKILLS, IMPORT_FORMAT, context_files};
use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "qwen",
    name: "Qwen Code",
    version: "0.24.4",
    revision: 2,
    evidence: Evidence::Observed,
    note: "Also reads the folder above the git root, which inforce does not see.",
    own: &["QWEN.md", ".qwen/"],
    looks_for: &[&NAMES, &SKILLS, &[PERSONAL, RULES, SETTINGS, COMMANDS, SUBAGENTS]],
    load,
    ..Adapter::BASE
};

const SYNTAX: Syntax = Syntax::AtWordInProse;
const NAMES: [Place; 2] =
    [Place::file("QWEN.md").importing(SYNTAX), Place::file("AGENTS.md").importing(SYNTAX)];
const PERSONAL: Place = Place::file(".qwen/QWEN.local.md").importing(SYNTAX);
const RULES: Place = Place::rules(".qwen/rules", MD).deep().following(Follow::None);
const FILE_NAME: &str = "context/fileName";
const SETTINGS: Place = Place::settings(
    ".qwen/settings.json",
    &[Key::new(FILE_NAME, Role::FilesAnywhere(Some(SYNTAX))), IMPORT_FORMAT, DISABLED_SKILLS],
);
const SKILLS: [Place; 2] =
    [Place::skills(".qwen/skills").in_subfolders(), Place::skills(".agents/skills").in_subfolders()];
const COMMANDS: Place = Place::rules(".qwen/commands", &[".md", ".toml"]).deep().of(Kind::Command);
const SUBAGENTS: Place = Place::subagents(".qwen/agents");

const RULE: Rules = Rules {
    tries_real_path: true,
    ..Rules::new(
        Delivery { part: Part::Prose, ..Delivery::whole("rule loader") },
        |source| Activation::scoped_by(paths(source)),
        Dialect::Picomatch,
    )
};
const SUBAGENT: Listing = Listing {
    reads: HeaderSyntax::Broken,
    fences: &[Fence::Plain, Fence::CarriageReturns],
    typed: &[],
    needs_body: true,
    rejects_name: |name| name.spaced || name.oddities.iter().any(|oddity| *oddity != Oddity::NotAscii),
    ..Listing::SUBAGENTS
};
const COMMAND: Listing = Listing {
    reads: HeaderSyntax::Broken,
    typed: &["description", "argument-hint"],
    honours_manual: true,
    identity: Identity::Path,
    ..Listing::ANY_SKILL
};
const SKILL: Listing = Listing {
    injector: Listing::SKILLS.injector,
    honours_manual: true,
    needs_body: false,
    rejects_name: |name| name.spaced || name.has_any(&[Oddity::Symbol]),
    switched_off_by: &[DISABLED_SKILLS.name],
    offer: |l, file, folder| {
        let header = file.source().and_then(|source| source.header_in(SUBAGENT.fences));
        if header.is_some_and(|header| header.colon_in_list) {
            return Offer::Refused(Reason::Header { fault: HeaderFault::Invalid });
        }
        let globs = file.source().map(paths).unwrap_or_default();
        Offer::scoped_by(globs, |globs| {
            l.file_from(folder).and_then(|path| RULE.dialect.matching(globs, path)).is_some()
        })
    },
    ..SUBAGENT
};

fn load(l: &mut Loader<'_>) {
    let (cwd, folders) = (l.cwd, l.ancestors());
    let defaults: Vec<_> =
        NAMES.iter().flat_map(|name| folders.iter().map(move |folder| (folder, name))).collect();
    let defaults: Vec<_> = defaults.into_iter().filter_map(|(folder, name)| l.find(folder, name)).collect();
    let settings = l.settings(cwd, &SETTINGS);
    l.switches.extend(settings);
    let memory = context_files(SYNTAX, settings);
    match settings.filter(|settings| settings.setting(FILE_NAME).is_some_and(|names| !names.is_empty())) {
        // Configured names replace the defaults.
        Some(settings) => {
            defaults.iter().for_each(|file| l.skip(file, Reason::Excluded { by: settings.path.clone() }));
            for name in l.paths_in(settings, FILE_NAME) {
                let files: Vec<_> =
                    folders.iter().filter_map(|folder| l.open(&folder.join(name)?, false)).collect();
                l.send_named(&memory, files);
            }
        }
        None => l.send_named(&memory, defaults),
    }
    let root = l.ancestors_in_git().swap_remove(0);
    if l.inventory.git {
        l.send_all(&memory, &root, &[PERSONAL]);
    }
    l.rules(&RULE, &root, &RULES);
    l.list(&SKILL, from_ref(cwd), &SKILLS);
    l.list(&COMMAND, from_ref(cwd), &[COMMANDS]);
    l.list(&SUBAGENT, from_ref(cwd), &[SUBAGENTS]);
}

/// A header that is not YAML is read line by line, but a tab indents nothing.
fn paths(source: &Source) -> Vec<String> {
    let header = source.header_in(SUBAGENT.fences).filter(|header| header.syntax != HeaderSyntax::Tabs);
    header.iter().flat_map(|header| header.glob_list("paths")).filter(|glob| !glob.is_empty()).collect()
}
