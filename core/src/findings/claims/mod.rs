//! What a guide tells the agent to do and not to do, in English and Russian. It goes by words and their
//! order, not by meaning, and says nothing of a sentence that it cannot read.

mod clash;
mod clause;
mod setting;
mod words;

pub(super) use clash::{Clash, clashes};
use clause::{Clause, Force, Frame};
pub(super) use setting::{SCRIPT_MANAGERS, Setting, Value};
use words::{Role, Word};

use super::page::{Form, Page};

pub(super) struct Claim {
    pub line: u32,
    pub is_against: bool,
    pub about: About,
    block: usize,
    force: Force,
    is_conditional: bool,
    is_contrast: bool,
    /// Its block is a bare rule. In a longer one, the rest of the text limits each clause.
    is_brief: bool,
    field: Field,
}

pub(super) enum About {
    Setting(Setting, Value),
    Subject(Subject),
}

pub(super) struct Subject {
    /// Word ids, sorted.
    core: Vec<u64>,
    /// With the words that limit it.
    all: Vec<u64>,
    /// One bit for each of `all`, to rule most pairs out at once.
    bits: u64,
    light_verb: Option<Role>,
    /// Without a light verb, the word that an order opens with.
    verb: Option<u64>,
}

/// The part of a project that a sentence or its headings name, as bits of the lists below.
#[derive(Clone, Copy, Default, PartialEq)]
struct Field {
    languages: u32,
    corners: u32,
    /// The sum of the ids of the paths that it names.
    paths: u64,
}

/// A rule for one of these may well be the rule for the whole project.
#[rustfmt::skip]
const LANGUAGES: &[&str] = &[
    "javascript", "python", "go", "java", "rust", "ruby", "php", "kotlin", "swift", "c#", "c++", "dart",
    "frontend", "backend",
];
/// A rule for one of these is an exception to the general one.
#[rustfmt::skip]
const CORNERS: &[&str] = &[
    "yaml", "json", "markdown", "makefile", "shell", "sql", "css", "html", "jsx", "toml", "xml", "e2e",
    "integration", "legacy", "global", "ci", "docker", "production", "title", "body", "docstring",
    "publish", "commit", "document", "comment", "database",
];
/// Longer than this, a clause explains more than it orders.
const LONGEST_SUBJECT: usize = 9;
const LONGEST_BARE_RULE: usize = 28;
/// No sentence of an instruction is this long, and reading one costs more than its length.
const LONGEST_SENTENCE: usize = 120;

/// What a heading or an introduction passes on to the blocks under it.
#[derive(Clone, Copy, Default)]
struct Setup {
    frame: Frame,
    field: Field,
    is_conditional: bool,
}

pub(super) fn read(page: &Page) -> Vec<Claim> {
    let (mut claims, mut words, mut clauses) = (Vec::new(), Vec::new(), Vec::new());
    let mut setups: Vec<Setup> = Vec::with_capacity(page.blocks.len());
    let mut leads = vec![false; page.blocks.len()];
    page.blocks.iter().flat_map(|block| block.lead.or(block.heading)).for_each(|at| leads[at] = true);
    for (position, block) in page.blocks.iter().enumerate() {
        let above = block.lead.or(block.heading).map(|at| setups[at]).unwrap_or_default();
        if block.is_code() {
            setups.push(above);
            continue;
        }
        words::read(&block.text, &mut words);
        setups.push(if leads[position] { setup(block.form, &block.text, &words, above) } else { above });
        let is_heading = matches!(block.form, Form::Heading(_));
        let opens_with = |roles: &[Role]| {
            words.first().is_some_and(|word| {
                roles.contains(&word.role) && word.concept.starts_with(char::is_alphabetic)
            })
        };
        // A tick or a cross before a call shows how to write it.
        let shows_call = words.get(1).is_some_and(|word| word.is_code)
            && clause::is_sign(&words[0])
            && matches!(words[0].role, Role::Never | Role::Must)
            && block.text.contains(")`");
        if above.frame == Frame::Examples
            || shows_call
            || (is_heading && !opens_with(&[Role::Never, Role::Always, Role::Auxiliary, Role::Avoid]))
        {
            continue;
        }
        let mut frame = match block.form {
            Form::Item => above.frame,
            // Which column a cell is in decides its sense.
            Form::Row if above.frame != Frame::Plain => continue,
            _ if is_heading => Frame::Mixed,
            _ => Frame::Plain,
        };
        clauses.clear();
        for sentence in words.split_inclusive(|word| matches!(word.role, Role::Stop | Role::Question)) {
            if sentence.len() <= LONGEST_SENTENCE
                && sentence.last().is_some_and(|word| word.role != Role::Question)
            {
                clause::read(sentence, std::mem::take(&mut frame), &mut clauses);
            }
        }
        let is_brief = words.len() <= LONGEST_BARE_RULE;
        let introduces = block.text.trim_end().ends_with(':');
        for clause in clauses.iter().filter(|clause| !clause.is_hedged) {
            let settings = setting::read(clause, &block.text);
            let subjects = if settings.iter().all(|(setting, _)| setting.name == setting::EXPORT_STYLE)
                && (block.form != Form::Row || clause.force == Force::Absolute)
                && !introduces
                && !above.is_conditional
            {
                subjects(clause)
            } else {
                Vec::new()
            };
            let settings = settings.into_iter().map(|(setting, value)| About::Setting(setting, value));
            claims.extend(settings.chain(subjects.into_iter().map(About::Subject)).map(|about| Claim {
                line: block.line_at(clause.offset),
                // A ceiling is the same whether it is ordered, or going past it is forbidden.
                is_against: clause.is_against && !matches!(about, About::Setting(_, Value::Number(_))),
                is_conditional: clause.is_conditional
                    || above.is_conditional
                    || (clause.is_exclusive
                        && !clause.limits.is_empty()
                        && matches!(about, About::Subject(_))),
                about,
                block: position,
                force: clause.force,
                is_contrast: clause.is_contrast,
                is_brief,
                field: above.field.with(clause.words()),
            }));
        }
    }
    claims
}

fn setup(form: Form, text: &str, words: &[Word], above: Setup) -> Setup {
    let is_heading = matches!(form, Form::Heading(_));
    let mut sentences = words.split(|word| word.role == Role::Stop);
    let last = sentences.rfind(|sentence| !sentence.is_empty()).unwrap_or_default();
    let introduces = is_heading || form == Form::Row || text.trim_end().ends_with(':') || last.len() <= 4;
    if !introduces || above.frame == Frame::Examples {
        return above;
    }
    let has = |roles: &[Role]| last.iter().any(|word| roles.contains(&word.role));
    let lower = text.to_lowercase();
    let says = |parts: &[&str]| parts.iter().any(|part| lower.contains(part));
    let topics = last.iter().filter(|word| matches!(word.role, Role::Word | Role::Verb)).count();
    let forbids = has(&[Role::Never, Role::Not, Role::Avoid, Role::Forbid])
        || says(&["don'ts", "don’ts", "запрет", "запрещ"]);
    let requires = has(&[Role::Always]) || (has(&[Role::Must]) && !has(&[Role::Not, Role::Never]));
    // "Never do this" opens a list of bans. "Do not use X" and "Not working?" open explanations.
    let is_bare_not = last
        .windows(2)
        .any(|pair| pair[0].role == Role::Not && pair[1].role == Role::Use && !pair[1].commands);
    let lists_bans = match has(&[Role::Forbid]) || last.last().is_some_and(|word| word.role == Role::Avoid) {
        true => topics <= 2,
        false => topics == 0 && !is_bare_not && !has(&[Role::If, Role::Where]),
    };
    let frame = match () {
        () if has(&[Role::Example]) || says(&["примеры", "sample"]) => Frame::Examples,
        () if forbids
            && (requires
                || has(&[Role::Or])
                || form == Form::Row
                || says(&["do and", "do's", "dos ", "do’s", "do &", "можно и"])) =>
        {
            Frame::Mixed
        }
        () if forbids && (lists_bans || says(&["don'ts", "запрет", "чего не", "что не"])) => {
            Frame::Forbidden
        }
        () if says(&["anti-pattern", "antipattern", "anti pattern", "антипаттерн"]) => {
            Frame::Forbidden
        }
        () if forbids
            || says(&["mistake", "pitfall", "wrong", "bad", "incorrect", "red flag", "ошибки", "плохо"]) =>
        {
            Frame::Mistakes
        }
        () if requires && topics == 0 => Frame::Required,
        () if is_heading || has(&[Role::Auxiliary, Role::Instead]) => Frame::Plain,
        () => above.frame,
    };
    // A title names the project, and no part of it.
    let field = if form == Form::Heading(1) { above.field } else { above.field.with(last.iter()) };
    Setup { frame, field, is_conditional: above.is_conditional || has(&[Role::If]) }
}

impl Field {
    fn with<'a>(mut self, words: impl Iterator<Item = &'a Word>) -> Self {
        for word in words {
            self.languages |= word.languages;
            self.corners |= if word.is_code && word.concept == "ci" { 0 } else { word.corners };
            self.paths = self.paths.wrapping_add(if word.is_path { word.id } else { 0 });
        }
        self
    }
}

/// The whole subject and, where a ban lists several things, each of them.
fn subjects(clause: &Clause) -> Vec<Subject> {
    if clause.force == Force::None || clause.words().count() > LONGEST_SUBJECT + clause.label.len() {
        return Vec::new();
    }
    let ids = |words: &mut dyn Iterator<Item = &Word>| {
        let mut ids: Vec<_> = words.filter(|word| word.role != Role::Or).map(|word| word.id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    };
    let subject = |verb: Option<&Word>, words: &[Word]| Subject {
        core: ids(&mut verb.into_iter().chain(words)),
        all: ids(&mut verb.into_iter().chain(words).chain(&clause.limits)),
        bits: verb
            .into_iter()
            .chain(words)
            .chain(&clause.limits)
            .filter(|word| word.role != Role::Or)
            .fold(0, |bits, word| bits | 1 << (word.id >> 20 & 63)),
        light_verb: clause.light_verb,
        verb: verb
            .or(words.first())
            .filter(|_| clause.light_verb.is_none() && !clause.has_actor)
            .map(|word| word.id),
    };
    let mut subjects = vec![subject(None, &clause.subject)];
    let parts: Vec<_> =
        clause.subject.split(|word| word.role == Role::Or).filter(|part| !part.is_empty()).collect();
    let is_list = parts.iter().all(|part| part.len() <= 2 + usize::from(clause.is_against))
        && (clause.is_against || (clause.limits.is_empty() && parts.len() <= 3));
    if is_list && parts.len() > 1 && parts[0].len() > usize::from(clause.light_verb.is_none()) {
        let verb = clause.subject.first().filter(|word| word.commands && clause.light_verb.is_none());
        subjects.extend(parts.iter().map(|part| subject(verb.filter(|_| !part[0].commands), part)));
    }
    subjects.retain(|subject| !subject.core.is_empty());
    subjects
}
