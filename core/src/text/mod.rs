//! Turns a file's bytes into facts. Nothing here fails: what cannot be read becomes a fact too.

pub(crate) mod collate;
pub(crate) mod header;
pub(crate) mod imports;
pub(crate) mod line_header;
pub(crate) mod markdown;
pub(crate) mod settings;
pub mod tokens;

use std::borrow::Cow;

use crate::inventory::{CutMark, Encoding, Fence, Part, Source, Unit};
use crate::{Digest, ProjectPath};

/// As agents read files: UTF-8, with a replacement for what is not, and any byte order mark kept.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check is much faster than the lossy one on valid text.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// Windows shells save redirected output as UTF-16, which only a byte order mark announces.
pub fn decode_saved(bytes: &[u8]) -> Cow<'_, str> {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => return decode(rest),
    };
    let units: Vec<_> = bytes[2..].as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into()
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// With LF for each CR that stands alone. Offsets stay as they are.
fn with_newlines(text: &str) -> Cow<'_, str> {
    let is_lone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    let mut changed = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()).filter(|at| is_lone(*at)) {
        changed.to_mut().replace_range(at..at + 1, "\n");
    }
    changed
}

pub(crate) fn utf16_length(text: &str) -> u32 {
    // Every byte that starts a character is one unit, and one that starts four bytes is two.
    text.bytes().map(|byte| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0)).sum()
}

/// What JavaScript's `trim` takes off, in UTF-16 units.
pub(crate) fn padding(text: &str) -> u32 {
    utf16_length(text) - utf16_length(without_bom(text).trim())
}

/// The number, from 1, of the line that holds this byte.
pub(crate) fn line_at(text: &str, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() as u32 + 1
}

/// The facts that do not depend on which agent reads the file.
pub(crate) fn measure(path: &ProjectPath, bytes: &[u8], text: &str) -> Source {
    let body = header::split(text).1;
    let (header, loose_header) = match header::find(text, path) {
        Some(header) if !Fence::USUAL.contains(&header.fence) => (None, Some(header)),
        header => (header, None),
    };
    let comments = markdown::block_comments(body);
    let parts = [(Part::Whole, without_bom(text)), (Part::Body, body)];
    let blank_as = parts.into_iter().find(|(_, text)| text.trim().is_empty()).map(|(part, _)| part);
    let only_comments = !comments.is_empty() && part_of(text, Part::Prose).trim().is_empty();
    let has_crlf = memchr::memmem::find(bytes, b"\r\n").is_some();
    let utf16 = utf16_length(text);
    Source {
        path: path.clone(),
        sha256: Digest::of(bytes),
        lf_sha256: has_crlf.then(|| Digest::of(bstr::ByteSlice::replace(bytes, "\r\n", "\n"))),
        size: bytes.len() as u32,
        tokens: tokens::estimate(text),
        utf16: (utf16 as usize != bytes.len()).then_some(utf16),
        encoding: match () {
            () if text.as_bytes() != bytes || memchr::memchr(0, bytes).is_some() => Encoding::NotUtf8,
            () if text.starts_with('\u{feff}') => Encoding::Utf8WithBom,
            () => Encoding::Utf8,
        },
        header,
        loose_header,
        comment_tokens: comments.into_iter().map(|range| tokens::estimate(&body[range])).sum(),
        blank_as: blank_as.or(only_comments.then_some(Part::Prose)),
        env_token: has_env_token(text),
        ..Source::default()
    }
}

/// After a `$`, or on a `//` line, it is left alone.
fn has_env_token(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "{env:").take(1000).any(|start| {
        let line = text[..start].rsplit('\n').next().unwrap_or_default();
        !line.ends_with('$') && !line.trim_start().starts_with("//") && text[start..].contains('}')
    })
}

/// The part of a file that an agent sends.
pub(crate) fn part_of(text: &str, part: Part) -> Cow<'_, str> {
    let body = header::split(text).1;
    match part {
        Part::Whole => text.into(),
        Part::Body => body.into(),
        Part::Prose => {
            let (mut prose, mut from) = (String::new(), 0);
            for comment in markdown::block_comments(body) {
                prose.push_str(&body[from..comment.start]);
                from = comment.end;
            }
            (prose + &body[from..]).into()
        }
    }
}

/// Where `text` ends when only `room` units of it fit.
pub(crate) fn cut_mark(text: &str, unit: Unit, room: u32) -> CutMark {
    let bytes = match unit {
        Unit::Bytes => room as usize,
        Unit::Characters => {
            let mut used = 0;
            let over = text.char_indices().find(|(_, c)| {
                used += c.len_utf16() as u32;
                used > room
            });
            over.map_or(text.len(), |(offset, _)| offset)
        }
    };
    let end = text.floor_char_boundary(bytes);
    let tokens = tokens::estimate(&text[..end]);
    CutMark { unit, room, bytes: bytes as u32, line: line_at(text, end), tokens }
}
