//! `inforce agents`

use inforce_core::agents::{ALL, Adapter, Evidence};

use crate::Outcome;
use crate::args::DocumentFormat;
use crate::output::{self, BOLD, DIM, GOOD, PLAIN, Page, WARN, cell};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: DocumentFormat,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    match args.format {
        DocumentFormat::Json => output::json(&ALL)?,
        DocumentFormat::Markdown => {
            let row = |Adapter { id, name, version, evidence, note, .. }: &Adapter| {
                format!("| `{id}` | {name} | {version} | {evidence} | {note} |\n")
            };
            let rows: String = ALL.iter().map(|adapter| row(adapter)).collect();
            output::raw(
                format!("| Id | Agent | Version modelled | Evidence | Note |\n|---|---|---|---|---|\n{rows}")
                    .as_bytes(),
            )?;
        }
        DocumentFormat::Text => {
            let mut rows =
                vec![["Id", "Agent", "Version modelled", "Evidence"].map(|title| cell(BOLD, title)).to_vec()];
            for adapter in ALL {
                let style = match adapter.evidence {
                    Evidence::Observed => GOOD,
                    Evidence::Source | Evidence::Documented => PLAIN,
                    Evidence::Unverified => WARN,
                };
                rows.push(vec![
                    cell(PLAIN, adapter.id),
                    cell(PLAIN, adapter.name),
                    cell(DIM, adapter.version),
                    cell(style, adapter.evidence),
                ]);
            }
            let mut page = Page::default();
            page.table(&rows);
            page.gap();
            page.line(DIM, "observed: the real agent was recorded. source: its code was read.");
            page.line(DIM, "documented: its vendor's pages were read. unverified: those pages were seen only second-hand.");
            page.print()?;
        }
    }
    Ok(Outcome::Fine)
}
