//! Goose.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "goose",
    name: "Goose",
    version: "commit 07a6098",
    evidence: Evidence::Source,
    note: "CONTEXT_FILE_NAMES in your own config replaces the names. It does not import git-ignored files at launch.",
    own: &[".goosehints", ".goose/"],
    looks_for: &[&NAMES, &SKILLS, &[SUBAGENTS]],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 2] = [
    Place::file(".goosehints").importing(Syntax::AtAnywhere),
    Place::file("AGENTS.md").importing(Syntax::AtAnywhere),
];
const SKILLS: [Place; 3] =
    [Place::skills(".agents/skills"), Place::skills(".goose/skills"), Place::skills(".claude/skills")];
const SUBAGENTS: Place = Place::subagents(".goose/agents");

const PLAIN: Delivery = Delivery { leaves_root: false, ..Delivery::whole("hints") };
const HINTS: Delivery = PLAIN.with(Imports::new(Syntax::AtAnywhere, 3, ImportRepeats::Always));
const LARGEST_WITH_IMPORTS: u32 = 131_072;
const LARGEST_FILE: u32 = 1 << 20;

fn load(l: &mut Loader<'_>) {
    l.ancestors_in_git().iter().for_each(|folder| hints(l, folder, true));
    l.list(&Listing::SKILLS, from_ref(l.cwd), &SKILLS);
    l.list(&Listing::SUBAGENTS, from_ref(l.cwd), &[SUBAGENTS]);
    l.after_read();
    // Only the file's own folder, not those between.
    l.below_start().last().into_iter().for_each(|folder| hints(l, folder, false));
    l.drop_over(0, LARGEST_FILE, Unit::Bytes);
}

fn hints<'a>(l: &mut Loader<'a>, folder: &ProjectPath, at_launch: bool) {
    let gate = |file: &Found<'a>, why: &Why| match why {
        Why::Imported { .. } if at_launch && file.source().is_some_and(|source| source.local) => {
            Gate::Stop(Reason::AgentRule { rule: "it does not import what git ignores" })
        }
        _ => Gate::Send,
    };
    for file in l.find_all(folder, &NAMES) {
        let is_large = file.source().is_some_and(|source| source.size > LARGEST_WITH_IMPORTS);
        l.send_gated(if is_large { &PLAIN } else { &HINTS }, &file, l.named(), &gate);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn it_imports_from_code_and_skips_the_folders_between() {
        let project = audit(&[
            (".goosehints", "```\n@x.md\n```"),
            ("x.md", "x"),
            ("AGENTS.md", "a"),
            ("a/AGENTS.md", "1"),
            ("a/b/AGENTS.md", "2"),
        ]);
        assert_eq!(loads(&project, "goose", ".", "a/b/f"), ".goosehints x.md AGENTS.md | a/b/AGENTS.md");
    }
}
