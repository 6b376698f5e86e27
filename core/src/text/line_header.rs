//! The header of an `.mdc` rule. It looks like YAML, but Cursor reads it line by line.

use super::{tokens, utf16_length, without_bom};
use crate::inventory::{Globs, Header};

/// `None` if the file does not open with a header, in which case Cursor drops it.
pub(crate) fn read(text: &str) -> Option<Header> {
    // Any `---` ends the header, even in the middle of a line.
    let (front, _) = without_bom(text).trim_start().strip_prefix("---")?.split_once("---")?;
    let mut header = Header { tokens: tokens::estimate(&format!("---{front}---\n")), ..Header::default() };
    let mut lines = front.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((key, value)) = line.split_once(':') else { continue };
        match (key.trim(), without_comment(value)) {
            ("description", _) => {
                let text = unquoted(value.trim());
                header.description = (!text.is_empty()).then(|| (utf16_length(text), tokens::estimate(text)));
            }
            (key @ "alwaysApply", value) => {
                let value = if matches!(value, "true" | "false") { value } else { "other" };
                header.switches.insert(key.into(), value.into());
            }
            (key @ "globs", "") => {
                let items = std::iter::from_fn(|| lines.next_if(|line| line.trim_start().starts_with("- ")));
                let globs = items.map(|item| unquoted(without_comment(&item.trim_start()[2..])).into());
                header.globs.insert(key.into(), Globs::List(globs.collect()));
            }
            (key @ "globs", value) => {
                header.globs.insert(key.into(), Globs::Text(unquoted(value).into()));
            }
            _ => {}
        }
    }
    Some(header)
}

fn without_comment(value: &str) -> &str {
    value.split_once(" #").map_or(value, |(before, _)| before).trim()
}

pub(super) fn unquoted(value: &str) -> &str {
    let inside = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_bare_globs_lists_and_only_a_bare_true() {
        let header = read("---\nglobs: **/*.rb, *.{a,b} # why\nalwaysApply: True\n---\n").unwrap();
        assert_eq!(header.comma_globs("globs"), ["**/*.rb", "*.{a,b}"]);
        assert!(!header.is_on("alwaysApply"));
        assert_eq!(read("---\nglobs:\n  - \"a/**\"\n---\n").unwrap().comma_globs("globs"), ["a/**"]);
        assert_eq!(read("---\nglobs: [\"a\"]\n---\n").unwrap().comma_globs("globs"), ["[\"a\"]"]);
        assert_eq!(read("# Title\n"), None);
    }
}
