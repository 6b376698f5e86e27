//! A rule that was meant to load on demand, and loads in every session.

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::glob;
use crate::inventory::{Header, HeaderSyntax};

pub(super) static CHECK: Check = Check {
    id: "always-on",
    title: "A rule that was meant to be scoped loads in every session.",
    badge: "always on",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    let described = std::cell::LazyCell::new(|| described_as_on_demand(context));
    for (adapter, chain, entry) in context.bodies() {
        let Some(source) = context.source(&entry.real_path) else { continue };
        if entry.when != When::Launch || entry.depth > 0 || !adapter.owns(&entry.path) {
            continue;
        }
        let has_line_header = adapter.places().any(|place| place.line_header);
        let header = source.line_header.as_ref().filter(|_| has_line_header).or(source.header.as_ref());
        let globs = header.map(narrow_globs).unwrap_or_default();
        let says = |value| header.is_some_and(|header| header.switch("alwaysApply") == Some(value));
        let hit = |severity, cause, key: &str| {
            let line = context.line_with(&source.path, key).filter(|_| !key.is_empty());
            Hit::new(severity, cause, &entry.path, line.unwrap_or(1))
        };
        let hit = match &globs[..] {
            [(key, _), ..] if entry.kind == Kind::Instructions => hit(Note, "guide", key),
            _ if entry.why != Why::Unconditional => continue,
            [_, ..] if says("true") => {
                let is_for_a_folder = globs.iter().all(|(_, glob)| glob::fixed_folder(glob).contains('/'));
                hit(Severity::warning_if(is_for_a_folder && has_line_header), "switch", "alwaysApply")
            }
            [(key, _), ..] => hit(Warning, "unscoped", key),
            [] if source.loose_header.as_ref().is_some_and(|header| !narrow_globs(header).is_empty()) => {
                hit(Warning, "fence", "")
            }
            [] if header.is_some_and(|header| header.syntax == HeaderSyntax::Broken) => {
                hit(Warning, "yaml", "")
            }
            [] if says("false") && header.is_some_and(|header| header.all_globs().next().is_none()) => {
                hit(Warning, "unscoped", "alwaysApply")
            }
            // A table may only say when to obey a rule, and not when to load it.
            [] => match described.get(entry.path.name()).filter(|_| header.is_none()) {
                Some((guide, line)) => hit(Note, "unscoped", "").beside(guide, *line),
                None => continue,
            },
        };
        hits.push(hit.to([adapter.id]).started_in(&chain.cwd).with("tokens", entry.tokens));
    }
    hits
}

/// Each glob with its key. Empty if one of them matches every file.
pub(super) fn narrow_globs(header: &Header) -> Vec<(&str, String)> {
    let globs: Vec<_> = header.all_globs().collect();
    let is_everything = |glob: &str| glob.chars().all(|c| "*/.[]\"' ".contains(c));
    if globs.iter().any(|(_, glob)| is_everything(glob)) { Vec::new() } else { globs }
}

/// Files that a table in a guide lists with a cell such as "When creating a release", by name.
fn described_as_on_demand<'a>(context: &'a Context<'_>) -> FxHashMap<&'a str, (&'a ProjectPath, u32)> {
    let mut described = FxHashMap::default();
    for guide in context.guides.iter().filter(|guide| guide.source.kind == Kind::Instructions) {
        let rows = guide.page.blocks.iter().filter(|block| block.form == super::page::Form::Row);
        for row in rows.filter(|row| row.text.contains("| When ") || row.text.contains("| Когда ")) {
            for (_, name) in row.spans().take(1) {
                described.entry(crate::path::split(name).1).or_insert((&guide.source.path, row.line));
            }
        }
    }
    described
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, tokens) = (finding.who(), finding.tokens());
    let cost = format!("Every session of {who} loads {} ({tokens})", finding.these("rule"));
    let (message, fix) = match finding.cause.as_str() {
        "guide" => (
            format!(
                "The globs in the header of {} mean nothing to {who}: a guide loads by its folder.",
                finding.these("guide")
            ),
            "Remove the header, or move the text to a rule file.",
        ),
        "switch" => (
            format!("{cost}: `alwaysApply: true` wins over the globs."),
            "Set `alwaysApply: false`, or drop the globs.",
        ),
        "fence" => (
            format!(
                "{cost}: a blank line or spaces before `---`, or CR alone as the line end, make the header plain text."
            ),
            "Start the file with `---`, and save it with LF or CRLF line ends.",
        ),
        "yaml" => (
            format!("{cost}: the header is not valid YAML, so nothing in it counts."),
            "Correct the header's YAML.",
        ),
        _ => (
            format!("{cost}, though meant to load on demand: no key that this agent reads limits it."),
            "Add the agent's own key beside the others (`paths` in `.claude/rules`, `applyTo` in `.github/instructions`), or make it a skill.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const RULE: &str = ".claude/rules/sql.md";

    #[test]
    fn another_agents_keys_or_a_description_elsewhere() {
        for header in ["globs: db/**", "alwaysApply: false"] {
            let rule = format!("---\n{header}\n---\nHi");
            assert_eq!(found("always-on", &[(RULE, &rule)]), [format!("warning unscoped {RULE}:2")]);
        }
        let table = ("CLAUDE.md", "| Rule | Use |\n|-|-|\n| `sql.md` | When writing queries |");

        assert_eq!(
            found("always-on", &[(RULE, "Hi"), table]),
            [format!("note unscoped {RULE}:1 (CLAUDE.md:3)")]
        );
    }

    #[test]
    fn a_switch_that_wins_over_a_package_glob() {
        let rule = "---\nglobs: packages/pay/**\nalwaysApply: true\n---\nHi";
        assert_eq!(
            found("always-on", &[(".cursor/rules/a.mdc", rule)]),
            ["warning switch .cursor/rules/a.mdc:3"]
        );
    }

    #[test]
    fn a_header_for_two_agents_and_a_plain_rule_are_fine() {
        quiet("always-on", &[(RULE, "---\nglobs: db/**\nalwaysApply: false\npaths: db/**\n---\nHi")]);
        quiet("always-on", &[(RULE, "Hi"), (".claude/rules/all.md", "---\nglobs: '**/*'\n---\nHi")]);
    }

    #[test]
    fn a_header_that_the_agent_takes_for_text() {
        for rule in ["\n---\npaths: [src/**]\n---\nHi", "---\rpaths: [src/**]\r---\rHi"] {
            assert_eq!(
                found("always-on", &[(".claude/rules/r.md", rule)]),
                ["warning fence .claude/rules/r.md:1"]
            );
        }
    }
}
