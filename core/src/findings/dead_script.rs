//! A script or a make target that no manifest has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::SCRIPT_MANAGERS;
use super::commands::Command;
use super::prelude::*;

pub(super) static CHECK: Check = Check {
    id: "dead-script",
    title: "A guide names a script or a target that the manifests lack.",
    badge: "dead script",
    find,
    explain,
};

/// With more manifests than this, nobody can be sure that a script is in none.
const MANIFESTS: usize = 400;

/// `None` for a manifest that is unread, or that may have more than it shows.
type Scripts = Option<FxHashSet<String>>;

struct Manifests<'a> {
    context: &'a Context<'a>,
    parsed: FxHashMap<ProjectPath, Scripts>,
    /// By a manifest's name, the folders that have one, sorted.
    folders: FxHashMap<&'static str, Vec<&'a ProjectPath>>,
}

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut manifests = Manifests { context, parsed: FxHashMap::default(), folders: FxHashMap::default() };
    let mut hits = Vec::new();
    for guide in
        context.guides.iter().filter(|guide| context.can_tell_absence && guide.source.kind != Kind::Import)
    {
        for command in &guide.commands {
            let Some((file, script)) = script(command) else { continue };
            let above = guide
                .reach
                .scope
                .lineage()
                .into_iter()
                .rev()
                .filter(|folder| context.child(folder, file).is_some());
            let above: Vec<_> = above.map(|folder| folder.child(file)).collect();
            let lacking = above
                .iter()
                .filter(|path| manifests.of(path).as_ref().is_some_and(|all| !all.contains(script)));
            if above.is_empty() || lacking.count() < above.len() {
                continue;
            }
            // The guide's own folder comes first, which mostly spares reading the rest.
            let found = match manifests.has(file, &guide.reach.scope, script) {
                Some(false) => manifests.has(file, &ProjectPath::root(), script),
                found => found,
            };
            let (severity, cause) = match found {
                Some(false) => (Warning, "missing"),
                Some(true)
                    if !command.is_elsewhere && guide.reach.scope.is_root() && guide.reach.is_standing =>
                {
                    (Note, "elsewhere")
                }
                _ => continue,
            };
            if command.is_hedged(&guide.page) {
                continue;
            }
            let hit = Hit::new(severity, cause, &guide.source.path, command.line).beside(&above[0], 1);
            hits.push(hit.to(guide.reach.readers.iter().copied()));
        }
    }
    hits
}

/// The kind of manifest, and the name to find in it.
fn script(command: &Command) -> Option<(&'static str, &str)> {
    let words = command.words();
    let (file, script) = match words[..] {
        ["make", target, ..] if !words.iter().any(|word| matches!(*word, "-C" | "-f")) => {
            ("Makefile", target)
        }
        ["npm", "run", script, ..] => ("package.json", script),
        // The others also run programs, whose names have no colon.
        [tool, "run", script, ..]
            if SCRIPT_MANAGERS.contains(&tool) && (tool == "pnpm" || !script.contains('.')) =>
        {
            ("package.json", script)
        }
        ["pnpm" | "yarn" | "bun", script, ..] if script.contains(':') => ("package.json", script),
        _ => return None,
    };
    let is_name = script.chars().all(|c| c.is_ascii_alphanumeric() || ":-_".contains(c));
    let is_placeholder = script.starts_with('-')
        || script.ends_with(':')
        || ["script", "command", "target", "x", "X", "foo", "sure"].contains(&script);
    (is_name && !is_placeholder).then_some((file, script))
}

impl Manifests<'_> {
    fn of(&mut self, path: &ProjectPath) -> &Scripts {
        let parse = if path.name() == "Makefile" { make_targets } else { package_scripts };
        self.parsed.entry(path.clone()).or_insert_with(|| parse(self.context.manifest(path)?))
    }

    /// Whether some manifest at or below `top` has the script. `None` if that cannot be told.
    fn has(&mut self, file: &'static str, top: &ProjectPath, script: &str) -> Option<bool> {
        let context = self.context;
        let folders = self.folders.entry(file).or_insert_with(|| context.folders_with(file).collect());
        let from = folders.partition_point(|folder| *folder < top);
        let below = folders[from..].iter().take_while(|folder| folder.starts_with(top.as_str()));
        let paths: Vec<_> = below
            .filter(|folder| folder.is_within(top))
            .take(MANIFESTS + 1)
            .map(|folder| folder.child(file))
            .collect();
        if paths.len() > MANIFESTS {
            return None;
        }
        let mut verdict = Some(false);
        for path in &paths {
            match self.of(path) {
                Some(scripts) if scripts.contains(script) => return Some(true),
                Some(_) => {}
                None => verdict = None,
            }
        }
        verdict
    }
}

/// With the names of dependencies, since most managers run those too.
fn package_scripts(text: &str) -> Scripts {
    #[derive(Default, serde::Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Package {
        scripts: FxHashMap<String, serde::de::IgnoredAny>,
        dev_dependencies: FxHashMap<String, serde::de::IgnoredAny>,
    }
    let package: Package = serde_json::from_str(crate::text::without_bom(text)).ok()?;
    let programs = package.dev_dependencies.into_keys().map(|name| match crate::path::split(&name).1 {
        "typescript" => "tsc".into(),
        name => name.into(),
    });
    Some(package.scripts.into_keys().chain(programs).collect())
}

fn make_targets(text: &str) -> Scripts {
    let mut targets = FxHashSet::default();
    for line in text.lines().filter(|line| !line.starts_with(['\t', '#'])) {
        let names = line
            .split_once(':')
            .filter(|(names, rest)| !names.contains('=') && !rest.starts_with('='))
            .map(|(names, _)| names);
        let is_open_ended = names.is_some_and(|names| names.contains(['%', '$']) || names == ".DEFAULT");
        if is_open_ended || line.trim_start_matches('-').starts_with("include ") {
            return None;
        }
        targets.extend(names.unwrap_or_default().split_whitespace().map(String::from));
    }
    Some(targets)
}

fn explain(finding: &Finding) -> (String, String) {
    let these = finding.these("command");
    match finding.cause.as_str() {
        "elsewhere" => (
            format!(
                "Run from the root, {these} would fail: only a manifest in another folder has the script."
            ),
            "Say which folder to run it in.".into(),
        ),
        _ => (
            format!(
                "No manifest in the project has the script in {these}, so it fails for {}.",
                finding.who()
            ),
            "Write the script's present name, or remove the line.".into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    fn project(guide: &str) -> [(&str, &str); 4] {
        let (root, web) = (r#"{"scripts": {"test": ""}}"#, r#"{"scripts": {"dev": ""}}"#);
        [
            ("AGENTS.md", guide),
            ("package.json", root),
            ("web/package.json", web),
            ("Makefile", "all lint: a\n\tcc a"),
        ]
    }

    #[test]
    fn in_no_manifest_or_only_in_another() {
        assert_eq!(
            found("dead-script", &project("```sh\nnpm run check\n```")),
            ["warning missing AGENTS.md:2 (package.json:1)"]
        );
        assert_eq!(
            found("dead-script", &project("Run `make docs`.")),
            ["warning missing AGENTS.md:1 (Makefile:1)"]
        );
        assert_eq!(
            found("dead-script", &project("Run `pnpm run dev`.")),
            ["note elsewhere AGENTS.md:1 (package.json:1)"]
        );
    }

    #[test]
    fn built_in_hedged_and_moved_commands_are_fine() {
        quiet("dead-script", &project("`pnpm view a`, `make lint`, `cd web && npm run dev`, pnpm run prose"));
        quiet("dead-script", &project("Run `npm run db:seed` if it exists."));
    }
}
