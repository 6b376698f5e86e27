//! A file that holds only a path: what git makes of a symbolic link where it cannot create one.

use super::prelude::*;
use crate::inventory::LinkTarget;

pub(super) static CHECK: Check = Check {
    id: "flattened-link",
    title: "A symbolic link has become a text file, or would in a Windows checkout.",
    badge: "Windows link",
    find,
    explain,
};

const LONGEST_PATH: u32 = 512;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let inventory = &context.audit.inventory;
    let owners = |path: &ProjectPath| -> Vec<_> {
        let adapters = context.audit.scanned_adapters();
        adapters.filter(|adapter| adapter.owns(path)).map(|adapter| adapter.id).collect()
    };
    let flattened =
        inventory.sources.iter().filter(|source| source.kind != Kind::Import).filter_map(|source| {
            Some(
                Hit::new(Error, "", &source.path, 1)
                    .beside(&target(context, source)?, 1)
                    .to(owners(&source.path)),
            )
        });
    let shared =
        inventory.links.iter().filter(|link| !link.local && matches!(link.target, LinkTarget::Inside(_)));
    flattened.chain(shared.map(|link| Hit::new(Note, "on_windows", &link.path, 1))).collect()
}

/// What the file would link to.
pub(super) fn target(context: &Context<'_>, source: &Source) -> Option<ProjectPath> {
    let written =
        Some(source).filter(|source| source.size <= LONGEST_PATH).map(|it| context.text(&it.path).trim())?;
    let target =
        source.path.parent().join(written).filter(|_| !written.is_empty() && !written.contains('\n'))?;
    let exists = context.node(&target).is_some() && source.kind != Kind::Settings;
    (exists && target != source.path).then_some(target)
}

fn explain(finding: &Finding) -> (String, String) {
    match finding.cause.as_str() {
        "on_windows" => (
            format!(
                "Where git cannot create links, as on Windows by default, agents get only a path in place of {}.",
                finding.these("link")
            ),
            "Have Windows users clone with `core.symlinks=true`, or use imports where the agent has them."
                .into(),
        ),
        _ => (
            format!(
                "A link was flattened to text in {}: a path reaches {}, and nothing that is behind it.",
                finding.these("place"),
                finding.who()
            ),
            "Check out again with `git config core.symlinks true`, or commit a real link or an import."
                .into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn a_bare_path_is_an_error_and_a_real_link_a_note() {
        let with = |claude| [("AGENTS.md", "Hi"), ("CLAUDE.md", claude)];
        assert_eq!(found("flattened-link", &with("AGENTS.md")), ["error CLAUDE.md:1 (AGENTS.md:1)"]);
        assert_eq!(found("flattened-link", &with("-> AGENTS.md")), ["note on_windows CLAUDE.md:1"]);
        quiet("flattened-link", &with("@AGENTS.md"));
    }
}
