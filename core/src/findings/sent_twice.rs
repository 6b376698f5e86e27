//! One text that an agent sends twice in a session.

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::agents::Evidence;

pub(super) static CHECK: Check = Check {
    id: "sent-twice",
    title: "An agent sends the same text twice.",
    badge: "sent twice",
    find,
    explain,
};

/// Fewer wasted tokens than this are only a note.
const COSTLY: u32 = 100;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, chain) in
        context.stops().flat_map(|(adapter, stop)| stop.chains().map(move |chain| (adapter, chain)))
    {
        // Vendors' pages do not say whether an agent notices that it has a text already.
        let is_known = matches!(adapter.evidence, Evidence::Observed | Evidence::Source);
        let mut first_with = FxHashMap::default();
        let sent = chain
            .entries
            .iter()
            .filter(|it| it.sends == Sends::Body && it.when != When::Request && !it.is_inline);
        for entry in sent.filter(|entry| entry.tokens > 0) {
            let Some(source) = context.source(&entry.real_path) else { continue };
            let Some(first) = first_with.insert(source.twin.ok_or(&source.path), entry) else { continue };
            // Stubs that are alike cost next to nothing, and each has its own folder's import to make.
            if first.real_path != entry.real_path
                && context.guide(&source.path).is_some_and(|it| super::pointer::is_stub(context, it))
            {
                continue;
            }
            let place = |entry: &crate::chain::Entry| match &entry.why {
                Why::Imported { by, line } => (by.clone(), *line),
                _ => (entry.path.clone(), 1),
            };
            let (extra, kept) = if first.depth > entry.depth { (first, entry) } else { (entry, first) };
            let ((path, line), (other, other_line)) = (place(extra), place(kept));
            let cause = if first.real_path == entry.real_path { "same_file" } else { "copy" };
            let hit = Hit::new(Severity::warning_if(is_known && entry.tokens >= COSTLY), cause, &path, line);
            hits.push(
                hit.beside(&other, other_line)
                    .to([chain.agent])
                    .started_in(&chain.cwd)
                    .with("tokens", entry.tokens),
            );
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, tokens, these) = (finding.who(), finding.tokens(), finding.these("place"));
    match finding.cause.as_str() {
        "copy" => (
            format!("A copy of text that is already sent reaches {who} from {these}, wasting {tokens}."),
            "Keep one file, and make the other a link to it.".into(),
        ),
        _ => (
            format!("A file that is already sent reaches {who} again from {these}, wasting {tokens}."),
            "Remove the second route. If another agent needs it, use a link in the same folder rather than an import.".into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    const COPILOT: (&str, &str) = (".github/copilot-instructions.md", "Hi");

    #[test]
    fn an_import_of_what_the_agent_reads_anyway_and_a_nested_link() {
        let guide = prose("a", 40);
        let files = [COPILOT, ("AGENTS.md", &guide), ("CLAUDE.md", "@AGENTS.md")];
        assert_eq!(found("sent-twice", &files), ["warning same_file CLAUDE.md:1 (AGENTS.md:1)"]);
        let nested = [("AGENTS.md", &*guide), ("api/AGENTS.md", "-> ../AGENTS.md")];
        assert_eq!(found("sent-twice", &nested), ["warning same_file api/AGENTS.md:1 (AGENTS.md:1)"]);
    }

    #[test]
    fn a_link_that_the_agent_sees_through_is_fine() {
        quiet("sent-twice", &[COPILOT, ("AGENTS.md", &prose("a", 40)), ("CLAUDE.md", "-> AGENTS.md")]);
    }
}
