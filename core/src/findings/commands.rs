//! The shell commands that a guide tells the agent to run.

use super::page::{Form, Page, says};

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

pub(super) struct Command {
    pub line: u32,
    /// A `cd` comes before it, so its folder is not the guide's.
    pub is_elsewhere: bool,
    block: usize,
    text: String,
}

pub(super) fn read(page: &Page) -> Vec<Command> {
    let mut commands = Vec::new();
    for (position, block) in page.blocks.iter().enumerate() {
        let mut is_elsewhere = false;
        let mut read = |text: &str, line: &dyn Fn() -> u32| {
            for part in text.split('#').next().unwrap_or_default().split(['&', ';', '|']).take(8) {
                let Some(program) = words(part).next() else { continue };
                is_elsewhere |= program.trim_start_matches('(') == "cd";
                if PROGRAMS.contains(&program) {
                    commands.push(Command { line: line(), is_elsewhere, block: position, text: part.into() });
                }
            }
        };
        if block.form == Form::Shell {
            block
                .text
                .lines()
                .zip(block.line..)
                .take(MOST_LOOKED_AT)
                .for_each(|(text, line)| read(text, &|| line));
        } else {
            let spans = block.spans().take(MOST_LOOKED_AT).filter(|(_, text)| text.contains(' '));
            spans.for_each(|(offset, text)| read(text, &|| block.line_at(offset)));
        }
    }
    commands
}

/// Without a prompt and settings of variables in front.
fn words(command: &str) -> impl Iterator<Item = &str> {
    command.split_ascii_whitespace().skip_while(|word| *word == "$" || word.contains('='))
}

impl Command {
    /// The program first.
    pub fn words(&self) -> Vec<&str> {
        words(&self.text).collect()
    }

    pub fn is_hedged(&self, page: &Page) -> bool {
        let block = &page.blocks[self.block];
        let own = match block.form {
            Form::Shell => {
                let comments =
                    block.text.lines().take(MOST_LOOKED_AT).filter_map(|line| line.split_once('#'));
                comments.map(|(_, comment)| comment).any(|text| says(text, HEDGES) || text.contains(" or "))
            }
            _ => says(&block.text, HEDGES),
        };
        own || block.lead.into_iter().chain(block.heading).any(|at| says(&page.blocks[at].text, HEDGES))
    }
}
