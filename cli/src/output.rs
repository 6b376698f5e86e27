//! Everything that reaches the terminal passes through here, where users' text is made inert.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use inforce_core::words::{inert_json, visible};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// One very long path may not push a whole column off the screen.
const WIDEST_COLUMN: usize = 60;

#[derive(Clone)]
pub struct Cell {
    text: String,
    style: Style,
    to_the_right: bool,
}

/// One line that neither a terminal nor a CI runner acts on. Runners heed `##[command]` anywhere.
pub fn inert(text: &str) -> String {
    visible(text).replace("##[", "##<U+005B>")
}

pub fn cell(style: Style, text: impl Display) -> Cell {
    // They also heed `::command` at the start of a line.
    let text = inert(&text.to_string());
    let text = if text.trim_start().starts_with("::") { text.replacen(':', "<U+003A>", 1) } else { text };
    Cell { text, style, to_the_right: false }
}

pub fn figure(style: Style, text: impl Display) -> Cell {
    Cell { to_the_right: true, ..cell(style, text) }
}

/// Text for people. Colour is dropped for pipes and under `NO_COLOR`.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, style: Style, text: impl Display) {
        self.row(0, &[cell(style, text)], &[]);
    }

    pub fn item(&mut self, style: Style, text: impl Display) {
        self.row(2, &[cell(style, text)], &[]);
    }

    /// A blank line, then a title and a remark.
    pub fn heading(&mut self, title: impl Display, remark: impl Display) {
        self.gap();
        self.row(0, &[cell(BOLD, title), cell(DIM, remark)], &[]);
    }

    pub fn gap(&mut self) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
    }

    pub fn table(&mut self, rows: &[Vec<Cell>]) {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let width = |column: usize| {
            let widths = rows.iter().filter_map(|row| Some(row.get(column)?.text.width()));
            widths.max().unwrap_or(0).min(WIDEST_COLUMN)
        };
        let widths: Vec<_> = (0..columns).map(width).collect();
        rows.iter().for_each(|row| self.row(2, row, &widths));
    }

    pub fn row(&mut self, indent: usize, cells: &[Cell], widths: &[usize]) {
        let mut owed = indent;
        for (column, Cell { text, style, to_the_right }) in cells.iter().enumerate() {
            let width = widths.get(column).copied().unwrap_or(text.width());
            let padding = width.saturating_sub(text.width());
            if text.is_empty() {
                owed += if width == 0 { 0 } else { width + 2 };
                continue;
            }
            let (before, after) = if *to_the_right { (padding, 0) } else { (0, padding) };
            let _ = write!(self.0, "{:1$}{style}{text}{style:#}", "", owed + before);
            owed = after + 2;
        }
        self.0.push('\n');
    }

    pub fn print(self) -> anyhow::Result<()> {
        finish(anstream::stdout().lock().write_all(self.0.as_bytes()))
    }
}

pub fn json(data: &impl Serialize) -> anyhow::Result<()> {
    raw((inert_json(serde_json::to_string_pretty(data)?) + "\n").as_bytes())
}

/// For formats that escape users' text by themselves.
pub fn raw(bytes: &[u8]) -> anyhow::Result<()> {
    finish(io::stdout().lock().write_all(bytes))
}

/// A reader that has seen enough, such as `head`, is no error.
fn finish(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn complain(message: &str) {
    anstream::eprintln!("{BAD}error:{BAD:#} {}", cell(PLAIN, message).text);
}

/// Goes to standard error, so that it stays out of what is piped.
pub fn remark(message: impl Display) {
    anstream::eprintln!("{WARN}note:{WARN:#} {}", cell(PLAIN, message).text);
}
