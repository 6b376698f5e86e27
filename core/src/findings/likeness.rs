//! Which guides share most of their lines. An index of lines finds them, so no two texts are compared
//! unless they are alike.

use rustc_hash::FxHashMap;

use super::study::Guide;
use crate::agents;
use crate::text::{header, line_at};

/// A line is held against this many of the files that had it before, in the project and in its scope.
const HOLDERS: usize = 3;
const SHORTEST_LINE: usize = 6;
const FEWEST_SHARED: usize = 5;
const SAMPLE: usize = 64;

/// Two guides by their positions, the earlier first. They share half the lines of the shorter one.
pub(super) struct Likeness {
    pub first: usize,
    pub second: usize,
    pub shared: usize,
}

/// A checksum and the number of each distinct line of the body that says something, by checksum.
/// Spacing, punctuation and the case of ASCII letters do not count.
pub(super) fn lines(text: &str) -> Vec<(u64, u32)> {
    let body = header::split(text).1;
    let numbered = body.lines().zip(line_at(text, text.len() - body.len())..);
    let checksum = |(line, number): (&str, u32)| {
        let letters = line.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let (sum, length) = letters.fold((0_u64, 0), |(sum, length), byte| {
            (sum.wrapping_mul(257).wrapping_add((byte | 32).into()), length + 1)
        });
        (length >= SHORTEST_LINE).then_some((sum, number))
    };
    let mut lines: Vec<_> = numbered.filter_map(checksum).collect();
    lines.sort_unstable();
    lines.dedup_by_key(|(sum, _)| *sum);
    lines
}

fn has(lines: &[(u64, u32)], sum: u64) -> bool {
    lines.binary_search_by_key(&sum, |(sum, _)| *sum).is_ok()
}

pub(super) fn shared(a: &[(u64, u32)], b: &[(u64, u32)]) -> usize {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().filter(|(sum, _)| has(long, *sum)).count()
}

/// The numbers, in order, of the lines that `other` lacks. A line that names an agent or its files is
/// expected to differ, and is left out.
pub(super) fn only_in(text: &str, own: &[(u64, u32)], other: &[(u64, u32)]) -> Vec<u32> {
    let mut numbers: Vec<_> =
        own.iter().filter(|(sum, _)| !has(other, *sum)).map(|(_, line)| *line).collect();
    numbers.sort_unstable();
    let lines: Vec<_> = text.lines().collect();
    numbers.retain(|number| !names_an_agent(lines[*number as usize - 1]));
    numbers
}

fn names_an_agent(line: &str) -> bool {
    let is_name = |word: &str| {
        word.eq_ignore_ascii_case("agents")
            || agents::ALL.iter().any(|adapter| word.eq_ignore_ascii_case(adapter.id))
    };
    line.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word.len() > 3 && is_name(word))
}

pub(super) fn among(guides: &[Guide<'_>]) -> Vec<Likeness> {
    let mut scopes: FxHashMap<&str, u64> = FxHashMap::default();
    let mut holders: FxHashMap<u64, [u32; HOLDERS]> = FxHashMap::default();
    let mut found = Vec::new();
    for (second, guide) in guides.iter().enumerate() {
        let next = scopes.len() as u64 + 1;
        let scope = *scopes.entry(&guide.reach.scope).or_insert(next);
        let mut votes: FxHashMap<u32, usize> = FxHashMap::default();
        // The lowest checksums are a fair sample, and the same one in files that are alike.
        for (sum, _) in guide.page.lines.iter().take(SAMPLE) {
            for key in [*sum, sum ^ scope.rotate_right(24)] {
                let earlier = holders.entry(key).or_insert([u32::MAX; HOLDERS]);
                for holder in earlier {
                    if *holder == u32::MAX {
                        *holder = second as u32;
                        break;
                    }
                    *votes.entry(*holder).or_default() += 1;
                }
            }
        }
        let mut candidates: Vec<_> = votes.into_iter().filter(|(_, votes)| *votes >= FEWEST_SHARED).collect();
        candidates.sort_unstable();
        for first in candidates.into_iter().map(|(first, _)| first as usize).filter(|first| *first != second)
        {
            let (a, b) = (&guides[first].page.lines, &guide.page.lines);
            let shared = shared(a, b);
            if shared >= FEWEST_SHARED && shared * 2 >= a.len().min(b.len()) {
                found.push(Likeness { first, second, shared });
            }
        }
    }
    found
}
