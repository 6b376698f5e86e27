//! Qwen Code.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "qwen",
    name: "Qwen Code",
    version: "0.24.4",
    evidence: Evidence::Observed,
    note: "Also reads the folder above the git root, which inforce does not see.",
    own: &["QWEN.md", ".qwen/"],
    looks_for: &[&NAMES, &SKILLS, &[PERSONAL, RULES, SETTINGS, SUBAGENTS]],
    load,
    ..Adapter::BASE
};

const SYNTAX: Syntax = Syntax::AtWordInProse;
const NAMES: [Place; 2] =
    [Place::file("QWEN.md").importing(SYNTAX), Place::file("AGENTS.md").importing(SYNTAX)];
const PERSONAL: Place = Place::file(".qwen/QWEN.local.md").importing(SYNTAX);
const RULES: Place = Place::rules(".qwen/rules", MD).deep().following(Follow::None);
const FILE_NAME: &str = "context/fileName";
const SETTINGS: Place =
    Place::settings(".qwen/settings.json", &[Key::new(FILE_NAME, Role::FilesAnywhere(Some(SYNTAX)))]);
const SKILLS: [Place; 2] = [Place::skills(".qwen/skills"), Place::skills(".agents/skills")];
const SUBAGENTS: Place = Place::subagents(".qwen/agents");

const MEMORY: Delivery = Delivery::whole("context files")
    .dropping(Repeats::SameFile)
    .with(Imports { absolute: true, ..Imports::new(SYNTAX, 5, ImportRepeats::Always) });
const RULE: Rules = Rules::new(
    Delivery { part: Part::Prose, ..Delivery::whole("rule loader") },
    activation,
    Dialect::Anchored,
);
const SKILL: Listing = Listing { honours_manual: true, ..Listing::SKILLS };

fn load(l: &mut Loader<'_>) {
    let (cwd, folders) = (l.cwd, l.ancestors());
    let defaults: Vec<_> =
        NAMES.iter().flat_map(|name| folders.iter().map(move |folder| (folder, name))).collect();
    let defaults: Vec<_> = defaults.into_iter().filter_map(|(folder, name)| l.find(folder, name)).collect();
    match l
        .settings(cwd, &SETTINGS)
        .filter(|settings| settings.setting(FILE_NAME).is_some_and(|names| !names.is_empty()))
    {
        // Configured names replace the defaults.
        Some(settings) => {
            defaults.iter().for_each(|file| l.skip(file, Reason::Excluded { by: settings.path.clone() }));
            for name in l.paths_in(settings, FILE_NAME) {
                let files: Vec<_> =
                    folders.iter().filter_map(|folder| l.open(&folder.join(name)?, false)).collect();
                l.send_named(&MEMORY, files);
            }
        }
        None => l.send_named(&MEMORY, defaults),
    }
    let root = l.ancestors_in_git().swap_remove(0);
    if l.inventory.git {
        l.send_all(&MEMORY, &root, &[PERSONAL]);
    }
    l.rules(&RULE, &root, &RULES);
    l.list(&SKILL, from_ref(cwd), &SKILLS);
    l.list(&Listing::SUBAGENTS, from_ref(cwd), &[SUBAGENTS]);
}

fn activation(source: &Source) -> Activation {
    Activation::scoped_by(source.lenient_header().map(|header| header.glob_list("paths")).unwrap_or_default())
}
