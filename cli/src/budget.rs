//! `inforce budget`

use anyhow::Context;
use inforce_core::agents;
use inforce_core::config::Budgets;
use inforce_core::views::budget::{self, Cost, Share};
use inforce_core::words::{self, count, number};

use crate::Outcome;
use crate::args::{Format, Report};
use crate::output::{self, BOLD, Cell, DIM, PLAIN, Page, WARN, cell, figure};
use crate::project::Project;

#[derive(clap::Args)]
pub struct Args {
    /// The agent [default: the first in use]
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// A step of the pipeline: a subagent or agent folder, with +SKILL for each skill that it uses
    /// [default: every one, each by itself]
    #[arg(long, value_name = "NAME[+SKILL]", value_delimiter = ',')]
    stage: Vec<String>,
    /// The context window, in tokens
    #[arg(long, value_name = "TOKENS", value_parser = words::amount)]
    window: Option<u64>,
    /// The daily limit, in tokens
    #[arg(long, value_name = "TOKENS", value_parser = words::amount)]
    daily_limit: Option<u64>,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let named = args.agent.as_deref().map(agents::get).transpose()?;
    let audit = Project::open(&args.report.input)?.audit(&args.report.what_if.options())?;
    let adapter = named
        .or_else(|| audit.agents_in_use().first().copied())
        .context("no agent is in use here; name one with --agent")?;
    let contexts = budget::contexts(&audit, adapter);
    let pipeline =
        args.stage.iter().map(|written| budget::stage(&contexts, written)).collect::<Result<Vec<_>, _>>()?;
    let stated = &audit.config.budget;
    let limits = Budgets {
        context_window: args.window.or(stated.context_window),
        daily_limit: args.daily_limit.or(stated.daily_limit),
        launch: None,
    };
    let budget = budget::budget(&audit, if pipeline.is_empty() { &contexts } else { &pipeline }, &limits)?;
    if args.report.format == Format::Json {
        output::json(&budget)?;
        return Ok(Outcome::Fine);
    }
    let window = if limits.context_window.is_some() { "Of the window" } else { "" };
    let titles =
        ["Rules", "Listings", "Skills used", "Least", "Most", window].map(|title| figure(BOLD, title));
    let mut rows = vec![[&[cell(BOLD, "Stage")], &titles[..]].concat()];
    for stage in &budget.stages {
        let name = std::iter::once(&stage.stage.name)
            .chain(&stage.stage.skills)
            .cloned()
            .collect::<Vec<_>>()
            .join(" + ");
        let approval = match stage.with_approval {
            0 => String::new(),
            tokens => format!("+{} with --external-includes", number(tokens)),
        };
        let unseen = if stage.uncounted > 0 {
            format!("{} not counted", count(stage.uncounted, "unknown text"))
        } else {
            String::new()
        };
        rows.push(
            [
                row(cell(PLAIN, name), stage.cost),
                vec![figure(PLAIN, percent(stage.share_of_window)), cell(WARN, unseen), cell(WARN, approval)],
            ]
            .concat(),
        );
    }
    rows.push(row(cell(BOLD, if pipeline.is_empty() { "Each once" } else { "One run" }), budget.total));
    let mut page = Page::default();
    page.heading(adapter.name, "in tokens");
    page.table(&rows);
    page.gap();
    if budget.share_of_daily_limit.is_some() {
        page.line(
            PLAIN,
            format_args!("That is {} of the daily limit.", percent(budget.share_of_daily_limit)),
        );
    }
    page.line(DIM, "Least is what always loads, with the named skills. Most adds every scoped rule and all that is on request.");
    page.line(DIM, words::COUNTS_INSTRUCTIONS_ONLY);
    page.print()?;
    Ok(Outcome::Fine)
}

fn row(name: Cell, cost: Cost) -> Vec<Cell> {
    let figures = [cost.rules, cost.listings, cost.skills_used, cost.least, cost.most];
    std::iter::once(name).chain(figures.map(|tokens| figure(PLAIN, number(tokens)))).collect()
}

fn percent(share: Option<Share>) -> String {
    share.map(|(least, most)| format!("{least:.1}% to {most:.1}%")).unwrap_or_default()
}
