//! `inforce check`: the findings, in a form for people or for CI, and an exit status.

mod annotations;
mod baseline;
mod sarif;
mod text;

use std::path::PathBuf;

use inforce_core::discovery::Options;
use inforce_core::findings::{Explanation, Finding, Severity};
use inforce_core::words;
use serde::Serialize;

use crate::Outcome;
use crate::args::{Input, WhatIf};
use crate::output;
use crate::project::Project;
use baseline::Baseline;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The least severity that makes the exit status 1
    #[arg(long, value_enum, default_value_t, value_name = "SEVERITY")]
    fail_on: FailOn,
    /// Show notes in full, and annotate them
    #[arg(long)]
    notes: bool,
    /// Report only what this baseline does not have
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept the present findings: write them to this file as a baseline
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "format", "fail_on"])]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    what_if: WhatIf,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum FailOn {
    #[default]
    Error,
    Warning,
    Note,
    Never,
}

#[derive(Serialize)]
struct Explained<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    #[serde(flatten)]
    explanation: Explanation,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let mut project = Project::open(&args.input)?;
    let mut audit = project.audit(&Options { findings: true, ..args.what_if.options() })?;
    if let Some(file) = &args.write_baseline {
        let json = serde_json::to_string_pretty(&Baseline::of(&audit.findings))? + "\n";
        project.save(&audit, file, &json)?;
        output::remark(format!(
            "{} accepted in {}",
            words::count(audit.findings.len(), "finding"),
            file.display()
        ));
        return Ok(Outcome::Fine);
    }
    let all = audit.findings.len();
    baseline.inspect(|baseline| baseline.keep_new(&mut audit.findings));
    let (findings, accepted) = (&audit.findings, all - audit.findings.len());
    let with_notes = args.notes || args.fail_on == FailOn::Note;
    match args.format {
        Format::Text => text::page(&audit, with_notes, accepted).print()?,
        Format::Json => {
            let explained =
                findings.iter().map(|finding| Explained { finding, explanation: finding.explain() });
            output::json(
                &serde_json::json!({ "findings": explained.collect::<Vec<_>>(), "in_baseline": accepted }),
            )?;
        }
        Format::Sarif => output::json(&sarif::log(findings))?,
        Format::Github => output::raw(annotations::lines(findings, with_notes).as_bytes())?,
    }
    let fails = |finding: &Finding| match args.fail_on {
        FailOn::Error => finding.severity == Severity::Error,
        FailOn::Warning => finding.severity <= Severity::Warning,
        FailOn::Note => true,
        FailOn::Never => false,
    };
    Ok(Outcome::failed_if(findings.iter().any(fails)))
}

/// The message and the fix as one inert line, for a format that has no excerpts.
fn sentence(finding: &Finding) -> String {
    let Explanation { message, fix, .. } = finding.explain();
    words::visible(&format!("{message} {fix}")).into_owned()
}
