//! Settings that do not parse: an agent's, or inforce's own.

use super::prelude::*;
use crate::config;

pub(super) static CHECK: Check = Check {
    id: "bad-settings",
    title: "A settings file does not parse.",
    badge: "bad settings",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let omissions = &context.audit.inventory.omissions;
    let is_broken = |path: &ProjectPath| {
        let from = omissions.partition_point(|omission| omission.path < *path);
        omissions[from..]
            .iter()
            .take_while(|it| it.path == *path)
            .any(|it| it.cause == Gap::UnreadableSettings)
    };
    let mut hits = Vec::new();
    for (adapter, chain) in context.chains() {
        let broken =
            chain.settings.iter().filter(|path| is_broken(path) && !context.text(path).trim().is_empty());
        hits.extend(broken.map(|path| Hit::new(Error, "", path, 1).to([adapter.id]).started_in(&chain.cwd)));
    }
    if context.audit.config_error.is_some() {
        hits.push(Hit::new(Error, "config", &ProjectPath::trusted(config::FILE_NAME), 1));
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    match finding.cause.as_str() {
        "config" => (
            "This file is not valid, so none of it was used.".into(),
            "Run `inforce check` to see the fault.".into(),
        ),
        _ => (
            format!(
                "The settings in {} do not parse, so what reaches {} is unknown.",
                finding.these("file"),
                finding.who()
            ),
            "Correct the syntax.".into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn only_what_an_agent_in_use_consults() {
        assert_eq!(found("bad-settings", &[(".codex/config.toml", "a = ")]), ["error .codex/config.toml:1"]);
        assert_eq!(found("bad-settings", &[("inforce.toml", "agent = 1")]), ["error config inforce.toml:1"]);
        quiet("bad-settings", &[("AGENTS.md", "Hi"), (".vscode/settings.json", "{{")]);
    }
}
