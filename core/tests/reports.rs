//! Layouts in which people have publicly reported that instructions did not reach their agent. Where a
//! recording of the real agent disagrees with a report, the recording wins.

use inforce_core::Audit;
use inforce_core::chain::{Chain, Sends, Unknown, When};
use inforce_core::discovery::Options;
use inforce_core::findings::Severity;
use inforce_core::testing::{audit, audit_with, bodies, chain};

const GIT: (&str, &str) = (".git/HEAD", "ref: refs/heads/main\n");
const SKILL: &str = "---\nname: a\ndescription: Ships a release.\n---\nTag the commit.";

fn rules(count: usize) -> String {
    (0..count).map(|number| format!("{:.<49}\n", format!("Fact number {number}"))).collect()
}

fn launch(audit: &Audit, agent: &str, cwd: &str) -> Vec<String> {
    bodies(&chain(audit, agent, cwd, ""), When::Launch).into_iter().map(String::from).collect()
}

fn after_reading(audit: &Audit, agent: &str, file: &str) -> Vec<String> {
    bodies(&chain(audit, agent, "", file), When::Touch).into_iter().map(String::from).collect()
}

fn listed(audit: &Audit, agent: &str) -> usize {
    chain(audit, agent, "", "").entries.iter().filter(|entry| entry.sends == Sends::Listing).count()
}

fn reasons(chain: &Chain, path: &str) -> Vec<&'static str> {
    let skipped = chain.skipped.iter().filter(|file| file.path.as_str() == path);
    skipped.flat_map(|file| &file.reasons).map(|reason| reason.id()).collect()
}

fn note(agent: &str) -> &'static str {
    inforce_core::agents::get(agent).unwrap().note
}

/// One finding reads like `warning hidden AGENTS.md:1`, and its sentences have these words.
#[track_caller]
fn reports(audit: &Audit, expected: &str, words: &str) {
    let lines = audit.findings.iter().map(|finding| {
        let (place, explanation) = (&finding.locations[0], finding.explain());
        let head = format!("{} {} {}:{}", finding.severity.name(), finding.id, place.path, place.line);
        (head, explanation.message + " " + &explanation.fix)
    });
    let lines: Vec<_> = lines.collect();
    assert!(lines.iter().any(|(head, text)| head == expected && text.contains(words)), "{lines:#?}");
}

#[track_caller]
fn only_notes(audit: &Audit) {
    assert!(audit.findings.iter().all(|finding| finding.severity == Severity::Note), "{:#?}", audit.findings);
}

#[test]
fn a_personal_file_switches_the_fallback_off_for_its_owner_only() {
    let files = [
        GIT,
        ("AGENTS.md", "Run make check."),
        ("CLAUDE.local.md", "My port is 4100."),
        (".gitignore", "CLAUDE.local.md"),
    ];
    reports(
        &audit(&files),
        "warning hidden AGENTS.md:1",
        "Teammates without it are not affected. Add the line `@AGENTS.md`",
    );
    let clone = audit_with(&files, &Options { local: false, ..Options::default() });
    assert_eq!((launch(&clone, "claude", ""), clone.findings), (vec!["AGENTS.md".into()], vec![]));
}

#[test]
fn the_fallback_loads_and_its_first_version_is_stated() {
    assert_eq!(launch(&audit(&[("AGENTS.md", "Hi")]), "claude", ""), ["AGENTS.md"]);
    assert!(note("claude").contains("2.1.277"));
}

#[test]
fn an_override_cannot_import_what_it_replaces() {
    let audit = audit(&[("AGENTS.md", &rules(40)), ("AGENTS.override.md", "@AGENTS.md\nBe brief.")]);
    assert_eq!(reasons(&chain(&audit, "codex", "", ""), "AGENTS.md"), ["hidden"]);
    reports(&audit, "warning pointer AGENTS.override.md:1", "plain text");
}

#[test]
fn a_flat_settings_key_has_no_effect() {
    let audit =
        audit(&[("AGENTS.md", "Hi"), (".gemini/settings.json", r#"{"contextFileName":"AGENTS.md"}"#)]);
    assert!(launch(&audit, "gemini", "").is_empty());
    reports(&audit, "warning deprecated .gemini/settings.json:1", "`context.fileName`");
}

#[test]
fn the_first_name_wins() {
    let audit = audit(&[
        ("AGENTS.md", "Be brief.\nBe kind."),
        ("CLAUDE.md", &rules(200)),
        (".opencode/agents/a.md", SKILL),
    ]);
    assert_eq!(reasons(&chain(&audit, "opencode", "", ""), "CLAUDE.md"), ["hidden"]);
    reports(&audit, "warning hidden CLAUDE.md:1", "AGENTS.md hides this file from opencode");
    assert!(note("opencode").contains("OPENCODE_CONFIG_DIR"));
}

#[test]
fn another_agents_keys_leave_a_rule_always_on() {
    let audit = audit(&[(".claude/rules/sql.md", "---\nglobs: db/**\nalwaysApply: false\n---\nJoin less.")]);
    reports(&audit, "warning always-on .claude/rules/sql.md:2", "`paths`");
}

#[test]
fn bare_comma_and_list_paths_all_match() {
    let audit = audit(&[
        (".claude/rules/a.md", "---\npaths: **/*.go\n---\nA"),
        (".claude/rules/b.md", "---\npaths: a/**, b/**\n---\nB"),
        (".claude/rules/c.md", "---\npaths:\n  - \"a/*.go\"\n---\nC"),
        ("a/x.go", ""),
    ]);
    assert_eq!((launch(&audit, "claude", "").len(), after_reading(&audit, "claude", "a/x.go").len()), (0, 3));
    only_notes(&audit);
}

#[test]
fn a_wrong_ending_and_a_missing_header() {
    let audit = audit(&[(".cursor/rules/a.md", "Hi"), (".cursor/rules/b.mdc", "# Title")]);
    reports(&audit, "warning wrong-name .cursor/rules/a.md:1", "ending");
    reports(&audit, "warning never-on .cursor/rules/b.mdc:1", "header");
}

#[test]
fn a_bare_glob_is_fine_and_quoting_is_never_advised() {
    let audit = audit(&[
        (".cursor/rules/a.mdc", "---\nglobs: **/*.rb\n---\nA"),
        (".cursor/rules/b.mdc", "---\nglobs: \"**/*.rb\"\n---\nB"),
        (".cursor/rules/c.mdc", "---\nglobs:\n  - **/*.rb\n---\nC"),
        ("app/x.rb", ""),
    ]);
    assert!(after_reading(&audit, "cursor", "app/x.rb").contains(&".cursor/rules/a.mdc".into()));
    assert!(!audit.findings.iter().any(|finding| finding.concerns(&".cursor/rules/a.mdc".parse().unwrap())));
    only_notes(&audit);
}

#[test]
fn a_list_under_apply_to_is_discarded_by_the_editor() {
    let audit = audit(&[
        ("inforce.toml", "agents = ['copilot-vscode']"),
        (".github/instructions/ui.instructions.md", "---\napplyTo:\n- \"web/**\"\n---\nA"),
        (".github/instructions/ts.instructions.md", "---\napplyTo: \"**/*.{ts,tsx},docs/**\"\n---\nB"),
    ]);
    assert_eq!(
        after_reading(&audit, "copilot-vscode", "web/a.tsx"),
        [".github/instructions/ts.instructions.md"]
    );
    reports(
        &audit,
        "warning never-on .github/instructions/ui.instructions.md:2",
        "one comma-separated string",
    );
}

#[test]
fn loose_yaml_and_a_long_description_trouble_strict_readers_only() {
    for description in ["Use for: releases", &"a".repeat(1025)] {
        let audit = audit(&[
            ("AGENTS.md", "Hi"),
            (".agents/skills/a/SKILL.md", &format!("---\nname: a\ndescription: {description}\n---\nA")),
        ]);
        assert_eq!(listed(&audit, "codex"), 1);
        assert!(audit.findings.iter().any(|finding| finding.id == "invalid-skill"));
        only_notes(&audit);
    }
}

#[test]
fn the_usual_shim_needs_approval_from_a_subfolder() {
    let audit = audit(&[("CLAUDE.md", "@AGENTS.md\n"), ("AGENTS.md", "Hi"), ("svc/a.go", "")]);
    assert_eq!(
        (launch(&audit, "claude", "").len(), launch(&audit, "claude", "svc")),
        (2, vec!["CLAUDE.md".into()])
    );
    reports(&audit, "note needs-approval CLAUDE.md:1", "svc/");
}

#[test]
fn a_linked_rule_needs_approval_from_a_subfolder() {
    let audit = audit(&[
        ("policy/logs.md", "Hi"),
        (".claude/rules/logs.md", "-> ../../policy/logs.md"),
        ("svc/a.go", ""),
    ]);
    assert_eq!((launch(&audit, "claude", "").len(), launch(&audit, "claude", "svc").len()), (1, 0));
    reports(&audit, "note needs-approval .claude/rules/logs.md:1", "approved");
}

#[test]
fn nothing_below_the_start_folder_is_injected() {
    let audit = audit(&[GIT, ("AGENTS.md", "Hi"), ("api/AGENTS.md", "Ho")]);
    assert_eq!(launch(&audit, "codex", ""), ["AGENTS.md"]);
    assert_eq!(reasons(&chain(&audit, "codex", "", "api/a.go"), "api/AGENTS.md"), ["out_of_reach"]);
}

#[test]
fn a_scoped_rule_waits_for_a_read() {
    let audit = audit(&[
        (".claude/rules/mig.md", "---\npaths: [\"migrations/**\"]\n---\nA"),
        ("migrations/001.sql", ""),
    ]);
    assert!(
        chain(&audit, "claude", "", "").skipped[0].reasons[0].to_string().starts_with("loads after a read")
    );
}

#[test]
fn a_search_above_the_project_is_said_to_be_unseen() {
    assert!(note("opencode").contains("above the project"));
}

#[test]
fn text_past_the_cap_is_lost() {
    reports(&audit(&[("AGENTS.md", &rules(660))]), "error cut AGENTS.md:656", "232 bytes");
}

#[test]
fn a_skill_listing_has_a_budget_of_its_own() {
    let text = format!("---\ndescription: {}\n---\nA", "a".repeat(500));
    let names: Vec<_> = (10..70).map(|number| format!(".claude/skills/s{number}/SKILL.md")).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), text.as_str())).collect();
    reports(
        &audit(&files),
        "warning over-limit .claude/skills/s69/SKILL.md:1",
        "the files do not show which",
    );
}

#[test]
fn a_limit_that_was_removed_cuts_nothing() {
    let audit = audit(&[(".github/copilot-instructions.md", &rules(90))]);
    for agent in ["copilot", "copilot-vscode", "copilot-review"] {
        assert!(!chain(&audit, agent, "", "").entries[0].cut);
    }
    assert!(audit.findings.is_empty() && note("copilot-review").contains("4,000"));
}

#[test]
fn flattened_links_are_found_and_foreseen() {
    let with = |guide, skills| {
        [
            ("AGENTS.md", "Hi"),
            (".agents/skills/a/SKILL.md", SKILL),
            ("CLAUDE.md", guide),
            (".claude/skills", skills),
        ]
    };
    let flat = audit(&with("AGENTS.md", "../.agents/skills"));
    reports(&flat, "error flattened-link .claude/skills:1", "these 2 places");
    assert_eq!(listed(&flat, "claude"), 0);
    reports(
        &audit(&with("-> AGENTS.md", "-> ../.agents/skills")),
        "note flattened-link .claude/skills:1",
        "Windows",
    );
}

#[test]
fn a_link_has_a_verdict_and_a_real_path() {
    let audit = audit(&[
        ("docs/a.md", SKILL),
        (".agents/skills/a/SKILL.md", "-> ../../../docs/a.md"),
        ("GEMINI.md", "-> ../dot/g.md"),
    ]);
    let gemini = chain(&audit, "gemini", "", "");
    assert!(gemini.entries.iter().any(|entry| entry.real_path.as_deref() == Some("docs/a.md")));
    assert!(matches!(gemini.unknowns[..], [Unknown::Outside { .. }]));
    reports(&audit, "warning broken-link GEMINI.md:1", "outside the project");
}

#[test]
fn a_worktree_inside_the_project_is_not_counted() {
    let text = rules(40);
    let audit = audit(&[
        GIT,
        ("CLAUDE.md", &text),
        (".claude/worktrees/t/.git", "gitdir: ../../../.git/worktrees/t"),
        (".claude/worktrees/t/CLAUDE.md", &text),
    ]);
    assert_eq!((audit.inventory.sources.len(), audit.findings), (1, vec![]));
}

#[test]
fn three_names_for_one_file_are_sent_once() {
    let audit =
        audit(&[("AGENTS.md", &rules(40)), ("CLAUDE.md", "-> AGENTS.md"), ("GEMINI.md", "-> AGENTS.md")]);
    assert_eq!(launch(&audit, "copilot", ""), ["AGENTS.md"]);
    assert_eq!(reasons(&chain(&audit, "copilot", "", ""), "GEMINI.md"), ["same_file"]);
    only_notes(&audit);
}

#[test]
fn the_same_file_is_told_from_the_same_name() {
    let edited = SKILL.replace("Tag the", "Sign the");
    let audit = audit(&[
        (".agents/skills/a/SKILL.md", SKILL),
        (".gemini", "-> .agents"),
        (".claude/skills/a/SKILL.md", &edited),
    ]);
    assert_eq!(reasons(&chain(&audit, "gemini", "", ""), ".gemini/skills/a/SKILL.md"), ["same_file"]);
    assert_eq!(reasons(&chain(&audit, "cursor", "", ""), ".claude/skills/a/SKILL.md"), ["same_name"]);
    reports(&audit, "note skill-drift .agents/skills/a/SKILL.md:5", "different text");
}

#[test]
fn twins_drift_and_the_lock_file_takes_a_side() {
    let (agents, claude) = (rules(30) + "\nRun `pnpm test`.", rules(30) + "\nRun `yarn test`.");
    let audit = audit(&[("AGENTS.md", &agents), ("CLAUDE.md", &claude), ("pnpm-lock.yaml", "")]);
    reports(
        &audit,
        "warning drift AGENTS.md:32",
        "AGENTS.md (read by Codex) and 1 only in CLAUDE.md (read by Claude Code)",
    );
    reports(&audit, "warning wrong-tool CLAUDE.md:32", "pnpm-lock.yaml");
}

#[test]
fn a_tag_in_prose_is_no_dead_import() {
    let audit = audit(&[("GEMINI.md", "Tag helpers with @internal and use @acme/ui.")]);
    reports(&audit, "note stray-at GEMINI.md:1", "backticks");
    assert_eq!(audit.findings.len(), 1);
}

#[test]
fn a_pointer_is_no_import() {
    reports(
        &audit(&[("AGENTS.md", "@CLAUDE.md"), ("CLAUDE.md", &rules(9))]),
        "warning pointer AGENTS.md:1",
        "Codex",
    );
    let link = audit(&[("AGENTS.md", &rules(9)), ("CLAUDE.md", "See [guide](AGENTS.md).")]);
    reports(&link, "warning pointer CLAUDE.md:1", "may choose to open");
}

#[test]
fn a_byte_order_mark_is_named() {
    let audit = audit(&[("AGENTS.md", "Hi"), (".agents/skills/a/SKILL.md", &format!("\u{feff}{SKILL}"))]);
    reports(&audit, "warning invalid-skill .agents/skills/a/SKILL.md:1", "three invisible bytes");
    assert_eq!(audit.findings.len(), 1);
}

#[test]
fn a_header_with_crlf_is_read() {
    let audit = audit(&[(".github/agents/a.md", &SKILL.replace('\n', "\r\n"))]);
    assert_eq!((listed(&audit, "copilot"), audit.findings), (1, vec![]));
}

#[test]
fn every_reason_is_given() {
    let audit = audit(&[("api/Agents.md", "Hi"), ("web/Agents.md", "Ho")]);
    let reasons = reasons(&chain(&audit, "copilot-vscode", "", ""), "api/Agents.md");
    assert!(reasons.contains(&"wrong_case") && reasons.len() > 1, "{reasons:?}");
    reports(&audit, "note wrong-name api/Agents.md:1", "letter case");
}
