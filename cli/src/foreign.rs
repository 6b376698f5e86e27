//! A GigaLoom manifest, in the terminal.

use inforce_core::stored::gigaloom::{Manifest, Source};
use inforce_core::words::{count, number};

use crate::Outcome;
use crate::args::Format;
use crate::output::{self, BAD, BOLD, DIM, GOOD, PLAIN, Page, WARN, cell, figure};

pub fn print(manifest: &Manifest, format: Format) -> anyhow::Result<Outcome> {
    match format {
        Format::Json => output::json(manifest)?,
        Format::Text => describe(manifest).print()?,
    }
    check_digests(manifest).map(|()| Outcome::Fine)
}

pub fn check_digests(manifest: &Manifest) -> anyhow::Result<()> {
    let mismatches = manifest.mismatches();
    anyhow::ensure!(
        mismatches.is_empty(),
        "this manifest was altered: its content does not match {}",
        mismatches.join(", ")
    );
    Ok(())
}

fn describe(manifest: &Manifest) -> Page {
    let mut page = Page::default();
    let revision: String = manifest.revision.as_deref().unwrap_or("unknown").chars().take(7).collect();
    let target = manifest.target.as_ref().map(|target| format!(", for {target}")).unwrap_or_default();
    page.row(
        0,
        &[cell(BOLD, manifest.title), cell(DIM, format_args!("snapshot at {revision}{target}, not checked"))],
        &[],
    );
    page.heading("Sources", "by its own precedence, where it gives one");
    let row = |source: &Source| {
        let freshness = source.freshness.clone().unwrap_or_default();
        let freshness = if source.is_stale() {
            cell(WARN, format_args!("stale @ {revision}"))
        } else {
            cell(DIM, freshness)
        };
        let verdict = source.included.map_or("", |included| if included { "included" } else { "left out" });
        vec![
            figure(DIM, source.precedence.map(number).unwrap_or_default()),
            cell(if source.is_stale() { DIM } else { PLAIN }, &source.path),
            figure(PLAIN, source.tokens.map(number).unwrap_or_default()),
            cell(PLAIN, verdict),
            cell(DIM, source.reason.as_deref().unwrap_or_default()),
            cell(DIM, source.owner.as_deref().unwrap_or_default()),
            freshness,
        ]
    };
    page.table(&manifest.sources.iter().map(row).collect::<Vec<_>>());
    if !manifest.conflicts.is_empty() {
        page.heading("Conflicts", count(manifest.conflicts.len(), "pair"));
        let rows = manifest
            .conflicts
            .iter()
            .map(|conflict| vec![cell(PLAIN, conflict.paths.join(" and ")), cell(DIM, &conflict.kind)]);
        page.table(&rows.collect::<Vec<_>>());
    }
    if !manifest.omissions.is_empty() {
        page.heading("Omissions and uncertainties", "");
        let rows = manifest
            .omissions
            .iter()
            .map(|omission| vec![cell(PLAIN, &omission.subject), cell(DIM, &omission.reason)]);
        page.table(&rows.collect::<Vec<_>>());
    }
    page.heading("Digests", "");
    let rows = manifest.digests.iter().map(|check| {
        let outcome = match check.matches {
            Some(true) => cell(GOOD, "matches"),
            Some(false) => cell(BAD, "does not match"),
            None => cell(DIM, "cannot be checked: its inputs are not in this manifest"),
        };
        vec![cell(PLAIN, check.name), outcome]
    });
    page.table(&rows.collect::<Vec<_>>());
    page.gap();
    if let Some(ready) = manifest.launch_ready {
        page.line(
            PLAIN,
            if ready {
                "GigaLoom calls it ready to launch."
            } else {
                "GigaLoom does not call it ready to launch."
            },
        );
    }
    page.line(DIM, format_args!("This format does not give {}.", manifest.lacks));
    page
}
