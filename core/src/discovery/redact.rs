//! Globs go into summaries, so prose or a machine's path that ended up under a glob key must not.
//!
//! A part that could be either is kept only if something in the project has such a name. What is
//! replaced matched nothing, and so does its replacement. Live audits keep the globs as written.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Tree;
use crate::Audit;
use crate::glob::{expand_braces, split_commas, wildmatch};
use crate::inventory::{Globs, Header, Source};

const REPLACEMENT: &str = "(no such path)";

/// What follows one of these in a path may be a person's name, or a folder beside the project.
const PRIVATE_AFTER: [&str; 3] = ["..", "home", "Users"];

/// What a summary holds in place of an audit's own globs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Redactions {
    /// Those that differ.
    pub(super) sources: Vec<Source>,
    pub(super) exclude: Vec<String>,
}

impl Audit {
    /// As a summary holds it.
    pub fn redacted(&self) -> Cow<'_, Self> {
        let Redactions { sources: redacted, exclude } = &self.redactions;
        if !self.has_files || (redacted.is_empty() && *exclude == self.config.exclude) {
            return Cow::Borrowed(self);
        }
        let mut audit = self.clone();
        let sources = &mut audit.inventory.sources;
        for source in redacted {
            let Ok(at) = sources.binary_search_by(|live| live.path.cmp(&source.path)) else { continue };
            // These two depend on all sources, and were worked out later.
            sources[at] = Source { twin: sources[at].twin, rank: sources[at].rank, ..source.clone() };
        }
        audit.config.exclude.clone_from(exclude);
        Cow::Owned(audit)
    }
}

/// How many globs in a stored source's headers were replaced.
pub(crate) fn hidden_globs(source: &Source) -> usize {
    let headers = source.header.iter().chain(&source.loose_header).chain(&source.line_header);
    headers.flat_map(Header::all_globs).map(|(_, glob)| glob.matches(REPLACEMENT).count()).sum()
}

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
            // A space after a comma gives nothing away.
            let choices = expand_braces(&glob.replace(", ", ","));
            let keeps = |choice: &String| choice.is_empty() || self.is_glob(choice);
            match choices.iter().filter(|choice| keeps(choice)).count() {
                0 => REPLACEMENT.into(),
                kept if kept == choices.len() => part.to_owned(),
                _ => {
                    let choices =
                        choices.iter().map(|choice| if keeps(choice) { choice } else { REPLACEMENT });
                    part.replacen(glob, &format!("{{{}}}", choices.collect::<Vec<_>>().join(",")), 1)
                }
            }
        });
        parts.collect::<Vec<_>>().join(",")
    }

    fn is_glob(&self, glob: &str) -> bool {
        if crate::path::is_absolute(glob) && !glob.starts_with('/') {
            return false;
        }
        let is_lone_word = !glob.trim_end_matches('.').contains(['*', '/', '.']);
        let mut before = if glob.starts_with('/') { ".." } else { "" };
        glob.trim_start_matches('/').split('/').all(|name| {
            let follows = PRIVATE_AFTER.contains(&std::mem::replace(&mut before, name));
            let may_be_private = follows && name != ".." && !name.contains('*');
            !(is_lone_word || may_be_private || name.contains(char::is_whitespace)) || self.has_name(name)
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
        let mut stored =
            project.redacted().inventory.sources[0].header.as_ref().unwrap().comma_globs("paths");
        stored.retain(|glob| glob != super::REPLACEMENT);
        assert_eq!(stored, ["docs/Release Notes.md", "Makefile", "/src/**"]);
    }

    #[test]
    fn each_choice_in_braces_is_judged_by_itself() {
        let rule = "---\npaths: ['{/home/alice/**,*.md}', '../alice/*', '{Ask alice first,x/**}', '**/Users/alice/x']\n---\nx";
        let project = audit(&[(".claude/rules/r.md", rule)]);
        assert!(!crate::stored::Summary::of(&project).to_json().contains("alice"));
        assert_eq!(loads(&project.redacted(), "claude", ".", "a.md"), "| .claude/rules/r.md");
    }

    #[test]
    fn a_live_glob_matches_a_file_that_is_yet_to_be_made() {
        let project = audit(&[(".claude/rules/r.md", "---\npaths: ['my dir/**']\n---\nx")]);
        assert_eq!(loads(&project, "claude", ".", "my dir/a.ts"), "| .claude/rules/r.md");
    }
}
