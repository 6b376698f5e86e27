//! Whether a folder's instructions are the project's own, or something that it ships or tests with.

use crate::ProjectPath;
use crate::discovery::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Own,
    /// It may be either, so it raises notes at most.
    Doubtful,
    /// A template, a fixture or vendored content. It raises nothing.
    Shipped,
}

/// Words of a folder's name that make all of it someone else's.
const SHIPPED: &[&str] = &[
    "template",
    "templates",
    "boilerplate",
    "scaffold",
    "scaffolds",
    "skeleton",
    "vendor",
    "vendored",
    "thirdparty",
    "3rdparty",
    "testdata",
    "snapshots",
    "archive",
    "archived",
    "backup",
    "backups",
    "stubs",
];
const SHIPPED_NAMES: &[&str] = &["node_modules", "third_party", "third-party", "test-data", "test_data"];
/// A guide directly in one of these may be about its contents. Those further down are the contents.
const COLLECTIONS: &[&str] = &[
    "assets", "demo", "demos", "example", "examples", "fixture", "fixtures", "presets", "sample", "samples",
    "starters", "golden", "external",
];
const DOCUMENTATION: &[&str] = &["doc", "docs", "documentation", "references", "wiki", "upstream"];
const TESTS: &[&str] = &["test", "tests", "__tests__", "evals"];

pub(super) fn of(scope: &ProjectPath, tree: &Tree) -> Standing {
    let depth = scope.parts().count();
    let standings = scope.lineage().into_iter().skip(1).zip(1..).map(|(folder, level)| {
        let name = folder.name().to_ascii_lowercase();
        let says = |list: &[&str]| name.split(['-', '_', '.']).any(|word| list.contains(&word));
        let is_skill = tree.node(&folder.child("SKILL.md")).is_some_and(|node| !node.is_local());
        match depth - level {
            _ if is_skill || says(SHIPPED) || SHIPPED_NAMES.contains(&name.as_str()) => Standing::Shipped,
            1.. if says(COLLECTIONS) => Standing::Shipped,
            2.. if TESTS.contains(&name.as_str()) => Standing::Doubtful,
            _ if says(COLLECTIONS) || DOCUMENTATION.contains(&name.as_str()) => Standing::Doubtful,
            _ => Standing::Own,
        }
    });
    standings.max().unwrap_or(Standing::Own)
}
