//! The order of JavaScript's `localeCompare`, for file names in Latin and Cyrillic letters.
//! A full collator with its tables would be larger than the rest of the viewer.

/// ASCII that is neither letter nor digit, in the order of the Unicode root collation.
const SYMBOLS: &str = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
const CYRILLIC: &str = "абвгґдђеєжзѕиіїйјклљмнњопрстћуўфхцчџшщъыьэюя";
const CYRILLIC_FIRST: &[&str] = &["ru", "uk", "be", "bg", "sr", "mk", "kk"];

/// Each accent, the small Latin, Greek and Cyrillic letters that have it first, and those letters bare.
/// Unicode's tables for all scripts would be a twentieth of the viewer's download.
const ACCENTED: &[(char, &str, &str)] = &[
    ('\u{300}', "àèìòùǹѐѝẁỳ", "aeiounеиwy"),
    ('\u{301}', "áéíóúýćĺńŕśźǵǽǿάέήίόύώѓќḱḿṕṥẃ", "aeiouyclnrszgæøαεηιουωгкkmpsw"),
    ('\u{302}', "âêîôûĉĝĥĵŝŵŷẑấầẩẫếềểễốồổỗ", "aeioucghjswyzaaaaeeeeoooo"),
    ('\u{303}', "ãñõĩũȭṍṏṹṽẽỹ", "anoiuooouvey"),
    ('\u{304}', "āēīōūǣȳӣӯḕḗḡṑṓṻ", "aeiouæyиуeegoou"),
    ('\u{306}', "ăĕğĭŏŭйўӂӑӗắằẳẵ", "aegiouиужаеaaaa"),
    ('\u{307}', "ċėġżǡȧȯȱḃḋḟḣṁṅṗṙṡṫẇẋẏẛ", "cegzaaoobdfhmnprstwxyſ"),
    ('\u{308}', "äëïöüÿǖǘǚǜǟȫΐΰϊϋёїӓӛӝӟӥӧӫӭӱӵӹḧḯẅẍẗ", "aeiouyuuuuaoιυιυеіаәжзиоөэучыhiwxt"),
    ('\u{309}', "ảẻỉỏủỷ", "aeiouy"),
    ('\u{30a}', "åůǻẘẙ", "auawy"),
    ('\u{30b}', "őűӳ", "ouу"),
    ('\u{30c}', "čďěľňřšťžǎǐǒǔǧǩǯǰȟṧ", "cdelnrstzaiougkʒjhs"),
    ('\u{30f}', "ȁȅȉȍȑȕѷ", "aeioruѵ"),
    ('\u{311}', "ȃȇȋȏȓȗ", "aeioru"),
    ('\u{31b}', "ơướờởỡợứừửữự", "ouooooouuuuu"),
    ('\u{323}', "ḅḍḥḳḷḹṃṇṛṝṣṩṭṿẉẓạậặẹệịọộụỵ", "bdhkllmnrrsstvwzaaaeeioouy"),
    ('\u{324}', "ṳ", "u"),
    ('\u{325}', "ḁ", "a"),
    ('\u{326}', "șț", "st"),
    ('\u{327}', "çģķļņŗşţȩḉḑḝḩ", "cgklnrstecdeh"),
    ('\u{328}', "ąęįųǫǭ", "aeiuoo"),
    ('\u{32d}', "ḓḙḽṋṱṷ", "delntu"),
    ('\u{32e}', "ḫ", "h"),
    ('\u{330}', "ḛḭṵ", "eiu"),
    ('\u{331}', "ḇḏḵḻṉṟṯẕẖ", "bdklnrtzh"),
];

/// A small letter without its accent, and that accent: its own, or else the mark that follows it.
fn split_accent(letter: char, mark: Option<char>) -> (char, Option<char>) {
    let mut all = ACCENTED.iter().flat_map(|(accent, letters, bare)| {
        letters.chars().zip(bare.chars()).map(|(whole, bare)| (whole, bare, Some(*accent)))
    });
    let is_it =
        |(whole, bare, accent): &(char, char, _)| *whole == letter || (*bare, *accent) == (letter, mark);
    let known = if letter.is_ascii() && mark.is_none() { None } else { all.find(is_it) };
    match known {
        // `й` is a letter of its own, unlike `ё` and `é`.
        Some((whole, ..)) if CYRILLIC.contains(whole) => (whole, None),
        Some((_, bare, accent)) => (bare, accent),
        None => (letter, mark),
    }
}

/// Letters decide first, then accents, then case, with lower case first.
pub(crate) fn key(name: &str, locale: Option<&str>) -> impl Ord + use<> {
    let cyrillic_first = locale
        .and_then(|locale| crate::config::language(locale).ok())
        .is_some_and(|language| CYRILLIC_FIRST.contains(&language.as_str()));
    let (mut letters, mut accents, mut capitals) = (Vec::new(), Vec::new(), Vec::new());
    let mut rest = name.chars().peekable();
    while let Some(written) = rest.next() {
        let lower = written.to_lowercase().next().unwrap_or(written);
        let marks = std::iter::from_fn(|| rest.next_if(|next| ('\u{300}'..='\u{36f}').contains(next)));
        let (base, accent) = split_accent(lower, marks.reduce(|first, _| first));
        letters.push(match (SYMBOLS.find(base), CYRILLIC.find(base)) {
            (Some(position), _) => (0, position),
            (_, Some(position)) => (if cyrillic_first { 3 } else { 5 }, position),
            _ if base.is_numeric() => (2, base as usize),
            _ if !base.is_alphabetic() => (1, base as usize),
            _ => (if base < 'Ѐ' { 4 } else { 6 }, base as usize),
        });
        // The acute sorts before the grave, against the order of their code points.
        accents.push(accent.map(|mark| (mark != '\u{301}', mark)));
        capitals.push(written != lower);
    }
    (letters, accents, capitals)
}

#[cfg(test)]
mod tests {
    use super::key;

    #[test]
    fn decomposed_names_sort_like_composed_ones() {
        assert!(key("e\u{301}И\u{306}е\u{308}", None) == key("éЙё", None));
        assert!(["e", "é", "è", "ea", "её", "ёж", "ик", "йа"].map(|name| key(name, None)).is_sorted());
    }
}
