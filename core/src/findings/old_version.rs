//! A runtime version in a guide that is older than its manifests allow.

use rustc_hash::FxHashMap;

use super::claims::{About, Value};
use super::prelude::*;
use crate::discovery::NodeKind;

pub(super) static CHECK: Check = Check {
    id: "old-version",
    title: "A guide states an older runtime version than the manifest requires.",
    badge: "old version",
    find,
    explain,
};

/// Each runtime, its manifest, and what starts the line with the lowest version.
const MANIFESTS: &[(&str, &str, &str)] = &[
    ("node", "package.json", "\"node\":"),
    ("go", "go.mod", "go "),
    ("python", "pyproject.toml", "requires-python"),
    ("rust", "Cargo.toml", "rust-version"),
    ("php", "composer.json", "\"php\":"),
];

/// A manifest, its line, and the version there.
type Requirement = (ProjectPath, u32, (u32, u32));

fn find(context: &Context<'_>) -> Vec<Hit> {
    let (mut hits, mut known) = (Vec::new(), FxHashMap::default());
    for guide in context.guides.iter().filter(|guide| guide.source.kind != Kind::Import) {
        for claim in &guide.claims {
            let About::Setting(setting, Value::Version { major, minor, .. }) = claim.about else { continue };
            let lowest = known
                .entry((&guide.reach.scope, setting.of))
                .or_insert_with(|| lowest(context, &guide.reach.scope, setting.of));
            let Some((manifest, line, required)) = lowest else { continue };
            if (major, minor.unwrap_or(u32::MAX)) < *required {
                let hit = Hit::new(Warning, "", &guide.source.path, claim.line).beside(manifest, *line);
                hits.push(hit.to(guide.reach.readers.iter().copied()));
            }
        }
    }
    hits
}

/// Among the manifests of the scope and of the folders in it; without any, the nearest one above.
fn lowest(context: &Context<'_>, scope: &ProjectPath, runtime: &str) -> Option<Requirement> {
    let (_, file, key) = MANIFESTS.iter().find(|(name, _, _)| *name == runtime)?;
    let read = |folder: ProjectPath| {
        let path = context.child(&folder, file).map(|_| folder.child(file))?;
        let text = context.manifest(&path)?;
        let (rest, line) = text
            .lines()
            .zip(1..)
            .find_map(|(line, number)| Some((line.trim_start().strip_prefix(key)?, number)))?;
        let versions = rest
            .split('|')
            .filter(|range| !range.trim_start_matches([' ', '=', '"']).starts_with('<'))
            .filter_map(|range| {
                let mut parts =
                    range[range.find(|c: char| c.is_ascii_digit())?..].split(|c: char| !c.is_ascii_digit());
                Some((
                    parts.next()?.parse().ok()?,
                    parts.next().and_then(|part| part.parse().ok()).unwrap_or(0),
                ))
            });
        Some((path, line, versions.min()?))
    };
    let inner = context
        .listing(scope)
        .filter(|node| node.kind == NodeKind::Folder)
        .map(|node| scope.child(&node.name));
    let own =
        [scope.clone()].into_iter().chain(inner).filter_map(read).min_by_key(|(_, _, version)| *version);
    own.or_else(|| scope.lineage().into_iter().rev().find_map(read))
}

fn explain(finding: &Finding) -> (String, String) {
    let message = format!(
        "The manifest requires a newer runtime than the one on {}, which misleads {}.",
        finding.these("line"),
        finding.who()
    );
    (message, "State the manifest's version, or point to the manifest instead.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const GUIDE: (&str, &str) = ("api/AGENTS.md", "- **Go**: >= 1.22.3");

    #[test]
    fn only_the_manifest_tells_a_stale_line_from_a_true_one() {
        assert_eq!(
            found("old-version", &[GUIDE, ("api/srv/go.mod", "module a\ngo 1.25.0")]),
            ["warning api/AGENTS.md:1 (api/srv/go.mod:2)"]
        );
        quiet("old-version", &[GUIDE, ("api/srv/go.mod", "go 1.22.3"), ("go.mod", "go 1.25")]);
    }

    #[test]
    fn a_newer_version_and_a_remark_are_fine() {
        let manifest = ("pyproject.toml", "requires-python = \">=3.11\"");
        quiet(
            "old-version",
            &[manifest, ("AGENTS.md", "Use Python 3.12.\n\nUse union syntax (Python 3.10+).")],
        );
    }
}
