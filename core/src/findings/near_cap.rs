//! A chain that fits its cap, but only just.

use super::prelude::*;
use crate::chain::{Chain, Effect};
use crate::discovery::gets_crlf;

pub(super) static CHECK: Check = Check {
    id: "near-cap",
    title: "A chain nearly fills a size cap, or overflows it in a CRLF checkout.",
    badge: "near cap",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (adapter, chain) in context.chains() {
        for meter in chain.meters.iter().filter(|meter| meter.effect == Effect::Cuts) {
            let Some(left) = meter.limit.checked_sub(meter.used) else { continue };
            if left * 10 > meter.limit || !meter.path.is_within(&chain.cwd) {
                continue;
            }
            let hit = match added_by_crlf(context, chain).saturating_sub(left) {
                0 => Hit::new(Note, "", &meter.path, 1),
                over => Hit::new(Warning, "crlf", &meter.path, 1).with("over", over),
            };
            hits.push(hit.to([adapter.id]).started_in(&chain.cwd).with("left", left).alone());
        }
    }
    hits
}

fn added_by_crlf(context: &Context<'_>, chain: &Chain) -> u64 {
    let attributes = context.manifest(&ProjectPath::trusted(".gitattributes")).unwrap_or_default();
    let bodies = chain.at(When::Launch).filter(|entry| entry.sends == Sends::Body && !entry.local);
    let added = bodies.filter_map(|entry| {
        let path = entry.real_path.as_ref()?;
        let bytes = context.text(path).as_bytes();
        gets_crlf(attributes, path, bytes).then(|| memchr::memchr_iter(b'\n', bytes).count() as u64)
    });
    added.sum()
}

fn explain(finding: &Finding) -> (String, String) {
    let (who, start, left) = (finding.who(), words::folder(&finding.cwd), finding.number("left"));
    let room = format!("Started in {start}, {who} has {left} bytes left under its cap.");
    match finding.cause.as_str() {
        "crlf" => (
            format!(
                "{room} A Windows checkout with CRLF is {} over, and this file is cut.",
                finding.number("over")
            ),
            "Add `*.md text eol=lf` to `.gitattributes`, or shorten the chain.".into(),
        ),
        _ => (
            format!("{room} What is added past that is cut silently."),
            "Shorten the chain before it grows.".into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, prose, quiet};

    #[test]
    fn crlf_tips_it_over_unless_line_ends_are_pinned() {
        let text = prose("a", 815);
        assert_eq!(found("near-cap", &[("AGENTS.md", &text)]), ["warning crlf AGENTS.md:1"]);
        let pinned = [("AGENTS.md", &*text), (".gitattributes", "* text=auto eol=lf")];
        assert_eq!(found("near-cap", &pinned), ["note AGENTS.md:1"]);
        quiet("near-cap", &[("AGENTS.md", &prose("a", 400))]);
    }
}
