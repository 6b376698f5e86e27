//! The shell commands that a guide tells the agent to run.

use super::page::{Block, Form, says};
use super::study::Guide;

const PROGRAMS: &[&str] = &["npm", "npx", "pnpm", "yarn", "bun", "bunx", "make", "just"];
/// Words that show a command to be forbidden, optional, or one of several ways.
const HEDGES: &[&str] = &[
    "not ",
    "n't",
    "never",
    " no ",
    "avoid",
    "instead",
    "if ",
    "optional",
    " via ",
    "e.g",
    "example",
    "wrong",
    "bad",
    "❌",
    "forbid",
    "rather",
    "не ",
    "нельзя",
    "если",
    "или",
    "вместо",
    "например",
    "запрещ",
    "不",
    "禁止",
];

/// Lines or spans of one block.
const MOST_LOOKED_AT: usize = 200;

pub(super) struct Command<'a> {
    pub line: u32,
    /// The program first.
    pub words: Vec<&'a str>,
    /// A `cd` comes before it, so its folder is not the guide's.
    pub is_elsewhere: bool,
    block: &'a Block,
    text: &'a str,
}

pub(super) fn of<'a>(guide: &'a Guide<'_>) -> Vec<Command<'a>> {
    let mut commands = Vec::new();
    for block in &guide.page.blocks {
        let mut is_elsewhere = false;
        let mut read = |text: &'a str, line: &dyn Fn() -> u32| {
            for part in text.split('#').next().unwrap_or_default().split(['&', ';', '|']) {
                let mut words =
                    part.split_whitespace().skip_while(|word| *word == "$" || word.contains('=')).peekable();
                is_elsewhere |= words.peek().is_some_and(|word| word.trim_start_matches('(') == "cd");
                if words.peek().is_some_and(|program| PROGRAMS.contains(program)) {
                    commands.push(Command {
                        line: line(),
                        words: words.collect(),
                        is_elsewhere,
                        block,
                        text,
                    });
                }
            }
        };
        match block.form {
            Form::Shell => block.text.lines().zip(block.line..).for_each(|(text, line)| read(text, &|| line)),
            _ => block
                .spans()
                .take(MOST_LOOKED_AT)
                .filter(|(_, text)| text.contains(' '))
                .for_each(|(offset, text)| read(text, &|| block.line_at(offset))),
        }
    }
    commands
}

impl Command<'_> {
    pub fn is_hedged(&self, guide: &Guide<'_>) -> bool {
        let own = match self.block.form {
            Form::Shell => {
                let comments =
                    self.block.text.lines().take(MOST_LOOKED_AT).filter(|line| line.starts_with('#'));
                comments.chain([self.text]).any(|text| says(text, HEDGES) || text.contains(" or "))
            }
            _ => says(&self.block.text, HEDGES),
        };
        let mut above = self.block.lead.into_iter().chain(self.block.heading);
        own || above.any(|at| says(&guide.page.blocks[at].text, HEDGES))
    }
}
