//! An `@word` in prose that an agent takes for an import.

use super::prelude::*;
use crate::inventory::Syntax;
use crate::text::imports::{is_meant_as_file, mentions};

pub(super) static CHECK: Check = Check {
    id: "stray-at",
    title: "An `@word` in prose is taken for an import.",
    badge: "stray @",
    find,
    explain,
};

/// The syntax whose readers report what they cannot import.
const EAGER: Syntax = Syntax::AtWord;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, _, entry) in context.bodies().filter(|(_, _, entry)| entry.kind == Kind::Instructions) {
        let is_eager = adapter.places().any(|place| place.imports == Some(EAGER));
        let Some(source) = context.source(&entry.real_path).filter(|_| is_eager) else { continue };
        for mention in mentions(context.text(&source.path), &[EAGER]) {
            let exists =
                entry.path.parent().join(&mention.written).is_some_and(|path| context.node(&path).is_some());
            if !exists && !is_meant_as_file(&mention.written) {
                hits.push(Hit::new(Note, "", &source.path, mention.line).to([adapter.id]));
            }
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let message = format!(
        "An `@word` on {} looks like prose, but {} tries to import it.",
        finding.these("line"),
        finding.who()
    );
    (message, "Put it in backticks.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn only_for_a_reader_that_tries_every_word() {
        assert_eq!(found("stray-at", &[("GEMINI.md", "Tag with @internal.")]), ["note GEMINI.md:1"]);
        quiet("stray-at", &[("GEMINI.md", "Tag with `@internal`."), ("CLAUDE.md", "Tag with @internal.")]);
    }
}
