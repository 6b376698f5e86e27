//! Where a Markdown text has prose, code and comments.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// Byte ranges, each list in order.
#[derive(Default)]
pub(crate) struct Regions {
    /// Runs of plain text.
    pub prose: Vec<Range<usize>>,
    /// Code spans and fenced blocks.
    pub code: Vec<Range<usize>>,
    pub indented_code: Vec<Range<usize>>,
    /// Code blocks in block quotes, which simple readers miss.
    pub quoted_code: Vec<Range<usize>>,
    /// The outermost lists.
    pub lists: Vec<Range<usize>>,
}

pub(crate) fn regions(text: &str) -> Regions {
    let text = &*super::with_newlines(text);
    let (mut regions, mut in_code, mut quote_end) = (Regions::default(), false, 0);
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::BlockQuote(_)) => quote_end = range.end.max(quote_end),
            Event::Start(Tag::List(_)) if range_at(&regions.lists, range.start).is_none() => {
                regions.lists.push(range)
            }
            // What follows a comment on its last line belongs to the block, but is text.
            Event::Start(Tag::HtmlBlock) if text[range.clone()].trim_start().starts_with("<!--") => {
                let end = text[range.clone()].rfind("-->");
                regions.prose.extend(end.map(|end| range.start + end + "-->".len()..range.end));
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                in_code = true;
                regions.quoted_code.extend((range.start < quote_end).then(|| range.clone()));
                let indented = kind == CodeBlockKind::Indented;
                if indented { &mut regions.indented_code } else { &mut regions.code }.push(range);
            }
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Code(_) => regions.code.push(range),
            Event::Text(_) if !in_code => match regions.prose.last_mut() {
                // The parser splits a run at every character that might have been markup.
                Some(last) if last.end == range.start => last.end = range.end,
                _ => regions.prose.push(range),
            },
            _ => {}
        }
    }
    regions
}

pub(crate) fn range_at(ranges: &[Range<usize>], offset: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).filter(|range| range.start <= offset)
}

/// The comments in HTML blocks that start with one. Inline and fenced comments are not among them.
pub(crate) fn block_comments(text: &str) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let starts_line = |offset: usize| {
        text[..offset].trim_end_matches([' ', '\t']).bytes().next_back().is_none_or(|byte| byte == b'\n')
    };
    let Some(last) = memchr::memmem::find_iter(text.as_bytes(), "<!--").filter(|at| starts_line(*at)).last()
    else {
        return comments;
    };
    for (event, block) in Parser::new(text).into_offset_iter() {
        if block.start > last {
            break;
        }
        if event != Event::Start(Tag::HtmlBlock) || !text[block.clone()].trim_start().starts_with("<!--") {
            continue;
        }
        let mut from = block.start;
        while let Some(start) = text[from..block.end].find("<!--").map(|at| from + at)
            && let Some(length) = text[start..block.end].find("-->")
        {
            from = start + length + "-->".len();
            comments.push(start..from);
        }
    }
    comments
}

/// Each heading's byte offset and text.
pub(crate) fn headings(text: &str) -> Vec<(usize, String)> {
    let (mut headings, mut open) = (Vec::new(), None::<(usize, String)>);
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { .. }), _) => open = Some((range.start, String::new())),
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
            (Event::Text(words) | Event::Code(words), Some((_, title))) => title.push_str(&words),
            _ => {}
        }
    }
    headings
}
