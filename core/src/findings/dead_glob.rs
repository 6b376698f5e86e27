//! A rule's glob that matches no file.

use rustc_hash::FxHashMap;

use super::paths::NAMESAKES;
use super::prelude::*;
use crate::agents::Adapter;
use crate::chain::Query;
use crate::discovery::NodeKind;
use crate::glob::{expand_braces, has_wildcard, wildmatch};

pub(super) static CHECK: Check =
    Check { id: "dead-glob", title: "A rule's glob matches no file.", badge: "dead glob", find, explain };

/// Paths looked at for one glob, and for all. Past that, a glob is taken to match.
const STEPS: usize = 20_000;
const MOST_PARTS: usize = 32;
const ALL_STEPS: usize = 2_000_000;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let (mut hits, mut known, mut steps_left) = (Vec::new(), FxHashMap::default(), ALL_STEPS);
    for (adapter, chain, file, reason) in context.skips().filter(|_| context.can_tell_absence) {
        let (Reason::AwaitsMatch { globs }, Some(real)) = (reason, &file.real_path) else { continue };
        if !adapter.owns(&file.path) {
            continue;
        }
        let mut search = |glob: &String| {
            let search = || {
                let mut search = Search { context, steps: STEPS.min(steps_left) };
                let found = search.witness(glob, &chain.cwd);
                steps_left -= STEPS.min(steps_left) - search.steps;
                found
            };
            known.entry(glob.clone()).or_insert_with(search).clone()
        };
        let is_dead = |glob: &&String| match search(glob) {
            Some(witness) if glob.starts_with("./") && !witness.is_root() => {
                !loads(context, adapter, &chain.cwd, &file.path, witness)
            }
            found => found.is_none(),
        };
        let positive = globs.iter().filter(|glob| !glob.starts_with('!'));
        let dead: Vec<_> = positive.clone().filter(is_dead).collect();
        let hit = |severity, cause, glob: &str| {
            Hit::new(severity, cause, &file.path, context.line_with(real, glob).unwrap_or(1))
                .to([adapter.id])
                .started_in(&chain.cwd)
        };
        match &dead[..] {
            _ if globs[0].starts_with('[') => hits.push(hit(Note, "brackets", &globs[0])),
            // A rule for a kind of file that the project does not have yet may be waiting for one.
            [first, ..] if dead.len() == positive.count() => hits.push(hit(
                Severity::warning_if(dead.iter().any(|glob| names_a_lost_place(context, &chain.cwd, glob))),
                "all",
                first,
            )),
            _ => hits
                .extend(dead.iter().filter(|glob| names_a_place(glob)).map(|glob| hit(Note, "some", glob))),
        }
    }
    hits
}

fn names_a_place(glob: &str) -> bool {
    glob.split('/').any(|part| !has_wildcard(part))
}

/// A rule for `*.kt` in a folder that is there may be waiting for such a file, or forbidding one.
fn names_a_lost_place(context: &Context<'_>, scope: &ProjectPath, glob: &str) -> bool {
    let Some((folder, name)) = glob.rsplit_once('/') else { return false };
    let is_there = || scope.join(folder).is_some_and(|folder| context.listing(&folder).next().is_some());
    names_a_place(glob) && !(name.starts_with("*.") && !glob.starts_with("./") && is_there())
}

fn loads(
    context: &Context<'_>,
    adapter: &'static Adapter,
    cwd: &ProjectPath,
    rule: &ProjectPath,
    file: ProjectPath,
) -> bool {
    let chain = context.audit.lean_chain(adapter, &Query { file: Some(file), ..Query::new("", cwd) });
    chain.entries.iter().any(|entry| entry.path == *rule && entry.sends == Sends::Body)
}

/// Agents differ on where a glob starts, so it is tried from every folder.
struct Search<'a> {
    context: &'a Context<'a>,
    steps: usize,
}

impl Search<'_> {
    /// A file that matches. The root stands for one that cannot be ruled out.
    fn witness(&mut self, glob: &str, scope: &ProjectPath) -> Option<ProjectPath> {
        let (context, patterns) = (self.context, expand_braces(glob));
        let unsure = Some(ProjectPath::root());
        let found = patterns.iter().find_map(|pattern| {
            let parts: Vec<_> = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            let extension =
                parts.last()?.rsplit_once('.').map(|(_, extension)| extension).filter(|it| !has_wildcard(it));
            if pattern.contains(['(', '\\']) && !pattern.contains(' ')
                || parts.contains(&"..")
                || parts.len() > MOST_PARTS
            {
                return unsure.clone();
            }
            let Some(first) = parts.iter().position(|part| !has_wildcard(part)) else {
                return unsure
                    .clone()
                    .filter(|_| extension.is_none_or(|it| context.names().has_extension(it)));
            };
            let mut starts = context.folders_with(parts[first]).enumerate();
            starts.find_map(|(count, folder)| {
                if count < NAMESAKES { self.walk(folder, &parts[first..]) } else { unsure.clone() }
            })
        });
        let is_ignored = |pattern: &String| {
            scope
                .join(&pattern.replace("**/", "").replace('*', "a"))
                .is_some_and(|path| context.is_ignored(&path))
        };
        found.or_else(|| unsure.filter(|_| patterns.is_empty() || patterns.iter().any(is_ignored)))
    }

    fn walk(&mut self, folder: &ProjectPath, parts: &[&str]) -> Option<ProjectPath> {
        let [part, rest @ ..] = parts else { return Some(folder.clone()) };
        if !has_wildcard(part) {
            return self.enter(folder.child(part), self.context.child(folder, part)?, rest);
        }
        if *part == "**"
            && !rest.is_empty()
            && let Some(found) = self.walk(folder, rest)
        {
            return Some(found);
        }
        for node in self.context.listing(folder) {
            let Some(left) = self.steps.checked_sub(1) else { return Some(ProjectPath::root()) };
            self.steps = left;
            let found = match node.kind {
                NodeKind::File if *part == "**" && !rest.is_empty() => None,
                NodeKind::Folder if *part == "**" => self.walk(&folder.child(&node.name), parts),
                // A folder's name may well hold brackets, as routes do.
                kind if wildmatch(part, &node.name) || *part == node.name => {
                    self.enter(folder.child(&node.name), kind, rest)
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    fn enter(&mut self, path: ProjectPath, kind: NodeKind, rest: &[&str]) -> Option<ProjectPath> {
        match kind {
            _ if rest.is_empty() => Some(path),
            NodeKind::Folder => self.walk(&path, rest),
            NodeKind::Link | NodeKind::Repository => Some(ProjectPath::root()),
            NodeKind::File | NodeKind::Special => None,
        }
    }
}

fn explain(finding: &Finding) -> (String, String) {
    let who = finding.who();
    let (message, fix) = match finding.cause.as_str() {
        "brackets" => (
            format!(
                "{who} is reported to take the brackets in {} as part of the glob, which then matches nothing.",
                finding.these("rule")
            ),
            "Write the globs bare, with commas between them.",
        ),
        "all" => (
            format!("No file in the project makes {who} load {}: no glob matches.", finding.these("rule")),
            "Correct the globs, without a leading `./`, or delete the rule.",
        ),
        _ => (
            format!(
                "No file in the project matches {}, though others in the same rule do.",
                finding.these("glob")
            ),
            "Correct or remove each.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::found;

    fn with_paths(paths: &str) -> Vec<String> {
        let rule = format!("---\npaths: {paths}\n---\nHi");
        found(
            "dead-glob",
            &[(".claude/rules/a.md", &rule), ("src/app/[id]/a.ts", ""), (".gitignore", "gen/")],
        )
    }

    #[test]
    fn a_whole_rule_or_one_glob_that_names_a_place() {
        assert_eq!(with_paths("lib/**"), ["warning all .claude/rules/a.md:2"]);
        assert_eq!(with_paths("src/app/*.ts"), ["note all .claude/rules/a.md:2"]);
        assert_eq!(with_paths("./src/**"), ["warning all .claude/rules/a.md:2"]);
        assert_eq!(with_paths("src/**, src/**/b.ts"), ["note some .claude/rules/a.md:2"]);
    }

    #[test]
    fn defensive_siblings_and_generated_files_are_fine() {
        for paths in ["src/**/*.{js,ts}", "'**/*.ts, **/*.jsx'", "gen/**", "app/*/a.ts"] {
            assert_eq!(with_paths(paths), [""; 0], "{paths}");
        }
    }
}
