//! iva: an eve agent, with its owner's live rules and memory.

use super::eve;
use super::prelude::*;
use crate::order::Order;
use crate::text::collate;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "iva",
    name: "iva",
    version: "0.4.3",
    evidence: Evidence::Source,
    note: "If ASSISTANT_DATA_DIR moves its data folder, state that with `data_folder`.",
    own: &[MARK],
    looks_for: &[&[eve::PACKAGE, OWNER_RULES, OWN_PERSONA, CORE]],
    deprecated: &[Deprecated {
        path: "custom/agent/instructions.md",
        key: None,
        effect: "on a versioned install it replaces the whole built-in persona and freezes it, so that later releases \
                 never reach the model; on a git checkout it is merged three ways, and set aside when that conflicts",
        fix: "Move your own rules to `custom/agent/instructions/rules.md` in the data folder, and delete this file.",
    }],
    load,
    ..Adapter::BASE
};

const MARK: &str = "agent/instructions/30-owner-rules.ts";
const IN_PROJECT: &[&str] = &["agent/instructions", "agent/instructions.md"];
const OWNER_RULES: Place =
    Place::rules("data/custom/agent/instructions", MD).following(Follow::None).only_beside(IN_PROJECT);
const OWN_PERSONA: Place = Place::file("data/custom/agent/instructions.md").only_beside(IN_PROJECT);
const CORE: Place = Place::file("vault/CORE.md").of(Kind::Memory).only_beside(IN_PROJECT);
const MAP: Place = Place::file("agent/instructions.md");

const MAP_CHARACTERS: u64 = 5_000;
const RULE_CHARACTERS: u64 = 4_000;
const CORE_CHARACTERS: u32 = 3_600;

fn load(l: &mut Loader<'_>) {
    let Some((project, folder)) = eve::locate(l) else { return };
    let (mut rules, persona, core) =
        (l.files(&project, &OWNER_RULES), l.find(&project, &OWN_PERSONA), l.find(&project, &CORE));
    if rules.is_empty()
        && persona.is_none()
        && core.is_none()
        && l.open(&project.child(MARK), false).is_none()
    {
        return;
    }
    eve::static_block(l, &folder);
    eve::listings(l, &folder);
    if folder != project.child("agent") {
        return;
    }
    let length = |file: &Found<'_>| {
        (file.path.clone(), file.source().map_or(0, |source| source.length(Unit::Characters)))
    };
    let map: Vec<_> = l.find(&project, &MAP).iter().map(length).collect();
    l.meter("Built-in map", &map, MAP_CHARACTERS, Unit::Characters, Effect::Unknown);
    if let Some(persona) = persona {
        l.skip(
            &persona,
            Reason::AgentRule {
                rule: "it is applied when iva is installed or updated, and is not read at launch",
            },
        );
    }
    // Both are dynamic modules, so they follow the static block: CORE is 20, the owner's rules are 30.
    let mut core_size = Vec::new();
    if let Some((core, source)) = core.as_ref().and_then(|core| Some((core, core.source()?))) {
        let trimmed = source.length(Unit::Characters).saturating_sub(source.padding);
        l.send(&Delivery::whole("core memory module"), core, Why::Named);
        if trimmed > CORE_CHARACTERS {
            l.cut_somewhere();
        }
        core_size.push((core.path.clone(), trimmed));
    }
    // Unlike eve, it sorts by the whole name, extension included.
    rules.order_by_cached_key(|file| collate::key(file.path.name(), l.assume.locale.as_deref()));
    rules.iter().for_each(|file| l.send(&Delivery::whole("owner-rules module"), file, Why::Unconditional));
    let sizes: Vec<_> = rules.iter().map(length).collect();
    l.meter("Owner rules", &sizes, RULE_CHARACTERS, Unit::Characters, Effect::Warns);
    l.meter(
        "CORE (memory, not rules)",
        &core_size,
        CORE_CHARACTERS.into(),
        Unit::Characters,
        Effect::Shortens,
    );
}

#[cfg(test)]
mod tests {
    use crate::chain::Chain;
    use crate::discovery::Options;
    use crate::testing::{audit_with, chain, loads, path};

    const RULES: &str = "data/custom/agent/instructions";

    fn iva(more: &[(&str, &str)], options: &Options) -> crate::Audit {
        let base = [
            ("package.json", r#"{"dependencies": {"eve": "1"}}"#),
            (super::MARK, "code"),
            (".gitignore", "data\n/vault/"),
        ];
        audit_with(&[&base, more].concat(), options)
    }

    fn at_launch(more: &[(&str, &str)]) -> Chain {
        chain(&iva(more, &Options::default()), "iva", ".", "")
    }

    /// Cyrillic letters count one each, and the emoji counts two.
    fn text_of(length: usize) -> String {
        "я".repeat(length - 2) + "🙂"
    }

    #[test]
    fn each_meter_passes_at_its_limit_and_not_one_past_it() {
        for (file, limit) in [
            ("agent/instructions.md", 5_000),
            (&format!("{RULES}/rules.md"), 4_000),
            ("vault/CORE.md", 3_600),
        ] {
            for excess in [0, 1] {
                let chain = at_launch(&[(file, &text_of(limit + excess))]);
                assert_eq!(
                    (chain.meters[0].used, chain.meters[0].limit),
                    ((limit + excess) as u64, limit as u64)
                );
                assert_eq!(
                    chain.entries.iter().any(|entry| entry.cut),
                    excess == 1 && file == "vault/CORE.md"
                );
            }
        }
    }

    #[test]
    fn core_is_trimmed_before_counting_and_owner_rules_are_not() {
        let chain = at_launch(&[
            ("vault/CORE.md", "\n abc \n"),
            (&format!("{RULES}/a.md"), " abc\n"),
            (&format!("{RULES}/blank.md"), "\n"),
        ]);
        assert_eq!(chain.meters.iter().map(|meter| meter.used).collect::<Vec<_>>(), [6, 3]);
    }

    #[test]
    fn owner_rules_are_local_and_sorted_by_their_whole_names() {
        let names = ["a-b.md", "a.md"].map(|name| format!("{RULES}/{name}"));
        let chain = at_launch(&[(&names[1], "1"), (&names[0], "2"), (&format!("{RULES}/up.MD"), "3")]);
        assert_eq!(
            chain
                .entries
                .iter()
                .filter(|entry| entry.local)
                .map(|entry| entry.path.as_str())
                .collect::<Vec<_>>(),
            names
        );
    }

    #[test]
    fn the_data_folder_can_be_stated() {
        let mut options = Options::default();
        options.assume.data_folder = Some(path("state"));
        let project = iva(&[("state/custom/agent/instructions/r.md", "r")], &options);
        assert!(loads(&project, "iva", ".", "").ends_with("state/custom/agent/instructions/r.md"));
    }

    #[test]
    fn the_deprecated_file_shows_both_outcomes() {
        let notice = &at_launch(&[("data/custom/agent/instructions.md", "mine")]).notices[0];
        assert!(
            notice.effect.contains("freezes")
                && notice.effect.contains("merged three ways")
                && notice.fix.contains("rules.md")
        );
    }
}
