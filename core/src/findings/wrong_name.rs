//! A file that is nearly where an agent looks: its letter case, its ending or its depth is wrong.

use rustc_hash::FxHashSet;

use super::prelude::*;
use super::standing::Standing;
use crate::discovery::place::{Misfit, Shape};
use crate::inventory::Found;

pub(super) static CHECK: Check = Check {
    id: "wrong-name",
    title: "A file's letter case, ending or depth keeps an agent from finding it.",
    badge: "wrong name",
    find,
    explain,
};

/// A guide beside one of these is for that package. Elsewhere `agents.md` may be about agents.
const PACKAGE_FILES: &[&str] = &[
    "package.json",
    "Cargo.toml",
    "go.mod",
    "pyproject.toml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "Gemfile",
];

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits: Vec<_> =
        context.audit.inventory.names().flat_map(|file| misspelt_guide(context, &file)).collect();
    let sent: FxHashSet<_> = context
        .bodies()
        .filter_map(|(adapter, _, entry)| Some((adapter.id, entry.real_path.as_ref()?)))
        .collect();
    let named = std::cell::LazyCell::new(|| names_in_guides(context));
    for (adapter, chain, file, reason) in context.skips() {
        let cause = match reason {
            Reason::WrongCase => "case",
            Reason::WrongExtension => "ending",
            Reason::TooDeep => "depth",
            _ => continue,
        };
        let Some(source) = context.source(&file.real_path) else { continue };
        let is_read_by = |agent| sent.contains(&(agent, &source.path));
        let is_read = context.surveys.iter().any(|survey| is_read_by(survey.adapter.id));
        let is_aside = match cause {
            // What guides import or point to is kept there on purpose.
            "ending" => is_read || named.contains(file.path.name()) || is_about_its_folder(&file.path),
            _ => is_inside_a_skill(context, &source.path) || (is_read && !adapter.owns(&file.path)),
        };
        // Agents keep workflows and hooks in subfolders of their rule folders.
        let is_aside = is_aside || (cause == "depth" && source.kind != Kind::Skill);
        if !is_aside && !is_read_by(adapter.id) && context.is_meant_for(adapter, &file.path) {
            let hit = Hit::new(Warning, cause, &file.path, 1);
            hits.push(hit.to([adapter.id]).started_in(&chain.cwd).with("tokens", source.tokens));
        }
    }
    hits
}

/// Such a file puts no agent in use, so every agent whose own name it misspells counts.
fn misspelt_guide(context: &Context<'_>, file: &Found<'_>) -> Option<Hit> {
    let (inventory, config) = (&context.audit.inventory, &context.audit.config);
    let source =
        file.source().filter(|source| source.kind == Kind::Instructions && !config.assume.ignore_case)?;
    let chosen = |id: &str| config.agents.is_empty() || config.agents.iter().any(|named| named == id);
    context.audit.scanned_adapters().filter(|adapter| chosen(adapter.id)).find_map(|adapter| {
        let mut places = adapter.places().filter(|place| matches!(place.shape, Shape::File));
        let place = places.find(|place| {
            crate::path::ends_with_any_case(&file.path, place.path) && adapter.own.contains(&place.path)
        })?;
        let (folder, misfits) = place.locate(&file.path)?;
        let folder = ProjectPath::trusted(folder);
        let is_imported =
            context.guide(&source.path).is_some_and(|guide| guide.reach.readers.contains(&adapter.id));
        if misfits != [Misfit::LetterCase]
            || is_imported
            || inventory.open(&folder.child(place.path)).is_some()
        {
            return None;
        }
        let is_package =
            folder.is_root() || PACKAGE_FILES.iter().any(|name| context.node(&folder.child(name)).is_some());
        let is_among_documents = folder.parts().any(|part| part.starts_with('.'))
            || context.standing(&file.path) != Standing::Own
            || context.listing(&folder).filter(|node| node.name.ends_with(".md")).count() > 2;
        let hit = Hit::new(Severity::warning_if(is_package), "case", &file.path, 1).to([adapter.id]);
        (is_package || !is_among_documents).then(|| hit.started_in(&folder).with("tokens", source.tokens))
    })
}

fn names_in_guides<'a>(context: &'a Context<'_>) -> FxHashSet<&'a str> {
    let texts = context.guides.iter().map(|guide| context.text(&guide.source.path));
    let names = texts.flat_map(|text| {
        text.match_indices(".md").map(|(at, end)| {
            let name = text[..at].rsplit(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next();
            &text[at - name.map_or(0, str::len)..at + end.len()]
        })
    });
    names.collect()
}

pub(super) fn is_about_its_folder(path: &ProjectPath) -> bool {
    let stem = path.stem().to_ascii_lowercase();
    stem.starts_with('_')
        || ["readme", "index", "license", "changelog", "template", "agents", "claude"]
            .iter()
            .any(|name| stem.contains(name))
}

/// A skill's own references and examples may be named anything.
pub(super) fn is_inside_a_skill(context: &Context<'_>, path: &ProjectPath) -> bool {
    let skills = path.parent().lineage().into_iter().skip(1).map(|folder| folder.child("SKILL.md"));
    skills.into_iter().any(|skill| skill != *path && context.node(&skill).is_some())
}

fn explain(finding: &Finding) -> (String, String) {
    let passed_over =
        format!("Nothing of {} ({}) reaches {}", finding.these("file"), finding.tokens(), finding.who());
    let (message, fix) = match finding.cause.as_str() {
        "case" => (
            format!("{passed_over} where letter case counts, as on Linux."),
            "Rename with `git mv` to the agent's spelling, such as AGENTS.md or SKILL.md.",
        ),
        "ending" => (
            format!("{passed_over}: files with this ending are not taken from that folder."),
            "Give each the ending and the header that the folder's rules need, or move it out.",
        ),
        _ => (
            format!("{passed_over}: subfolders that deep are not searched."),
            "Move each up, or link it from the top of the folder.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn case_ending_and_depth() {
        let guide = [("web/agents.md", "Hi"), ("web/package.json", "{}")];
        assert_eq!(found("wrong-name", &guide), ["warning case web/agents.md:1"]);
        for (path, cause) in [
            (".claude/skills/a/skill.md", "case"),
            (".cursor/rules/a.md", "ending"),
            (".claude/skills/a/b/SKILL.md", "depth"),
        ] {
            assert_eq!(found("wrong-name", &[(path, "Hi")]), [format!("warning {cause} {path}:1")]);
        }
    }

    #[test]
    fn documents_and_imported_files_are_fine() {
        quiet(
            "wrong-name",
            &[("AGENTS.md", "Hi"), ("docs/agents.md", "Hi"), (".claude/skills/a/references/agents.md", "Hi")],
        );
        quiet(
            "wrong-name",
            &[
                ("CLAUDE.md", "@.cursor/rules/a.md"),
                (".cursor/rules/a.md", "Hi"),
                (".cursor/rules/README.md", "Hi"),
            ],
        );
    }
}
