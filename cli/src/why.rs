//! `inforce why`

use std::path::PathBuf;

use anyhow::Context;
use inforce_core::agents::{self, Adapter};
use inforce_core::chain::{Reason, Sends};
use inforce_core::views::why::{Answer, why};
use inforce_core::words;

use crate::args::{Format, Position, Report};
use crate::disk::slashed;
use crate::output::{self, BAD, BOLD, Cell, DIM, GOOD, PLAIN, Page, WARN, cell};
use crate::project::Project;
use crate::{Outcome, show};

#[derive(clap::Args)]
pub struct Args {
    /// The file, from where you stand or from the root
    path: PathBuf,
    /// Only these agents [default: those in use, and any other that looks for the file]
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    agent: Vec<String>,
    #[command(flatten)]
    position: Position,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let named = args.agent.iter().map(|id| agents::get(id)).collect::<Result<Vec<_>, _>>()?;
    let mut input = args.report.input.clone();
    let in_other_project = args.path.is_absolute() && input.dir.is_none() && input.from.is_none();
    if in_other_project {
        input.dir = args.path.parent().map(PathBuf::from);
    }
    let mut project = Project::open(&input)?;
    let from_here = project.selection.cwd.join(&slashed(&args.path));
    if in_other_project {
        project.selection.cwd = Default::default();
    }
    let query = project.query(&args.position)?;
    let mut path = None;
    for candidate in from_here.into_iter().chain(project.inside(&args.path).ok()) {
        let real = project.enter(&candidate.parent()).map(|folder| folder.child(candidate.name()));
        path = path.or(real.filter(|real| project.has(real)).map(|_| candidate));
    }
    let path = path.with_context(|| format!("the project has no file `{}`", args.path.display()))?;
    let audit = project.audit(&args.report.what_if.options())?;
    let asked: &[&Adapter] = if named.is_empty() { agents::ALL } else { &named };
    let answers = why(&audit, &path, &query, asked);
    if args.report.format == Format::Json {
        output::json(
            &serde_json::json!({ "path": path, "cwd": query.cwd, "file": query.file, "agents": answers }),
        )?;
        return Ok(Outcome::Fine);
    }
    let shown = if named.is_empty() { audit.agents_shown() } else { named };
    let (main, rest): (Vec<_>, Vec<_>) =
        answers.iter().partition(|answer| shown.iter().any(|adapter| adapter.id == answer.agent));
    let (unaware, others): (Vec<_>, Vec<_>) = rest
        .into_iter()
        .partition(|answer| matches!(answer.reasons[..], [Reason::NotLookedFor | Reason::NotImported]));
    let mut page = Page::default();
    page.line(BOLD, format_args!("{path}, for an agent started in {}", words::folder(&query.cwd)));
    page.gap();
    page.table(&main.into_iter().flat_map(rows).collect::<Vec<_>>());
    if !others.is_empty() {
        page.heading("Other agents", "");
        page.table(&others.into_iter().flat_map(rows).collect::<Vec<_>>());
    }
    if !unaware.is_empty() {
        page.gap();
        page.line(
            DIM,
            format_args!(
                "{} not look for it.",
                words::count(unaware.len(), "other agent") + if unaware.len() == 1 { " does" } else { " do" }
            ),
        );
    }
    page.print()?;
    Ok(Outcome::Fine)
}

fn rows(answer: &Answer) -> Vec<Vec<Cell>> {
    let agent = cell(PLAIN, agents::name_of(answer.agent));
    if answer.entries.is_empty() {
        return vec![match answer.reasons.as_slice() {
            _ if answer.unknown => vec![agent, cell(WARN, "unknown"), cell(DIM, "scan again")],
            [] => vec![agent, cell(GOOD, "consulted"), cell(DIM, "its settings decide what loads")],
            reasons => vec![agent, cell(WARN, "not loaded"), cell(DIM, words::reasons(reasons))],
        }];
    }
    let row = |entry: &inforce_core::chain::Entry| {
        let verb = if entry.sends == Sends::Listing { "listed" } else { "loads" };
        let detail = cell(
            DIM,
            format_args!(
                "{}: {}, {}",
                show::name(entry),
                entry.why,
                words::count(entry.tokens as usize, "token")
            ),
        );
        let cut = cell(BAD, entry.cut_at.map(|cut| cut.to_string()).unwrap_or_default());
        vec![agent.clone(), cell(GOOD, format_args!("{verb} {}", entry.when)), detail, cut]
    };
    answer.entries.iter().map(row).collect()
}
