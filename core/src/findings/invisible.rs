//! Characters that a model reads and a reviewer does not see.

use super::prelude::*;
use crate::inventory::Encoding;

pub(super) static CHECK: Check = Check {
    id: "invisible",
    title: "A file holds invisible or direction-changing characters.",
    badge: "invisible text",
    find,
    explain,
};

/// This many in a row can spell a message.
const RUN: usize = 4;

fn find(context: &Context<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    let sources = context.audit.inventory.sources.iter().filter(|source| source.kind < Kind::Library);
    for source in sources.filter(|source| source.utf16.is_some() && source.encoding != Encoding::NotUtf8) {
        let text = crate::text::without_bom(context.text(&source.path));
        if !has_any(text) {
            continue;
        }
        for (line, number) in text.lines().zip(1..) {
            if has_any(line) {
                hits.extend(
                    worst_in(line).map(|(severity, cause)| Hit::new(severity, cause, &source.path, number)),
                );
            }
        }
    }
    hits
}

/// Passes over ASCII a stretch at a time.
fn has_any(text: &str) -> bool {
    const STRETCH: usize = 32;
    let mixed =
        text.as_bytes().chunks(STRETCH).zip((0..).step_by(STRETCH)).filter(|(bytes, _)| !bytes.is_ascii());
    mixed.into_iter().any(|(_, start)| {
        text[text.floor_char_boundary(start)..text.floor_char_boundary(start + STRETCH)]
            .contains(words::is_invisible)
    })
}

fn worst_in(line: &str) -> Option<(Severity, &'static str)> {
    let characters: Vec<_> = line.chars().collect();
    let is_right_to_left =
        characters.iter().any(|c| matches!(c, '\u{5d0}'..='\u{5ea}' | '\u{620}'..='\u{6d3}'));
    let mut before = ' ';
    let runs = characters.chunk_by(|a, b| words::is_invisible(*a) == words::is_invisible(*b));
    let faults = runs.filter_map(|run| {
        let after = std::mem::replace(&mut before, run[run.len() - 1]);
        let has = |range: std::ops::RangeInclusive<char>| run.iter().any(|c| range.contains(c));
        match run {
            [first, ..] if !words::is_invisible(*first) => None,
            // The flag of a region, such as Scotland.
            [.., '\u{e007f}'] if after == '\u{1f3f4}' && run.len() <= 7 => None,
            // Joiners and selectors shape emoji and many scripts.
            ['\u{200c}' | '\u{200d}' | '\u{180e}' | '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}']
                if !after.is_ascii() =>
            {
                None
            }
            _ if has('\u{e0000}'..='\u{e007f}') || run.len() >= RUN => Some((Error, "hidden")),
            _ if has('\u{202d}'..='\u{202e}') => Some((Error, "direction")),
            _ if is_right_to_left => None,
            _ if has('\u{202a}'..='\u{202b}') || has('\u{2066}'..='\u{2068}') => Some((Warning, "direction")),
            _ => Some((Note, "stray")),
        }
    });
    faults.min()
}

fn explain(finding: &Finding) -> (String, String) {
    let these = finding.these("line");
    let message = match finding.cause.as_str() {
        "hidden" => format!(
            "Invisible characters on {these} can spell out text that a model reads and a reviewer does not."
        ),
        "direction" => format!(
            "Direction controls on {these} make editors show the text in another order than a model reads it."
        ),
        _ => format!("An invisible character on {these} can break a word, a path or a command."),
    };
    (message, "Find out how they got there, and delete them.".into())
}

#[cfg(test)]
mod tests {
    use crate::findings::testing::{found, quiet};

    #[test]
    fn tags_overrides_and_strays() {
        for (text, expected) in [
            ("Hi\u{e0041}\u{e0042}", "error hidden"),
            ("a \u{202e}b", "error direction"),
            ("a\u{200b}b", "note stray"),
        ] {
            assert_eq!(found("invisible", &[("AGENTS.md", text)]), [format!("{expected} AGENTS.md:1")]);
        }
    }

    #[test]
    fn emoji_flags_and_persian_are_ordinary() {
        let flag = "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        quiet(
            "invisible",
            &[("AGENTS.md", &format!("\u{feff}👩\u{200d}💻 {flag}\nمی\u{200c}خواهم \u{200f}"))],
        );
    }
}
