//! A meter past a limit that does not simply cut the end off.

use super::prelude::*;
use crate::chain::Effect;

pub(super) static CHECK: Check = Check {
    id: "over-limit",
    title: "A skill listing, a set of rules or a memory file is past the agent's limit for it.",
    badge: "over limit",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, chain) in context.chains() {
        for meter in
            chain.meters.iter().filter(|meter| meter.effect != Effect::Cuts && meter.used > meter.limit)
        {
            let name = meter.label.split(" (").next().unwrap_or_default().to_lowercase().replace(' ', "_");
            let hit = Hit::new(Severity::warning_if(meter.effect != Effect::Unknown), &name, &meter.path, 1);
            let hit = hit
                .to([adapter.id])
                .started_in(&chain.cwd)
                .with("used", meter.used)
                .with("limit", meter.limit);
            hits.push(hit.with("shortens", meter.effect == Effect::Shortens).alone());
        }
    }
    hits
}

fn explain(finding: &Finding) -> (String, String) {
    let effect = match (finding.amount("shortens"), finding.severity) {
        (1.., _) => "Parts are shortened or dropped, and the files do not show which",
        (_, Warning) => "It warns, and cuts nothing",
        _ => "What happens then is unknown",
    };
    let what = finding.cause.replace('_', " ");
    let (used, limit, who) = (finding.number("used"), finding.number("limit"), finding.who());
    let excess = words::number(finding.amount("used").saturating_sub(finding.amount("limit")));
    (
        format!(
            "{who} has about {limit} characters for its {what}, and gets {used}, ending with this file. {effect}."
        ),
        format!("Take {excess} characters out of the {what}."),
    )
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn owner_rules_past_their_limit() {
        let files = |rules| {
            [
                ("package.json", r#"{"dependencies":{"eve":"1"}}"#),
                ("agent/instructions.md", "Be kind."),
                ("agent/instructions/30-owner-rules.ts", "export {}"),
                ("data/custom/agent/instructions/rules.md", rules),
            ]
        };
        let long = prose("a", 101);
        let expected = ["warning owner_rules data/custom/agent/instructions/rules.md:1"];
        assert_eq!(found("over-limit", &files(&long)), expected);
        quiet("over-limit", &files("Be brief."));
    }
}
