//! A symbolic link, where an agent looks, that dangles, loops or leaves the project.

use super::prelude::*;
use crate::chain::Unknown;

pub(super) static CHECK: Check = Check {
    id: "broken-link",
    title: "A symbolic link dangles, loops or leaves the project.",
    badge: "broken link",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, chain) in context.chains() {
        let skipped = chain.skipped.iter().filter(|file| file.real_path.is_none()).map(|file| &file.path);
        let outside = chain.unknowns.iter().filter_map(|unknown| match unknown {
            Unknown::Outside { path, line: None } => Some(path),
            _ => None,
        });
        for name in skipped.chain(outside).filter(|name| name.is_within(&chain.cwd)) {
            let (Err(gap), links) = context.audit.inventory.trace(name) else { continue };
            let Some(link) = links.last() else { continue };
            let (severity, cause) = match gap {
                Gap::LinkLoops => (Error, "loops"),
                Gap::LinkLeavesRoot => (Severity::warning_if(!link.local), "outside"),
                Gap::LinkDangles if !context.can_tell_absence => continue,
                Gap::LinkDangles if leads_to_ignored(context, &link.path) => (Note, "generated"),
                Gap::LinkDangles => (Error, "dangles"),
                _ => continue,
            };
            hits.push(Hit::new(severity, cause, &link.path, 1).to([adapter.id]).started_in(&chain.cwd));
        }
    }
    hits
}

fn leads_to_ignored(context: &Context<'_>, link: &ProjectPath) -> bool {
    let target = context.link_text(link).and_then(|written| link.parent().join(written));
    target.is_some_and(|target| context.is_ignored(&target))
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, these) = (finding.who(), finding.these("link"));
    let nothing = format!("Nothing reaches {who} through {these}");
    let (message, fix) = match finding.cause.as_str() {
        "outside" => (
            format!(
                "The target of {these} is outside the project, so in a fresh clone nothing may reach {who}."
            ),
            "Move the target into the project, or keep the link out of git.",
        ),
        "generated" => (
            format!("{nothing} yet: git ignores the target, and it is absent from this snapshot."),
            "Run whatever generates the target before starting the agent.",
        ),
        "loops" => (format!("{nothing}: the way leads back to itself."), "Point the link at a real file."),
        _ => (
            format!("{nothing}: the target does not exist."),
            "Point the link at the file's new place, or delete it.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn each_way_to_lead_nowhere() {
        for (link, expected) in [
            ("-> gone.md", "error dangles CLAUDE.md:1"),
            ("-> CLAUDE.md", "error loops CLAUDE.md:1"),
            ("-> ../shared.md", "warning outside CLAUDE.md:1"),
            ("-> build/guide.md", "note generated CLAUDE.md:1"),
        ] {
            assert_eq!(found("broken-link", &[("CLAUDE.md", link), (".gitignore", "build/")]), [expected]);
        }
    }

    #[test]
    fn two_hops_and_links_that_no_agent_opens_are_fine() {
        let files =
            [("CLAUDE.md", "-> AGENTS.md"), ("AGENTS.md", "-> a.md"), ("a.md", "Hi"), ("bin", "-> gone")];
        quiet("broken-link", &files);
    }
}
