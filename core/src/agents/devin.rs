//! Devin Local and Devin CLI.

use super::prelude::*;
use super::{cursor, windsurf};

pub(super) static ADAPTER: Adapter = Adapter {
    id: "devin",
    name: "Devin",
    version: "docs of 2027-01",
    evidence: Evidence::Documented,
    note: "Its changelog gives 32 KiB for an always-on file; one user saw a cut between 15,309 and 19,908 bytes.",
    own: &[".devin/"],
    looks_for: &[
        &STANDARD,
        &WINDSURF,
        &windsurf::RULES,
        &[CLAUDE, GLOBAL, CURSOR_RULES, CONFIG, SKILLS, SUBAGENTS],
    ],
    load,
    ..Adapter::BASE
};

const STANDARD: [Place; 3] =
    [Place::file("AGENTS.md"), Place::file("AGENT.md"), Place::file("AGENTS.local.md")];
const CLAUDE: Place = Place::file("CLAUDE.md");
const GLOBAL: Place = Place::file(".devin/global_rules.md");
const WINDSURF: [Place; 2] = [windsurf::LEGACY, Place::file(".windsurf/global_rules.md")];
const CURSOR_RULES: Place = Place::rules(".cursor/rules", &[".md", ".mdc"]).with_line_header();
const SWITCHES: &[Key] = &[
    Key::new("read_config_from/agents_standard", Role::Scalar),
    Key::new("read_config_from/claude", Role::Scalar),
    Key::new("read_config_from/windsurf", Role::Scalar),
    Key::new("read_config_from/cursor", Role::Scalar),
];
const CONFIG: Place = Place::settings(".devin/config.json", SWITCHES);
const SKILLS: Place = Place::skills(".devin/skills");
const SUBAGENTS: Place = Place::rules(".devin/agents", &["/AGENT.md"]).deep().of(Kind::Subagent);

const GUIDE: Delivery = Delivery::whole("rules");
const CURSOR_RULE: Rules = Rules { activation: cursor::activation, ..windsurf::RULE };
const FILE_BYTES: u32 = 32_768;

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let config = l.settings(cwd, &CONFIG);
    l.unordered(|l| folder_rules(l, cwd, config));
    l.list(&Listing::ANY_SKILL, from_ref(cwd), &[SKILLS]);
    l.list(
        &Listing { identity: Identity::Nothing, ..Listing::UNNAMED_SUBAGENTS },
        from_ref(cwd),
        &[SUBAGENTS],
    );
    l.after_read();
    l.unordered(|l| l.below_start().iter().for_each(|folder| folder_rules(l, folder, config)));
    l.not_established("order, the glob dialect, links, and whether equal files are sent once");
}

fn folder_rules(l: &mut Loader<'_>, folder: &ProjectPath, config: Option<&Source>) {
    let mark = l.mark();
    l.send_all(&GUIDE, folder, &[GLOBAL]);
    l.rules(&windsurf::RULE, folder, &windsurf::RULES[0]);
    let families = [
        (&STANDARD[..], None),
        (&[CLAUDE], None),
        (&WINDSURF, Some((windsurf::RULES[1], windsurf::RULE))),
        (&[], Some((CURSOR_RULES, CURSOR_RULE))),
    ];
    for (switch, (guides, rules)) in SWITCHES.iter().zip(families) {
        if let Some(config) =
            config.filter(|config| config.setting(switch.name).is_some_and(|value| value == ["false"]))
        {
            let rule_files = rules.map(|(place, _)| l.files(folder, &place)).unwrap_or_default();
            for file in [l.find_all(folder, guides), rule_files].concat() {
                l.skip(&file, Reason::Excluded { by: config.path.clone() });
            }
            continue;
        }
        l.send_all(&GUIDE, folder, guides);
        rules.iter().for_each(|(place, rules)| l.rules(rules, folder, place));
    }
    l.cap_each(mark, FILE_BYTES, Unit::Bytes);
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn it_reads_other_agents_files_unless_switched_off() {
        let mut files = vec![
            ("AGENT.md", "a"),
            ("CLAUDE.md", "c"),
            (".cursor/rules/r.mdc", "---\nalwaysApply: true\n---\nx"),
        ];
        assert_eq!(loads(&audit(&files), "devin", ".", ""), "AGENT.md CLAUDE.md .cursor/rules/r.mdc");
        files.push((".devin/config.json", r#"{"read_config_from": {"cursor": false, "claude": false}}"#));
        assert_eq!(loads(&audit(&files), "devin", ".", ""), "AGENT.md");
    }
}
