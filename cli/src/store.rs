//! `inforce scan` and `inforce link`: an audit in a form that outlives its folder.

use std::path::PathBuf;

use anyhow::Context;
use inforce_core::chain::Query;
use inforce_core::discovery::Options;
use inforce_core::stored::{Summary, link};
use inforce_core::{Audit, agents};

use crate::args::{Format, Input, Position, Stated};
use crate::project::Project;
use crate::{Outcome, output};

/// Where `./dev serve` puts the viewer.
const LOCAL_VIEWER: &str = "http://127.0.0.1:8080/";

#[derive(clap::Args)]
pub struct Stored {
    #[command(flatten)]
    input: Input,
    /// Include ignored and personal files, which a clean clone lacks
    #[arg(long)]
    local: bool,
    #[command(flatten)]
    stated: Stated,
}

#[derive(clap::Args)]
pub struct ScanArgs {
    #[command(flatten)]
    stored: Stored,
    /// Write the summary to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A summary is always JSON
    #[arg(long, value_parser = ["json"], hide = true)]
    format: Option<String>,
}

/// An audit with the chain to open it at.
#[derive(clap::Args)]
pub struct Selected {
    /// The agent to open it at
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    #[command(flatten)]
    position: Position,
    #[command(flatten)]
    stored: Stored,
}

#[derive(clap::Args)]
pub struct LinkArgs {
    /// Where the viewer is hosted [default: `viewer` in inforce.toml]
    #[arg(long, value_name = "URL")]
    viewer: Option<String>,
    #[command(flatten)]
    selected: Selected,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Stored {
    fn audit(&self, project: &mut Project) -> anyhow::Result<Audit> {
        let options = Options { local: self.local, assume: self.stated.assumptions(), ..Options::default() };
        let audit = project.audit_to_store(&options)?;
        audit.provenance.notes.iter().for_each(output::remark);
        Ok(audit)
    }
}

impl Selected {
    /// The project, its audit, and the fragment of a link to that.
    pub fn fragment(&self) -> anyhow::Result<(Project, Audit, String)> {
        let named = self.agent.as_deref().map(agents::get).transpose()?;
        let mut project = Project::open(&self.stored.input)?;
        let query = project.query(&self.position)?;
        let audit = self.stored.audit(&mut project)?;
        let adapter = named
            .or_else(|| agents::get(&query.agent).ok())
            .or_else(|| audit.agents_shown().first().copied());
        let selection = adapter.map(|adapter| Query { agent: adapter.id.into(), ..query });
        let fragment = link::encode(&audit, selection.as_ref());
        Ok((project, audit, fragment))
    }
}

pub fn scan(args: &ScanArgs) -> anyhow::Result<Outcome> {
    let mut project = Project::open(&args.stored.input)?;
    let audit = args.stored.audit(&mut project)?;
    let summary = Summary::of(&audit).to_json();
    match &args.output {
        Some(file) => project.save(&audit, file, &summary)?,
        None => output::raw(summary.as_bytes())?,
    }
    Ok(Outcome::Fine)
}

pub fn link(args: &LinkArgs) -> anyhow::Result<Outcome> {
    let (_, audit, fragment) = args.selected.fragment()?;
    let viewer = args.viewer.as_deref().or(audit.config.viewer.as_deref());
    let written = viewer.unwrap_or(LOCAL_VIEWER);
    let address = link::viewer_address(written)
        .with_context(|| format!("the viewer `{written}` is not a web address"))?;
    let url = format!("{address}#{fragment}");
    if viewer.is_none() {
        output::remark(
            "only you can open this address; name a hosted viewer with --viewer or in inforce.toml",
        );
    }
    match args.format {
        Format::Text => output::raw(format!("{url}\n").as_bytes())?,
        Format::Json => output::json(&serde_json::json!({ "url": url }))?,
    }
    Ok(Outcome::Fine)
}
