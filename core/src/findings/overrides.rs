//! A nested guide or a scoped rule that says otherwise than the wider one. That is what they are for.

use super::contradiction::{hit, matter, narrows};
use super::prelude::*;

pub(super) static CHECK: Check = Check {
    id: "override",
    title: "A nested guide or a scoped rule says otherwise than a wider one.",
    badge: "override",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let narrower = context.clashes().iter().filter(|clash| narrows(context, clash));
    narrower.map(|clash| hit(context, clash)).collect()
}

fn explain(finding: &Finding) -> (String, String) {
    let message = format!(
        "For its own files, this line overrides {} on {}. Both reach {}.",
        finding.other(),
        matter(finding),
        finding.who()
    );
    (message, "If that is meant, say so in the narrower file.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn a_nested_difference_is_a_note_and_no_contradiction() {
        let files = [("AGENTS.md", "Use pnpm."), ("site/AGENTS.md", "Use npm.")];
        assert_eq!(found("override", &files), ["note package_manager site/AGENTS.md:1 (AGENTS.md:1)"]);
        quiet("contradiction", &files);
        quiet("override", &[("AGENTS.md", "Use uv."), files[1]]);
    }
}
