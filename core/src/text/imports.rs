//! What each import syntax takes for an import. Whether it leads anywhere is decided elsewhere.

use std::cell::LazyCell;
use std::ops::Range;

use super::header;
use super::markdown::{self, Regions, range_at};
use crate::inventory::Syntax;
use crate::limits::LIMITS;
use crate::order::Order;

const PATH_BYTES: usize = 1024;
const CLOSERS: [char; 7] = ['.', ',', ';', ':', '!', '?', ')'];

pub(crate) struct Mention {
    pub offset: usize,
    pub line: u32,
    pub syntax: Syntax,
    pub written: String,
}

/// In text order. For each syntax, one more than the limit at most, so that an excess shows.
pub(crate) fn mentions(text: &str, syntaxes: &[Syntax]) -> Vec<Mention> {
    let body_start = text.len() - header::split(text).1.len();
    let regions = LazyCell::new(|| markdown::regions(&text[body_start..]));
    let backticks = LazyCell::new(|| backtick_regions(text));
    let mut found = Vec::new();
    for &syntax in syntaxes {
        let opener = match syntax {
            Syntax::Braces => "{file:",
            Syntax::Hash => "#[[file:",
            Syntax::AtLink => "@[",
            Syntax::Link => "](",
            _ => "@",
        };
        let starts = memchr::memmem::find_iter(text.as_bytes(), opener);
        let read = starts.filter_map(|offset| {
            let after = &text[offset + opener.len()..];
            let site = Site {
                before: text[..offset].chars().next_back().filter(|c| *c != '\u{feff}'),
                after: &after[..after.floor_char_boundary(PATH_BYTES)],
                in_body: offset.checked_sub(body_start),
                regions: &|| &*regions,
                in_backticks: &|| range_at(&backticks, offset).is_some(),
            };
            let written =
                site.read(syntax).filter(|written| !written.is_empty() && !written.contains("://"))?;
            Some(Mention { offset, line: 0, syntax, written })
        });
        found.extend(read.take(LIMITS.imports_per_file + 1));
    }
    found.order_by_key(|mention| mention.offset);
    let (mut from, mut line) = (0, 1);
    for mention in &mut found {
        line += super::line_at(&text[from..], mention.offset - from) - 1;
        (from, mention.line) = (mention.offset, line);
    }
    found
}

/// One occurrence of a syntax's opening characters.
struct Site<'a, 'r> {
    before: Option<char>,
    after: &'a str,
    /// Its offset in the body; `None` in the header.
    in_body: Option<usize>,
    regions: &'a dyn Fn() -> &'r Regions,
    in_backticks: &'a dyn Fn() -> bool,
}

impl Site<'_, '_> {
    fn read(&self, syntax: Syntax) -> Option<String> {
        let up_to =
            |end: char| self.after.split_once(end).map(|(path, _)| path).filter(|path| !path.contains('\n'));
        let starts_word = self.before.is_none_or(char::is_whitespace);
        let word = if starts_word { self.after.split(char::is_whitespace).next()? } else { "" };
        let like_path =
            starts_word && word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.' || c == '/');
        let written = match syntax {
            Syntax::AtProse => return self.in_prose(),
            Syntax::AtFile => {
                let inside = |c: char| c.is_alphanumeric() || "_-./~\\".contains(c);
                let path = self.after.split(|c| !inside(c) && c != '#').next()?.trim_end_matches(CLOSERS);
                let opens = starts_word || self.before == Some('(');
                (opens && path.contains(['.', '/']) && !self.in_code(false)).then_some(path)
            }
            Syntax::AtWord => (like_path && !(self.in_backticks)()).then_some(word),
            Syntax::AtWordInProse => (like_path && !self.in_code(true)).then_some(word),
            Syntax::AtSentence => {
                (starts_word && !self.in_code(true)).then(|| word.trim_end_matches(CLOSERS))
            }
            Syntax::AtAnywhere => {
                let plausible = word.contains(['.', '/']) || word.starts_with(char::is_uppercase);
                (starts_word && plausible).then(|| word.trim_end_matches(CLOSERS))
            }
            Syntax::Braces => up_to('}'),
            Syntax::Hash => up_to(']'),
            Syntax::AtLink => up_to(')').and_then(|link| Some(link.split_once("](")?.1)),
            Syntax::Link => {
                up_to(')').filter(|path| path.ends_with(".instructions.md") && !self.in_code(true))
            }
        };
        written.map(String::from)
    }

    fn in_code(&self, indented_too: bool) -> bool {
        self.in_body.is_some_and(|offset| {
            let regions = (self.regions)();
            range_at(&regions.code, offset).is_some()
                || (indented_too && range_at(&regions.indented_code, offset).is_some())
        })
    }

    fn in_prose(&self) -> Option<String> {
        // Checked first because it spares most files the Markdown parse.
        let like_path = self.after.starts_with(|c: char| c.is_ascii_alphanumeric() || "._-/~".contains(c));
        if !like_path || self.before.is_some_and(|c| c.is_alphanumeric() || c == '`') {
            return None;
        }
        let offset = self.in_body?;
        let run = range_at(&(self.regions)().prose, offset)?;
        if run.start != offset && !self.before.is_some_and(char::is_whitespace) {
            return None;
        }
        let rest = self.after.get(..run.end - offset - 1).unwrap_or(self.after).replace("\\ ", "\0");
        let path = rest.split(|c: char| c.is_whitespace() || c == '#' || c == '\\').next()?;
        Some(path.trim_end_matches(CLOSERS).replace('\0', " "))
    }
}

/// Code as a reader sees it who only pairs runs of backticks.
fn backtick_regions(text: &str) -> Vec<Range<usize>> {
    let (mut regions, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find('`').map(|at| from + at) {
        let run = text[start..].bytes().take_while(|byte| *byte == b'`').count();
        let closed = (1..=run.min(16)).rev().find_map(|width| {
            let close = text[start + width..].find(&text[start..start + width])?;
            Some(start + close + 2 * width)
        });
        from = closed.unwrap_or(start + run);
        regions.extend(closed.map(|end| start..end));
    }
    regions
}

/// Whether something that leads nowhere was meant as a file, unlike `@scope/package` or `@media`.
pub(crate) fn is_meant_as_file(written: &str) -> bool {
    const EXTENSIONS: &[&str] = &[".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst"];
    ["./", "../", "~/"].iter().any(|start| written.starts_with(start))
        || EXTENSIONS.iter().any(|extension| crate::path::ends_with_any_case(written, extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(syntax: Syntax, text: &str) -> Vec<String> {
        mentions(text, &[syntax]).into_iter().map(|mention| mention.written).collect()
    }

    #[test]
    fn each_syntax_has_its_own_idea_of_code_and_punctuation() {
        let text = "@a_b_c.md, `@span.md` (@paren.md)\n\n~~~\n@tilde.md\n~~~\n\n**@bold.md#x** me@mail.md";
        assert_eq!(written(Syntax::AtProse, text), ["a_b_c.md", "bold.md"]);
        assert_eq!(written(Syntax::AtFile, text), ["a_b_c.md", "paren.md"]);
        assert_eq!(written(Syntax::AtWord, text), ["a_b_c.md,", "tilde.md"]);
        assert_eq!(written(Syntax::AtWordInProse, text), ["a_b_c.md,"]);
    }

    #[test]
    fn bracketed_forms() {
        let text = "{file:a.md} #[[file:b.md]] @[see](c.md) [d](d.instructions.md) [e](e.md)";
        assert_eq!(written(Syntax::Braces, text), ["a.md"]);
        assert_eq!(written(Syntax::Hash, text), ["b.md"]);
        assert_eq!(written(Syntax::AtLink, text), ["c.md"]);
        assert_eq!(written(Syntax::Link, text), ["d.instructions.md"]);
    }
}
