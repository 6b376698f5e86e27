//! A command for another package manager than the one that the project uses.

use super::claims::{About, SCRIPT_MANAGERS, Value};
use super::prelude::*;
use super::study::Guide;

pub(super) static CHECK: Check = Check {
    id: "wrong-tool",
    title: "A command uses another package manager than the lock file shows.",
    badge: "wrong tool",
    find,
    explain,
};

const LOCKS: &[(&str, &str)] = &[
    ("package-lock.json", "npm"),
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
];

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    let is_in_use = |tool| {
        LOCKS.iter().any(|(lock, owner)| *owner == tool && context.folders_with(lock).next().is_some())
    };
    let has_other_runner = std::cell::LazyCell::new(|| {
        let mut texts = context.guides.iter().map(|guide| context.text(&guide.source.path));
        texts.any(|text| ["bunx ", "pnpm dlx ", "yarn dlx "].iter().any(|runner| text.contains(runner)))
    });
    let root_guides: Vec<_> = context
        .guides
        .iter()
        .filter(|guide| guide.reach.scope.is_root() && bans(guide).next().is_some())
        .take(8)
        .collect();
    for guide in context.guides.iter().filter(|guide| guide.source.kind != Kind::Import) {
        let Some((lock, manager)) = lock_above(context, &guide.reach.scope) else { continue };
        let together = root_guides.iter().copied().filter(|other| !other.readers_with(guide).is_empty());
        let banned: Vec<_> = [guide]
            .into_iter()
            .chain(together)
            .flat_map(|guide| bans(guide).take(8).map(move |ban| (guide, ban)))
            .collect();
        for command in &guide.commands {
            let words = command.words();
            let tool = match words[..] {
                ["npx", ..] => "npm",
                [tool, "run" | "test" | "start" | "ci", ..]
                | [tool, "install"]
                | [tool @ ("pnpm" | "yarn"), "build" | "dev" | "lint", ..] => tool,
                _ => continue,
            };
            if tool == manager || !SCRIPT_MANAGERS.contains(&tool) || command.is_hedged(&guide.page) {
                continue;
            }
            let hit = |severity, cause| {
                Hit::new(severity, cause, &guide.source.path, command.line).to(guide
                    .reach
                    .readers
                    .iter()
                    .copied())
            };
            match banned.iter().find(|(_, (banned, _))| *banned == tool) {
                Some((other, (_, line))) => {
                    // A ban on npm covers `npx` for certain only where guides use the other runner.
                    let is_sure = words[0] != "npx" || *has_other_runner;
                    hits.push(hit(Severity::warning_if(is_sure), "banned").beside(&other.source.path, *line));
                }
                // bun is also a runtime, and `npx` comes with Node whatever installs the packages.
                None if words[0] == "npx" || tool == "bun" || is_in_use(tool) => {}
                None => {
                    let only_runs = tool == "npm" && !matches!(words[1], "install" | "ci");
                    hits.push(
                        hit(Severity::warning_if(!only_runs && !command.is_elsewhere), "lock")
                            .beside(&lock, 1),
                    );
                }
            }
        }
    }
    hits
}

/// Each manager that a guide forbids, with the line.
fn bans<'a>(guide: &'a Guide<'_>) -> impl Iterator<Item = (&'static str, u32)> + 'a {
    guide.claims.iter().filter(|claim| claim.is_against).filter_map(|claim| match claim.about {
        About::Setting(_, Value::Named(tool)) if SCRIPT_MANAGERS.contains(&tool) => Some((tool, claim.line)),
        _ => None,
    })
}

/// The nearest lock file, unless its folder has several.
fn lock_above(context: &Context<'_>, scope: &ProjectPath) -> Option<(ProjectPath, &'static str)> {
    let locks = |folder: ProjectPath| {
        let here: Vec<_> = LOCKS.iter().filter(|(lock, _)| context.child(&folder, lock).is_some()).collect();
        let (lock, manager) = here.first()?;
        Some(here.iter().all(|(_, other)| other == manager).then(|| (folder.child(lock), *manager)))
    };
    scope.lineage().into_iter().rev().find_map(locks)?
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, these, other) = (finding.who(), finding.these("command"), finding.other());
    let message = match finding.cause.as_str() {
        "banned" => format!("{other} forbids the package manager behind {these}. Both reach {who}."),
        _ => {
            format!("The lock file is {other}, but another package manager reaches {who} in {these}.")
        }
    };
    (message, "Write the command for the project's own package manager.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const LOCK: (&str, &str) = ("pnpm-lock.yaml", "");

    #[test]
    fn against_the_lock_file_or_the_guides_own_ban() {
        assert_eq!(
            found("wrong-tool", &[LOCK, ("AGENTS.md", "Run `yarn test`.")]),
            ["warning lock AGENTS.md:1 (pnpm-lock.yaml:1)"]
        );
        let banned = ("AGENTS.md", "Use pnpm (never npm).\n\nTypes: `npx tsc`, `pnpm dlx a`");
        assert_eq!(found("wrong-tool", &[LOCK, banned]), ["warning banned AGENTS.md:3 (AGENTS.md:1)"]);
    }

    #[test]
    fn bans_prose_and_other_projects_are_fine() {
        quiet(
            "wrong-tool",
            &[
                LOCK,
                (
                    "AGENTS.md",
                    "Never run `npm install`.\n\nWe publish to npm.\n\nUsers type `npm install acme`.",
                ),
            ],
        );
        quiet("wrong-tool", &[LOCK, ("site/yarn.lock", ""), ("AGENTS.md", "For the site, `yarn test`.")]);
    }
}
