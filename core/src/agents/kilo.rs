//! Kilo Code CLI: opencode's loader, with rule folders and `{file:}` imports.

use super::opencode::{self, INSTRUCTIONS};
use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "kilo",
    name: "Kilo Code",
    version: "7.7.7",
    revision: 2,
    evidence: Evidence::Observed,
    note: "The rules of every built-in mode load, whichever mode is active.",
    own: &["kilo.json", "kilo.jsonc", ".kilo/", ".kilocode/", ".kilocoderules"],
    looks_for: &[&NAMES, &CONFIGS, &RULES, &SKILLS, &SUBAGENTS, &LEGACY],
    deprecated: &[Deprecated {
        path: ".kilocoderules",
        key: None,
        effect: "it still loads, with a migration warning at each start",
        fix: "Move its text to a file in `.kilo/rules/`.",
    }],
    load,
    ..Adapter::BASE
};

const fn guide(path: &'static str) -> Place {
    Place::file(path).importing(Syntax::Braces)
}

const fn rules(path: &'static str) -> Place {
    Place::rules(path, MD).following(Follow::None).importing(Syntax::Braces)
}

const NAMES: [Place; 3] = [guide("AGENTS.md"), guide("CLAUDE.md"), guide("CONTEXT.md")];
const KEYS: &[Key] = &[
    Key::new(INSTRUCTIONS, Role::FilesAnywhere(Some(Syntax::Braces))),
    opencode::SKILL_FOLDERS,
    opencode::DENIED_SKILLS,
    opencode::DENIED_SUBAGENTS,
    opencode::DISABLED_SUBAGENTS,
];
const CONFIGS: [Place; 7] = [
    Place::settings("kilo.json", KEYS),
    Place::settings("kilo.jsonc", KEYS),
    Place::settings("opencode.json", KEYS),
    Place::settings("opencode.jsonc", KEYS),
    Place::settings(".kilocode/kilo.json", KEYS),
    Place::settings(".kilo/kilo.json", KEYS),
    Place::settings(".kilo/kilo.jsonc", KEYS),
];
/// In pairs: a file in the first folder hides one of the same name in the second.
const RULES: [Place; 12] = [
    rules(".kilo/rules"),
    rules(".kilocode/rules"),
    rules(".kilo/rules-code"),
    rules(".kilocode/rules-code"),
    rules(".kilo/rules-architect"),
    rules(".kilocode/rules-architect"),
    rules(".kilo/rules-ask"),
    rules(".kilocode/rules-ask"),
    rules(".kilo/rules-debug"),
    rules(".kilocode/rules-debug"),
    rules(".kilo/rules-orchestrator"),
    rules(".kilocode/rules-orchestrator"),
];
/// Each follows its pair of folders.
const LEGACY: [Place; 6] = [
    guide(".kilocoderules"),
    guide(".kilocoderules-code"),
    guide(".kilocoderules-architect"),
    guide(".kilocoderules-ask"),
    guide(".kilocoderules-debug"),
    guide(".kilocoderules-orchestrator"),
];
const SKILLS: [Place; 5] = [
    Place::skills(".kilo/skills").deep(),
    Place::skills(".kilo/skill").deep(),
    Place::skills(".kilocode/skills").deep(),
    Place::skills(".agents/skills").deep(),
    Place::skills(".claude/skills").deep(),
];
const SUBAGENTS: [Place; 3] = [
    Place::subagents(".kilo/agents").deep(),
    Place::subagents(".kilo/agent").deep(),
    Place::subagents(".kilocode/agents").deep(),
];

const DELIVERY: Delivery = Delivery { leaves_root: false, refusal, ..opencode::DELIVERY }.with(Imports::new(
    Syntax::Braces,
    1,
    ImportRepeats::Always,
));

const SKILL: Listing = Listing {
    offer: |_, file, _| file.source().and_then(refusal).map_or(Offer::Listed, Offer::Refused),
    ..opencode::SKILL
};

fn refusal(source: &Source) -> Option<Reason> {
    source.env_token.then_some(Reason::AgentRule {
        rule: "an `{env:NAME}` token in a project file makes the agent read it as empty",
    })
}

fn load(l: &mut Loader<'_>) {
    let (cwd, upward) = (l.cwd, nearest_first(l.ancestors_in_git()));
    opencode::named_files(l, &DELIVERY, &upward, &NAMES);
    for (pair, legacy) in RULES.chunks(2).zip(&LEGACY) {
        let (new, old) = (l.files(cwd, &pair[0]), l.files(cwd, &pair[1]));
        l.unordered(|l| new.iter().for_each(|file| l.send(&DELIVERY, file, Why::Unconditional)));
        l.unordered(|l| {
            for file in old {
                match new.iter().find(|new| new.path.name() == file.path.name()) {
                    Some(new) => l.hide([file], &new.path),
                    None => l.send(&DELIVERY, &file, Why::Unconditional),
                }
            }
        });
        l.send_all(&DELIVERY, cwd, from_ref(legacy));
    }
    opencode::configured_files(l, &DELIVERY, &upward, &CONFIGS);
    opencode::list_skills(l, &SKILL, &upward, &SKILLS);
    l.list(&opencode::SUBAGENT, &upward, &SUBAGENTS);
    l.resolve_links_to_file();
    opencode::after_read(l, &DELIVERY, &NAMES);
}
