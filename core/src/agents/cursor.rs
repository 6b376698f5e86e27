//! Cursor, as the rule loader in its SDK has it.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "cursor",
    name: "Cursor",
    version: "SDK 1.5.3",
    evidence: Evidence::Source,
    note: "The start folder stands for the open workspace. That the editor matches its SDK is not established. \
           CLAUDE files and other agents' skills depend on a compatibility switch, assumed on.",
    prominent: true,
    own: &[".cursor/", ".cursorrules"],
    looks_for: &[&NAMES, &SKILLS, &SUBAGENTS, &[RULES, LEGACY, IGNORE]],
    deprecated: &[Deprecated {
        path: ".cursorrules",
        key: None,
        effect: "it is gone from Cursor's docs, though it still loads in every session",
        fix: "Move its text to `AGENTS.md` or to a rule in `.cursor/rules/`.",
    }],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 3] =
    [Place::file("AGENTS.md"), Place::file("CLAUDE.md"), Place::file("CLAUDE.local.md")];
const LEGACY: Place = Place::file(".cursorrules");
const RULES: Place = Place::rules(".cursor/rules", &[".mdc"]).deep().with_line_header();
const IGNORE: Place = Place::settings(".cursorignore", &[Key::new("lines", Role::Globs)]);
const SKILLS: [Place; 5] = [
    Place::skills(".cursor/skills").deep(),
    Place::skills(".agents/skills").deep(),
    Place::skills(".claude/skills").deep(),
    Place::skills(".codex/skills").deep(),
    Place::skills(".grok/skills").deep(),
];
const SUBAGENTS: [Place; 3] = [
    Place::subagents(".cursor/agents"),
    Place::subagents(".claude/agents"),
    Place::subagents(".grok/agents"),
];
const UNSCANNED: &[&str] = &[
    "node_modules",
    "dist",
    "build",
    "out",
    "target",
    "tmp",
    "temp",
    "logs",
    "venv",
    "__pycache__",
    ".cache",
    ".next",
    ".turbo",
    ".pnpm",
    ".yarn",
    ".vscode",
    ".idea",
];

const GUIDE: Delivery = Delivery::whole("rule loader").dropping(Repeats::SameText);
const RULE: Rules = Rules::new(Delivery::body("rule loader"), activation, Dialect::Anchored);
const SKILL: Listing = Listing { honours_manual: true, ..Listing::ANY_SKILL };
const GUIDE_BYTES: u32 = 102_400;

fn load(l: &mut Loader<'_>) {
    let (cwd, ancestors) = (l.cwd, l.ancestors());
    let ignore = l.settings(cwd, &IGNORE);
    ancestors.iter().for_each(|folder| guides(l, folder, ignore));
    l.unordered(|l| {
        l.send_all(&Delivery::whole(GUIDE.injector), &l.ancestors_in_git()[0], &[LEGACY]);
        ancestors.iter().for_each(|folder| rules(l, folder, ignore));
    });
    l.list(&SKILL, &nearest_first(ancestors), &SKILLS);
    l.list(&Listing { injector: "subagent listing", ..SKILL }, from_ref(cwd), &SUBAGENTS);

    l.after_read();
    let nested = l.below_start();
    let scanned = nested.iter().take_while(|folder| !UNSCANNED.contains(&folder.name())).count();
    for folder in &nested[..scanned] {
        guides(l, folder, ignore);
        l.unordered(|l| rules(l, folder, ignore));
    }
    l.list(&SKILL, &nested[..scanned], &SKILLS);
    for folder in &nested[scanned..] {
        for file in [l.find_all(folder, &NAMES), l.files(folder, &RULES)].concat() {
            l.skip(&file, Reason::AgentRule { rule: "its scan skips folders named like build output" });
        }
    }
}

fn guides<'a>(l: &mut Loader<'a>, folder: &ProjectPath, ignore: Option<&Source>) {
    let (mark, mut files) = (l.mark(), l.find_all(folder, &NAMES));
    files.retain(|file| !is_ignored(l, file, ignore));
    l.send_named(&GUIDE, files);
    l.cap_each(mark, GUIDE_BYTES, Unit::Bytes);
}

fn rules(l: &mut Loader<'_>, folder: &ProjectPath, ignore: Option<&Source>) {
    for file in l.rule_files(folder, &RULES, activation) {
        if !is_ignored(l, &file, ignore) {
            l.rule(&RULE, &file, folder);
            if folder != l.cwd && matches!(file.source().map(activation), Some(Activation::Globs(_))) {
                l.unknown(Unknown::NotEstablished {
                    what: "the folder that a nested rule's globs start from; its own is assumed",
                });
            }
        }
    }
}

fn is_ignored(l: &mut Loader<'_>, file: &Found<'_>, ignore: Option<&Source>) -> bool {
    let matches = |ignore: &&Source| {
        let lines = ignore.setting("lines").unwrap_or_default();
        file.path.below(l.cwd).is_some_and(|path| Dialect::IgnoreFile.matching(lines, path).is_some())
    };
    ignore
        .filter(matches)
        .inspect(|ignore| l.skip(file, Reason::Excluded { by: ignore.path.clone() }))
        .is_some()
}

pub(super) fn activation(source: &Source) -> Activation {
    match &source.line_header {
        None => Activation::Dropped(Reason::Header { fault: HeaderFault::Missing }),
        Some(header) if header.is_on("alwaysApply") => Activation::Always,
        Some(header) => Activation::on_demand(header.comma_globs("globs"), header.description.is_some()),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, chain, loads, reasons};

    #[test]
    fn a_rules_header_picks_one_of_four_modes() {
        let project = audit(&[
            (".cursor/rules/always.mdc", "---\nglobs: db/**\nalwaysApply: true\n---\nx"),
            (".cursor/rules/bare.mdc", "# No header"),
            (".cursor/rules/described.mdc", "---\ndescription: For SQL\n---\nx"),
            (".cursor/rules/glob.mdc", "---\nglobs: **/*.rb\n---\nx"),
            (".cursor/rules/plain.md", "x"),
        ]);
        assert_eq!(
            loads(&project, "cursor", ".", "app/x.rb"),
            ".cursor/rules/always.mdc | .cursor/rules/glob.mdc | .cursor/rules/described.mdc"
        );
        let root = chain(&project, "cursor", ".", "");
        assert_eq!(reasons(&root, ".cursor/rules/bare.mdc"), ["header"]);
        assert_eq!(reasons(&root, ".cursor/rules/plain.md"), ["wrong_extension"]);
    }

    #[test]
    fn copies_ignored_files_and_build_folders_are_dropped() {
        let project = audit(&[
            ("AGENTS.md", "same"),
            ("CLAUDE.md", "same\n"),
            ("dist/AGENTS.md", "d"),
            ("x/AGENTS.md", "x"),
            (".cursorignore", "x/"),
        ]);
        assert_eq!(loads(&project, "cursor", ".", "dist/a.js"), "AGENTS.md");
        assert_eq!(loads(&project, "cursor", ".", "x/a.js"), "AGENTS.md");
    }
}
