//! The `inforce` command: the native host, and terminal output.

mod agents;
mod args;
mod budget;
mod check;
mod diff;
mod disk;
mod foreign;
mod library;
mod lister;
mod output;
mod overview;
mod project;
mod show;
mod store;
mod verify;
mod view;
mod why;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};

/// How a command ended, short of an error.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Fine,
    /// Findings, or something stale.
    Failed,
}

impl Outcome {
    fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Fine }
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            output::complain(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    match cli.command {
        None => overview::run(&cli.overview),
        Some(Command::Show(args)) => show::run(&args),
        Some(Command::Why(args)) => why::run(&args),
        Some(Command::Agents(args)) => agents::run(&args),
        Some(Command::Scan(args)) => store::scan(&args),
        Some(Command::Verify(args)) => verify::run(&args),
        Some(Command::Diff(args)) => diff::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Budget(args)) => budget::run(&args),
        Some(Command::Library(args)) => library::run(&args),
        Some(Command::Link(args)) => store::link(&args),
        Some(Command::View(args)) => view::run(&args),
        Some(Command::Schema) => {
            output::json(&inforce_core::stored::Summary::schema()).map(|()| Outcome::Fine)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "inforce", &mut script);
            output::raw(&script).map(|()| Outcome::Fine)
        }
    }
}
