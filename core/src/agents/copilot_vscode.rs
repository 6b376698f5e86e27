//! GitHub Copilot in VS Code.

use super::copilot;
use super::prelude::*;
use crate::inventory::Globs;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "copilot-vscode",
    name: "Copilot in VS Code",
    version: "docs of 2027-01",
    evidence: Evidence::Documented,
    note: "The start folder stands for the open workspace. User settings can change every switch shown here.",
    looks_for: &[&CLAUDE, &SKILLS, &[REPOSITORY, AGENTS, INSTRUCTIONS, CLAUDE_RULES, SUBAGENTS, SETTINGS]],
    deprecated: &[Deprecated {
        path: ".vscode/settings.json",
        key: Some(IN_SETTINGS),
        effect: "instructions held in settings are deprecated since VS Code 1.102",
        fix: "Move them to `.github/copilot-instructions.md`.",
    }],
    load,
    ..Adapter::BASE
};

const REPOSITORY: Place = Place::file(".github/copilot-instructions.md").importing(Syntax::Link);
const AGENTS: Place = Place::file("AGENTS.md");
const CLAUDE: [Place; 3] =
    [Place::file("CLAUDE.md"), Place::file(".claude/CLAUDE.md"), Place::file("CLAUDE.local.md")];
const INSTRUCTIONS: Place = copilot::PATH_RULES.importing(Syntax::Link);
const CLAUDE_RULES: Place = Place::rules(".claude/rules", MD).deep();
const SKILLS: [Place; 3] = [
    Place::skills(".github/skills").in_any_case(),
    Place::skills(".agents/skills").in_any_case(),
    Place::skills(".claude/skills").in_any_case(),
];
const SUBAGENTS: Place = Place::subagents(".github/agents");
const USE_AGENTS: &str = "chat.useAgentsMdFile";
const USE_NESTED: &str = "chat.useNestedAgentsMdFiles";
const USE_CLAUDE: &str = "chat.useClaudeMdFile";
const FOLLOW_LINKS: &str = "chat.includeReferencedInstructions";
const LOCATIONS: &str = "chat.instructionsFilesLocations";
const IN_SETTINGS: &str = "github.copilot.chat.codeGeneration.instructions";
const SETTINGS: Place = Place::settings(
    ".vscode/settings.json",
    &[
        Key::new(USE_AGENTS, Role::Scalar),
        Key::new(USE_NESTED, Role::Scalar),
        Key::new(USE_CLAUDE, Role::Scalar),
        Key::new(FOLLOW_LINKS, Role::Scalar),
        Key::new(LOCATIONS, Role::Present(&[])),
        Key::new(IN_SETTINGS, Role::Present(&[])),
    ],
);

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    let settings = l.settings(cwd, &SETTINGS);
    let set_to = |key: &str, value: &str| {
        settings.filter(|settings| settings.setting(key).is_some_and(|values| values == [value]))
    };
    let imports = set_to(FOLLOW_LINKS, "true")
        .map(|_| Imports::new(Syntax::Link, u32::MAX, ImportRepeats::OncePerChain));
    let delivery = Delivery { imports, ..Delivery::body("automatic instructions") };
    l.unordered(|l| {
        l.send_all(&delivery, cwd, &[REPOSITORY]);
        for (key, places) in [(USE_AGENTS, from_ref(&AGENTS)), (USE_CLAUDE, &CLAUDE)] {
            let files = l.find_all(cwd, places);
            match set_to(key, "false") {
                Some(settings) => {
                    files.iter().for_each(|file| l.skip(file, Reason::Excluded { by: settings.path.clone() }))
                }
                None => l.send_named(&delivery, files),
            }
        }
        l.rules(&Rules::new(delivery, by_apply_to, Dialect::AnyDepth), cwd, &INSTRUCTIONS);
        let by_paths = |source: &Source| Activation::scoped_by(super::claude::paths(source));
        l.rules(&Rules::new(delivery, by_paths, Dialect::AnyDepth), cwd, &CLAUDE_RULES);
    });
    for folder in l.below_start() {
        let Some(file) = l.find(&folder, &AGENTS) else { continue };
        match set_to(USE_NESTED, "true") {
            Some(_) => l.on_request(&delivery, &file, Why::ModelChooses),
            None => l.skip(
                &file,
                Reason::AgentRule {
                    rule: "nested files are offered only with `chat.useNestedAgentsMdFiles`",
                },
            ),
        }
    }
    l.list(&Listing { honours_manual: true, ..Listing::SKILLS }, from_ref(cwd), &SKILLS);
    l.list(&Listing::UNNAMED_SUBAGENTS, from_ref(cwd), &[SUBAGENTS]);
    if let Some(settings) = set_to(LOCATIONS, "set") {
        l.unknown(Unknown::Unsupported { path: settings.path.clone(), key: LOCATIONS });
    }
    l.not_established("size caps, links, and whether equal files are sent once");
}

fn by_apply_to(source: &Source) -> Activation {
    let Some(header) = source.lenient_header() else { return Activation::Manual };
    // A list is reported to be discarded: only one comma-separated string counts.
    let is_text = matches!(header.globs.get("applyTo"), Some(Globs::Text(_)));
    let globs = if is_text { header.comma_globs("applyTo") } else { Vec::new() };
    match globs.iter().any(|glob| ["*", "**", "**/*"].contains(&glob.as_str())) {
        true => Activation::Always,
        false => Activation::on_demand(globs, header.description.is_some()),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn globs_match_at_any_depth_and_a_list_is_manual() {
        let project = audit(&[
            (".github/instructions/a.instructions.md", "---\napplyTo: src/*.ts\n---\nx"),
            (".github/instructions/b.instructions.md", "---\napplyTo:\n  - web/**\n---\nx"),
        ]);
        assert_eq!(
            loads(&project, "copilot-vscode", ".", "web/src/a.ts"),
            "| .github/instructions/a.instructions.md | .github/instructions/b.instructions.md"
        );
    }

    #[test]
    fn settings_switch_names_off_and_nested_files_on() {
        let settings = r#"{"chat.useClaudeMdFile": false, "chat.useNestedAgentsMdFiles": true}"#;
        let project =
            audit(&[("CLAUDE.md", "c"), ("api/AGENTS.md", "a"), (".vscode/settings.json", settings)]);
        assert_eq!(loads(&project, "copilot-vscode", ".", "api/x"), "| | api/AGENTS.md");
    }
}
