//! `inforce library`

use inforce_core::ProjectPath;
use inforce_core::views::library::{LibraryRule, library};
use inforce_core::words::{count, number};

use crate::Outcome;
use crate::args::{Format, Report};
use crate::output::{self, DIM, PLAIN, Page, WARN, cell, figure};
use crate::project::Project;

pub fn run(args: &Report) -> anyhow::Result<Outcome> {
    let rules = library(&Project::open(&args.input)?.audit(&args.what_if.options())?);
    if args.format == Format::Json {
        return output::json(&rules).map(|()| Outcome::Fine);
    }
    let list =
        |paths: &[ProjectPath]| paths.iter().map(ProjectPath::to_string).collect::<Vec<_>>().join(", ");
    let row = |rule: &LibraryRule| {
        vec![
            cell(PLAIN, &rule.path),
            figure(PLAIN, number(rule.tokens.into())),
            if rule.reaches.is_empty() {
                cell(WARN, "nobody links it")
            } else {
                cell(PLAIN, list(&rule.reaches))
            },
            cell(DIM, rule.delta_of.as_ref().map(|common| format!("adds to {common}")).unwrap_or_default()),
            cell(
                WARN,
                if rule.copies.is_empty() {
                    String::new()
                } else {
                    format!("copied, not linked: {}", list(&rule.copies))
                },
            ),
        ]
    };
    let mut page = Page::default();
    page.heading(
        "Rule library",
        format_args!(
            "{}, with their tokens and the agent folders that link them",
            count(rules.len(), "rule")
        ),
    );
    page.table(&rules.iter().map(row).collect::<Vec<_>>());
    if rules.is_empty() {
        page.item(
            DIM,
            "A library is a rules/ folder with common/ and a folder for each domain. This project has none.",
        );
    }
    page.print().map(|()| Outcome::Fine)
}
