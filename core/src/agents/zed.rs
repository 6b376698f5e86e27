//! Zed's own agent.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "zed",
    name: "Zed",
    version: "commit 0023f76",
    evidence: Evidence::Source,
    note: "The start folder stands for the open worktree. Other agents inside Zed use their own loaders.",
    own: &[".rules"],
    looks_for: &[&NAMES, &[SKILLS]],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 9] = [
    Place::file(".rules"),
    Place::file(".cursorrules"),
    Place::file(".windsurfrules"),
    Place::file(".clinerules"),
    Place::file(".github/copilot-instructions.md"),
    Place::file("AGENT.md"),
    Place::file("AGENTS.md"),
    Place::file("CLAUDE.md"),
    Place::file("GEMINI.md"),
];
const SKILLS: Place = Place::skills(".agents/skills");
const CATALOGUE_SIZE: u64 = 50 * 1024;

fn load(l: &mut Loader<'_>) {
    l.send_first(&Delivery::whole("project rules"), l.cwd, &NAMES);
    l.list(&Listing::STRICT_SKILLS, from_ref(l.cwd), &[SKILLS]);
    l.meter_skill_listing(CATALOGUE_SIZE, u32::MAX);
    l.not_established("letter case and links");
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn an_old_file_hides_agents_md_even_when_empty() {
        assert_eq!(loads(&audit(&[(".cursorrules", ""), ("AGENTS.md", "a")]), "zed", ".", ""), "");
        assert_eq!(
            loads(&audit(&[(".clinerules/r.md", "r"), ("AGENTS.md", "a")]), "zed", ".", ""),
            "AGENTS.md"
        );
    }
}
