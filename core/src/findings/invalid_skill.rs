//! A skill or subagent whose header an agent rejects, or that only lenient agents accept.

use super::prelude::*;
use super::wrong_name::{is_about_its_folder, is_inside_a_skill};
use crate::chain::HeaderFault;
use crate::inventory::HeaderSyntax;

pub(super) static CHECK: Check = Check {
    id: "invalid-skill",
    title: "A skill's or subagent's header keeps an agent from listing it.",
    badge: "invalid header",
    find,
    explain,
};

/// The longest description that the Agent Skills specification allows.
const LONGEST_DESCRIPTION: u32 = 1_024;

/// Each fault with its cause and its fix.
const FAULTS: &[(HeaderFault, &str, &str)] = &[
    (HeaderFault::Missing, "no_header", "Start the file with a header that has `name` and `description`."),
    (
        HeaderFault::Invalid,
        "yaml",
        "Correct the header's YAML; quote text that holds `: ` or starts with `[`, and leave `true` and `false` bare.",
    ),
    (HeaderFault::ByteOrderMark, "bom", "Save the file as UTF-8 without a byte order mark."),
    (HeaderFault::NoName, "no_name", "Add `name` to the header."),
    (HeaderFault::BadName, "name", "Use up to 64 lower-case letters, digits and hyphens in `name`."),
    (HeaderFault::NoDescription, "no_description", "Add `description` to the header."),
    (HeaderFault::LongDescription, "description", "Keep `description` within 1,024 characters."),
];

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, chain, file, reason) in context.skips() {
        let Reason::Header { fault } = reason else { continue };
        let Some((_, cause, _)) = FAULTS.iter().find(|(known, _, _)| known == fault) else { continue };
        let Some(source) = context.source(&file.real_path) else { continue };
        let is_sure = match source.kind {
            Kind::Skill if is_inside_a_skill(context, &source.path) => continue,
            Kind::Skill => !is_vendored(context, &source.path),
            Kind::Subagent if is_about_its_folder(&file.path) => continue,
            // Without a readable header it may be a document that is kept among the subagents.
            Kind::Subagent => source.lenient_header().is_some(),
            _ => continue,
        };
        let severity = Severity::warning_if(is_sure && context.is_meant_for(adapter, &file.path));
        hits.push(Hit::new(severity, cause, &file.path, 1).to([adapter.id]).started_in(&chain.cwd));
    }
    for (_, _, entry) in context.bodies().filter(|(_, _, entry)| entry.kind == Kind::Skill) {
        let Some(source) = context.source(&entry.real_path) else { continue };
        let Some(header) = &source.header else { continue };
        if header.syntax != HeaderSyntax::Yaml {
            hits.push(Hit::new(Note, "strict", &source.path, 1));
        } else if header.description.is_some_and(|(length, _)| length > LONGEST_DESCRIPTION) {
            hits.push(Hit::new(
                Note,
                "strict",
                &source.path,
                context.line_with(&source.path, "description:").unwrap_or(1),
            ));
        }
    }
    hits
}

/// A skill that was installed from elsewhere has a licence of its own, or a line in the lock file.
fn is_vendored(context: &Context<'_>, skill: &ProjectPath) -> bool {
    let folder = skill.parent();
    let lock = || context.manifest(&context.audit.inventory.scope_of(&folder).child("skills-lock.json"));
    context.listing(&folder).any(|node| node.name.starts_with("LICENSE"))
        || lock().is_some_and(|lock| lock.contains(&format!("\"{}\"", folder.name())))
}

fn explain(finding: &Finding) -> (String, String) {
    match FAULTS.iter().find(|(_, cause, _)| *cause == finding.cause) {
        Some((fault, _, fix)) => (
            format!("Nothing tells {} of {}. In each case {fault}.", finding.who(), finding.these("file")),
            (*fix).into(),
        ),
        None => (
            format!(
                "Strict readers reject {}: the header is not valid YAML, or the description is too long.",
                finding.these("skill")
            ),
            "Quote values that hold `: ` or start with `[`, and keep `description` within 1,024 characters."
                .into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const GUIDE: (&str, &str) = ("AGENTS.md", "Hi");
    const SKILL: &str = ".agents/skills/a/SKILL.md";

    #[test]
    fn a_rejected_skill_is_a_warning_unless_it_is_vendored() {
        assert_eq!(
            found("invalid-skill", &[GUIDE, (SKILL, "# A")]),
            [format!("warning no_header {SKILL}:1")]
        );
        let vendored = [GUIDE, (SKILL, "# A"), ("skills-lock.json", r#"{"skills":{"a":{}}}"#)];
        assert_eq!(found("invalid-skill", &vendored), [format!("note no_header {SKILL}:1")]);
    }

    #[test]
    fn what_its_own_agent_accepts_is_no_warning() {
        quiet("invalid-skill", &[(".claude/skills/a/SKILL.md", "# A"), (".claude/agents/README.md", "Hi")]);
        let loose = [GUIDE, (SKILL, "---\ndescription: Use for: releases\n---\nHi")];
        assert_eq!(found("invalid-skill", &loose), [format!("note strict {SKILL}:1")]);
    }
}
