//! A rule that nothing loads by itself, because of its header.

use super::always_on::narrow_globs;
use super::prelude::*;
use super::wrong_name::is_about_its_folder;
use crate::agents::{self, Adapter, Evidence};
use crate::chain::HeaderFault;

pub(super) static CHECK: Check = Check {
    id: "never-on",
    title: "A rule's header keeps it from ever loading by itself.",
    badge: "never on",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    // A surface without files of its own is in use only when the config names it.
    let is_for = |adapter: &Adapter, path: &ProjectPath| adapter.own.is_empty() || adapter.owns(path);
    for (adapter, chain, file, reason) in context.skips() {
        let Reason::Header { fault } = reason else { continue };
        let is_rule =
            context.source(&file.real_path).is_some_and(|it| it.kind == Kind::Rule && it.blank_as.is_none());
        if is_rule
            && *fault != HeaderFault::SwitchedOff
            && is_for(adapter, &file.path)
            && !is_about_its_folder(&file.path)
        {
            // A link to a guide is a spare way to text that the agent may have anyway.
            let is_alias = file.real_path.as_ref().is_some_and(|real| agents::is_guide_name(real.name()));
            let severity = Severity::warning_if(adapter.evidence != Evidence::Unverified && !is_alias);
            hits.push(Hit::new(severity, "header", &file.path, 1).to([adapter.id]).started_in(&chain.cwd));
        }
    }
    for (adapter, chain, entry) in context.bodies() {
        if entry.kind != Kind::Rule || entry.when != When::Request || !is_for(adapter, &entry.path) {
            continue;
        }
        let header = context.source(&entry.real_path).and_then(|source| source.header.as_ref());
        // A rule that states its mode is as its author wants it.
        if header.is_some_and(|header| header.switches.keys().any(|key| key != "alwaysApply")) {
            continue;
        }
        let hit = match header.map(narrow_globs).unwrap_or_default().first() {
            Some((key, _)) => {
                let line = entry.real_path.as_ref().and_then(|real| context.line_with(real, key));
                Hit::new(Warning, "keys", &entry.path, line.unwrap_or(1))
            }
            None if entry.why == Why::UserAsks => Hit::new(Note, "manual", &entry.path, 1),
            None => continue,
        };
        hits.push(hit.to([adapter.id]).started_in(&chain.cwd));
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, these) = (finding.who(), finding.these("rule"));
    let (message, fix) = match finding.cause.as_str() {
        "header" => (
            format!("Nothing loads {these} into {who}: the header that says when is missing or unreadable."),
            "Start the file with a header that says when it applies.",
        ),
        "keys" => (
            format!(
                "No matching file loads {these} into {who}: the globs are under a key, or in a form, that it does not read."
            ),
            "Write them as one comma-separated string under the agent's own key (`globs` in `.mdc`, `applyTo` in `.instructions.md`).",
        ),
        _ => (
            format!("Only a mention by name loads {these} into {who}."),
            "Add globs or a description, unless that is what you want.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const RULE: &str = ".cursor/rules/a.mdc";

    #[test]
    fn no_header_foreign_keys_and_an_empty_header() {
        assert_eq!(found("never-on", &[(RULE, "# Title")]), [format!("warning header {RULE}:1")]);
        assert_eq!(
            found("never-on", &[(RULE, "---\npaths: db/**\n---\nHi")]),
            [format!("warning keys {RULE}:2")]
        );
        assert_eq!(
            found("never-on", &[(RULE, "---\nalwaysApply: false\n---\nHi")]),
            [format!("note manual {RULE}:1")]
        );
    }

    #[test]
    fn a_bare_glob_or_a_description_is_fine() {
        quiet(
            "never-on",
            &[
                (RULE, "---\nglobs: **/*.rb\n---\nHi"),
                (".cursor/rules/b.mdc", "---\ndescription: SQL\n---\nHi"),
            ],
        );
    }
}
