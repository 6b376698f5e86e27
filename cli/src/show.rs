//! `inforce show`

use anyhow::Context;
use inforce_core::chain::{Chain, Entry, Query, Sends, When, Why};
use inforce_core::discovery::Options;
use inforce_core::inventory::Kind;
use inforce_core::views::preview::{self, Content};
use inforce_core::views::verdict::verdict;
use inforce_core::views::{budget, diff};
use inforce_core::words::{self, count, number, reasons};
use inforce_core::{Audit, agents};

use crate::args::{Format, Position, Report, WhatIf};
use crate::output::{self, BAD, BOLD, Cell, DIM, GOOD, PLAIN, Page, WARN, cell, figure};
use crate::project::{Project, Subject};
use crate::{Outcome, foreign};

#[derive(clap::Args)]
pub struct Args {
    /// The agent, by an id from `inforce agents`
    #[arg(long, value_name = "ID", required_unless_present = "from")]
    agent: Option<String>,
    #[command(flatten)]
    position: Position,
    /// Show this subagent's own context; takes its name or its file
    #[arg(long, value_name = "NAME")]
    subagent: Option<String>,
    /// Print what the model sees: the project's text, in load order
    #[arg(long)]
    text: bool,
    /// List each skill, and each skipped file that belongs to another folder or agent
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let Report { input, format, what_if } = &args.report;
    args.agent.as_deref().map(agents::get).transpose()?;
    let mut project = Project::open(input)?;
    if let Subject::Foreign(manifest) = &project.subject {
        return foreign::print(manifest, *format);
    }
    let mut query = project.query(&args.position)?;
    query.agent = args.agent.clone().unwrap_or(query.agent);
    anyhow::ensure!(!query.agent.is_empty(), "name an agent with --agent; `inforce agents` lists them");
    let audit = project.audit(&what_if.options())?;
    if let Some(name) = &args.subagent {
        query.subagent = budget::subagent(&audit, &query, name)?;
    }
    let chain = audit.chain(&query)?;
    match (format, args.text) {
        (Format::Json, false) => {
            if !audit.has_files {
                output::remark(verdict(&audit, &chain, None));
            }
            output::json(&chain)?;
        }
        (Format::Json, true) => output::json(&preview::preview(&audit, &chain).context(NEEDS_FILES)?)?,
        (Format::Text, true) => text(&audit, &chain)?.print()?,
        (Format::Text, false) => {
            let mut page = describe(&audit, &query, &chain, args.all);
            if *what_if != WhatIf::default() {
                let actual = project.audit(&Options { findings: false, ..Options::default() })?;
                page.heading("What this changes", "");
                let changes = diff::between(&actual, &actual.chain(&query)?, &audit, &chain);
                if changes.is_empty() {
                    page.item(DIM, "nothing")
                } else {
                    page.table(&crate::diff::rows(&changes))
                }
            }
            status(&mut page, &audit, &chain);
            page.print()?;
        }
    }
    Ok(Outcome::Fine)
}

const NEEDS_FILES: &str = "--text needs the files; a summary holds no text";

fn describe(audit: &Audit, query: &Query, chain: &Chain, all: bool) -> Page {
    let mut page = Page::default();
    let reading = chain.file.as_ref().map(|file| format!(", reading {file}")).unwrap_or_default();
    page.line(
        BOLD,
        format_args!("{}, started in {}{reading}", agents::name_of(chain.agent), words::folder(&chain.cwd)),
    );
    for when in [When::Launch, When::Touch, When::Request] {
        let entries: Vec<_> = chain.at(when).collect();
        let title = match (when, &chain.file) {
            (When::Launch, _) => "At launch".into(),
            _ if entries.is_empty() => continue,
            (When::Touch, Some(file)) => format!("After reading {file}"),
            _ => "On request".to_owned(),
        };
        page.heading(title, count(chain.tokens(when) as usize, "token"));
        if entries.is_empty() { page.item(DIM, "nothing") } else { page.table(&rows(&entries, all)) }
    }
    skipped(&mut page, audit, query, chain, all);
    if !chain.meters.is_empty() {
        page.heading("Limits", "");
        chain
            .meters
            .iter()
            .for_each(|meter| page.item(if meter.used > meter.limit { WARN } else { PLAIN }, meter));
    }
    if !chain.notices.is_empty() {
        page.heading("Deprecated", "");
        chain.notices.iter().for_each(|notice| {
            page.item(WARN, format_args!("{}: {}. {}", notice.path, notice.effect, notice.fix))
        });
    }
    if !chain.unknowns.is_empty() {
        page.heading("Unknown", "");
        chain.unknowns.iter().for_each(|unknown| page.item(PLAIN, unknown));
    }
    page
}

fn status(page: &mut Page, audit: &Audit, chain: &Chain) {
    let verdict = verdict(audit, chain, None);
    page.gap();
    page.line(if verdict.is_ready() { GOOD } else { WARN }, &verdict);
    audit.provenance.notes.iter().for_each(|note| page.line(WARN, note));
    if let Ok(adapter) = agents::get(chain.agent) {
        page.line(DIM, format_args!("Evidence: {}, {}. {}", adapter.evidence, adapter.version, adapter.note));
    }
}

/// Skills and the like are folded into one row for each kind, unless `all`.
fn rows(entries: &[&Entry], all: bool) -> Vec<Vec<Cell>> {
    let is_folded = |entry: &Entry| {
        !all && entry.kind <= Kind::Command
            && matches!(entry.why, Why::Listed | Why::ModelChooses | Why::UserAsks)
    };
    let (folded, shown): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|entry| is_folded(entry));
    let (mut rows, mut place) = (Vec::new(), 0);
    for run in shown.chunk_by(|a, b| a.unordered_group.is_some() && a.unordered_group == b.unordered_group) {
        place += 1;
        for (position, entry) in run.iter().enumerate() {
            let (mark, order) = match (run.len(), position) {
                (1, _) => (place.to_string(), ""),
                (_, 0) => (format!("{place} ┌"), "(no order among these)"),
                (length, _) if position + 1 == length => ("└".into(), ""),
                _ => ("│".into(), ""),
            };
            let detail = match entry.cut_at {
                Some(cut) => cell(BAD, cut),
                None if entry.cut => cell(BAD, "shortened"),
                None => cell(DIM, &entry.why),
            };
            let local = cell(WARN, if entry.local { "local" } else { "" });
            let name = cell(PLAIN, format_args!("{:1$}{2}", "", entry.depth as usize * 2, name(entry)));
            rows.push(vec![
                figure(DIM, mark),
                name,
                figure(PLAIN, number(entry.tokens.into())),
                local,
                detail,
                cell(DIM, order),
            ]);
        }
    }
    for kind in [Kind::Skill, Kind::Command, Kind::Subagent] {
        let of_kind: Vec<_> = folded.iter().filter(|entry| entry.kind == kind).collect();
        let Some(first) = of_kind.first() else { continue };
        let tokens = figure(PLAIN, number(of_kind.iter().map(|entry| u64::from(entry.tokens)).sum()));
        let what = if first.sends == Sends::Listing {
            "listed, without their bodies"
        } else {
            "their bodies; --all names them"
        };
        rows.push(vec![
            cell(DIM, ""),
            cell(PLAIN, count(of_kind.len(), &kind.to_string())),
            tokens,
            cell(DIM, ""),
            cell(DIM, what),
        ]);
    }
    rows
}

pub fn name(entry: &Entry) -> String {
    match &entry.real_path {
        Some(real) if *real == entry.path => real.to_string(),
        Some(real) => format!("{} → {real}", entry.path),
        None => format!("{} → outside the project", entry.path),
    }
}

fn skipped(page: &mut Page, audit: &Audit, query: &Query, chain: &Chain, all: bool) {
    if chain.skipped.is_empty() {
        return;
    }
    page.heading("Not loaded", count(chain.skipped.len(), "file"));
    let (shown, others): (Vec<_>, Vec<_>) = chain.skipped.iter().partition(|file| all || file.is_consulted());
    page.table(
        &shown
            .iter()
            .map(|file| vec![cell(PLAIN, &file.path), cell(DIM, reasons(&file.reasons))])
            .collect::<Vec<_>>(),
    );
    if !others.is_empty() {
        page.item(
            DIM,
            format_args!("{} of other folders or agents; --all names them", count(others.len(), "file")),
        );
    }
    if let Some((files, tokens)) = diff::gained_by_approval(audit, query, chain) {
        page.item(
            WARN,
            format_args!(
                "Approval would add {} and {} tokens: see --external-includes.",
                count(files, "file"),
                number(tokens)
            ),
        );
    }
}

fn text(audit: &Audit, chain: &Chain) -> anyhow::Result<Page> {
    let mut page = Page::default();
    for block in preview::preview(audit, chain).context(NEEDS_FILES)? {
        let title = format!("── {}{}", block.path, if block.continued { " (continued)" } else { "" });
        match block.content {
            Content::Listing { text } => page.line(DIM, format_args!("listed: {}", text.replace('\n', " "))),
            Content::Unknown => page.heading(title, "its text is unknown"),
            Content::Text { text } => {
                page.heading(title, block.when);
                text.lines().for_each(|line| page.line(PLAIN, line));
            }
            Content::Lost { bytes, headings, .. } => {
                page.line(
                    BAD,
                    format_args!("✂ cut here: {} bytes of {} are lost", number(bytes.into()), block.path),
                );
                headings.iter().for_each(|heading| page.item(BAD, format_args!("lost: {heading}")));
            }
        }
    }
    page.gap();
    chain.meters.iter().for_each(|meter| page.line(DIM, meter));
    page.line(DIM, words::COUNTS_INSTRUCTIONS_ONLY);
    Ok(page)
}
