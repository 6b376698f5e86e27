//! A guide that another file beside it hides, and whose text the agent gets no other way.

use super::prelude::*;
use super::study::Guide;
use super::{flattened_link, likeness, pointer};
use crate::chain::Chain;

pub(super) static CHECK: Check = Check {
    id: "hidden",
    title: "A file hides another one beside it from an agent.",
    badge: "hidden",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, chain, file, reason) in context.skips() {
        let Reason::Hidden { by } = reason else { continue };
        let guide = file.real_path.as_ref().and_then(|real| context.guide(real));
        let winner = context.audit.inventory.open(by).and_then(|found| found.source());
        let (Some(guide), Some(winner)) = (guide, winner) else { continue };
        // A pointer to the hidden file and a flattened link are causes of their own.
        if !by.is_within(&chain.cwd)
            || !is_lost(context, chain, guide)
            || context.line_with(&winner.path, file.path.name()).is_some()
            || flattened_link::target(context, winner).is_some()
        {
            continue;
        }
        // A file that builds on the winner holds what is meant for another agent only.
        let is_addition = context.line_with(&guide.source.path, by.name()).is_some();
        let (severity, cause) = match () {
            () if winner.blank_as.is_some() => (Error, "blank"),
            () if winner.local => (Warning, "local"),
            () => (Severity::warning_if(!is_addition), ""),
        };
        let hit =
            Hit::new(severity, cause, &file.path, 1).beside(by, 1).to([adapter.id]).grouped_by(by.name());
        hits.push(hit.started_in(&chain.cwd).with("tokens", guide.source.tokens));
    }
    hits
}

/// Whether the guide says something of its own, and the chain lacks most of that.
pub(super) fn is_lost(context: &Context<'_>, chain: &Chain, guide: &Guide<'_>) -> bool {
    let own = &guide.page.lines;
    let sent = chain.entries.iter().filter(|entry| entry.when != When::Request && entry.sends == Sends::Body);
    let mut sent = sent.filter_map(|entry| context.guide(entry.real_path.as_ref()?));
    !own.is_empty()
        && !pointer::is_stub(context, guide)
        && !sent.any(|other| likeness::shared(own, &other.page.lines) * 2 >= own.len())
}

fn explain(finding: &Finding) -> (String, String) {
    let (by, hidden) = (finding.other(), finding.path());
    let (name, these) = (by.name(), finding.these("file"));
    let loss = format!("hides {these} from {}: {} do not load.", finding.who(), finding.tokens());
    let imports = finding.agents.iter().all(|id| pointer::imports_with_at(id));
    let merge = match imports {
        true => format!("Add the line `@{}` to {name}.", hidden.relative_to(&by.parent())),
        false => {
            format!("Move what is missing into {name}, or make one file a link to the other.")
        }
    };
    match finding.cause.as_str() {
        "blank" => (format!("{name} is empty, and still {loss}"), format!("Delete the empty {name}.")),
        "local" => (format!("Your own {name} {loss} Teammates without it are not affected."), merge),
        _ => (format!("{name} {loss}"), merge),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn an_unrelated_or_blank_file_wins() {
        let (guide, other) = (prose("a", 9), prose("b", 9));
        assert_eq!(
            found("hidden", &[("AGENTS.md", &guide), ("CLAUDE.md", &other)]),
            ["warning AGENTS.md:1 (CLAUDE.md:1)"]
        );
        let blank = [("AGENTS.md", &*guide), ("AGENTS.override.md", "\n")];
        assert_eq!(found("hidden", &blank), ["error blank AGENTS.md:1 (AGENTS.override.md:1)"]);
    }

    #[test]
    fn a_copy_a_link_an_import_or_a_stub_loses_nothing() {
        let guide = prose("a", 9);
        for claude in [&guide, "-> AGENTS.md", "@AGENTS.md"] {
            quiet("hidden", &[("AGENTS.md", &guide), ("CLAUDE.md", claude)]);
        }
        quiet("hidden", &[("AGENTS.md", "Read CLAUDE.md first."), ("CLAUDE.md", &guide)]);
    }
}
