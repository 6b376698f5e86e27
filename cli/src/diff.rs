//! `inforce diff`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use inforce_core::discovery::Options;
use inforce_core::host::RevisionHost;
use inforce_core::views::diff::{self, ChainDiff, Change, ChangeKind, Diff};
use inforce_core::words::{self, number, signed};
use inforce_core::{Audit, agents, stored};
use pollster::block_on;

use crate::Outcome;
use crate::args::{DocumentFormat, Stated};
use crate::disk::Disk;
use crate::output::{self, BAD, Cell, DIM, GOOD, PLAIN, Page, WARN, cell, figure};
use crate::project::{self, Project, Subject};

#[derive(clap::Args)]
pub struct Args {
    /// A summary, link, folder or git revision
    old: String,
    /// The same
    new: String,
    /// The repository that revisions are in [default: the current folder]
    #[arg(long, short = 'C', value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Only these agents [default: those shown for either side]
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    agent: Vec<String>,
    /// Include a folder's ignored and personal files
    #[arg(long)]
    local: bool,
    /// Exit with 1 if anything changed, or could not be compared
    #[arg(long)]
    exit_code: bool,
    #[arg(long, value_enum, default_value_t)]
    format: DocumentFormat,
    #[command(flatten)]
    stated: Stated,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let named = args.agent.iter().map(|id| agents::get(id)).collect::<Result<Vec<_>, _>>()?;
    let (old, new) = rayon::join(|| side(args, &args.old), || side(args, &args.new));
    let (old, new) = (old?, new?);
    let diff = diff::diff(&old, &new, &if named.is_empty() { diff::usual_agents(&old, &new) } else { named });
    match args.format {
        DocumentFormat::Json => output::json(&diff)?,
        DocumentFormat::Markdown => output::raw(markdown(&diff).as_bytes())?,
        DocumentFormat::Text => {
            let mut page = Page::default();
            describe_chains(&mut page, &diff.chains);
            page.gap();
            let is_whole = diff.unread.is_empty() && diff.unknown_agents.is_empty();
            diff.remarks().iter().for_each(|remark| page.line(if is_whole { GOOD } else { WARN }, remark));
            page.print()?;
        }
    }
    Ok(Outcome::failed_if(args.exit_code && !(diff.chains.is_empty() && diff.unread.is_empty())))
}

fn side(args: &Args, name: &str) -> anyhow::Result<Audit> {
    let options = Options {
        local: args.local,
        findings: false,
        assume: args.stated.assumptions(),
        ..Options::default()
    };
    let path = Path::new(name);
    let mut project = match () {
        () if path.is_dir() => Project::from_folder(path)?,
        () if path.exists() || name == "-" || stored::link::is_link(name) => Project::from_file(path)?,
        () => {
            let (disk, _) = Disk::around(args.repo.as_deref().unwrap_or(Path::new(".")))?;
            let host = block_on(RevisionHost::open(&disk, name))
                .with_context(|| format!("there is no file or folder `{name}`"))?;
            let audit = block_on(project::scan(&host)?.audit(&host, &options));
            // No error, since nobody can mend a commit, and the other side may be its repair.
            audit
                .config_error
                .iter()
                .for_each(|cause| output::remark(format!("{name} is read without its config. {cause}")));
            return Ok(audit);
        }
    };
    // A summary is compared as it was made.
    let local = options.local || matches!(project.subject, Subject::Stored(_));
    project.audit(&Options { local, ..options })
}

fn cost(chain: &ChainDiff) -> String {
    let (before, after) = (chain.launch_tokens_before, chain.launch_tokens_after);
    match before == after {
        true => format!("{} tokens at launch, as before", number(after)),
        false => format!(
            "{} → {} tokens at launch ({})",
            number(before),
            number(after),
            signed(after as i64 - before as i64)
        ),
    }
}

pub fn describe_chains(page: &mut Page, chains: &[ChainDiff]) {
    for chain in chains {
        page.heading(
            format_args!("{}, in {}", agents::name_of(chain.agent), words::folder(&chain.scope)),
            cost(chain),
        );
        page.table(&rows(&chain.changes));
    }
}

pub fn rows(changes: &[Change]) -> Vec<Vec<Cell>> {
    let row = |change: &Change| {
        let style = match change.kind {
            ChangeKind::Gained | ChangeKind::NoLongerCut => GOOD,
            ChangeKind::Lost | ChangeKind::NewlyCut => BAD,
            ChangeKind::Changed | ChangeKind::Reordered | ChangeKind::CutMoved => WARN,
        };
        vec![
            cell(style, change.kind),
            cell(PLAIN, &change.path),
            figure(PLAIN, signed(change.tokens)),
            cell(DIM, words::change_detail(change)),
        ]
    };
    changes.iter().map(row).collect()
}

fn markdown(diff: &Diff) -> String {
    let mut text = String::from("### Instructions in force\n");
    for chain in &diff.chains {
        let (agent, scope) = (agents::name_of(chain.agent), code(&chain.scope.to_string()));
        let _ = write!(
            text,
            "\n**{agent}**, in {scope}: {}\n\n| Change | File | When | Tokens |\n|---|---|---|--:|\n",
            cost(chain)
        );
        for change in &chain.changes {
            let _ = writeln!(
                text,
                "| {} | {} | {} | {} |",
                change.kind,
                code(&change.path),
                words::change_detail(change),
                signed(change.tokens)
            );
        }
    }
    diff.remarks().iter().fold(text, |text, line| format!("{text}\n{}\n", output::inert(line)))
}

/// A code span that the text cannot end, in a table cell that it cannot leave.
fn code(text: &str) -> String {
    let spelt = output::inert(text).replace('`', "<U+0060>").replace('|', "<U+007C>");
    format!("`{spelt}`")
}
