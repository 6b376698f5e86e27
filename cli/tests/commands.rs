//! The commands as a user meets them.
#![cfg(unix)]

mod support;

use support::{Project, run_in};

fn project() -> Project {
    Project::committed(&[
        ("AGENTS.md", "Run the tests.\n"),
        ("CLAUDE.md", "-> AGENTS.md"),
        ("api/AGENTS.md", "# Schema\nMind it.\n# Release\nTag it.\n"),
        (".codex/config.toml", "project_doc_max_bytes = 35\n"),
        (".gitignore", "scratch/\n"),
        ("scratch/AGENTS.md", "Ignored, but read.\n"),
    ])
}

#[test]
fn the_start_folder_is_where_the_user_stands() {
    let project = project();
    let shown = run_in(&project.root.join("api"), "show --agent codex").out;
    assert!(shown.contains("started in api/") && shown.contains("cut at line 3, loses 16 bytes"), "{shown}");
    assert!(!shown.contains('\u{1b}'));
    assert_eq!(project.loads("scratch --agent codex"), ["AGENTS.md", "scratch/AGENTS.md"]);
    assert!(project.out("show --agent codex --cwd api --text").contains("lost: Release"));
}

#[test]
fn why_answers_for_each_agent() {
    assert!(project().out("why scratch/AGENTS.md --cwd scratch --agent codex").contains("loads at launch"));
    let answer = project().out("why api/AGENTS.md");
    assert!(
        answer.lines().any(|line| line.contains("Claude Code") && line.contains("hidden by CLAUDE.md")),
        "{answer}"
    );
    assert!(
        answer.lines().any(|line| line.contains("Codex") && line.contains("belongs to api/")),
        "{answer}"
    );
}

#[test]
fn a_windows_checkout_flattens_links_and_says_what_changes() {
    let project = project();
    assert_eq!(project.json("show --agent claude --windows")["entries"][0]["real_path"], "CLAUDE.md");
    assert!(project.out("show --agent codex --cwd api --windows").contains("loses 21 bytes"));
    assert!(project.out("show --agent claude --windows").contains("changed  CLAUDE.md"));
}

#[test]
fn bad_usage_exits_2_and_names_the_cause() {
    let project = project();
    for (words, cause) in [
        ("show --agent clod", "no agent `clod`"),
        ("show --agent codex --cwd nowhere", "no folder `nowhere`"),
        ("show --agent codex --cwd ..", "not a path inside"),
        ("show --agent codex --file api", "`api` is a folder"),
        ("show --agent claude --subagent nobody", "`nobody` is neither"),
        ("scan --output CLAUDE.md", "never overwrites"),
        ("check --write-baseline CLAUDE.md", "never overwrites"),
        ("scan --locale russian", "not a locale"),
        ("why nothing.md", "no file `nothing.md`"),
        ("scan missing", "cannot open missing"),
        ("--from AGENTS.md", "neither a link nor valid JSON"),
    ] {
        let run = project.run(words);
        assert!(run.status == 2 && run.err.contains(cause), "{words}: {}", run.err);
    }
    project.write("inforce.toml", "\n agnets = []");
    assert!(project.run("scan").err.contains("inforce.toml: line 2: unknown field `agnets`"));
}

#[test]
fn a_tree_manifest_is_audited() {
    let project = Project::new(&[(
        "tree.json",
        r#"{"files": {"AGENTS.md": "Hi", "CLAUDE.md": {"link": "AGENTS.md"}, "src/a.rs": null}}"#,
    )]);
    assert_eq!(project.json("show --from tree.json --agent claude")["entries"][0]["real_path"], "AGENTS.md");
    assert_eq!(
        project.json("show --from tree.json --agent claude --windows")["entries"][0]["real_path"],
        "CLAUDE.md"
    );
}

#[test]
fn users_text_stays_text() {
    let folder = "::error::x\u{1b}[2J\n::warning::`![i](x.png)|##[error]";
    let project = Project::committed(&[("README", "")]);
    project.write(&format!("{folder}/AGENTS.md"), "x");
    project.write("AGENTS.md", "::error::boom\n\u{1b}]0;title\u{7}\u{202e}\n");
    for words in [
        "",
        "show --agent codex --all",
        "show --agent codex --text",
        "diff HEAD .",
        "diff HEAD . --format markdown",
        "budget",
        "check",
    ] {
        let out = project.run(words).out;
        assert!(
            !out.is_empty() && !out.contains(['\u{1b}', '\u{7}', '\u{202e}']) && !out.contains("##["),
            "{words}: {out}"
        );
        assert!(!out.lines().any(|line| line.trim_start().starts_with("::")), "{words}: {out}");
    }
    let markdown = project.out("diff HEAD . --format markdown");
    assert!(markdown.split('`').step_by(2).all(|outside_code| !outside_code.contains("![")), "{markdown}");
}

#[test]
fn the_generated_docs_are_current() {
    let project = Project::new(&[]);
    assert_eq!(project.json("agents").as_array().unwrap().len(), 28);
    let table = project.out("agents --format markdown");
    assert!(
        include_str!("../../docs/agents.md").contains(&table),
        "paste `inforce agents --format markdown` into docs/agents.md"
    );
    assert!(
        include_str!("../../docs/summary.schema.json") == project.out("schema"),
        "run `inforce schema > docs/summary.schema.json`"
    );
}
