//! The command line, and the options that several commands share.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use inforce_core::ProjectPath;
use inforce_core::config::Assumptions;
use inforce_core::discovery::Options;

use crate::{agents, budget, check, diff, show, store, verify, view, why};

const EXAMPLES: &str = "\
Examples:
  inforce                                     agents in use, launch cost, worst findings
  inforce show --agent codex --cwd services/api
  inforce why docs/AGENTS.md
  inforce diff main HEAD --format markdown
  inforce verify audit.json && claude

Exit status: 0 fine, 1 findings or stale, 2 bad usage or input.";

/// Shows which of a project's instructions are in force for a coding agent, before it starts.
///
/// It is read-only, and uploads nothing. Without a command, it gives an overview.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub overview: Report,
}

#[derive(Subcommand)]
pub enum Command {
    /// One agent's instructions in load order, and what it skips
    Show(show::Args),
    /// For each agent, why a file loads or does not
    Why(why::Args),
    /// Findings, for CI
    Check(check::Args),
    /// The summary, as JSON: no instruction text, and safe to commit
    Scan(store::ScanArgs),
    /// Whether a summary is still current
    Verify(verify::Args),
    /// Who gains or loses what between two summaries, folders or git revisions
    Diff(diff::Args),
    /// What agent folders, subagents and a pipeline of them cost
    Budget(budget::Args),
    /// A rule library's rules, and the agent folders that each reaches
    Library(Report),
    /// A link that opens this audit in the viewer
    Link(store::LinkArgs),
    /// The viewer on this audit, in your browser or saved as one HTML file
    View(view::Args),
    /// The agents that inforce models, with versions and evidence
    Agents(agents::Args),
    /// The JSON Schema of a summary
    Schema,
    /// A completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum DocumentFormat {
    #[default]
    Text,
    Json,
    Markdown,
}

/// A command that reports on one project.
#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    pub input: Input,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub what_if: WhatIf,
}

#[derive(Args, Clone, Default)]
pub struct Input {
    /// A folder in the project, or a zip of one [default: the current folder]
    pub dir: Option<PathBuf>,
    /// Read a summary, link or manifest instead of a folder; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "dir")]
    pub from: Option<PathBuf>,
}

#[derive(Args, Clone, Default)]
pub struct Position {
    /// The start folder, from the root [default: DIR, or where you stand]
    #[arg(long, value_name = "REL")]
    pub cwd: Option<PathBuf>,
    /// The file that the agent reads, from the root
    #[arg(long, value_name = "REL")]
    pub file: Option<PathBuf>,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "What if")]
pub struct WhatIf {
    /// A clean clone: leave out ignored and personal files
    #[arg(long)]
    pub no_local: bool,
    /// A Windows checkout: links flattened to text, and CRLF
    #[arg(long)]
    pub windows: bool,
    #[command(flatten)]
    pub stated: Stated,
}

/// What decides a chain but is in none of the project's files.
#[derive(Args, Clone, Default, PartialEq)]
pub struct Stated {
    /// The disk ignores letter case, as on macOS and Windows
    #[arg(long)]
    pub ignore_case: bool,
    /// Claude Code's external includes are approved
    #[arg(long)]
    pub external_includes: bool,
    /// Where iva keeps its data, from the root [default: data]
    #[arg(long, value_name = "REL")]
    pub data_folder: Option<ProjectPath>,
    /// The locale in which agents sort names, such as ru
    #[arg(long, value_parser = inforce_core::config::language)]
    pub locale: Option<String>,
}

impl Stated {
    pub fn assumptions(&self) -> Assumptions {
        let Self { ignore_case, external_includes, data_folder, locale } = self.clone();
        Assumptions { external_includes, ignore_case, data_folder, locale }
    }
}

impl WhatIf {
    /// Without findings or the dirty flag, which most commands do not need.
    pub fn options(&self) -> Options {
        let assume = self.stated.assumptions();
        Options {
            local: !self.no_local,
            windows: self.windows,
            assume,
            findings: false,
            dirty_flag: false,
            ..Options::default()
        }
    }
}
