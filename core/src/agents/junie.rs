//! JetBrains Junie.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "junie",
    name: "Junie",
    version: "docs of 2027-01",
    evidence: Evidence::Unverified,
    note: "The start folder stands for the open project. A guidelines path set in the IDE overrides all this.",
    own: &[".junie/"],
    looks_for: &[&[OWN, AGENTS, PLAYBOOK, RULES, LEGACY, LEGACY_FOLDER, SKILLS, SUBAGENTS]],
    deprecated: &[Deprecated {
        path: ".junie/guidelines.md",
        key: None,
        effect: "it loads only while there is no `AGENTS.md`",
        fix: "Move its text to `AGENTS.md`.",
    }],
    load,
    ..Adapter::BASE
};

const OWN: Place = Place::file(".junie/AGENTS.md");
const AGENTS: Place = Place::file("AGENTS.md");
const PLAYBOOK: Place = Place::file(".junie/playbook.md");
const RULES: Place = Place::rules(".junie/rules", MD);
const LEGACY: Place = Place::file(".junie/guidelines.md");
const LEGACY_FOLDER: Place = Place::rules(".junie/guidelines", MD);
const SKILLS: Place = Place::skills(".junie/skills");
const SUBAGENTS: Place = Place::subagents(".junie/agents");

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let tiers = [
        l.find_all(cwd, &[OWN]),
        [l.find_all(cwd, &[AGENTS, PLAYBOOK]), l.files(cwd, &RULES)].concat(),
        [l.find_all(cwd, &[LEGACY]), l.files(cwd, &LEGACY_FOLDER)].concat(),
    ];
    let mut tiers = tiers.into_iter().filter(|tier| !tier.is_empty());
    if let Some(first) = tiers.next() {
        l.hide(tiers.flatten(), &first[0].path);
        l.unordered(|l| l.send_named(&Delivery::whole("guidelines"), first));
    }
    l.list(&Listing::SKILLS, from_ref(cwd), &[SKILLS]);
    l.list(&Listing::UNNAMED_SUBAGENTS, from_ref(cwd), &[SUBAGENTS]);
    l.not_established("size caps, links, nested files, and whether rules load without a root AGENTS.md");
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn the_first_tier_wins() {
        let mut files = vec![("AGENTS.md", "a"), (".junie/rules/r.md", "r"), (".junie/guidelines.md", "old")];
        assert_eq!(loads(&audit(&files), "junie", ".", ""), "AGENTS.md .junie/rules/r.md");
        files.push((".junie/AGENTS.md", "own"));
        assert_eq!(loads(&audit(&files), "junie", ".", ""), ".junie/AGENTS.md");
    }
}
