//! `inforce verify`

use std::path::{Path, PathBuf};

use anyhow::bail;
use inforce_core::discovery::Options;
use inforce_core::inventory::Gap;
use inforce_core::views::recheck::{self, Cause, Recheck};
use inforce_core::words::count;
use inforce_core::{agents, stored::gigaloom};
use pollster::block_on;

use crate::args::{Format, Input};
use crate::output::{self, BAD, DIM, GOOD, PLAIN, Page, WARN, cell};
use crate::project::{Project, Subject};
use crate::{Outcome, diff, foreign};

#[derive(clap::Args)]
pub struct Args {
    /// A summary, a link or a GigaLoom manifest
    summary: PathBuf,
    /// A folder in the project [default: the current folder]
    dir: Option<PathBuf>,
    /// Let local files pass that the summary leaves out
    #[arg(long)]
    no_local: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let stored = Project::from_file(&args.summary)?.subject;
    let own_summary =
        Some(&*args.summary).filter(|file| matches!(stored, Subject::Stored(_)) && file.is_file());
    let mut project = Project::open(&Input { dir: args.dir.clone(), from: None })?;
    let (recheck, revision) = match (stored, &mut project.subject) {
        (Subject::Stored(old), Subject::Live(files, scan)) => {
            let recheck = block_on(recheck::verify(&old, scan, *files, !args.no_local));
            for omission in
                old.inventory.omissions.iter().filter(|omission| omission.cause == Gap::NestedRepository)
            {
                output::remark(format_args!("{} is {}", omission.path, omission.cause));
            }
            (recheck, old.provenance.label())
        }
        (Subject::Foreign(manifest), _) => {
            foreign::check_digests(&manifest)?;
            let revision = manifest.revision.clone().unwrap_or_default().chars().take(7).collect();
            (foreign_recheck(&manifest, &mut project)?, revision)
        }
        _ => bail!(
            "{} describes files, not an audit; make a summary with `inforce scan`",
            args.summary.display()
        ),
    };
    match args.format {
        Format::Text => describe(&recheck, own_summary, &revision).print()?,
        Format::Json => output::json(&recheck.report())?,
    }
    Ok(Outcome::failed_if(!recheck.is_current()))
}

fn foreign_recheck(manifest: &gigaloom::Manifest, project: &mut Project) -> anyhow::Result<Recheck> {
    let now = project.audit(&Options { findings: false, ..Options::default() })?;
    Ok(recheck::compare_foreign(manifest, &now, |path| project.has(path)))
}

fn describe(recheck: &Recheck, summary: Option<&Path>, revision: &str) -> Page {
    let mut page = Page::default();
    if recheck.is_current() {
        page.line(GOOD, "current: every source and setting matches the tree");
        return page;
    }
    let causes = count(recheck.stale.len() + recheck.revised_agents.len(), "change");
    page.line(BAD, format_args!("stale: {causes} since {revision}"));
    let files = recheck.stale.iter().map(|(path, cause)| vec![cell(PLAIN, path), cell(WARN, cause)]);
    let adapters = recheck.revised_agents.iter().map(|id| {
        vec![cell(PLAIN, agents::name_of(id)), cell(WARN, "a new adapter revision gives another chain")]
    });
    page.table(&files.chain(adapters).collect::<Vec<_>>());
    diff::describe_chains(&mut page, &recheck.chains);
    page.gap();
    if recheck.stale.values().any(|cause| *cause == Cause::Local) {
        page.line(PLAIN, "Local files change a chain. Pass --no-local to let them be, or verify a summary made with `inforce scan --local`.");
    }
    let can_accept = recheck.stale.values().any(|cause| !matches!(cause, Cause::Local | Cause::Unread))
        || recheck.stale.is_empty();
    if let Some(file) = summary.filter(|_| can_accept) {
        page.line(DIM, format_args!("To accept this: inforce scan --output {}", file.display()));
    }
    page
}
