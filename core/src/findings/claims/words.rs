//! Cuts English and Russian prose into words, each with its stem and its part in an instruction.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Role {
    #[default]
    Word,
    /// A verb that says what is done, and so is part of the subject.
    Verb,
    // Verbs that add next to nothing to their object.
    Use,
    Add,
    Run,
    Filler,
    Describes,
    Auxiliary,
    Not,
    No,
    Never,
    Always,
    Must,
    Prefer,
    May,
    Avoid,
    Forbid,
    Omit,
    Instead,
    Without,
    Only,
    Where,
    /// It opens a limit only after a subject, unlike the `to` of "try to".
    Towards,
    /// After a subject, it says which ones are meant.
    Which,
    If,
    Except,
    Because,
    Example,
    And,
    Or,
    Comma,
    Colon,
    Open,
    Close,
    Stop,
    Question,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Word {
    pub role: Role,
    /// The same for every form of a word, and for its synonyms.
    pub id: u64,
    /// Its name in the lexicon, if it is there.
    pub concept: &'static str,
    /// The first two parts of a number or a version.
    pub number: Option<(u32, Option<u32>)>,
    pub offset: usize,
    /// In a form that can give an order.
    pub commands: bool,
    pub is_code: bool,
    pub is_russian: bool,
    pub is_path: bool,
    /// No setting is given a value without such a word.
    pub is_cue: bool,
    /// Its bits in a [`super::Field`].
    pub languages: u32,
    pub corners: u32,
}

/// Words by their checksums.
#[derive(Default)]
struct Lexicon {
    exact: FxHashMap<u64, Word>,
    stems: FxHashMap<u64, Word>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let (mut lexicon, mut by_stem) = (Lexicon::default(), false);
    for line in include_str!("lexicon.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut entries = line.split(' ');
        let label = entries.next().unwrap_or_default();
        by_stem |= label == "stemmed";
        let (role, number) =
            (label.parse().unwrap_or_default(), label.parse().ok().map(|value| (value, None)));
        for entry in entries {
            let (concept, forms) = entry.split_once('=').unwrap_or((entry, entry));
            let id = checksum(if number.is_some() { label } else { stem(concept) });
            let bit = |list: &[&str]| list.iter().position(|name| *name == concept).map_or(0, |at| 1 << at);
            let (languages, corners, is_cue) =
                (bit(super::LANGUAGES), bit(super::CORNERS), super::setting::is_cue(concept));
            let word = Word { role, id, concept, number, languages, corners, is_cue, ..Word::default() };
            for form in forms.split(',') {
                let commands = form.is_ascii()
                    && !form.ends_with("ing")
                    && matches!(role, Role::Verb | Role::Use | Role::Add | Role::Run);
                lexicon.exact.entry(checksum(form)).or_insert(Word { commands, ..word });
                if by_stem {
                    lexicon.stems.entry(checksum(stem(form))).or_insert(word);
                }
            }
        }
    }
    lexicon
});

/// FNV-1a, which unlike the hash tables' hasher is the same on every platform.
fn checksum(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub(super) fn id_of(concept: &str) -> u64 {
    checksum(stem(concept))
}

/// Longest first.
#[rustfmt::skip]
const RUSSIAN_ENDINGS: &[&str] = &[
    "ировать", "ируйте", "ировани", "овать", "ируем", "ирует", "ируй", "уйте", "айте", "яйте", "ейте",
    "иями", "ать", "ять", "ить", "еть", "ите", "ьте", "аем", "яем", "уем", "ает", "яет", "ует", "ают",
    "яют", "уют", "ого", "его", "ому", "ему", "ыми", "ими", "ами", "ями", "иях", "иев", "ием", "иям", "ай",
    "яй", "уй", "ая", "яя", "ое", "ее", "ые", "ие", "ый", "ий", "ой", "ую", "юю", "ых", "их", "ым", "им",
    "ом", "ем", "ах", "ях", "ам", "ям", "ов", "ев", "ей", "ия", "ии", "ию", "ут", "ят", "а", "я", "о", "е",
    "ы", "и", "у", "ю", "ь", "й",
];
/// In bytes: three letters, and six.
const SHORTEST_RUSSIAN_STEM: usize = 6;
const LONGEST_RUSSIAN_STEM: usize = 12;

fn stem(word: &str) -> &str {
    let without = |word: &'_ str, endings: &[&str], shortest: usize| {
        let rests = endings.iter().filter_map(|ending| word.strip_suffix(ending));
        rests.map(str::len).find(|length| *length >= shortest).unwrap_or(word.len())
    };
    if !word.is_ascii() {
        // The last step drops a vowel that comes and goes, as in `ошибки` and `ошибок`.
        let steps = [&["ся", "сь"][..], RUSSIAN_ENDINGS, &["ок", "ек", "к"]];
        let stem =
            steps.iter().fold(word, |word, endings| &word[..without(word, endings, SHORTEST_RUSSIAN_STEM)]);
        return &stem[..stem.floor_char_boundary(LONGEST_RUSSIAN_STEM)];
    }
    let word = match word.as_bytes() {
        [_, _, _, .., b'i', b'n', b'g', b's'] => &word[..word.len() - 1],
        _ => word,
    };
    let end = match word.as_bytes() {
        [.., b's', b's'] => word.len(),
        [_, _, _, .., b'i', b'e', b's' | b'd'] | [_, _, _, .., b'i', b'n', b'g'] => word.len() - 3,
        [_, _, _, .., b'e', b's' | b'd'] | [_, _, .., b'\'', b's'] => word.len() - 2,
        [_, _, _, .., b's' | b'e' | b'y'] => word.len() - 1,
        _ => word.len(),
    };
    match &word.as_bytes()[..end] {
        [_, _, .., a, b] if a == b && a.is_ascii_alphabetic() => &word[..end - 1],
        _ => &word[..end],
    }
}

fn commands_in_russian(word: &str, is_known_verb: bool) -> bool {
    let word = word.strip_suffix("ся").or(word.strip_suffix("сь")).unwrap_or(word);
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    (ends(&["ать", "ять", "ить", "еть", "ыть", "йте", "ите", "ьте", "ай", "яй", "уй", "аем", "яем", "уем"])
        && word != "случай")
        || (is_known_verb && ends(&["и", "ь", "ем", "им", "ет", "ют", "ут", "ят"]))
}

fn classify(lower: &str, is_code: bool) -> Word {
    let lexicon = &*LEXICON;
    let digits = lower.strip_prefix('v').unwrap_or(lower);
    if digits.starts_with(|c: char| c.is_ascii_digit()) {
        let mut parts = digits.split('.').map(|part| part.parse().ok());
        if let Some(first) = parts.next().flatten() {
            return Word {
                id: checksum(digits),
                number: Some((first, parts.next().flatten())),
                ..Word::default()
            };
        }
    }
    let exact = lexicon
        .exact
        .get(&checksum(lower))
        .filter(|word| !is_code || matches!(word.role, Role::Word | Role::Verb));
    let mut word = exact.copied().unwrap_or_else(|| {
        let id = checksum(stem(lower));
        lexicon.stems.get(&id).copied().unwrap_or(Word { id, ..Word::default() })
    });
    word.is_russian = matches!(lower.as_bytes(), [0xd0 | 0xd1, ..]);
    word.is_path = is_code && lower.as_bytes().contains(&b'/');
    if is_code {
        (word.role, word.commands) = (Role::Word, false);
    } else if word.is_russian
        && matches!(word.role, Role::Word | Role::Verb | Role::Use | Role::Add | Role::Run)
    {
        word.commands = commands_in_russian(lower, word.role != Role::Word);
    }
    word
}

/// Replaces `words` with those of `text`. What is in backticks or quotes gives no orders.
pub(super) fn read(text: &str, words: &mut Vec<Word>) {
    words.clear();
    let (mut lower, mut at) = (String::new(), 0);
    let (mut in_code, mut in_quotes, mut in_brackets) = (false, false, false);
    while let Some(c) = text[at..].chars().next() {
        let offset = at;
        if c == ' ' {
            at += 1;
            continue;
        }
        if c.is_alphanumeric() || matches!(c, '❌' | '🚫' | '⛔' | '✅') {
            at = word_end(text, at, in_code);
            lower.clear();
            match &text[offset..at] {
                ascii if ascii.is_ascii() => {
                    lower.push_str(ascii);
                    lower.make_ascii_lowercase();
                }
                other => lower.extend(
                    other.chars().flat_map(char::to_lowercase).map(|c| if c == '’' { '\'' } else { c }),
                ),
            }
            let is_code = in_code || in_quotes;
            let word = match in_code && text[..offset].ends_with("--") {
                // A flag is not the word that it is named after.
                true => Word { id: !checksum(&lower), ..Word::default() },
                false => classify(&lower, is_code),
            };
            words.push(Word { offset, is_code, ..word });
            continue;
        }
        at += c.len_utf8();
        let is_spaced = || text[at..].chars().next().is_none_or(char::is_whitespace);
        let role = match c {
            '`' => {
                in_code = !in_code;
                continue;
            }
            // In code, markup tells `> text` from `**text**`.
            '>' | '*' | '!' | '[' | '#' | '|'
                if in_code && text[..offset].ends_with('`') && !text[at..].starts_with('=') =>
            {
                words.push(Word { id: c.into(), offset, is_code: true, ..Word::default() });
                continue;
            }
            _ if in_code => continue,
            '"' | '«' | '»' | '“' | '”' => {
                in_quotes = !in_quotes;
                continue;
            }
            _ if in_quotes => continue,
            ',' => Role::Comma,
            '/' => Role::Or,
            ':' | '|' => Role::Colon,
            '(' | ')' => {
                in_brackets = c == '(';
                if in_brackets { Role::Open } else { Role::Close }
            }
            '.' | ';' if in_brackets => continue,
            '?' => Role::Question,
            '.' if words.last().is_some_and(|word| word.role == Role::Example) => continue,
            '.' | '!' | ';' if is_spaced() => Role::Stop,
            '—' | '–' | '→' => Role::Colon,
            '-' if is_spaced() && text[..offset].ends_with([' ', '-']) => Role::Colon,
            '\n' if starts_anew(&text[at..], words) => Role::Stop,
            _ => continue,
        };
        words.push(Word { role, offset, ..Word::default() });
    }
}

/// Whether the line after a break is a statement of its own, and not wrapped text.
fn starts_anew(line: &str, before: &[Word]) -> bool {
    line.starts_with(|c: char| c.is_uppercase() || matches!(c, '❌' | '✅'))
        && before.last().is_some_and(|word| matches!(word.role, Role::Word | Role::Verb | Role::Close))
}

fn word_end(text: &str, start: usize, in_code: bool) -> usize {
    // Most words are plain letters up to a space.
    let plain =
        start + text.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    if plain > start
        && matches!(text.as_bytes().get(plain), None | Some(b' ' | b',' | b'`' | b'-' | b':' | b'\n'))
    {
        return plain;
    }
    let mut characters = text[start..].char_indices().peekable();
    let Some((_, first)) = characters.next() else { return start };
    while let Some((at, c)) = characters.next() {
        let joins = match c {
            _ if !first.is_alphanumeric() => false,
            _ if c.is_alphanumeric() => true,
            '_' | '#' => true,
            '+' => matches!(first, 'c' | 'C') && at < 3,
            '/' if in_code => true,
            '.' | '\'' | '’' => characters.peek().is_some_and(|(_, next)| next.is_alphanumeric()),
            _ => false,
        };
        if !joins {
            return start + at;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_and_synonyms_of_a_word_are_one() {
        for forms in [
            "dependency dependencies зависимостей",
            "mocks mocking моки",
            "ошибка ошибок ошибками errors",
            "прослойка прослойки прослойку",
        ] {
            let mut words = Vec::new();
            read(forms, &mut words);
            assert!(words.len() > 2 && words.iter().all(|word| word.id == words[0].id), "{words:?}");
        }
    }
}
