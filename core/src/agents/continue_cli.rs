//! Continue CLI.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "continue",
    name: "Continue CLI",
    version: "1.5.47",
    evidence: Evidence::Observed,
    note: "The editor extensions have another loader, which also applies scoped rules.",
    own: &[".continue/"],
    looks_for: &[&NAMES, &SKILLS, &[RULES]],
    load,
    ..Adapter::BASE
};

const NAMES: [Place; 4] =
    [Place::file("AGENTS.md"), Place::file("AGENT.md"), Place::file("CLAUDE.md"), Place::file("CODEX.md")];
const RULES: Place = Place::rules(".continue/rules", MD).deep();
const SKILLS: [Place; 2] = [
    Place::skills(".continue/skills").following(Follow::None),
    Place::skills(".claude/skills").following(Follow::None),
];

const RULE: Rules = Rules::new(Delivery::body("rules"), activation, Dialect::Anchored);
const SKILL: Listing =
    Listing { reads: HeaderSyntax::Yaml, tolerates_bom: false, unique_names: false, ..Listing::SKILLS };

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    l.send_first(&Delivery::whole("agent file"), cwd, &NAMES);
    l.rules(&RULE, cwd, &RULES);
    l.list(&SKILL, from_ref(cwd), &SKILLS);
}

fn activation(source: &Source) -> Activation {
    let Some(header) = source.header_up_to(HeaderSyntax::Yaml) else { return Activation::Always };
    let conditional = header.globs.contains_key("globs")
        || header.switch("regex").is_some()
        || header.switch("alwaysApply").is_some();
    match () {
        () if header.is_on("invokable") => Activation::Manual,
        () if header.is_on("alwaysApply") || !conditional => Activation::Always,
        () => Activation::Dropped(Reason::AgentRule { rule: "the CLI sends only rules that are always on" }),
    }
}
