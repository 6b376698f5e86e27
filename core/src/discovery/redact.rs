//! Globs go into summaries, so prose or a machine's path that ended up under a glob key must not.
//!
//! A part that could be either is kept only if something in the project has such a name. What is
//! replaced matched nothing, and so does its replacement.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Tree;
use crate::glob::{expand_braces, split_commas, wildmatch};
use crate::inventory::{Globs, Header};

const REPLACEMENT: &str = "(no such path)";

pub(super) struct Redactor<'a> {
    tree: &'a Tree,
    /// Every name in a clean clone, and those with white space apart. Most audits never need them.
    names: OnceLock<(FxHashSet<&'a str>, Vec<&'a str>)>,
}

impl<'a> Redactor<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, names: OnceLock::new() }
    }

    pub fn header(&self, mut header: Header) -> Header {
        let values = header.globs.values_mut().flat_map(|globs| match globs {
            Globs::Text(text) => std::slice::from_mut(text),
            Globs::List(list) => list,
        });
        values.chain(header.line_globs.values_mut()).for_each(|value| *value = self.globs(value));
        header
    }

    /// One glob, or several with commas between them.
    pub fn globs(&self, text: &str) -> String {
        let parts = split_commas(text).map(|part| {
            let glob = part.trim().trim_start_matches('!');
            let keeps = glob.is_empty() || expand_braces(glob).iter().any(|choice| self.is_glob(choice));
            if keeps { part } else { REPLACEMENT }
        });
        parts.collect::<Vec<_>>().join(",")
    }

    fn is_glob(&self, glob: &str) -> bool {
        if crate::path::is_absolute(glob) && !glob.starts_with('/') {
            return false;
        }
        let is_lone_word = !glob.trim_end_matches('.').contains(['*', '/', '.']);
        glob.trim_start_matches('/').split('/').enumerate().all(|(position, name)| {
            let may_be_a_machines = position == 0 && glob.starts_with('/') && !name.contains('*');
            !(is_lone_word || may_be_a_machines || name.contains(char::is_whitespace)) || self.has_name(name)
        })
    }

    fn has_name(&self, name: &str) -> bool {
        let (all, spaced) = self.names.get_or_init(|| {
            let nodes = self.tree.folders().flat_map(|(_, nodes)| nodes).filter(|node| !node.is_local());
            let all: FxHashSet<_> = nodes.map(|node| node.name.as_str()).collect();
            let spaced = all.iter().copied().filter(|name| name.contains(char::is_whitespace)).collect();
            (all, spaced)
        });
        all.contains(name) || (name.contains('*') && spaced.iter().any(|spaced| wildmatch(name, spaced)))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn a_glob_with_spaces_works_and_prose_is_not_stored() {
        let rule = "---\npaths: ['docs/Release Notes.md', Makefile, '/src/**', 'Use for CI/CD', never, '!/opt/acme/**', 'C:\\me\\*', 不要提交。]\n---\nx";
        let project =
            audit(&[(".claude/rules/r.md", rule), ("docs/Release Notes.md", ""), ("src/Makefile", "")]);
        assert_eq!(loads(&project, "claude", ".", "docs/Release Notes.md"), "| .claude/rules/r.md");
        let mut stored = project.inventory.sources[0].header.as_ref().unwrap().comma_globs("paths");
        stored.retain(|glob| glob != super::REPLACEMENT);
        assert_eq!(stored, ["docs/Release Notes.md", "Makefile", "/src/**"]);
    }
}
