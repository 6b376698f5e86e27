//! YAML front matter, reduced to the fields that decide when a file loads.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde_json::{Map, Value};
use serde_saphyr::DuplicateKeyPolicy;

use super::{line_header, tokens, utf16_length, with_newlines, without_bom};
use crate::inventory::{Fence, Globs, Header, HeaderSyntax, Name, Oddity, implied_name};
use crate::limits::LIMITS;
use crate::{Digest, ProjectPath};

const GLOB_KEYS: &[&str] = &["paths", "applyTo", "globs", "glob", "fileMatchPattern"];
const SWITCH_KEYS: &[&str] = &[
    "alwaysApply",
    "disable-model-invocation",
    "disable",
    "disabled",
    "enabled",
    "excludeAgent",
    "inclusion",
    "infer",
    "invokable",
    "mode",
    "regex",
    "trigger",
    "type",
];
const SWITCH_VALUES: &[&str] = &[
    "true",
    "false",
    "always",
    "always_on",
    "always_apply",
    "agent",
    "agent_requested",
    "auto",
    "cloud-agent",
    "code-review",
    "coding-agent",
    "fileMatch",
    "glob",
    "manual",
    "model_decision",
    "primary",
    "subagent",
    "yes",
];
/// The keys whose type some agent checks.
const TYPED_KEYS: &[&str] = &[
    "name",
    "description",
    "argument-hint",
    "metadata",
    "alwaysApply",
    "disable-model-invocation",
    "disabled",
    "enabled",
    "user-invocable",
];
const AWKWARD: [char; 13] = ['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'];
const NAME_LENGTH: usize = 64;

/// The text between the `---` lines that open a file, and the rest.
pub(crate) fn split(text: &str) -> (Option<&str>, &str) {
    let text = without_bom(text);
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return (None, text);
    };
    let mut end = opening.len();
    for line in lines {
        if line.trim_end() == "---" {
            return (Some(&text[opening.len()..end]), &text[end + line.len()..]);
        }
        end += line.len();
    }
    (None, text)
}

/// The header that most agents find, or else one that only some do.
pub(crate) fn find(text: &str, path: &ProjectPath) -> Option<Header> {
    let text = without_bom(text);
    let start = text.trim_start();
    let after_dashes = start.strip_prefix("---")?;
    let lead = &text[..text.len() - start.len()];
    let read_as = |fence, text: &str| Some(Header { fence, ..read(split(text).0?, path) });
    match lead.chars().next_back() {
        Some('\n') => read_as(Fence::AfterBlankLine, start),
        Some(_) => read_as(Fence::Indented, start).filter(|_| !lead.contains('\n')),
        None if after_dashes.starts_with('\r') && !after_dashes.starts_with("\r\n") => {
            read_as(Fence::CarriageReturns, &with_newlines(text))
        }
        None => {
            let mut lines = text[..text.len() - split(text).1.len()].lines();
            let is_plain = lines.next() == Some("---") && lines.next_back() == Some("---");
            read_as(if is_plain { Fence::Plain } else { Fence::Padded }, text)
        }
    }
}

pub(crate) fn yaml(text: &str) -> Option<Value> {
    parse(text, DuplicateKeyPolicy::Error)
}

/// Whether inforce gave up on it, where an agent may not.
pub(crate) fn is_past_limit(front: &str) -> bool {
    use serde_saphyr::Error::{AliasError, Budget};
    front.len() > LIMITS.header_bytes
        || matches!(try_parse(front, DuplicateKeyPolicy::LastWins), Err(Budget { .. } | AliasError { .. }))
}

fn parse(text: &str, duplicate_keys: DuplicateKeyPolicy) -> Option<Value> {
    try_parse(text, duplicate_keys).ok()
}

fn try_parse(text: &str, duplicate_keys: DuplicateKeyPolicy) -> Result<Value, serde_saphyr::Error> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: LIMITS.header_depth,
            max_aliases: LIMITS.header_aliases,
            max_nodes: LIMITS.header_bytes,
        },
        duplicate_keys: duplicate_keys,
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options)
}

/// The fields, with the least leniency that a reader needs to get them.
pub(crate) fn fields(front: &str) -> (HeaderSyntax, Map<String, Value>) {
    use DuplicateKeyPolicy::{Error, LastWins};
    if front.len() > LIMITS.header_bytes {
        return (HeaderSyntax::Broken, Map::new());
    }
    let attempt = |syntax, text: &str, duplicates| match parse(text, duplicates)? {
        Value::Object(fields) => Some((syntax, fields)),
        Value::Null => Some((syntax, Map::new())),
        _ => None,
    };
    let repaired =
        LazyCell::new(|| quote_values(front, |value| value.contains(AWKWARD) || value.contains(": ")));
    let has_bare_colon = |value: &str| value.contains(": ") && !value.starts_with(['"', '\'']);
    attempt(HeaderSyntax::Yaml, front, Error)
        .or_else(|| attempt(HeaderSyntax::BareColons, &quote_values(front, has_bare_colon), Error))
        .or_else(|| attempt(HeaderSyntax::Repairable, &repaired, Error))
        .or_else(|| attempt(HeaderSyntax::RepeatedKeys, &repaired, LastWins))
        .or_else(|| attempt(HeaderSyntax::Tabs, &repaired.replace("\n\t", "\n  "), LastWins))
        .unwrap_or_else(|| (HeaderSyntax::Broken, by_line(front).into_iter().collect()))
}

/// What readers fall back on: each `key: value` line, and the `- item` lines after a bare key.
fn by_line(front: &str) -> Vec<(String, Value)> {
    let text = |value: &str| Value::from(line_header::unquoted(value.trim()));
    let (mut lines, mut pairs) = (front.lines().peekable(), Vec::new());
    while let Some(line) = lines.next() {
        let Some((key, value)) = line.split_once(':').filter(|_| !line.starts_with(char::is_whitespace))
        else {
            continue;
        };
        let items = std::iter::from_fn(|| lines.next_if(|line| line.trim_start().starts_with("- ")));
        let list = || items.map(|item| text(&item.trim_start()[2..])).collect();
        pairs.push((key.into(), if value.trim().is_empty() { list() } else { text(value) }));
    }
    pairs
}

fn read(front: &str, path: &ProjectPath) -> Header {
    let (syntax, fields) = fields(front);
    let present =
        |keys: &'static [&str]| keys.iter().filter_map(|key| Some((key.to_string(), fields.get(*key)?)));
    let text_of = |key: &str| match fields.get(key)? {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        value @ (Value::Number(_) | Value::Array(_)) => Some(value.to_string()),
        _ => None,
    };
    Header {
        syntax,
        fence: Fence::Plain,
        tokens: tokens::estimate(&format!("---\n{front}---\n")),
        globs: present(GLOB_KEYS).filter_map(|(key, value)| Some((key, globs(value)?))).collect(),
        line_globs: if syntax == HeaderSyntax::Yaml { BTreeMap::new() } else { line_globs(front) },
        switches: present(SWITCH_KEYS).map(|(key, value)| (key, switch(value))).collect(),
        name: text_of("name").map(|name| describe_name(&name, path)),
        description: text_of("description").map(|text| (utf16_length(&text), tokens::estimate(&text))),
        colon_in_list: fields.get("description").is_some_and(|value| value[0].is_object()),
        mistyped: present(TYPED_KEYS).filter(|(key, value)| !fits(key, value)).map(|(key, _)| key).collect(),
    }
}

fn fits(key: &str, value: &Value) -> bool {
    value.is_null()
        || match key {
            "name" | "description" | "argument-hint" => value.is_string(),
            "metadata" => value.is_object(),
            _ => value.is_boolean(),
        }
}

/// What lenient readers do on a second try: quote each top-level value that does not parse.
fn quote_values(front: &str, is_awkward: impl Fn(&str) -> bool) -> String {
    let repair = |line: &str| {
        let (key, value) = line.split_once(": ")?;
        let plain_key = key.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
        let needs_quotes = plain_key && is_awkward(value.trim()) && yaml(line).is_none();
        needs_quotes.then(|| format!("{key}: {}", Value::from(value.trim())))
    };
    front.lines().map(|line| repair(line).unwrap_or_else(|| line.into()) + "\n").collect()
}

fn line_globs(front: &str) -> BTreeMap<String, String> {
    let pairs = by_line(front).into_iter().rev().filter(|(key, _)| GLOB_KEYS.contains(&key.as_str()));
    pairs.map(|(key, value)| (key, value.as_str().unwrap_or_default().into())).collect()
}

fn globs(value: &Value) -> Option<Globs> {
    match value {
        Value::String(text) => Some(Globs::Text(text.clone())),
        Value::Array(items) => {
            Some(Globs::List(items.iter().filter_map(Value::as_str).map(String::from).collect()))
        }
        _ => None,
    }
}

fn switch(value: &Value) -> String {
    match value {
        Value::Bool(on) => on.to_string(),
        Value::String(text) if SWITCH_VALUES.contains(&text.as_str()) => text.clone(),
        Value::Array(items) => items.iter().map(switch).collect::<Vec<_>>().join(","),
        _ => "other".into(),
    }
}

pub(crate) fn describe_name(name: &str, path: &ProjectPath) -> Name {
    let word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    let is_symbol = |c: char| !c.is_alphanumeric() && !c.is_whitespace() && !"._:-".contains(c);
    let oddities = [
        (name.contains('.'), Oddity::Dot),
        (name.contains(':'), Oddity::Colon),
        (name.contains(is_symbol), Oddity::Symbol),
        (!name.is_ascii(), Oddity::NotAscii),
        (name.starts_with('-'), Oddity::LeadingHyphen),
        (!name.starts_with(char::is_alphanumeric), Oddity::OddStart),
        (!name.ends_with(char::is_alphanumeric), Oddity::OddEnd),
    ];
    Name {
        oddities: oddities.into_iter().filter_map(|(applies, oddity)| applies.then_some(oddity)).collect(),
        alias: (name != implied_name(path)).then(|| Digest::of(name).short()),
        irregular: !name.split('-').all(word),
        too_long: name.chars().count() > NAME_LENGTH,
        spaced: name.contains(char::is_whitespace),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(text: &str) -> Header {
        find(text, &"a/SKILL.md".parse().unwrap()).unwrap()
    }

    #[test]
    fn bom_and_crlf_read_like_a_clean_file() {
        let clean = header("---\npaths: db/**\nname: a\n---\nx");
        assert_eq!(header("\u{feff}---\r\npaths: db/**\r\nname: a\r\n---\r\nx"), clean);
        assert_eq!(clean.comma_globs("paths"), ["db/**"]);
    }

    #[test]
    fn the_fence_is_a_fact() {
        for (text, fence) in [
            ("---\nname: a\n---", Fence::Plain),
            ("---\nname: a\n--- \nx", Fence::Padded),
            (" ---\nname: a\n---\nx", Fence::Indented),
            ("\r\n---\r\nname: a\r\n---\r\nx", Fence::AfterBlankLine),
            ("---\rname: a\r---\rx", Fence::CarriageReturns),
        ] {
            assert_eq!((header(text).fence, header(text).name.is_some()), (fence, true));
        }
    }

    #[test]
    fn a_loose_header_takes_no_words_into_a_summary() {
        let project = crate::testing::audit(&[(".qwen/rules/a.md", "---\rpaths: secret words\r---\rx")]);
        assert!(project.inventory.sources[0].loose_header.is_some());
        assert!(!crate::stored::Summary::of(&project).to_json().contains("secret"));
    }

    #[test]
    fn a_bare_glob_or_colon_is_repairable() {
        let read = header("---\npaths: **/*.{a,b}, c/**\ndescription: Use for: x\n---\n");
        assert_eq!(read.syntax, HeaderSyntax::Repairable);
        assert_eq!(read.comma_globs("paths"), ["**/*.{a,b}", "c/**"]);
    }

    #[test]
    fn alias_bombs_and_deep_nesting_are_broken_headers() {
        let bomb: String = (0..40).map(|n| format!("k{}:\n  &k{0} [*k{n}, *k{n}, *k{n}]\n", n + 1)).collect();
        assert_eq!(header(&format!("---\nk0:\n  &k0 [x]\n{bomb}---\n")).syntax, HeaderSyntax::Broken);
        let deep = format!("---\na:\n  {}{}\n---\n", "[".repeat(5000), "]".repeat(5000));
        assert_eq!(header(&deep).syntax, HeaderSyntax::Broken);
    }
}
