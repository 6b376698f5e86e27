//! What the model sees of the project's text. It needs the files, and is never stored.

use serde::Serialize;

use crate::chain::{Chain, Entry, Sends, When, Why};
use crate::inventory::Part;
use crate::text::{self, markdown};
use crate::{Audit, ProjectPath};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Block {
    pub path: ProjectPath,
    pub when: When,
    /// How many imports deep it is.
    pub depth: u32,
    /// It goes on with a file that an import interrupted.
    pub continued: bool,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Content {
    Text {
        text: String,
    },
    /// What a cap takes, with the headings in it.
    Lost {
        text: String,
        bytes: u32,
        headings: Vec<String>,
    },
    /// A skill's or rule's line in a listing.
    Listing {
        text: String,
    },
    /// A module, a file outside the root, or text inside a settings file.
    Unknown,
}

/// Everything sent at launch and after the read, in load order. `None` without the files.
pub fn preview(audit: &Audit, chain: &Chain) -> Option<Vec<Block>> {
    let entries: Vec<_> = chain.entries.iter().filter(|entry| entry.when != When::Request).collect();
    let (mut blocks, mut rest) = (Vec::new(), &entries[..]);
    while !rest.is_empty() {
        rest = add(audit, rest, &mut blocks);
    }
    audit.has_files.then_some(blocks)
}

/// Adds the first entry with its imports, and returns the entries after them.
fn add<'a>(audit: &Audit, entries: &'a [&'a Entry], blocks: &mut Vec<Block>) -> &'a [&'a Entry] {
    let (entry, mut rest) = (entries[0], &entries[1..]);
    let block = |continued, content| Block {
        path: entry.path.clone(),
        when: entry.when,
        depth: entry.depth,
        continued,
        content,
    };
    let is_known = !entry.is_inline && entry.kind != crate::inventory::Kind::Module;
    let Some(whole) = entry.real_path.as_ref().and_then(|path| audit.texts.get(path)).filter(|_| is_known)
    else {
        blocks.push(block(false, Content::Unknown));
        return rest;
    };
    if entry.sends == Sends::Listing {
        blocks.push(block(false, Content::Listing { text: listing(entry, whole) }));
        return rest;
    }
    let (kept, lost) = whole
        .split_at(entry.cut_at.map_or(whole.len(), |cut| whole.floor_char_boundary(cut.kept_bytes as usize)));
    let sent = text::part_of(kept, entry.part);
    let mut from = 0;
    // Agents that send the whole file put each import where it is mentioned.
    while let Some(next) = rest.first().filter(|next| next.depth > entry.depth && entry.part == Part::Whole)
        && let Why::Imported { line, .. } = next.why
    {
        let end = sent.split_inclusive('\n').take(line as usize).map(str::len).sum::<usize>().max(from);
        blocks.extend((end > from).then(|| block(from > 0, Content::Text { text: sent[from..end].into() })));
        from = end;
        rest = add(audit, rest, blocks);
    }
    blocks.extend((from < sent.len()).then(|| block(from > 0, Content::Text { text: sent[from..].into() })));
    if let Some(cut) = entry.cut_at {
        let headings = lost_headings(whole, kept.len());
        blocks.push(block(true, Content::Lost { text: lost.into(), bytes: cut.lost_bytes, headings }));
    }
    rest
}

/// The headings from the line of a cut onwards.
pub fn lost_headings(text: &str, kept_bytes: usize) -> Vec<String> {
    let line_start = text.as_bytes()[..kept_bytes.min(text.len())]
        .iter()
        .rposition(|byte| *byte == b'\n')
        .map_or(0, |end| end + 1);
    markdown::headings(text)
        .into_iter()
        .filter(|(offset, _)| *offset >= line_start)
        .map(|(_, title)| title)
        .collect()
}

fn listing(entry: &Entry, whole: &str) -> String {
    let fields = text::header::fields(text::header::split(whole).0.unwrap_or_default()).1;
    let field = |key: &str| fields.get(key)?.as_str().map(str::trim);
    let name = field("name").unwrap_or(crate::inventory::implied_name(&entry.path));
    field("description")
        .filter(|_| entry.shows_description)
        .map_or(name.into(), |description| format!("{name}: {description}"))
}
