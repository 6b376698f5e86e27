//! A file that agents read as UTF-8 although it is not.

use super::prelude::*;
use crate::inventory::Encoding;

pub(super) static CHECK: Check = Check {
    id: "not-utf8",
    title: "A file is not UTF-8, so the agent gets garbled text.",
    badge: "not UTF-8",
    find,
    explain,
};

fn find(context: &Context<'_>) -> Vec<Hit> {
    let hit = |(adapter, _, entry): (&crate::agents::Adapter, _, &crate::chain::Entry)| {
        let source =
            context.source(&entry.real_path).filter(|source| source.encoding == Encoding::NotUtf8)?;
        let text = context.text(&source.path);
        let damaged = text.matches(['\u{fffd}', '\0']).count();
        let line = crate::text::line_at(text, text.find(['\u{fffd}', '\0'])?);
        // A stray byte spoils a character. Another encoding spoils the text.
        let severity = if damaged * 20 > text.chars().count() { Error } else { Warning };
        Some(Hit::new(severity, "", &source.path, line).to([adapter.id]))
    };
    context.bodies().filter_map(hit).collect()
}

fn explain(finding: &Finding) -> (String, String) {
    let message =
        format!("Text that is not UTF-8 reaches {} garbled, from {}.", finding.who(), finding.these("file"));
    (message, "Save as UTF-8.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn utf16_is_an_error_and_other_scripts_are_fine() {
        assert_eq!(found("not-utf8", &[("AGENTS.md", "H\0i\0")]), ["error AGENTS.md:1"]);
        quiet("not-utf8", &[("AGENTS.md", "\u{feff}Пиши кратко. 简洁")]);
    }
}
