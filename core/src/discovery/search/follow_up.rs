//! Turns the paths and globs that imports and settings name into further jobs.

use super::{Job, Search};
use crate::discovery::candidate::Want;
use crate::discovery::files::{Files, View};
use crate::discovery::place::{Place, Role};
use crate::discovery::tree::{NodeKind, named};
use crate::glob::{self, Dialect};
use crate::inventory::{Kind, Syntax};
use crate::limits::LIMITS;
use crate::order::Order;
use crate::{ProjectPath, parallel};

const MARKDOWN_FILES: Place =
    Place::picked("", |inner| (inner.ends_with(".md") && !inner.contains('/')).then_some(Kind::Import));

impl Search<'_> {
    /// Reads the imports and settings of changed candidates, and looks for what they name.
    pub(super) fn follow_up(&mut self, files: &Files) {
        let changed: Vec<_> = std::mem::take(&mut self.changed).into_iter().collect();
        let candidates = &self.catch.candidates;
        let read = |path: &ProjectPath| Some(candidates[path].read(path, &files.content(path).ok()?.ok()?));
        for (path, reading) in changed.iter().zip(parallel::map(&changed, 8, read)) {
            let (Some(reading), Some(candidate)) = (reading, self.catch.candidates.get_mut(path)) else {
                continue;
            };
            for (folder, written, syntax) in candidate.absorb(reading) {
                self.open_written(files, &folder, &written, Want::imported(syntax));
            }
            let settings = self.catch.candidates[path].settings.clone();
            for (base, key, values) in settings {
                let written = values.iter().take(LIMITS.imports_per_file).filter_map(|value| value.as_str());
                match key.role {
                    Role::Files(from) => written.for_each(|text| {
                        self.open_written(files, &base.child(from), text, Want::configured(None))
                    }),
                    Role::FilesAnywhere(syntax) => {
                        written.for_each(|text| self.search_everywhere(files, &base, text, syntax))
                    }
                    Role::Folders(Some(place)) => {
                        for top in written.filter_map(|text| files.locate(&base, text)) {
                            let want = Want { named_as: Some(top.clone()), ..Want::of(place, &base) };
                            self.jobs.push(Job::gather(&top, want, Some(place)));
                        }
                    }
                    Role::Present(places) => {
                        self.jobs.extend(places.iter().map(|place| Job::Look { base: base.clone(), place }));
                    }
                    _ => {}
                }
            }
        }
    }

    fn open_written(&mut self, files: &Files, folder: &ProjectPath, written: &str, want: Want) {
        let Some(name) = files.locate(folder, written) else { return };
        let want = Want { named_as: Some(name.clone()), ..want };
        if !glob::has_wildcard(&name) {
            return self.jobs.push(Job::Open { name, want });
        }
        // The tree does not list an ignored folder.
        let folder = name.parent();
        if want.enters_folders && name.name() == "*.md" && files.tree.listing(&folder).is_none() {
            self.jobs.push(Job::gather(&folder, want.clone(), Some(&MARKDOWN_FILES)));
        }
        // Of all import syntaxes, only one takes globs.
        if want.enters_folders || want.imports == Some(Syntax::AtSentence) && !written.starts_with('*') {
            let matches =
                matching_files(files, glob::fixed_folder(&name), Dialect::Anchored, &name, self.view);
            self.jobs.extend(matches.into_iter().map(|name| Job::Open { name, want: want.clone() }));
        } else {
            self.jobs.push(Job::Open { name, want });
        }
    }

    fn search_everywhere(
        &mut self,
        files: &Files,
        base: &ProjectPath,
        written: &str,
        syntax: Option<Syntax>,
    ) {
        self.open_written(files, base, written, Want::configured(syntax));
        let Some(inner) = ProjectPath::root().join(written).filter(|inner| !inner.is_root()) else { return };
        if !self.searched_everywhere.insert((written.into(), syntax)) {
            return;
        }
        let first = inner.parts().next().unwrap_or_default();
        let mut names: Vec<(ProjectPath, Option<ProjectPath>)> = if glob::has_wildcard(&inner) {
            matching_files(files, "", Dialect::AnyDepth, &inner, self.view)
                .into_iter()
                .map(|name| (name, None))
                .collect()
        } else {
            let bases = files.tree.folders().filter(|(_, nodes)| named(nodes, first).is_some());
            bases.map(|(base, _)| (base.child(&inner), Some(base.clone()))).collect()
        };
        names.order();
        let named_as = files.locate(base, written);
        let want = |base| Want { base, named_as: named_as.clone(), ..Want::configured(syntax) };
        self.jobs.extend(names.into_iter().map(|(name, base)| Job::Open { name, want: want(base) }));
    }
}

fn matching_files(files: &Files, top: &str, dialect: Dialect, pattern: &str, view: View) -> Vec<ProjectPath> {
    let name_pattern = [crate::path::split(pattern).1.replace("**", "*")];
    let pattern = [pattern.to_owned()];
    let mut found = Vec::new();
    for (folder, nodes) in files.tree.folders().filter(|(folder, _)| folder.is_within(top)) {
        let visible =
            nodes.iter().filter(|node| node.kind != NodeKind::Folder && (view.local || !node.is_local()));
        let named_so = visible.filter(|node| {
            name_pattern[0].contains('}') || Dialect::Anchored.matching(&name_pattern, &node.name).is_some()
        });
        found.extend(
            named_so
                .map(|node| folder.child(&node.name))
                .filter(|path| dialect.matching(&pattern, path).is_some()),
        );
    }
    found.order();
    found
}
