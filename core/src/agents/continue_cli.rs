//! Continue CLI.

use super::prelude::*;
use crate::inventory::Encoding;
use crate::order::Order;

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
const SKILLS: [Place; 2] = [skills(".continue/skills"), skills(".claude/skills")];

const fn skills(path: &'static str) -> Place {
    Place::skills(path).in_subfolders().following(Follow::Files)
}

const RULE: Rules = Rules::new(Delivery::body("rules"), activation, Dialect::Anchored);
const SKILL: Listing = Listing {
    reads: HeaderSyntax::Yaml,
    tolerates_bom: false,
    identity: Identity::Nothing,
    ..Listing::SKILLS
};

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    l.send_first(&Delivery::whole("agent file"), cwd, &NAMES);
    let mut rules = l.rule_files(cwd, &RULES, activation);
    rules.order_by_key(|file| file.path.parts().count());
    rules.iter().for_each(|file| l.rule(&RULE, file, cwd));
    l.list(&SKILL, from_ref(cwd), &SKILLS);
}

fn activation(source: &Source) -> Activation {
    // A byte order mark hides the header.
    let header = source.header_up_to(HeaderSyntax::Yaml).filter(|_| source.encoding != Encoding::Utf8WithBom);
    let Some(header) = header else { return Activation::Always };
    let conditional = header.globs.contains_key("globs")
        || header.switch("regex").is_some()
        || header.switch("alwaysApply").is_some();
    match () {
        () if header.is_on("invokable") => Activation::Manual,
        () if header.is_on("alwaysApply") || !conditional => Activation::Always,
        () => Activation::Dropped(Reason::AgentRule { rule: "the CLI sends only rules that are always on" }),
    }
}
