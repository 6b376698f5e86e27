//! Warp.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "warp",
    name: "Warp",
    version: "commit 19548ae",
    evidence: Evidence::Source,
    note: "Its docs require capital letters; its code, followed here, ignores case.",
    own: &["WARP.md", ".warp/"],
    looks_for: &[&NAMES, &SKILLS],
    deprecated: &[Deprecated {
        path: "WARP.md",
        key: None,
        effect: "it is an old name that still hides the `AGENTS.md` beside it",
        fix: "Move its text to `AGENTS.md`.",
    }],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 2] = [Place::file("WARP.md").in_any_case(), Place::file("AGENTS.md").in_any_case()];
const SKILLS: [Place; 11] = [
    Place::skills(".agents/skills"),
    Place::skills(".warp/skills"),
    Place::skills(".claude/skills"),
    Place::skills(".codex/skills"),
    Place::skills(".cursor/skills"),
    Place::skills(".gemini/skills"),
    Place::skills(".copilot/skills"),
    Place::skills(".factory/skills"),
    Place::skills(".github/skills"),
    Place::skills(".opencode/skills"),
    Place::skills(".kiro/skills"),
];

const DELIVERY: Delivery = Delivery::whole("project rules");

fn load(l: &mut Loader<'_>) {
    let folders = l.ancestors_in_git();
    l.unordered(|l| folders.iter().for_each(|folder| l.send_first(&DELIVERY, folder, &NAMES)));
    // Other files are offered by path, and the model may read them.
    for folder in l.towards_file() {
        if let Some(file) = l.find_first(&folder, &NAMES) {
            l.list_rule(&DELIVERY, &file, None);
            l.on_request(&DELIVERY, &file, Why::ModelChooses);
        }
    }
    l.list(&Listing::ANY_SKILL, &nearest_first(folders), &SKILLS);
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn warp_md_hides_agents_md_and_other_folders_are_only_offered() {
        let project = audit(&[("WARP.md", "w"), ("AGENTS.md", "a"), ("api/AGENTS.md", "n")]);
        assert_eq!(loads(&project, "warp", ".", "api/x"), "WARP.md | | api/AGENTS.md");
    }
}
