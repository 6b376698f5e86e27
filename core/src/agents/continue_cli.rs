//! Continue CLI.

use super::prelude::*;
use crate::inventory::{Encoding, Globs};
use crate::order::Order;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "continue",
    name: "Continue CLI",
    version: "1.5.47",
    revision: 2,
    evidence: Evidence::Observed,
    note: "The editor extensions have another loader, which also applies scoped rules. \
           A rule without a header can lose all text before its second `---` line, which is not shown.",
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
    fences: &[Fence::Plain, Fence::Padded, Fence::AfterBlankLine],
    typed: &["name", "description"],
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
    let header = source
        .header_in(SKILL.fences)
        .filter(|header| header.syntax == HeaderSyntax::Yaml && source.encoding != Encoding::Utf8WithBom);
    let Some(header) = header else { return Activation::Always };
    let conditional =
        header.globs.get("globs").is_some_and(|globs| !matches!(globs, Globs::Text(text) if text.is_empty()))
            || header.switch("regex").is_some()
            || header.switch("alwaysApply").is_some();
    match () {
        () if header.is_on("invokable") => Activation::Manual,
        () if (header.is_on("alwaysApply") && !header.mistypes(&["alwaysApply"])) || !conditional => {
            Activation::Always
        }
        () => Activation::Dropped(Reason::AgentRule { rule: "the CLI sends only rules that are always on" }),
    }
}
