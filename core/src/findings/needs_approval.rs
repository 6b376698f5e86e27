//! An import or a linked rule that leaves the start folder, and so waits for the user's approval.

use super::prelude::*;
use crate::chain::{Chain, Query};
use crate::discovery::NodeKind;

pub(super) static CHECK: Check = Check {
    id: "needs-approval",
    title: "From some start folder, an import or a linked rule loads only after approval.",
    badge: "needs approval",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits: Vec<_> = context.chains().flat_map(|(_, chain)| in_chain(context, chain)).collect();
    // A folder without instructions of its own is no scope, but people start there all the same.
    let plain: Vec<_> = context
        .listing("")
        .filter(|node| node.kind == NodeKind::Folder && !node.name.starts_with('.'))
        .take(2)
        .collect();
    for survey in context.surveys.iter().filter(|survey| survey.stops.len() == 1) {
        let queries = plain.iter().map(|node| Query::new("", &ProjectPath::trusted(&node.name)));
        hits.extend(
            queries.flat_map(|query| in_chain(context, &context.audit.lean_chain(survey.adapter, &query))),
        );
    }
    hits
}

fn in_chain(context: &Context<'_>, chain: &Chain) -> Vec<Hit> {
    let mut hits = Vec::new();
    for file in &chain.skipped {
        for reason in &file.reasons {
            let hit = match reason {
                Reason::NeedsApproval { by: Some(by), line } => {
                    Hit::new(Note, "import", by, line.unwrap_or(1))
                }
                // A rule that was linked into this very folder is meant for a start there.
                Reason::NeedsApproval { .. } => {
                    Hit::new(Severity::warning_if(file.path.is_within(&chain.cwd)), "link", &file.path, 1)
                }
                _ => continue,
            };
            let tokens = context.source(&file.real_path).map_or(0, |source| source.tokens);
            hits.push(hit.to([chain.agent]).started_in(&chain.cwd).with("tokens", tokens));
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let message = format!(
        "From a start folder such as {}, {} gets nothing through {} until external includes are approved, as the target is outside that folder ({}).",
        words::folder(&finding.cwd),
        finding.who(),
        finding.these(if finding.cause == "link" { "link" } else { "import" }),
        finding.tokens(),
    );
    (message, "Start in the root, or approve external includes and set `external_includes = true` in `inforce.toml`.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const LINKED: [(&str, &str); 2] =
        [("policy/logs.md", "Log less."), ("bot/.claude/rules/logs.md", "-> ../../../policy/logs.md")];

    #[test]
    fn a_rule_linked_into_its_own_start_folder_is_a_warning() {
        assert_eq!(found("needs-approval", &LINKED), ["warning link bot/.claude/rules/logs.md:1"]);
        quiet("needs-approval", &[LINKED[0], LINKED[1], ("inforce.toml", "external_includes = true")]);
    }

    #[test]
    fn the_usual_shim_is_a_note() {
        let files = [("CLAUDE.md", "@AGENTS.md"), ("AGENTS.md", "Hi"), ("svc/a.go", "")];
        assert_eq!(found("needs-approval", &files), ["note import CLAUDE.md:1"]);
    }
}
