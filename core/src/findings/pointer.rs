//! A file that points to a guide where an import was meant: by a link, by name, or by an `@` line
//! that this agent does not expand.

use super::prelude::*;
use super::study::Guide;
use super::{flattened_link, hidden};
use crate::agents;
use crate::chain::{Chain, Entry};
use crate::inventory::Syntax;

pub(super) static CHECK: Check = Check {
    id: "pointer",
    title: "A link, a mention or an unsupported `@` line stands where an import was meant.",
    badge: "not imported",
    find,
    explain,
};

/// A file with no more lines than this that names another guide is only there to point to it.
const STUB_LINES: usize = 6;
/// In a longer guide, a mention is mostly a "see also".
const SHORT_GUIDE_LINES: usize = 20;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, chain, entry) in context.bodies() {
        let Some(guide) = entry.real_path.as_ref().and_then(|real| context.guide(real)) else { continue };
        if entry.kind != Kind::Instructions
            || !adapter.owns(&entry.path)
            || flattened_link::target(context, guide.source).is_some()
        {
            continue;
        }
        let at_lines = if imports_with_at(adapter.id) { Vec::new() } else { at_lines(context, chain, entry) };
        let found = if at_lines.is_empty() {
            mention(context, chain, entry, guide).into_iter().collect()
        } else {
            at_lines
        };
        hits.extend(found.into_iter().map(|hit| hit.to([adapter.id]).started_in(&chain.cwd)));
    }
    hits
}

pub(super) fn imports_with_at(agent: &str) -> bool {
    let by_at = |syntax| !matches!(syntax, Syntax::Braces | Syntax::Hash | Syntax::AtLink | Syntax::Link);
    agents::get(agent).is_ok_and(|adapter| adapter.places().any(|place| place.imports.is_some_and(by_at)))
}

/// Lines that hold nothing but `@path`.
fn at_lines(context: &Context<'_>, chain: &Chain, entry: &Entry) -> Vec<Hit> {
    let Some(guide) = entry.real_path.as_ref().and_then(|real| context.guide(real)) else {
        return Vec::new();
    };
    let blocks = guide.page.blocks.iter().filter(|block| !block.is_code() && block.text.contains('@'));
    let lines = blocks.flat_map(|block| block.text.lines().zip(block.line..));
    let hit = |(text, line): (&str, u32)| {
        let target = entry.path.parent().join(text.trim().strip_prefix('@')?)?;
        let source = context.audit.inventory.open(&target)?.source()?;
        let is_sent = chain.entries.iter().any(|sent| sent.sends == Sends::Body && sent.is(&source.path));
        (!is_sent).then(|| {
            Hit::new(Warning, "at", &entry.path, line).beside(&target, 1).with("tokens", source.tokens)
        })
    };
    lines.filter_map(hit).collect()
}

fn mention(context: &Context<'_>, chain: &Chain, entry: &Entry, guide: &Guide<'_>) -> Option<Hit> {
    let (target, source, line) = neighbours(context, &chain.cwd, guide).find(|(path, source, _)| {
        let hides = |reason: &Reason| matches!(reason, Reason::Hidden { .. });
        let is_hidden = chain.skipped.iter().any(|file| file.path == *path && file.reasons.iter().any(hides));
        (is_hidden || guide.page.lines.len() <= STUB_LINES)
            && context.guide(&source.path).is_some_and(|target| hidden::is_lost(context, chain, target))
    })?;
    let severity = Severity::warning_if(guide.page.lines.len() <= SHORT_GUIDE_LINES);
    Some(Hit::new(severity, "", &entry.path, line).beside(&target, 1).with("tokens", source.tokens))
}

/// The other guides of a scope that this one names, each with the line that does.
fn neighbours<'a>(
    context: &'a Context<'_>,
    scope: &'a ProjectPath,
    guide: &'a Guide<'_>,
) -> impl Iterator<Item = (ProjectPath, &'a Source, u32)> {
    let places = context.surveys.iter().flat_map(|survey| survey.adapter.places());
    places.filter(|place| place.kind == Kind::Instructions).filter_map(move |place| {
        let path = scope.child(place.path);
        let source = context
            .audit
            .inventory
            .open(&path)?
            .source()
            .filter(|source| source.path != guide.source.path)?;
        let mut prose =
            guide.page.blocks.iter().filter(|block| !matches!(block.form, super::page::Form::Heading(_)));
        let line = prose.find_map(|block| {
            let linked =
                || block.links.iter().find(|(_, target)| target.ends_with(path.name())).map(|link| link.0);
            Some(block.line_at(block.text.find(path.name()).or_else(linked)?))
        })?;
        Some((path, source, line))
    })
}

/// Whether a guide is only there to point to another.
pub(super) fn is_stub(context: &Context<'_>, guide: &Guide<'_>) -> bool {
    guide.page.lines.len() <= STUB_LINES
        && (context
            .text(&guide.source.path)
            .lines()
            .any(|line| !line.starts_with('#') && line.contains(".md")))
        && (!guide.source.imports.is_empty()
            || neighbours(context, &guide.reach.scope, guide).next().is_some())
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, tokens, target) = (finding.who(), finding.tokens(), finding.other());
    let link = "Make the file a link to its target, or move the text into it.".to_owned();
    if finding.cause == "at" {
        let these = finding.these("`@` line");
        return (
            format!("{who} has no imports, and gets {these} as plain text: {tokens} do not load."),
            link,
        );
    }
    let message = format!(
        "Only a mention of {} in {} reaches {who}. The model may choose to open the target, but nothing loads those {tokens}.",
        target.name(),
        finding.these("file"),
    );
    match finding.agents.iter().all(|id| imports_with_at(id)) {
        true => (
            message,
            format!("Write `@{}` on a line of its own.", target.relative_to(&finding.path().parent())),
        ),
        false => (message, link),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn a_link_or_an_unexpanded_at_line() {
        let guide = prose("a", 9);
        let link = [("AGENTS.md", &*guide), ("CLAUDE.md", "# Notes\n\nFollow [the guide](./AGENTS.md).")];
        assert_eq!(found("pointer", &link), ["warning CLAUDE.md:3 (AGENTS.md:1)"]);
        let at = [("AGENTS.md", "@CLAUDE.md"), ("CLAUDE.md", &guide)];
        assert_eq!(found("pointer", &at), ["warning at AGENTS.md:1 (CLAUDE.md:1)"]);
    }

    #[test]
    fn the_agent_gets_the_target_anyway() {
        let guide = prose("a", 9);
        quiet("pointer", &[("AGENTS.md", &guide), ("CLAUDE.md", "See @AGENTS.md")]);
        quiet("pointer", &[("AGENTS.md", &guide), (".github/copilot-instructions.md", "See AGENTS.md.")]);
    }
}
