//! A token estimate that needs no vocabulary.
//!
//! The text is cut roughly where `o200k_base` cuts it before merging, and each kind of piece has an
//! average cost. `tests/tokens` fits those costs by least squares and measures the error.
//! They are fitted to English, Russian and Chinese Markdown; other scripts get a rougher guess.

/// Something in a text that costs tokens.
#[derive(Clone, Copy)]
enum Cost {
    /// An ASCII word after a space: mostly prose, which the vocabulary knows best.
    Word,
    /// Each letter of such a word after its seventh.
    WordTail,
    /// Any other ASCII word, or hump of a camel-case name.
    Name,
    /// Each letter of such a name after its fourth.
    NameTail,
    /// Each ASCII capital after a word's first.
    Capital,
    CyrillicWord,
    /// Each letter of a Cyrillic word after its third.
    CyrillicTail,
    /// A Cyrillic capital inside a word.
    CyrillicCapital,
    /// A letter of any other alphabet, or an accented one.
    Letter,
    /// A Chinese, Japanese or Korean character.
    Ideograph,
    IdeographRun,
    /// Up to three digits.
    Digits,
    /// One punctuation mark that a word takes as its prefix, as in `.rs`.
    Prefix,
    Punctuation,
    /// Each change of mark in a run of punctuation, after the first.
    PunctuationChange,
    /// Line breaks, unless punctuation before them takes them in.
    LineBreak,
    /// White space that the next piece does not take in.
    Gap,
    /// A dash, arrow, full-width mark or the like.
    Symbol,
    Emoji,
    /// Each repeat of a mark or symbol, as in a ruled line.
    Repeat,
}

const COSTS: usize = Cost::Repeat as usize + 1;

/// Thousandths of a token for each [`Cost`], in order.
const WEIGHTS: [u64; COSTS] =
    [969, 104, 1188, 32, 272, 832, 217, 1392, 868, 585, 880, 1182, 201, 961, 318, 982, 772, 1105, 3445, 198];

/// Estimates how many `o200k_base` tokens `text` takes. A byte order mark and the kind of line
/// ending make no difference.
pub fn estimate(text: &str) -> u32 {
    weigh(&count(text), &WEIGHTS)
}

pub(super) fn weigh(counts: &[u64; COSTS], weights: &[u64; COSTS]) -> u32 {
    let thousandths: u64 = counts.iter().zip(weights).map(|(n, w)| n * w).sum();
    u32::try_from(thousandths.div_ceil(1000)).unwrap_or(u32::MAX)
}

/// How often each [`Cost`] occurs in `text`.
pub(super) fn count(text: &str) -> [u64; COSTS] {
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text).as_bytes();
    let mut counts = [0; COSTS];
    let mut add = |cost: Cost, n: usize| counts[cost as usize] += n as u64;
    let mut previous = Class::Break;
    while let Some(&first) = rest.first() {
        let class = Class::of(first);
        let len = match class {
            Class::Upper | Class::Lower => {
                let capitals = Class::Upper.run(rest);
                let len = capitals + Class::Lower.run(&rest[capitals..]);
                let (word, tail, free) = match previous {
                    Class::Space => (Cost::Word, Cost::WordTail, 7),
                    _ => (Cost::Name, Cost::NameTail, 4),
                };
                add(word, 1);
                add(tail, len.saturating_sub(free));
                add(Cost::Capital, capitals.saturating_sub(1));
                len
            }
            Class::Cyrillic => {
                let mut letters = 0;
                for letter in rest.chunks_exact(2).take_while(|c| Class::of(c[0]) == class) {
                    let capital = letter[0] == 0xd0 && letter[1] < 0xb0;
                    add(Cost::CyrillicCapital, usize::from(capital && letters > 0));
                    letters += 1;
                }
                add(Cost::CyrillicWord, 1);
                add(Cost::CyrillicTail, letters.max(3) - 3);
                letters * 2
            }
            Class::Letter => {
                add(Cost::Letter, 1);
                first.leading_ones() as usize
            }
            Class::Wide if is_ideograph(rest) => {
                let n = rest.chunks_exact(3).take_while(|c| is_ideograph(c)).count();
                add(Cost::IdeographRun, 1);
                add(Cost::Ideograph, n);
                n * 3
            }
            Class::Wide | Class::Symbol => {
                let width = first.leading_ones() as usize;
                let symbol = &rest[..width];
                let n = rest.chunks_exact(width).take_while(|c| *c == symbol).count();
                add(if width == 4 { Cost::Emoji } else { Cost::Symbol }, 1);
                add(Cost::Repeat, n - 1);
                n * width
            }
            Class::Digit => {
                let len = class.run(rest);
                add(Cost::Digits, len.div_ceil(3));
                add(Cost::Gap, usize::from(previous == Class::Space));
                len
            }
            Class::Mark => {
                let len = class.run(rest);
                let next = rest.get(len).map(|&byte| Class::of(byte));
                let word_follows = matches!(next, Some(Class::Upper | Class::Lower));
                if len == 1 && word_follows && previous != Class::Space {
                    add(Cost::Prefix, 1);
                } else {
                    let changes = rest[..len].windows(2).filter(|w| w[0] != w[1]).count();
                    add(Cost::Punctuation, 1);
                    add(Cost::PunctuationChange, changes.saturating_sub(1));
                    add(Cost::Repeat, len - 1 - changes);
                }
                len
            }
            Class::Space => {
                let len = class.run(rest);
                add(Cost::Gap, usize::from(len > 1));
                len
            }
            Class::Break => {
                let taken_in = matches!(previous, Class::Mark | Class::Symbol);
                add(Cost::LineBreak, usize::from(!taken_in));
                class.run(rest)
            }
        };
        previous = if class == Class::Wide && !is_ideograph(rest) { Class::Symbol } else { class };
        rest = &rest[len..];
    }
    counts
}

/// What the first byte of a UTF-8 character says about it.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    Lower,
    Digit,
    Space,
    Break,
    Mark,
    Cyrillic,
    Letter,
    /// U+3000 to U+DFFF: East Asian scripts and their punctuation.
    Wide,
    Symbol,
}

impl Class {
    fn of(byte: u8) -> Self {
        const TABLE: [Class; 256] = {
            let mut table = [Class::Mark; 256];
            let mut byte = 0;
            while byte < table.len() {
                table[byte] = match byte as u8 {
                    b'A'..=b'Z' => Class::Upper,
                    b'a'..=b'z' => Class::Lower,
                    b'0'..=b'9' => Class::Digit,
                    b' ' | b'\t' => Class::Space,
                    b'\n' | b'\r' => Class::Break,
                    0..=0x7f => Class::Mark,
                    0xd0..=0xd3 => Class::Cyrillic,
                    0xc3..=0xe1 => Class::Letter,
                    0xe3..=0xed => Class::Wide,
                    _ => Class::Symbol,
                };
                byte += 1;
            }
            table
        };
        TABLE[usize::from(byte)]
    }

    /// How many bytes at the start are of this ASCII class.
    fn run(self, bytes: &[u8]) -> usize {
        bytes.iter().take_while(|&&b| Self::of(b) == self).count()
    }
}

/// Whether the first character is wide, and not in the punctuation block U+3000 to U+303F.
fn is_ideograph(bytes: &[u8]) -> bool {
    Class::of(bytes[0]) == Class::Wide && !bytes.starts_with(&[0xe3, 0x80])
}

#[cfg(test)]
mod tests {
    use super::estimate;

    /// Each text with its true `o200k_base` count.
    const SAMPLES: [(&str, u32); 4] = [
        (
            "# Testing\n\nRun the whole suite before you commit. Keep each change small, and \
             explain why it is needed.\n\n- Never edit generated files.\n- Ask before adding a \
             dependency.\n",
            36,
        ),
        (
            "Build with `cargo build --release`, then:\n\n```ts\nconst port = readConfig(\"app.json\")\
             .port ?? 8080;\nif (port > 1024) {\n  startServer({ port });\n}\n```\n",
            46,
        ),
        (
            "# Правила\n\nПеред коммитом запускай все тесты. Не меняй сгенерированные файлы и \
             объясняй, зачем нужно каждое изменение. Новые зависимости добавляй только после \
             обсуждения.\n",
            44,
        ),
        (
            "# 规则\n\n提交之前请运行全部测试。不要修改自动生成的文件，并说明每次改动的原因。\
             添加新的依赖之前，需要先和团队讨论。\n",
            37,
        ),
    ];

    #[test]
    fn short_texts_are_within_fifteen_percent() {
        for (text, truth) in SAMPLES {
            let guess = estimate(text);
            assert!(guess.abs_diff(truth) * 100 <= truth * 15, "{guess} for {truth}: {text}");
        }
    }

    #[test]
    fn empty_text_is_free() {
        assert_eq!(estimate(""), 0);
        assert_eq!(estimate("\u{feff}"), 0);
    }

    #[test]
    fn line_endings_and_byte_order_mark_do_not_count() {
        for (text, _) in SAMPLES {
            let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            assert_eq!(estimate(&windows), estimate(text));
        }
    }

    #[test]
    fn every_character_is_stepped_over_whole() {
        for c in (char::MIN..=char::MAX).step_by(61) {
            assert!(estimate(&format!("{c}я{c}{c}字{c}a{c}")) >= 3, "{c:?}");
        }
    }
}
