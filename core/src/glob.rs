//! The agents' glob dialects. Matching itself is git's `wildmatch`.

use std::borrow::Cow;

use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

use crate::limits::LIMITS;
use crate::order::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Lines of an ignore file, in any letter case: a matched folder covers its files, `!` undoes.
    IgnoreFile,
    /// The whole path, so `*.ts` is the top folder only.
    Anchored,
    /// The same, as picomatch has it: `!glob` is everything else, and brackets hold choices.
    Picomatch,
    /// The whole path, or the name alone for a pattern without `/`. `!glob` is everything else.
    NameOrPath,
    /// At any depth, as if the pattern began with `**/`.
    AnyDepth,
}

impl Dialect {
    /// The pattern that makes `path` match, if one does.
    pub fn matching<'a>(self, patterns: &'a [String], path: &str) -> Option<&'a String> {
        if self == Self::IgnoreFile {
            let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
            return folders.chain([(path, false)]).find_map(|(path, is_folder)| {
                let hits = |pattern: &&String| ignore_line_matches(pattern, path, is_folder);
                patterns.iter().rfind(hits).filter(|pattern| !pattern.starts_with('!'))
            });
        }
        patterns.iter().find(|pattern| self.matches(pattern, path))
    }

    fn matches(self, pattern: &str, path: &str) -> bool {
        let negates = self == Self::NameOrPath || (self == Self::Picomatch && !pattern.starts_with("!("));
        if let Some(opposite) = pattern.strip_prefix('!').filter(|_| negates) {
            return !self.matches(opposite.trim_start_matches('!'), path);
        }
        if self == Self::Picomatch {
            return pattern == path || picomatch(pattern, path);
        }
        expand_braces(pattern).iter().any(|pattern| {
            let pattern = pattern.strip_prefix("./").unwrap_or(pattern);
            match self {
                Self::NameOrPath if !pattern.contains('/') => wildmatch(pattern, crate::path::split(path).1),
                Self::AnyDepth => wildmatch(&format!("**/{pattern}"), path),
                Self::NameOrPath => wildmatch(pattern, path),
                _ => {
                    let [pattern, path] = by_character([pattern, path]);
                    gix_glob::wildmatch((*pattern).into(), (*path).into(), Mode::NO_MATCH_SLASH_LITERAL)
                }
            }
        })
    }
}

pub(crate) fn wildmatch(pattern: &str, path: &str) -> bool {
    gix_glob::wildmatch(pattern.into(), path.into(), Mode::NO_MATCH_SLASH_LITERAL)
}

fn ignore_line_matches(line: &str, path: &str, is_folder: bool) -> bool {
    let lower = (!line.is_ascii()).then(|| (line.to_lowercase(), path.to_lowercase()));
    let (line, path) = lower.as_ref().map_or((line, path), |(line, path)| (line, path));
    expand_braces(line).iter().any(|pattern| {
        let [pattern, path] = by_character([pattern, path]);
        let name_start = memchr::memrchr(b'/', &path).map(|slash| slash + 1);
        gix_glob::Pattern::from_bytes(&pattern).is_some_and(|glob| {
            let mode = Mode::NO_MATCH_SLASH_LITERAL;
            glob.matches_repo_relative_path((*path).into(), name_start, Some(is_folder), Case::Fold, mode)
        })
    })
}

/// A pattern and a path with one byte for each character, since `?` and `[…]` take one byte.
fn by_character(texts: [&str; 2]) -> [Cow<'_, [u8]>; 2] {
    if texts[1].is_ascii() || !texts[0].contains(['?', '[']) {
        return texts.map(|text| text.as_bytes().into());
    }
    let mut wide: Vec<char> = texts.concat().chars().filter(|c| !c.is_ascii()).collect();
    wide.order();
    wide.dedup();
    let byte = |c: char| wide.binary_search(&c).map_or(c as u8, |rank| 0x80 + rank.min(0x7f) as u8);
    texts.map(|text| text.chars().map(byte).collect())
}

/// One `!(a|b)` is understood, and a group that may repeat is taken at most once.
fn picomatch(pattern: &str, path: &str) -> bool {
    let hit = |pattern: &str| as_braces(pattern).is_some_and(|glob| Dialect::Anchored.matches(&glob, path));
    match pattern.split_once("!(").and_then(|(head, rest)| Some((head, rest.split_once(')')?))) {
        Some((head, (others, tail))) => {
            hit(&[head, "*", tail].concat()) && !hit(&[head, "@(", others, ")", tail].concat())
        }
        None => hit(pattern),
    }
}

/// Round brackets are a group, never part of a name, and `[id]` is a class or itself. `None` for
/// braces without a comma, which it takes for part of a name.
fn as_braces(pattern: &str) -> Option<String> {
    let (mut glob, mut chars, mut groups) = (String::new(), pattern.chars(), 0);
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let ends_word = |next: char| !matches!(c, '{' | '[') || (!next.is_alphanumeric() && next != '_');
        let word = rest.split(ends_word).next()?;
        match (c, rest[word.len()..].chars().next()) {
            ('\\', _) => glob.extend(['\\', chars.next()?]),
            ('@' | '+', _) if rest.starts_with('(') => {}
            ('?' | '*', _) if rest.starts_with('(') => {
                chars.next();
                groups += 1;
                glob += "{,";
            }
            ('(', _) => {
                groups += 1;
                glob.push('{');
            }
            (')', _) if groups > 0 => {
                groups -= 1;
                glob.push('}');
            }
            ('|', _) if groups > 0 => glob.push(','),
            ('{', Some('}')) => return None,
            ('[', Some(']')) if !word.is_empty() => {
                glob.extend(["{[", word, "],\\[", word, "]}"]);
                chars = rest[word.len() + 1..].chars();
            }
            _ => glob.push(c),
        }
    }
    Some(literal_bang(&glob))
}

/// JavaScript matchers hand `[!x]` to a regular expression, in which it does not negate.
pub(crate) fn literal_bang(pattern: &str) -> String {
    pattern.replace("[!", "[\\!")
}

pub(crate) fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{'])
}

/// The leading folders of a pattern that hold no wildcard.
pub(crate) fn fixed_folder(pattern: &str) -> &str {
    let end = pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len());
    crate::path::split(&pattern[..end]).0
}

/// Splits at the commas that are outside braces.
pub fn split_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    })
}

/// The globs in one comma-separated value.
pub fn comma_separated(text: &str) -> Vec<String> {
    split_commas(text).map(str::trim).filter(|part| !part.is_empty()).map(String::from).collect()
}

/// Every pattern that the braces stand for. Past the limit there are none, so nothing matches.
pub fn expand_braces(pattern: &str) -> Vec<String> {
    let (mut open, mut done) = (vec![pattern.to_owned()], Vec::new());
    // Each step copies a pattern, so deep nesting needs a bound of its own.
    for _ in 0..LIMITS.brace_patterns * 2 {
        let Some(pattern) = open.pop() else { return done };
        let close = pattern.find('}');
        match close.and_then(|close| Some((pattern[..close].rfind('{')?, close))) {
            Some((start, close)) => {
                let (head, tail) = (&pattern[..start], &pattern[close + 1..]);
                let choices = pattern[start + 1..close].rsplit(',').take(LIMITS.brace_patterns + 1);
                open.extend(choices.map(|choice| [head, choice, tail].concat()));
            }
            None => done.push(pattern),
        }
        if open.len() + done.len() > LIMITS.brace_patterns {
            break;
        }
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hit(dialect: Dialect, patterns: &[&str], path: &str) -> bool {
        let patterns: Vec<String> = patterns.iter().map(|p| p.to_string()).collect();
        dialect.matching(&patterns, path).is_some()
    }

    #[test]
    fn a_bare_name_depends_on_the_dialect() {
        assert!(!hit(Dialect::Anchored, &["*.ts"], "src/a.ts"));
        assert!(hit(Dialect::NameOrPath, &["*.ts"], "src/a.ts"));
        assert!(!hit(Dialect::NameOrPath, &["src/*.ts"], "web/src/a.ts"));
        assert!(hit(Dialect::AnyDepth, &["src/*.{js,ts}"], "web/src/a.ts"));
    }

    #[test]
    fn ignore_lines_cover_folders_and_negate() {
        assert!(hit(Dialect::IgnoreFile, &["src"], "web/src/a.ts"));
        assert!(!hit(Dialect::IgnoreFile, &["*.ts", "!*.test.ts"], "a.test.ts"));
    }

    #[test]
    fn picomatch_reads_brackets_in_route_names_its_own_way() {
        let page = "app/(shop)/[id]/page.tsx";
        assert!(hit(Dialect::Picomatch, &["app/*/[id]/!(*.test).ts?(x)"], page));
        assert!(hit(Dialect::Picomatch, &[r"app/\(shop\)/**"], page));
        assert!(!hit(Dialect::Picomatch, &["app/(shop)/**"], page));
    }

    #[test]
    fn braces_past_the_limit_match_nothing() {
        assert_eq!(expand_braces("{a,b}{c,d}"), ["ac", "ad", "bc", "bd"]);
        assert!(expand_braces(&"{a,b}".repeat(30)).is_empty());
    }
}
