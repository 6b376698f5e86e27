//! Gemini CLI.

use super::prelude::*;
use crate::order::Order;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "gemini",
    name: "Gemini CLI",
    version: "0.72.0",
    revision: 2,
    evidence: Evidence::Observed,
    note: "Nested files share 65,536 characters with the file that was read, so they can be cut earlier than shown.",
    own: &["GEMINI.md", ".gemini/"],
    looks_for: &[&[CONTEXT, SETTINGS], &SKILLS],
    deprecated: &[Deprecated {
        path: ".gemini/settings.json",
        key: Some(FLAT_KEY),
        effect: "`contextFileName` has no effect any more, so the files that it names do not load",
        fix: "Move the value to `context.fileName`.",
    }],
    load,
    ..Adapter::BASE
};

const CONTEXT: Place = Place::file("GEMINI.md").importing(Syntax::AtWord);
const NAMES: &str = "context/fileName";
const FOLDERS: &str = "context/includeDirectories";
const FLAT_KEY: &str = "contextFileName";
pub(super) const IMPORT_FORMAT: Key = Key::new("context/importFormat", Role::Word(&["flat"]));
pub(super) const DISABLED_SKILLS: Key = Key::new("skills/disabled", Role::Names);
const SETTINGS: Place = Place::settings(
    ".gemini/settings.json",
    &[
        Key::new(NAMES, Role::FilesAnywhere(Some(Syntax::AtWord))),
        Key::new(FLAT_KEY, Role::Present(&[])),
        Key::new(FOLDERS, Role::Folders(None)),
        IMPORT_FORMAT,
        DISABLED_SKILLS,
    ],
);
const SKILLS: [Place; 2] =
    [Place::skills(".agents/skills").without_hidden(), Place::skills(".gemini/skills").without_hidden()];

const SKILL: Listing = Listing {
    reads: HeaderSyntax::Broken,
    typed: &[],
    switched_off_by: &[DISABLED_SKILLS.name],
    ..Listing::SKILLS
};
const TOOL_RESULT_CHARACTERS: u32 = 65_536;

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let settings = l.settings(cwd, &SETTINGS);
    l.switches.extend(settings);
    let memory = context_files(Syntax::AtWord, settings);
    let names = settings.map(|settings| l.paths_in(settings, NAMES)).unwrap_or_default();
    let written = settings.map(|settings| l.paths_in(settings, FOLDERS)).unwrap_or_default();
    let mut workspace: Vec<_> = written.iter().filter_map(|folder| cwd.join(folder)).collect();
    let mut folders = l.ancestors_in_git();
    let top = folders[0].clone();
    for folder in &workspace {
        let in_git = |above: &ProjectPath| l.inventory.git && above.is_within(&top);
        folders.extend(folder.lineage().into_iter().filter(|above| above == folder || in_git(above)));
    }
    folders.order();
    folders.dedup();
    workspace.push(cwd.clone());
    let mut files: Vec<_> = folders.iter().flat_map(|folder| files_in(l, folder, &names)).collect();
    // Sorted as whole paths, so `Apps/GEMINI.md` comes before the root's file.
    files.order_by(|a, b| a.path.cmp(&b.path));
    l.send_named(&memory, files);
    l.list(&SKILL, from_ref(cwd), &SKILLS);

    l.after_read();
    l.resolve_links_to_file();
    let mark = l.mark();
    let mut nested = l.towards_file();
    nested.retain(|folder| !folders.contains(folder) && workspace.iter().any(|top| folder.is_within(top)));
    for folder in nested {
        let files = files_in(l, &folder, &names);
        l.send_named(&Delivery { injector: "tool result", ..memory }, files);
    }
    l.cap_together(mark, "Tool result", TOOL_RESULT_CHARACTERS, Unit::Characters);
}

/// Configured names add to `GEMINI.md`.
fn files_in<'a>(l: &mut Loader<'a>, folder: &ProjectPath, names: &[&str]) -> Vec<Found<'a>> {
    let mut files: Vec<_> = names.iter().filter_map(|name| l.open(&folder.join(name)?, false)).collect();
    files.extend(l.find(folder, &CONTEXT));
    files
}

/// Imports are inlined at each mention, or, in the flat format, sent once and last first.
pub(super) fn context_files(syntax: Syntax, settings: Option<&Source>) -> Delivery {
    let is_flat = settings
        .and_then(|settings| settings.setting(IMPORT_FORMAT.name))
        .is_some_and(|format| format == ["flat"]);
    let repeats = if is_flat { ImportRepeats::OncePerTopFile } else { ImportRepeats::Always };
    let imports =
        Imports { absolute: true, confined: true, reversed: is_flat, ..Imports::new(syntax, 5, repeats) };
    Delivery::whole("context files").dropping(Repeats::SameFile).with(imports)
}
