//! `inforce check`

use inforce_core::discovery::Options;
use inforce_core::findings::Severity;

use crate::Outcome;
use crate::args::{Format, Report};
use crate::output::{self, PLAIN, Page};
use crate::project::Project;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let audit = Project::open(&args.report.input)?
        .audit(&Options { findings: true, ..args.report.what_if.options() })?;
    match args.report.format {
        Format::Json => output::json(&serde_json::json!({ "findings": audit.findings }))?,
        Format::Text => {
            let mut page = Page::default();
            audit.findings.iter().for_each(|finding| page.line(PLAIN, finding.explain().message));
            page.print()?;
        }
    }
    Ok(Outcome::failed_if(audit.findings.iter().any(|finding| finding.severity == Severity::Error)))
}
