//! Settings that have one value at a time, and the value that a clause gives one.

use super::clause::{Clause, Force};
use super::words::{Role, Word};
use crate::order::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::findings) enum Value {
    Named(&'static str),
    /// Spaces of some width, or of none that is stated.
    Spaces(Option<u32>),
    Number(u32),
    Version {
        major: u32,
        minor: Option<u32>,
        or_later: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::findings) struct Setting {
    /// The cause of a finding about it.
    pub name: &'static str,
    /// Which one of its kind: the ecosystem, the runtime, or what is named or written.
    pub of: &'static str,
}

pub(in crate::findings) const SCRIPT_MANAGERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
/// A setting whose values are also subjects that can be forbidden.
pub(super) const EXPORT_STYLE: &str = "export_style";
const TOOLS: &[(&str, &[&str])] = &[
    ("package_manager", SCRIPT_MANAGERS),
    ("package_manager", &["pip", "uv", "poetry", "pipenv", "conda", "pdm"]),
    ("test_runner", &["jest", "vitest", "mocha", "jasmine"]),
    ("test_runner", &["pytest", "unittest"]),
    ("test_runner", &["rspec", "minitest"]),
    ("test_runner", &["xunit", "nunit", "mstest"]),
];
#[rustfmt::skip]
const LANGUAGES: &[&str] = &[
    "english", "russian", "chinese", "german", "spanish", "french", "japanese", "korean", "portuguese",
    "ukrainian",
];
const CASES: &[&str] = &["camelcase", "snake_case", "pascalcase", "kebab"];
#[rustfmt::skip]
const NAMED_THINGS: &[&str] = &[
    "file", "folder", "variable", "function", "method", "class", "constant", "component", "table",
    "column", "branch",
];
const RUNTIMES: &[&str] = &["node", "python", "go", "java", "ruby", "php", "rust"];
/// A clause with more words than this that no lexicon knows is about something else.
const STRANGERS: usize = 4;

fn is_stranger(word: &Word) -> bool {
    word.concept.is_empty() && word.number.is_none()
}

pub(super) fn is_cue(concept: &str) -> bool {
    const OTHERS: &[&str] =
        &["quote", "lf", "crlf", "export", "indent", "tab", "space", "line", "wrap", "coverage"];
    let tools = TOOLS.iter().map(|(_, tools)| *tools);
    tools.chain([LANGUAGES, CASES, RUNTIMES, OTHERS]).any(|list| list.contains(&concept))
}

/// Each setting that the clause gives a value, or forbids one.
pub(super) fn read(clause: &Clause, text: &str) -> Vec<(Setting, Value)> {
    let mut found = Vec::new();
    if clause.is_restated || !clause.words().any(|word| word.is_cue) {
        return found;
    }
    let words: Vec<_> = clause.words().collect();
    let has = |concept: &str| words.iter().any(|word| word.concept == concept);
    let among = |list: &'static [&str]| -> Vec<&'static str> {
        list.iter().copied().filter(|name| has(name)).collect()
    };
    let strangers = words.iter().filter(|word| is_stranger(word)).count();
    if strangers > STRANGERS {
        return found;
    }
    // Several values at once are a choice, unless all are forbidden.
    let mut name = |name, of, values: Vec<&'static str>| {
        if values.len() == 1 || clause.is_against {
            found.extend(values.into_iter().map(|value| (Setting { name, of }, Value::Named(value))));
        }
    };
    let is_order = clause.force > Force::Permits;
    for (setting, tools) in
        TOOLS.iter().filter(|(_, tools)| words.iter().any(|word| tools.contains(&word.concept)))
    {
        // A command shows a tool at work, and says nothing of the others.
        let is_command = |pair: &[&Word]| {
            tools.contains(&pair[0].concept)
                && pair[0].is_code
                && pair[1].is_code
                && !text[pair[0].offset..pair[1].offset.max(pair[0].offset)].contains('`')
        };
        let in_command = words.windows(2).any(is_command);
        let (names_it, is_its_job) = match *setting {
            "package_manager" => (has("manager"), has("dependency") || (has("install") && strangers == 0)),
            _ => (has("runner"), has("test")),
        };
        let is_chosen =
            clause.light_verb == Some(Role::Use) || clause.is_exclusive || clause.force == Force::Absolute;
        let is_stated = match (in_command, clause.is_against) {
            (true, true) => strangers == 0 && is_its_job | has("install"),
            (true, false) => is_order && is_its_job && strangers <= 1,
            (false, true) => strangers <= 1 && !has("edit") && !has("file"),
            (false, false) => {
                names_it || (is_its_job && (is_order || strangers <= 1)) || (is_chosen && strangers <= 1)
            }
        };
        // An "npm package" is a kind of product, whatever installs it.
        let is_product = words.windows(2).any(|pair| {
            tools.contains(&pair[0].concept)
                && !pair[1].is_code
                && text[pair[0].offset..].split(' ').nth(1).is_some_and(|next| next.starts_with("package"))
        });
        if is_stated && (names_it || !is_product) {
            name(setting, tools[0], among(tools));
        }
    }
    if has("quote") {
        name("quotes", "", among(&["single", "double"]));
    }
    let is_general =
        words.iter().all(|word| matches!(word.concept, "export" | "named" | "default" | "module" | "file"));
    if is_order && is_general && has("export") && !clause.is_against {
        name(EXPORT_STYLE, "", among(&["named", "default"]));
    }
    if is_order || has("line") {
        name("line_ends", "", among(&["lf", "crlf"]));
    }
    let topics = [
        ("reply", "reply_language"),
        ("comment", "comment_language"),
        ("commit", "commit_language"),
        ("document", "documentation_language"),
    ];
    if words.iter().any(|word| LANGUAGES.contains(&word.concept)) {
        topics
            .iter()
            .filter(|(topic, _)| has(topic))
            .for_each(|(_, setting)| name(setting, "", among(LANGUAGES)));
    }
    if strangers <= 2 && words.iter().any(|word| CASES.contains(&word.concept)) {
        let things = among(NAMED_THINGS);
        // "Component files" are neither all components nor all files.
        let is_compound = words
            .windows(2)
            .any(|pair| pair.iter().all(|word| things.contains(&word.concept)) && pair[1].concept == "file");
        things
            .iter()
            .filter(|_| !is_compound && strangers == 0)
            .for_each(|thing| name("naming", thing, among(CASES)));
    }
    let plain = |name| Setting { name, of: "" };
    found.extend(indentation(clause, &words, strangers).map(|value| (plain("indentation"), value)));
    let mut numbers = words.iter().filter_map(|word| word.number).map(|(number, _)| number);
    if let (Some(number), None) = (numbers.next(), numbers.next()) {
        let is_width = has("line") && (has("character") || has("column") || has("length"))
            || has("wrap") && has("column");
        let counts_lines = words.windows(2).any(|pair| pair[0].number.is_some() && pair[1].concept == "line");
        if is_width && !counts_lines && (60..=240).contains(&number) {
            found.push((plain("line_width"), Value::Number(number)));
        } else if has("coverage") && strangers <= 1 && (30..=100).contains(&number) {
            found.push((plain("coverage"), Value::Number(number)));
        }
    }
    found.extend(version(clause, &words, text));
    found
}

fn indentation(clause: &Clause, words: &[&Word], strangers: usize) -> Option<Value> {
    let position = |concept: &str| words.iter().position(|word| word.concept == concept);
    let number =
        words.iter().find_map(|word| word.number).map(|(number, _)| number).filter(|number| *number <= 8);
    let is_plain_order = strangers == 0 && (clause.force > Force::None || number.is_some());
    let is_alone = words.iter().all(|word| word.number.is_some() || matches!(word.concept, "tab" | "space"));
    let is_about_code = strangers <= 2 && position("item").is_none();
    if !is_about_code || (position("indent").is_none() && !(is_plain_order && (is_alone || number.is_some())))
    {
        return None;
    }
    match (position("tab"), position("space")) {
        (Some(_), None) => Some(Value::Named("tab")),
        (None, Some(_)) => Some(Value::Spaces(number)),
        (None, None) if position("indent").is_some() && strangers == 0 => {
            number.map(|width| Value::Spaces(Some(width)))
        }
        _ => None,
    }
}

/// A requirement, and not a remark on what some version brought.
fn version(clause: &Clause, words: &[&Word], text: &str) -> Option<(Setting, Value)> {
    let mut telling: Vec<_> =
        words.iter().filter(|word| !matches!(word.concept, "version" | "runtime")).collect();
    telling.order_by_key(|word| word.offset);
    let at = telling
        .windows(2)
        .position(|pair| RUNTIMES.contains(&pair[0].concept) && pair[1].number.is_some())?;
    let (runtime, (major, minor)) = (telling[at].concept, telling[at + 1].number?);
    let is_plausible = match runtime {
        "node" | "java" => (6..60).contains(&major),
        _ => major < 10 && minor.is_some(),
    };
    let strangers = |words: &[&&Word]| words.iter().filter(|word| is_stranger(word)).count();
    let has_second = telling.get(at + 2).is_some_and(|word| word.number.is_some());
    let is_remark = strangers(&telling[..at]) > 1
        || strangers(&telling[at..]) > 1
        || clause.is_conditional
        || words.iter().any(|word| word.concept == "fail");
    let number = telling[at + 1].offset;
    let (before, after) = (
        &text[telling[at].offset..number],
        text[number..].trim_start_matches(|c: char| c.is_ascii_digit() || ".vx`".contains(c)),
    );
    let or_later = before.contains(['>', '≥', '^'])
        || after.starts_with('+')
        || words.iter().any(|word| {
            word.concept == "runtime" && !text[word.offset..].to_lowercase().starts_with("runtime")
        });
    let minor = minor.filter(|_| !matches!(runtime, "node" | "java"));
    (is_plausible && !has_second && !is_remark && !clause.is_against).then_some((
        Setting { name: "runtime_version", of: runtime },
        Value::Version { major, minor, or_later },
    ))
}

impl Value {
    /// Whether nobody could have both.
    pub(super) fn excludes(self, other: Self) -> bool {
        use Value::{Spaces, Version};
        match (self, other) {
            (Spaces(a), Spaces(b)) => a.is_some() && b.is_some() && a != b,
            (
                Version { major, minor, or_later },
                Version { major: other, minor: other_minor, or_later: other_later },
            ) => {
                let (a, b) = ((major, minor), (other, other_minor));
                match (or_later, other_later) {
                    (true, false) => b < a,
                    (false, true) => a < b,
                    _ => a != b,
                }
            }
            _ => self != other,
        }
    }

    /// Whether a ban on this value covers the other.
    pub(super) fn covers(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Spaces(None), Self::Spaces(_)))
    }
}
