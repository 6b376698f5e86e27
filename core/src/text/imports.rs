//! What each import syntax takes for an import. Whether it leads anywhere is decided elsewhere.

use std::cell::LazyCell;
use std::ops::Range;

use super::markdown::{self, Regions, range_at};
use super::{header, without_bom};
use crate::inventory::Syntax;
use crate::limits::LIMITS;
use crate::order::Order;

const PATH_BYTES: usize = 1024;
const CLOSERS: [char; 9] = ['.', ',', ';', ':', '!', '?', ')', ']', '}'];

pub(crate) struct Mention {
    pub offset: usize,
    pub line: u32,
    pub syntax: Syntax,
    pub written: String,
    /// Inside a longer path, an address or a link's label: nobody meant it as an import.
    pub is_incidental: bool,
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
                before: without_bom(
                    &text[text.floor_char_boundary(offset.saturating_sub(PATH_BYTES))..offset],
                ),
                after: &after[..after.floor_char_boundary(PATH_BYTES)],
                in_body: offset.checked_sub(body_start),
                regions: &|| &*regions,
                in_backticks: &|| range_at(&backticks, offset).is_some(),
            };
            let written =
                site.read(syntax).filter(|written| !written.is_empty() && !written.contains("://"))?;
            let is_incidental = syntax == Syntax::AtFile
                && (site.before.ends_with(|c: char| !c.is_whitespace() && c != '(')
                    || written.contains("]("));
            Some(Mention { offset, line: 0, syntax, written, is_incidental })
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
    before: &'a str,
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
        let starts_word = self.before.chars().next_back().is_none_or(char::is_whitespace);
        let word = if starts_word { self.after.split(char::is_whitespace).next()? } else { "" };
        let like_path =
            starts_word && word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.' || c == '/');
        let written = match syntax {
            Syntax::AtProse => return self.in_prose(),
            Syntax::AtFile => self.file(),
            Syntax::AtWord => (like_path && !(self.in_backticks)()).then_some(word),
            Syntax::AtWordInProse => {
                let is_nested = || self.is_in(|all| &all.lists) || self.is_in(|all| &all.quoted_code);
                (like_path && (!self.in_code() || is_nested())).then_some(word)
            }
            Syntax::AtSentence => (starts_word && !self.in_code()).then(|| word.trim_end_matches(CLOSERS)),
            Syntax::AtAnywhere => {
                let plausible = word.contains(['.', '/']) || word.starts_with(char::is_uppercase);
                (starts_word && plausible).then(|| word.trim_end_matches(CLOSERS))
            }
            Syntax::Braces => up_to('}'),
            Syntax::Hash => up_to(']'),
            Syntax::AtLink => up_to(')').and_then(|link| Some(link.split_once("](")?.1)),
            Syntax::Link => up_to(')').filter(|path| path.ends_with(".instructions.md") && !self.in_code()),
        };
        written.map(String::from)
    }

    fn is_in(&self, ranges: fn(&Regions) -> &[Range<usize>]) -> bool {
        self.in_body.is_some_and(|offset| range_at(ranges((self.regions)()), offset).is_some())
    }

    fn in_code(&self) -> bool {
        self.is_in(|all| &all.code) || self.is_in(|all| &all.indented_code)
    }

    /// As in `@scope/package` between backticks. Asking this first spares most files the Markdown parse.
    fn opens_span(&self) -> bool {
        self.before.strip_suffix('`').is_some_and(|before| !before.ends_with(char::is_alphanumeric))
    }

    /// Anywhere but in a mail address or in another path.
    fn file(&self) -> Option<&str> {
        let ends_path = |c: char| c.is_whitespace() || "\"'<>`".contains(c);
        let path = self.after.split(ends_path).next()?.trim_end_matches(CLOSERS);
        let is_joined = self.before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_.+-".contains(c))
            || self.before.rsplit(ends_path).next()?.contains('@');
        let in_code = || self.is_in(|all| &all.code) && !self.is_in(|all| &all.quoted_code);
        (!is_joined && path.contains(['.', '/']) && !self.opens_span() && !in_code()).then_some(path)
    }

    fn in_prose(&self) -> Option<String> {
        // Checked first because it spares most files the Markdown parse.
        let like_path = self.after.starts_with(|c: char| c.is_ascii_alphanumeric() || "._-/~".contains(c));
        if !like_path || self.before.ends_with(char::is_alphanumeric) || self.opens_span() {
            return None;
        }
        let offset = self.in_body?;
        let run = range_at(&(self.regions)().prose, offset)?;
        if (run.start != offset && !self.before.ends_with(char::is_whitespace)) || self.before.ends_with('\\')
        {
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
        assert_eq!(written(Syntax::AtFile, text), ["a_b_c.md", "paren.md", "bold.md#x**"]);
        assert_eq!(written(Syntax::AtWord, text), ["a_b_c.md,", "tilde.md"]);
        assert_eq!(written(Syntax::AtWordInProse, text), ["a_b_c.md,"]);
    }

    #[test]
    fn a_scope_in_a_path_is_no_broken_import() {
        let project = crate::testing::audit(&[("AGENTS.md", "See node_modules/@acme/ui/README.md")]);
        assert_eq!(project.inventory.sources[0].imports, []);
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
