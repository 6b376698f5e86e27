//! Skill folders that mirror each other for different agents, and no longer agree.

use std::collections::BTreeMap;

use super::likeness;
use super::prelude::*;

pub(super) static CHECK: Check = Check {
    id: "skill-drift",
    title: "One skill differs between two skill folders, or is missing from one.",
    badge: "drifted",
    find,
    explain,
};

/// One folder's skills by name, each with the name of its file there.
type Skills<'a> = BTreeMap<String, (ProjectPath, &'a Source)>;

/// Each folder of a scope is held against the first few only.
const MIRRORS: usize = 4;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut scopes: BTreeMap<ProjectPath, BTreeMap<ProjectPath, Skills<'_>>> = BTreeMap::new();
    for file in context.audit.inventory.names().filter(|file| file.path.name() == "SKILL.md") {
        let Some(source) = file.source().filter(|source| source.kind == Kind::Skill) else { continue };
        let (skill, folder) = (file.path.parent(), file.path.parent().parent());
        if folder.name() == "skills" {
            let skills = scopes.entry(folder.parent().parent()).or_default().entry(folder).or_default();
            skills.insert(skill.name().into(), (file.path, source));
        }
    }
    let mut hits = Vec::new();
    for folders in scopes.values() {
        for (position, second) in folders.iter().enumerate() {
            for first in folders.iter().take(position.min(MIRRORS)) {
                hits.extend(
                    first.1.iter().filter_map(|(name, skill)| differing(context, skill, second.1.get(name)?)),
                );
                hits.extend(
                    missing(context, first.1, second).into_iter().chain(missing(context, second.1, first)),
                );
            }
        }
    }
    hits
}

/// Only a note: teams often word a skill for each agent on purpose.
fn differing(
    context: &Context<'_>,
    (a_name, a): &(ProjectPath, &Source),
    (b_name, b): &(ProjectPath, &Source),
) -> Option<Hit> {
    if a.content() == b.content() {
        return None;
    }
    let (a_text, b_text) = (context.text(&a.path), context.text(&b.path));
    let (a_lines, b_lines) = (likeness::lines(a_text), likeness::lines(b_text));
    let (in_a, in_b) =
        (likeness::only_in(a_text, &a_lines, &b_lines), likeness::only_in(b_text, &b_lines, &a_lines));
    // A short skill that names the other is a pointer to it.
    if (in_a.is_empty() && in_b.is_empty())
        || a_text.contains(b_name.as_str())
        || b_text.contains(a_name.as_str())
    {
        return None;
    }
    let first = |lines: &[u32]| lines.first().copied().unwrap_or(1);
    Some(Hit::new(Note, "text", &a.path, first(&in_a)).beside(&b.path, first(&in_b)))
}

/// Only where most of each folder is in the other too, and nothing generates the rest.
fn missing(
    context: &Context<'_>,
    own: &Skills<'_>,
    (folder, other): (&ProjectPath, &Skills<'_>),
) -> Vec<Hit> {
    let shared = own.keys().filter(|name| other.contains_key(*name)).count();
    if !context.can_tell_absence || shared < 2 || shared * 2 <= own.len().max(other.len()) {
        return Vec::new();
    }
    let absent =
        own.iter().filter(|(name, _)| !other.contains_key(*name) && !context.is_ignored(&folder.child(name)));
    absent.map(|(_, (path, _))| Hit::new(Note, "missing", path, 1)).collect()
}

fn explain(finding: &Finding) -> (String, String) {
    let these = finding.these("skill");
    let message = match finding.cause.as_str() {
        "missing" => format!("Skill folders here mirror each other, but one lacks {these}."),
        _ => format!(
            "Another skill folder has different text under the name of {these}, so agents follow different steps."
        ),
    };
    (message, "Keep each skill in one folder, and link it from the other.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const FIRST: &str = ".agents/skills/ship/SKILL.md";
    const SECOND: &str = ".claude/skills/ship/SKILL.md";

    #[test]
    fn one_name_with_two_texts() {
        let files = [(FIRST, "Tag, then publish."), (SECOND, "Publish, then tag.")];
        assert_eq!(found("skill-drift", &files), [format!("note text {FIRST}:1 ({SECOND}:1)")]);
    }

    #[test]
    fn a_link_a_copy_and_swapped_names_agree() {
        quiet("skill-drift", &[(FIRST, "Tag, then publish."), (".claude/skills", "-> ../.agents/skills")]);
        quiet("skill-drift", &[(FIRST, "Tag, then publish."), (SECOND, "Tag, then publish.")]);
        quiet("skill-drift", &[(FIRST, "Update AGENTS.md too."), (SECOND, "Update CLAUDE.md too.")]);
    }
}
