//! Findings for people, with the lines that they are about.

use inforce_core::findings::{Explanation, Finding, Location, Severity, agent_names};
use inforce_core::{Audit, words};

use crate::output::{BAD, BOLD, DIM, GOOD, PLAIN, Page, WARN, cell};

const EXCERPT_CHARACTERS: usize = 140;

pub fn page(audit: &Audit, with_notes: bool, accepted: usize) -> Page {
    let mut page = Page::default();
    let (full, brief): (Vec<_>, Vec<_>) =
        audit.findings.iter().partition(|finding| with_notes || finding.severity != Severity::Note);
    full.into_iter().for_each(|finding| in_full(&mut page, audit, finding));
    if !brief.is_empty() {
        page.heading("Notes", "--notes shows them in full");
        let row = |finding: &&Finding| {
            let place = finding.locations.first().map(place).unwrap_or_default();
            let more = finding.faults().count().saturating_sub(1) + finding.unlisted as usize;
            vec![
                cell(PLAIN, &finding.id),
                cell(DIM, if more == 0 { place } else { format!("{place} and {more} more") }),
            ]
        };
        page.table(&brief.iter().map(row).collect::<Vec<_>>());
    }
    page.gap();
    let count = |severity: Severity| {
        words::count(
            audit.findings.iter().filter(|finding| finding.severity == severity).count(),
            severity.name(),
        )
    };
    let accepted = if accepted == 0 { String::new() } else { format!("; {accepted} more in the baseline") };
    match audit.findings.is_empty() {
        true => page.line(GOOD, format!("No findings{accepted}.")),
        false => page.line(
            BOLD,
            [Severity::Error, Severity::Warning, Severity::Note].map(count).join(", ") + &accepted + ".",
        ),
    }
    if !audit.has_files {
        page.line(
            DIM,
            format!("Snapshot at {}, not checked. Excerpts need the files.", audit.provenance.label()),
        );
    }
    audit.provenance.notes.iter().for_each(|note| page.line(DIM, note));
    page
}

fn in_full(page: &mut Page, audit: &Audit, finding: &Finding) {
    let Explanation { message, fix, .. } = finding.explain();
    let style = match finding.severity {
        Severity::Error => BAD,
        Severity::Warning => WARN,
        Severity::Note => DIM,
    };
    page.gap();
    page.row(
        0,
        &[cell(style.bold(), format!("{}[{}]", finding.severity.name(), finding.id)), cell(BOLD, message)],
        &[],
    );
    for location in &finding.locations {
        let readers = if location.readers.is_empty() {
            String::new()
        } else {
            format!("read by {}", agent_names(&location.readers))
        };
        let label = format!("{} {}", if location.related { "see" } else { " at" }, place(location));
        page.row(2, &[cell(PLAIN, label), cell(DIM, readers)], &[]);
        excerpt(audit, finding, location)
            .into_iter()
            .for_each(|line| page.row(6, &[cell(DIM, format!("| {line}"))], &[]));
    }
    if finding.unlisted > 0 {
        page.item(DIM, format!("and {} more", finding.unlisted));
    }
    page.row(2, &[cell(PLAIN, format!("fix {fix}"))], &[]);
}

fn place(location: &Location) -> String {
    format!("{}:{}", location.path, location.line)
}

/// A file's first line stands for the whole file where it is only a title or the start of a header.
fn excerpt(audit: &Audit, finding: &Finding, location: &Location) -> Option<String> {
    let text = audit.texts.get(&audit.inventory.real(&location.path).ok()?)?;
    let line =
        text.lines().nth(location.line.checked_sub(1)? as usize)?.trim_start_matches('\u{feff}').trim();
    let is_opening =
        location.line == 1 && (line.starts_with("# ") || line == "---") && finding.id != "invisible";
    // What is invisible may be far into the line.
    let hidden = line.chars().position(words::is_invisible).filter(|at| *at >= EXCERPT_CHARACTERS);
    let mut characters = line.chars().skip(hidden.map_or(0, |at| at - EXCERPT_CHARACTERS / 2));
    let shown: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    let dots = |is_cut| if is_cut { "…" } else { "" };
    (!line.is_empty() && !is_opening)
        .then(|| format!("{}{shown}{}", dots(hidden.is_some()), dots(characters.next().is_some())))
}
