//! Rule libraries: `rules/common/` and `rules/DOMAIN/`, linked into agent folders.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::inventory::{Kind, Part, Source};
use crate::{Audit, ProjectPath};

const COMMON: &str = "common";

/// One rule, however many links lead to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LibraryRule {
    pub path: ProjectPath,
    pub domain: String,
    pub tokens: u32,
    /// The agent folders that link it. Empty if nobody does.
    pub reaches: Vec<ProjectPath>,
    /// The common rule of the same name, which this one adds to. Both load.
    pub delta_of: Option<ProjectPath>,
    /// Rule files with the same text that are copies rather than links.
    pub copies: Vec<ProjectPath>,
}

/// Empty for a project without a library.
pub fn library(audit: &Audit) -> Vec<LibraryRule> {
    let inventory = &audit.inventory;
    if !inventory.sources.iter().any(|source| source.path.contains(COMMON)) {
        return Vec::new();
    }
    let split = |source: &'_ Source| -> Option<(ProjectPath, String, String)> {
        let top = source.path.lineage().into_iter().find(|folder| folder.name() == "rules")?;
        let (domain, name) = source.path.below(&top)?.split_once('/')?;
        // An agent's own rule folder is no library, even if it has such subfolders.
        (!top.parent().name().starts_with('.')).then(|| (top.clone(), domain.into(), name.into()))
    };
    let members: Vec<_> =
        inventory.sources.iter().filter_map(|source| Some((source, split(source)?))).collect();
    let libraries: FxHashSet<_> =
        members.iter().filter(|(_, (_, domain, _))| domain == COMMON).map(|(_, (top, _, _))| top).collect();
    if libraries.is_empty() {
        return Vec::new();
    }
    let mut reaches: FxHashMap<&ProjectPath, BTreeSet<ProjectPath>> = FxHashMap::default();
    for file in inventory.names() {
        if let Some(real) = file.real_path().filter(|real| **real != file.path) {
            reaches.entry(real).or_default().insert(inventory.scope_of(&file.path.parent()));
        }
    }
    let mut twins: FxHashMap<u32, Vec<ProjectPath>> = FxHashMap::default();
    for source in
        inventory.sources.iter().filter(|source| source.kind == Kind::Rule && split(source).is_none())
    {
        source.twin.into_iter().for_each(|twin| twins.entry(twin).or_default().push(source.path.clone()));
    }
    let rule = |(source, (top, domain, name)): &(&Source, (ProjectPath, String, String))| LibraryRule {
        path: source.path.clone(),
        domain: domain.clone(),
        tokens: source.tokens_of(Part::Body),
        reaches: reaches.get(&source.path).into_iter().flatten().cloned().collect(),
        delta_of: Some(top.child(COMMON).child(name))
            .filter(|common| domain != COMMON && inventory.source(common).is_some()),
        copies: source.twin.and_then(|twin| twins.get(&twin)).cloned().unwrap_or_default(),
    };
    members.iter().filter(|(_, (top, _, _))| libraries.contains(top)).map(rule).collect()
}
