//! Kiro.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "kiro",
    name: "Kiro",
    version: "CLI 2.18, IDE 1.0.309",
    evidence: Evidence::Unverified,
    note: "The start folder stands for the open workspace. The CLI is reported to ignore modes and imports in some versions.",
    own: &[".kiro/"],
    looks_for: &[&[AGENTS, STEERING, SKILLS, SUBAGENTS]],
    load,
    ..Adapter::BASE
};

const AGENTS: Place = Place::file("AGENTS.md");
const STEERING: Place = Place::rules(".kiro/steering", MD).importing(Syntax::Hash);
const SKILLS: Place = Place::skills(".kiro/skills");
const SUBAGENTS: Place = Place::subagents(".kiro/agents").deep();

const DELIVERY: Delivery =
    Delivery::body("steering").with(Imports::new(Syntax::Hash, 1, ImportRepeats::OncePerChain));

fn load(l: &mut Loader<'_>) {
    let cwd = l.cwd;
    l.unordered(|l| {
        l.send_all(&DELIVERY, cwd, &[AGENTS]);
        l.rules(&Rules::new(DELIVERY, by_inclusion, Dialect::NameOrPath), cwd, &STEERING);
    });
    l.list(&Listing::SKILLS, from_ref(cwd), &[SKILLS]);
    l.list(&Listing { injector: "subagent listing", ..Listing::ANY_SKILL }, from_ref(cwd), &[SUBAGENTS]);
    l.after_read();
    l.unordered(|l| l.below_start().iter().for_each(|folder| l.send_all(&DELIVERY, folder, &[AGENTS])));
    l.not_established("order, size caps, the glob dialect, import depth, and whether nested AGENTS.md files load at launch or after a read");
}

fn by_inclusion(source: &Source) -> Activation {
    let Some(header) = source.lenient_header() else { return Activation::Always };
    match header.switch("inclusion") {
        Some("fileMatch") => Activation::on_demand(header.glob_list("fileMatchPattern"), false),
        Some("auto") => Activation::Described,
        Some("manual") => Activation::Manual,
        _ => Activation::Always,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn steering_follows_its_inclusion_mode_and_imports() {
        let project = audit(&[
            (".kiro/steering/a.md", "See #[[file:../../api.md]]"),
            ("api.md", "x"),
            (".kiro/steering/b.md", "---\ninclusion: fileMatch\nfileMatchPattern: '*.tsx'\n---\nx"),
            (".kiro/steering/sub/c.md", "x"),
        ]);
        assert_eq!(
            loads(&project, "kiro", ".", "ui/a.tsx"),
            ".kiro/steering/a.md api.md | .kiro/steering/b.md"
        );
    }
}
