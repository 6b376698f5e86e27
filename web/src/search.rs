//! Finds paths by what a user has typed of them.

use inforce_core::ProjectPath;
use serde::{Deserialize, Serialize};

const MOST: usize = 12;

/// Paths of the whole tree, which only the scanner has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub files: Vec<ProjectPath>,
    pub folders: Vec<ProjectPath>,
}

/// The paths that have every typed word: first those with the last word in their name, then the shortest.
pub fn best(typed: &str, paths: impl Iterator<Item = ProjectPath>) -> Vec<ProjectPath> {
    let typed = typed.to_lowercase();
    let words: Vec<_> = typed.split_whitespace().collect();
    let mut best = std::collections::BTreeSet::new();
    for path in paths {
        let lower = path.to_lowercase();
        if words.iter().all(|word| lower.contains(word)) {
            let name = lower.rsplit('/').next().unwrap_or_default();
            best.insert((!words.last().is_some_and(|word| name.contains(word)), path.len(), path));
        }
        if best.len() > MOST {
            best.pop_last();
        }
    }
    best.into_iter().map(|(_, _, path)| path).collect()
}
