//! Finds claims that cannot both be followed. An index of words brings them together, so that no claim is
//! held against more than a few others.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::clause::Force;
use super::words::{Role, id_of};
use super::{About, Claim, Subject};
use crate::findings::study::Guide;
use crate::order::Order;

/// How many claims of one scope are remembered for each word or setting.
const REMEMBERED: usize = 48;
/// Alone, these say too little to be a subject.
#[rustfmt::skip]
const VAGUE: &[&str] = &[
    "test", "file", "commit", "edit", "build", "check", "type", "name", "function", "error", "import",
    "format", "read", "pr", "component", "dependency", "ask", "delete", "document", "pattern", "tool",
    "script", "push", "work", "command",
];

static VAGUE_IDS: LazyLock<Vec<u64>> = LazyLock::new(|| VAGUE.iter().map(|word| id_of(word)).collect());
static MANUAL: LazyLock<u64> = LazyLock::new(|| id_of("manual"));

/// Two claims, each as the position of its guide and its line. The first is in the outer scope.
pub(in crate::findings) struct Clash {
    pub first: (usize, u32),
    pub second: (usize, u32),
    pub cause: &'static str,
    pub readers: Vec<&'static str>,
}

#[derive(PartialEq, Eq, Hash, Clone, Copy)]
enum Key {
    Setting(super::Setting),
    Word(u64, bool),
}

/// The claims of one scope, each with the position of its guide.
type Index<'a> = FxHashMap<Key, Vec<(usize, &'a Claim)>>;

pub(in crate::findings) fn clashes(guides: &[Guide<'_>]) -> Vec<Clash> {
    let mut order: Vec<_> = (0..guides.len()).filter(|at| !guides[*at].reach.readers.is_empty()).collect();
    order.order_by_key(|at| &guides[*at].reach.scope);
    let mut scopes: FxHashMap<&str, Index<'_>> = FxHashMap::default();
    let mut found = Vec::new();
    for position in order {
        let guide = &guides[position];
        let mut own = scopes.remove(guide.reach.scope.as_str()).unwrap_or_default();
        let outer: Vec<_> =
            guide.reach.scope.lineage().iter().rev().filter_map(|scope| scopes.get(scope.as_str())).collect();
        for claim in &guide.claims {
            let indexes = std::iter::once(&own).chain(outer.iter().copied());
            let mut earlier = indexes
                .flat_map(|index| keys(claim, !claim.is_against).filter_map(|key| index.get(&key)))
                .flatten();
            found.extend(earlier.find_map(|(at, other)| {
                let cause =
                    conflict(other, claim).filter(|_| *at != position || other.block != claim.block)?;
                let readers = guides[*at].readers_with(guide);
                (!readers.is_empty()).then_some(Clash {
                    first: (*at, other.line),
                    second: (position, claim.line),
                    cause,

                    readers,
                })
            }));
            for key in keys(claim, claim.is_against) {
                let known = own.entry(key).or_default();
                if known.len() < REMEMBERED {
                    known.push((position, claim));
                }
            }
        }
        scopes.insert(&guide.reach.scope, own);
    }
    found
}

fn keys(claim: &Claim, is_against: bool) -> impl Iterator<Item = Key> {
    let (setting, words) = match &claim.about {
        About::Setting(setting, _) => (Some(Key::Setting(*setting)), &[][..]),
        About::Subject(subject) => (None, &subject.all[..]),
    };
    setting.into_iter().chain(words.iter().map(move |word| Key::Word(*word, is_against)))
}

fn conflict(a: &Claim, b: &Claim) -> Option<&'static str> {
    let (one, other) = (a.field, b.field);
    if one.languages != 0 && other.languages != 0 && one.languages & other.languages == 0 {
        return None;
    }
    let (pro, con) = if a.is_against { (b, a) } else { (a, b) };
    match (&pro.about, &con.about) {
        _ if pro.is_against => None,
        (About::Setting(setting, wanted), About::Setting(_, value)) => {
            // What a sentence about a language is for is the setting itself, and no corner of it.
            let is_comparable = setting.name.ends_with("language") || one.corners == other.corners;
            let differs = if con.is_against { value.covers(*wanted) } else { value.excludes(*wanted) };
            (differs && is_comparable && one.paths == other.paths && a.is_conditional == b.is_conditional)
                .then_some(setting.name)
        }
        (About::Subject(wanted), About::Subject(banned)) => {
            is_same_subject((pro, wanted), (con, banned)).then_some("opposite")
        }
        _ => None,
    }
}

fn is_same_subject((pro, wanted): (&Claim, &Subject), (con, banned): (&Claim, &Subject)) -> bool {
    // Bits that only one side has are at least as many words.
    if (wanted.bits & !banned.bits).count_ones().min((banned.bits & !wanted.bits).count_ones()) > 1 {
        return false;
    }
    let beyond =
        |own: &[u64], other: &[u64]| own.iter().filter(|word| other.binary_search(word).is_err()).count();
    let (only_wanted, only_banned) = (beyond(&wanted.all, &banned.all), beyond(&banned.all, &wanted.all));
    let shared = wanted.all.len() - only_wanted;
    let (wanted_core, banned_core) = (beyond(&wanted.core, &banned.all), beyond(&banned.core, &wanted.all));
    let verbs = [wanted.light_verb, banned.light_verb];
    let is_vague =
        || shared == 1 && wanted.all.iter().any(|word| banned.all.contains(word) && VAGUE_IDS.contains(word));
    if (verbs.contains(&Some(Role::Add)) && verbs.contains(&Some(Role::Run))) || is_vague() {
        return false;
    }
    let is_only_manual = only_banned == 1 && banned.all.contains(&MANUAL) && !wanted.all.contains(&MANUAL);
    // To detect a thing is not to make one.
    let does_something_else = wanted.verb.is_some_and(|verb| !banned.all.contains(&verb));
    let cores_meet = beyond(&wanted.core, &banned.core) < wanted.core.len();
    match (only_wanted, only_banned - usize::from(is_only_manual && shared >= 2)) {
        (0, 0) => pro.is_conditional == con.is_conditional || shared >= 2,
        _ if !(pro.is_brief && con.is_brief) => false,
        _ if does_something_else || !cores_meet || pro.field.paths != con.field.paths => false,
        // A general ban, and an order to do a case of it.
        (_, 0) => {
            let is_firm = con.force >= Force::Orders && !con.is_contrast;
            !con.is_conditional
                && match shared {
                    1 => is_firm && wanted_core == 0 && only_wanted <= 3 && !pro.is_conditional,
                    2 => {
                        wanted_core <= 1
                            && (is_firm || pro.force == Force::Absolute)
                            && (!pro.is_conditional || pro.force == Force::Absolute)
                    }
                    _ => wanted_core <= 2 && only_wanted <= 3,
                }
        }
        // A general order, and a ban on a case of it. That is mostly a refinement.
        (0, _) => {
            !con.is_conditional
                && !pro.is_conditional
                && match shared {
                    1 => {
                        pro.force == Force::Absolute
                            && con.force == Force::Absolute
                            && banned_core == 0
                            && only_banned == 1
                            && !is_only_manual
                    }
                    2 => pro.force == Force::Absolute && banned_core == 0,
                    _ => banned_core == 0 && only_banned <= 2,
                }
        }
        // Each has words of its own, so only a long shared subject will do.
        _ => {
            wanted_core + banned_core == 0
                && shared >= 3
                && only_wanted + only_banned <= 3
                && !con.is_conditional
                && !pro.is_conditional
                && pro.force == Force::Absolute
                && con.force == Force::Absolute
        }
    }
}
