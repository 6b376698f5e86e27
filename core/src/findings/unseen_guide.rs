//! A nested guide that an agent in use does not get, even when it is started in that folder.

use super::prelude::*;
use super::{hidden, pointer};

pub(super) static CHECK: Check = Check {
    id: "unseen-guide",
    title: "An agent in use never loads a nested guide.",
    badge: "never loaded",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    if !context.can_tell_absence {
        return hits;
    }
    let nested = context.guides.iter().filter(|guide| guide.source.kind == Kind::Instructions);
    for guide in nested.filter(|guide| !guide.reach.scope.is_root()) {
        let (scope, name) = (&guide.reach.scope, &guide.reach.names[0]);
        for survey in
            context.surveys.iter().filter(|survey| !guide.reach.readers.contains(&survey.adapter.id))
        {
            let Ok(position) = survey.stops.binary_search_by(|stop| stop.scope.cmp(scope)) else { continue };
            let chain = &survey.stops[position].started_here;
            let is_guide = |entry: &&crate::chain::Entry| entry.kind == Kind::Instructions;
            let has_its_own = chain.entries.iter().filter(is_guide).any(|entry| entry.path.is_within(scope));
            // What the agent reads in the root is the name that the folder lacks.
            let Some(model) = survey.stops[0].started_here.entries.iter().find(is_guide) else { continue };
            let reasons =
                chain.skipped.iter().filter(|file| file.path == *name).flat_map(|file| &file.reasons);
            let is_hidden = match reasons.into_iter().next() {
                Some(Reason::Hidden { by }) if !by.is_within(scope) => true,
                Some(_) => continue,
                None => false,
            };
            let is_generated = context.is_ignored(&scope.child(&model.path));
            if !has_its_own && !is_generated && hidden::is_lost(context, chain, guide) {
                let hit = Hit::new(Severity::warning_if(is_hidden), survey.adapter.id, name, 1)
                    .beside(&model.path, 1);
                hits.push(hit.to([survey.adapter.id]).started_in(scope).with("tokens", guide.source.tokens));
            }
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let (model, guide) = (finding.other(), finding.path());
    let (wanted, name) = (model.name(), guide.name());
    let message = format!(
        "{} never loads {} ({}), even when started there: it reads {wanted} in this project, and there is none.",
        finding.who(),
        finding.these("nested guide"),
        finding.tokens(),
    );
    match pointer::imports_with_at(&finding.cause) {
        true => (message, format!("Put a {wanted} beside each, holding the line `@{name}`.")),
        false => (message, format!("Put a link named {wanted} beside each.")),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    const GUIDE: (&str, &str) = ("api/AGENTS.md", "Handlers return errors.");

    #[test]
    fn a_root_file_switches_the_nested_fallback_off() {
        let files = [("CLAUDE.md", "Be brief."), GUIDE];
        assert_eq!(found("unseen-guide", &files), ["warning claude api/AGENTS.md:1 (CLAUDE.md:1)"]);
    }

    #[test]
    fn a_shim_a_generated_shim_or_the_fallback_delivers_it() {
        quiet("unseen-guide", &[("CLAUDE.md", "Be brief."), GUIDE, ("api/CLAUDE.md", "@AGENTS.md")]);
        quiet("unseen-guide", &[("CLAUDE.md", "Be brief."), GUIDE, (".gitignore", "*/CLAUDE.md")]);
        quiet("unseen-guide", &[("AGENTS.md", "Be brief."), GUIDE, (".claude/rules/a.md", "Hi")]);
    }
}
