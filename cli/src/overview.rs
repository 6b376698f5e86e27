//! `inforce`, without a command.

use inforce_core::agents::Adapter;
use inforce_core::chain::Query;
use inforce_core::discovery::Options;
use inforce_core::findings::Severity;
use inforce_core::views::overview::Cell;
use inforce_core::words::{self, count};
use serde_json::json;

use crate::args::{Format, Report};
use crate::output::{self, BAD, BOLD, DIM, GOOD, PLAIN, Page, WARN, cell, figure};
use crate::project::{Project, Subject};
use crate::{Outcome, foreign};

const WORST_SHOWN: usize = 5;
const OMISSIONS_SHOWN: usize = 5;

pub fn run(args: &Report) -> anyhow::Result<Outcome> {
    let mut project = Project::open(&args.input)?;
    if let Subject::Foreign(manifest) = &project.subject {
        return foreign::print(manifest, args.format);
    }
    let cwd = project.query(&Default::default())?.cwd;
    let audit = project.audit(&Options { findings: true, dirty_flag: true, ..args.what_if.options() })?;
    let in_use = audit.agents_in_use();
    let cost = |adapter: &'static Adapter| {
        (adapter, Cell::of(&audit.lean_chain(adapter, &Query::new(adapter.id, &cwd))))
    };
    let agents: Vec<(&'static Adapter, Cell)> = audit.agents_shown().into_iter().map(cost).collect();
    let (provenance, omissions) = (&audit.provenance, &audit.inventory.omissions);
    if args.format == Format::Json {
        let agents = agents.iter().map(|(adapter, cell)| {
            json!({ "id": adapter.id, "in_use": in_use.contains(adapter), "launch_tokens": cell.launch_tokens, "files": cell.files, "cut": cell.cut })
        });
        let agents: Vec<_> = agents.collect();
        output::json(
            &json!({ "provenance": provenance, "cwd": cwd, "agents": agents, "findings": audit.findings, "omissions": omissions }),
        )?;
        return Ok(Outcome::Fine);
    }

    let mut page = Page::default();
    let state = match (&provenance.revision, audit.has_files) {
        (_, false) => format!("snapshot at {}, not checked · ", provenance.label()),
        (Some(_), true) => provenance.label() + " · ",
        (None, true) => String::new(),
    };
    let sizes = format!(
        "{state}{} · {}",
        count(provenance.paths, "path"),
        count(audit.inventory.sources.len(), "source")
    );
    page.row(0, &[cell(BOLD, &provenance.name), cell(DIM, sizes)], &[]);
    provenance.notes.iter().for_each(|note| page.line(WARN, note));
    page.heading("At launch", format_args!("started in {}", words::folder(&cwd)));
    let row = |(adapter, cost): &(&'static Adapter, Cell)| {
        vec![
            cell(PLAIN, adapter.name),
            cell(DIM, adapter.id),
            figure(PLAIN, count(cost.launch_tokens as usize, "token")),
            figure(PLAIN, count(cost.files, "file")),
            cell(BAD, if cost.cut { "cut" } else { "" }),
            cell(DIM, if in_use.contains(adapter) { "" } else { "has no files of its own here" }),
        ]
    };
    page.table(&agents.iter().map(row).collect::<Vec<_>>());
    if agents.is_empty() {
        page.item(DIM, "No agent has instructions here. Most of them read an AGENTS.md in the root.");
    }

    let of =
        |severity: Severity| audit.findings.iter().filter(|finding| finding.severity == severity).count();
    let totals = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
    page.heading("Findings", totals.map(|(severity, name)| count(of(severity), name)).join(", "));
    for finding in
        audit.findings.iter().filter(|finding| finding.severity != Severity::Note).take(WORST_SHOWN)
    {
        let explanation = finding.explain();
        let place =
            finding.locations.first().map(|at| format!("{}:{}", at.path, at.line)).unwrap_or_default();
        let style = if finding.severity == Severity::Error { BAD } else { WARN };
        page.row(2, &[cell(style, explanation.badge), cell(PLAIN, place)], &[]);
        page.row(4, &[cell(DIM, explanation.message)], &[]);
    }
    if of(Severity::Error) + of(Severity::Warning) == 0 {
        page.item(GOOD, "nothing that needs attention");
    }
    if !omissions.is_empty() {
        page.heading("Not read", count(omissions.len(), "omission"));
        let rows = omissions
            .iter()
            .take(OMISSIONS_SHOWN)
            .map(|omission| vec![cell(PLAIN, &omission.path), cell(DIM, omission.cause)]);
        page.table(&rows.collect::<Vec<_>>());
    }
    page.gap();
    page.line(DIM, words::COUNTS_INSTRUCTIONS_ONLY);
    page.line(DIM, "Next: inforce show --agent ID · inforce why PATH · inforce check");
    page.print()?;
    Ok(Outcome::Fine)
}
