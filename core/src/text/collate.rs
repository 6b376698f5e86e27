//! The order of JavaScript's `localeCompare`, for file names in Latin and Cyrillic letters.
//! A full collator with its tables would be larger than the rest of the viewer.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// ASCII that is neither letter nor digit, in the order of the Unicode root collation.
const SYMBOLS: &str = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
const CYRILLIC: &str = "абвгґдђеєжзѕиіїйјклљмнњопрстћуўфхцчџшщъыьэюя";
const CYRILLIC_FIRST: &[&str] = &["ru", "uk", "be", "bg", "sr", "mk", "kk"];

/// Letters decide first, then accents, then case, with lower case first.
pub(crate) fn key(name: &str, locale: Option<&str>) -> impl Ord + use<> {
    let cyrillic_first =
        locale.is_some_and(|locale| CYRILLIC_FIRST.iter().any(|code| locale.starts_with(code)));
    let (mut letters, mut accents, mut capitals) = (Vec::new(), Vec::new(), Vec::new());
    for written in name.nfc() {
        let lower = written.to_lowercase().next().unwrap_or(written);
        // `й` is a letter of its own, unlike `ё` and `é`.
        let parts: Vec<char> = if CYRILLIC.contains(lower) { vec![lower] } else { lower.nfd().collect() };
        let base = parts[0];
        letters.push(match (SYMBOLS.find(base), CYRILLIC.find(base)) {
            (Some(position), _) => (0, position),
            (_, Some(position)) => (if cyrillic_first { 3 } else { 5 }, position),
            _ if base.is_numeric() => (2, base as usize),
            _ if !base.is_alphabetic() => (1, base as usize),
            _ => (if base < 'Ѐ' { 4 } else { 6 }, base as usize),
        });
        // The acute sorts before the grave, against the order of their code points.
        let accent = parts.get(1).copied().filter(|mark| is_combining_mark(*mark));
        accents.push(accent.map(|mark| (mark != '\u{301}', mark)));
        capitals.push(written != lower);
    }
    (letters, accents, capitals)
}
