//! The gate: exit status, formats and baselines.
#![cfg(unix)]

mod support;

use serde_json::json;
use support::Project;

const DEAD_IMPORT: &str = "@gone.md\n\n";
const DEAD_LINK: &str = "See [it](docs/gone.md).\n\n";

#[test]
fn only_errors_fail_unless_more_is_asked() {
    let project = Project::new(&[("CLAUDE.md", DEAD_LINK)]);
    let statuses = || {
        ["never", "error", "warning", "note"]
            .map(|least| project.run(&format!("check --fail-on {least}")).status)
    };
    assert_eq!((project.run("check").status, statuses()), (0, [0, 0, 1, 1]));
    project.write("CLAUDE.md", DEAD_IMPORT);
    assert_eq!((project.run("check").status, statuses()), (1, [0, 1, 1, 1]));
    project.write("inforce.toml", "[[suppress]]\nid = 'dead-import'\nreason = 'made by the build'");
    assert_eq!(project.out("check"), "No findings.\n");
}

#[test]
fn text_shows_both_lines_and_json_neither() {
    let project = Project::new(&[("AGENTS.md", "Indent with tabs.\n\nIndent with 2 spaces.\n")]);
    let text = project.out("check --notes");
    assert!(text.contains("| Indent with tabs.") && text.contains("| Indent with 2 spaces."), "{text}");
    let finding = &project.json("check")["findings"][0];
    assert_eq!(
        (&finding["id"], &finding["locations"][0]),
        (&json!("contradiction"), &json!({ "path": "AGENTS.md", "line": 3 }))
    );
    assert!(!finding.to_string().contains("tabs"));
}

#[test]
fn names_and_lines_stay_inert_in_every_format() {
    let folder = "a,b:%0A\n::error::[x](y){0}\u{1b}[2J##[group]";
    let project = Project::new(&[(
        &format!("{folder}/AGENTS.md"),
        &format!("\u{1b}[2J\u{202e}\n{}", "a".repeat(40_000)),
    )]);
    for format in ["text", "sarif", "github"] {
        let out = project.run(&format!("check --format {format}")).out;
        assert!(
            out.contains("AGENTS.md") && !out.contains(['\u{1b}', '\u{202e}']) && !out.contains("##["),
            "{out}"
        );
        assert!(out.lines().all(|line| !line.trim_start().starts_with("::error::")), "{out}");
    }
    assert!(project.run("check --format github").out.starts_with("::error file=a%2Cb%3A%250A<U+000A>"));
    let sarif: serde_json::Value = serde_json::from_str(&project.run("check --format sarif").out).unwrap();
    let cut = &sarif["runs"][0]["results"][1];
    assert!(cut["message"]["text"].as_str().unwrap().contains(r"\[x\](y){{0}}"));
    let uri = &cut["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert!(uri.as_str().unwrap().starts_with("a%2Cb%3A%250A%0A"));
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_places_through() {
    let project = Project::new(&[("CLAUDE.md", DEAD_IMPORT)]);
    project.out("check --write-baseline ../baseline.json");
    assert!(!std::fs::read_to_string(project.scratch.path().join("baseline.json")).unwrap().contains("gone"));
    project.write("CLAUDE.md", &format!("# Notes\n\n{DEAD_IMPORT}"));
    assert_eq!(project.out("check --baseline ../baseline.json"), "No findings; 1 more in the baseline.\n");
    project.write("api/CLAUDE.md", "@lost.md");
    let findings = &project.json("check --baseline ../baseline.json --fail-on never")["findings"];
    assert_eq!(findings[0]["locations"], json!([{ "path": "api/CLAUDE.md", "line": 1 }]));
}

#[test]
fn a_version_1_baseline_is_still_read() {
    let project = Project::new(&[("baseline.json", include_str!("fixtures/baseline-v1.json"))]);
    for (links, status) in [(3, 0), (14, 0), (15, 1)] {
        project.write("CLAUDE.md", &(DEAD_LINK.repeat(links) + DEAD_IMPORT));
        assert_eq!(project.run("check --baseline baseline.json --fail-on warning").status, status, "{links}");
    }
}

#[test]
fn a_baseline_that_cannot_be_used_is_bad_input() {
    let project = Project::new(&[
        ("newer.json", r#"{"inforce_baseline": 2}"#),
        ("other.json", "[]"),
        ("merged.json", "{\n<<<<<<< HEAD\n"),
    ]);
    for (file, cause) in [
        ("newer.json", "update inforce"),
        ("other.json", "not a baseline"),
        ("merged.json", "line 2"),
        ("none.json", "cannot read"),
    ] {
        let run = project.run(&format!("check --baseline {file}"));
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}
