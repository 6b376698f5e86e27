//! A Markdown file as the blocks that checks read. It leaves out the header, comments and markup.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::likeness;
use crate::text::header;

#[derive(Default)]
pub(super) struct Page {
    pub blocks: Vec<Block>,
    /// See [`likeness::lines`].
    pub lines: Vec<(u64, u32)>,
}

pub(super) struct Block {
    pub form: Form,
    pub line: u32,
    /// With code spans in backticks, line breaks kept, and a row's cells parted by `|`.
    pub text: String,
    /// The heading above it; for a heading, the one that it is under.
    pub heading: Option<usize>,
    /// What introduces a list item, a row or code: the text before, the item above, the table's head.
    pub lead: Option<usize>,
    /// Each link's offset in `text`, and its target.
    pub links: Vec<(usize, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Heading(u8),
    Paragraph,
    Item,
    Row,
    /// A fenced block for a shell, or for no language.
    Shell,
    Code,
}

/// Longer prose goes on in a new block, so that work on one block is bounded.
const LONGEST_BLOCK: usize = 8_192;
const SHELLS: &[&str] = &["", "bash", "sh", "shell", "zsh", "console", "powershell"];

impl Page {
    pub fn parse(text: &str) -> Self {
        let body = header::split(text).1;
        let mut reader =
            Reader { body, line: crate::text::line_at(text, text.len() - body.len()), ..Reader::default() };
        for (event, range) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
            reader.take(event, range.start);
        }
        Self { blocks: reader.blocks, lines: likeness::lines(text) }
    }
}

#[derive(Default)]
struct Reader<'a> {
    body: &'a str,
    /// The line of `offset`.
    line: u32,
    offset: usize,
    blocks: Vec<Block>,
    is_open: bool,
    headings: Vec<(u8, usize)>,
    /// The lead of each list or table that is open.
    leads: Vec<Option<usize>>,
    in_new_item: bool,
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, offset: usize) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.headings.retain(|(above, _)| *above < level as u8);
                self.open(Form::Heading(level as u8), offset, None);
                self.headings.push((level as u8, self.blocks.len() - 1));
            }
            Event::Start(Tag::List(_)) => {
                self.leads.push(self.introduction());
                self.is_open = false;
            }
            Event::Start(Tag::Item) => (self.is_open, self.in_new_item) = (false, true),
            Event::Start(Tag::TableHead) => {
                self.open(Form::Row, offset, self.introduction());
                self.leads.push(Some(self.blocks.len() - 1));
            }
            Event::Start(Tag::TableRow) => self.open(Form::Row, offset, self.leads.last().copied().flatten()),
            Event::Start(Tag::CodeBlock(kind)) => {
                let is_shell =
                    matches!(&kind, CodeBlockKind::Fenced(language) if SHELLS.contains(&&**language));
                self.open(if is_shell { Form::Shell } else { Form::Code }, offset, self.introduction());
                if let Some(block) = self.blocks.last_mut().filter(|_| kind.is_fenced()) {
                    block.line += 1;
                }
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let block = self.current(offset);
                block.links.push((block.text.len(), dest_url.into_string()));
            }
            Event::End(TagEnd::List(_) | TagEnd::Table) => {
                self.leads.pop();
                self.is_open = false;
            }
            Event::End(TagEnd::TableCell) => self.current(offset).text.push_str(" | "),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Item) => {
                self.is_open = false;
            }
            Event::Text(text) => {
                let mut rest = &*text;
                while !rest.is_empty() {
                    let block = self.current(offset);
                    let piece;
                    (piece, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_BLOCK));
                    match block.form {
                        Form::Code => {}
                        _ if piece.contains('`') => block.text.push_str(&piece.replace('`', "'")),
                        _ => block.text.push_str(piece),
                    }
                }
            }
            Event::Code(code) => {
                let code = if code.contains('`') { code.replace('`', "'").into() } else { code };
                self.current(offset).text.extend(["`", &code, "`"]);
            }
            Event::SoftBreak | Event::HardBreak => self.current(offset).text.push('\n'),
            _ => {}
        }
    }

    fn introduction(&self) -> Option<usize> {
        let last = self.blocks.len().checked_sub(1)?;
        match self.blocks[last].form {
            Form::Paragraph => Some(last),
            Form::Item if !self.leads.is_empty() => Some(last),
            _ => None,
        }
    }

    fn open(&mut self, form: Form, offset: usize, lead: Option<usize>) {
        if offset > self.offset {
            self.line +=
                memchr::memchr_iter(b'\n', &self.body.as_bytes()[self.offset..offset]).count() as u32;
            self.offset = offset;
        }
        let heading = self.headings.last().map(|(_, position)| *position);
        self.blocks.push(Block {
            form,
            line: self.line,
            text: String::new(),
            heading,
            lead,
            links: Vec::new(),
        });
        (self.is_open, self.in_new_item) = (true, false);
    }

    fn current(&mut self, offset: usize) -> &mut Block {
        let is_full = self
            .blocks
            .last()
            .is_some_and(|block| !block.is_code() && block.text.len() + block.links.len() >= LONGEST_BLOCK);
        if !self.is_open || is_full {
            let lead = self.leads.last().copied().flatten().filter(|_| self.in_new_item);
            self.open(if self.in_new_item { Form::Item } else { Form::Paragraph }, offset, lead);
        }
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }
}

impl Block {
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line + crate::text::line_at(&self.text, offset) - 1
    }

    pub fn is_code(&self) -> bool {
        matches!(self.form, Form::Shell | Form::Code)
    }

    /// Each code span's offset and text.
    pub fn spans(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut ticks = memchr::memchr_iter(b'`', self.text.as_bytes());
        std::iter::from_fn(move || {
            let (open, close) = (ticks.next()?, ticks.next()?);
            Some((open + 1, &self.text[open + 1..close]))
        })
    }
}

/// Whether the prose outside code spans has one of these lower-case phrases.
pub(super) fn says(text: &str, phrases: &[&str]) -> bool {
    let prose: String = text.split('`').step_by(2).collect();
    let prose = format!(" {} ", prose.to_lowercase().replace('\n', " "));
    phrases.iter().any(|phrase| prose.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_know_their_lines_headings_and_leads() {
        let text =
            "---\na: b\n---\n# Top\n\nNever:\n- use **`x`**\n  - [y](z.md)\n\n<!-- no -->\n```sh\nls\n```\n";
        let blocks = Page::parse(text).blocks;
        let seen: Vec<_> = blocks.iter().map(|block| (block.line, block.text.trim(), block.lead)).collect();
        let expected = [
            (4, "Top", None),
            (6, "Never:", None),
            (7, "use `x`", Some(1)),
            (8, "y", Some(2)),
            (12, "ls", None),
        ];
        assert_eq!(seen, expected);
        assert_eq!((blocks[3].heading, &blocks[3].links[0].1[..]), (Some(0), "z.md"));
    }
}
