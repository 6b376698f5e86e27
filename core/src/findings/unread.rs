//! What the audit could not read, so that a check never passes for having seen too little.

use super::prelude::*;
use crate::inventory::Omission;

pub(super) static CHECK: Check = Check {
    id: "unread",
    title: "Something could not be read, or is past one of inforce's limits.",
    badge: "not read",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let places = || context.audit.scanned_adapters().flat_map(|adapter| adapter.all_places());
    let hit = |Omission { path, cause }: &Omission| {
        let is_in_a_place = || {
            let first_names = || places().filter_map(|place| place.path.split('/').next());
            path.parts().any(|part| part.starts_with('.') && first_names().any(|name| name == part))
        };
        // Most such folders hold data, and no instructions.
        let severity = if cause.is_unlisted_folder() && !is_in_a_place() { Note } else { Error };
        Hit::new(severity, cause.into(), path, 1)
    };
    let partly = context.guides.iter().filter(|guide| guide.is_partly_checked);
    let partly = partly.map(|guide| Hit::new(Note, "partly", &guide.source.path, 1));
    let thinned = context.chains().find(|(_, chain)| chain.is_thinned);
    let thinned = thinned.map(|(_, chain)| Hit::new(Note, "crowded", &chain.cwd, 1));
    let unsurveyed = context.surveys.iter().filter_map(|survey| {
        Some(Hit::new(Error, "unsurveyed", survey.ends_before.as_ref()?, 1).to([survey.adapter.id]))
    });
    context.audit.inventory.unread().map(hit).chain(partly).chain(thinned).chain(unsurveyed).collect()
}

fn explain(finding: &Finding) -> (String, String) {
    let (message, fix) = match (finding.cause.parse::<Gap>(), finding.cause.as_str()) {
        (Ok(cause), _) => (
            format!("The audit is incomplete at {}: {cause}.", finding.these("path")),
            "Make it readable or smaller. If no agent needs it, add it to `exclude` in `inforce.toml`.",
        ),
        (_, "crowded") => (
            "There are too many always-on rules or imports to check them together with each nested folder, such as this one.".into(),
            "Scope rules to the files that they are about.",
        ),
        (_, "unsurveyed") => (
            format!("The chains of {} are too long to check in every folder. From this one on, none was.", finding.who()),
            "Import fewer files, or add folders to `exclude` in `inforce.toml`.",
        ),
        _ => (
            format!("Only the start of {} was searched for faults in the text.", finding.these("file")),
            "Shorten the longest guides.",
        ),
    };
    (message, fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn a_file_past_a_limit_is_an_error_and_a_far_folder_a_note() {
        let huge = "word ".repeat(2 << 20);
        assert_eq!(found("unread", &[("AGENTS.md", &huge)]), ["error too_large AGENTS.md:1"]);
        quiet("unread", &[("AGENTS.md", &huge), ("inforce.toml", "exclude = ['AGENTS.md']")]);
        let deep = "a/".repeat(2000) + "AGENTS.md";
        assert_eq!(
            found("unread", &[(&deep, "Hi")]),
            [format!("note folder_too_deep {}a:1", "a/".repeat(64))]
        );
    }

    #[test]
    fn a_very_long_guide_is_searched_in_part() {
        assert_eq!(found("unread", &[("CLAUDE.md", &"word ".repeat(1 << 18))]), ["note partly CLAUDE.md:1"]);
    }
}
