//! A name or a setting that an agent has deprecated.

use super::prelude::*;
use crate::agents;

pub(super) static CHECK: Check = Check {
    id: "deprecated",
    title: "A file's name or a setting is deprecated.",
    badge: "deprecated",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    let set_aside = context.skips().filter(|(_, _, _, reason)| matches!(reason, Reason::AgentRule { .. }));
    let set_aside: rustc_hash::FxHashSet<_> = set_aside.map(|(_, _, file, _)| &file.path).collect();
    for adapter in context.surveys.iter().map(|survey| survey.adapter) {
        for notice in adapter.notices(&context.audit.inventory) {
            let Some(entry) = adapter.deprecated.iter().find(|entry| entry.effect == notice.effect) else {
                continue;
            };
            let real = context.audit.inventory.real(&notice.path).unwrap_or_default();
            // An old name mostly still works. An old key, or a file that the agent sets aside, does not.
            let is_broken = entry.key.is_some() || set_aside.contains(&notice.path);
            let line = entry.key.and_then(|key| context.line_with(&real, key)).unwrap_or(1);
            hits.push(
                Hit::new(Severity::warning_if(is_broken), entry.path, &notice.path, line).to([adapter.id]),
            );
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let adapters = finding.agents.iter().filter_map(|id| agents::get(id).ok());
    let entry = adapters.flat_map(|adapter| adapter.deprecated).find(|entry| entry.path == finding.cause);
    let effect = entry.map(|entry| format!(": {}", entry.effect)).unwrap_or_default();
    let fix = entry.map_or("See the agent's documentation for what replaces it.", |entry| entry.fix);
    (format!("{} has deprecated this{effect}.", finding.who()), fix.into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn a_warning_only_where_it_no_longer_works() {
        assert_eq!(found("deprecated", &[(".cursorrules", "Hi")]), ["note .cursorrules .cursorrules:1"]);
        let path = ".gemini/settings.json";
        assert_eq!(
            found("deprecated", &[(path, "{\n\"contextFileName\": \"A.md\"}")]),
            [format!("warning {path} {path}:2")]
        );
        quiet("deprecated", &[(path, r#"{"context": {"fileName": "A.md"}}"#)]);
    }
}
