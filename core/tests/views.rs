//! Diffs, rechecks, budgets, libraries, previews and what-ifs, on small trees.

use inforce_core::chain::Query;
use inforce_core::chain::When;
use inforce_core::config::Budgets;
use inforce_core::discovery::Options;
use inforce_core::findings::Severity;
use inforce_core::stored::Summary;
use inforce_core::testing::{audit, audit_with, chain, loads, path, reasons};
use inforce_core::views::preview::{Content, preview};
use inforce_core::views::verdict::verdict;
use inforce_core::views::{budget, diff, library, overview, recheck};
use inforce_core::{Audit, agents};

fn changes(old: &[(&str, &str)], new: &[(&str, &str)], agent: &str) -> Vec<String> {
    let diff = diff::diff(&audit(old), &audit(new), &[agents::get(agent).unwrap()]);
    let each = diff.chains.iter().flat_map(|chain| {
        chain.changes.iter().map(|change| format!("{}: {} {}", chain.scope, change.kind, change.path))
    });
    each.collect()
}

#[test]
fn a_change_shows_once_in_the_outermost_scope_and_a_new_cut_where_it_falls() {
    let cap = (".codex/config.toml", "project_doc_max_bytes = 10");
    let old = [cap, ("AGENTS.md", "1"), ("a/AGENTS.md", "22222"), ("b/AGENTS.md", "3")];
    let new = [cap, ("AGENTS.md", "1111111"), ("a/AGENTS.md", "22222"), ("c/AGENTS.md", "4")];
    assert_eq!(
        changes(&old, &new, "codex"),
        [".: changed AGENTS.md", "a: newly cut a/AGENTS.md", "b: lost b/AGENTS.md", "c: gained c/AGENTS.md"]
    );
}

#[test]
fn reordered_imports_and_edited_scoped_rules_show() {
    let tree =
        |imports, rule| [("CLAUDE.md", imports), ("a.md", "a"), ("b.md", "b"), (".claude/rules/r.md", rule)];
    let found = changes(
        &tree("@a.md @b.md", "---\npaths: x/**\n---\n1"),
        &tree("@b.md @a.md", "---\npaths: x/**\n---\n2"),
        "claude",
    );
    assert_eq!(found, [".: changed CLAUDE.md", ".: reordered a.md", ".: changed .claude/rules/r.md"]);
}

#[test]
fn only_the_chains_that_consult_a_stale_source_lose_their_verdict() {
    let old = audit(&[("AGENTS.md", "r"), ("a/AGENTS.md", "1"), ("b/AGENTS.md", "2")]);
    let recheck = recheck::compare(
        &old,
        &audit(&[("AGENTS.md", "r"), ("a/AGENTS.md", "edited"), ("b/AGENTS.md", "2"), ("GEMINI.md", "new")]),
    );
    let ready = |agent, cwd| verdict(&old, &chain(&old, agent, cwd, ""), Some(&recheck)).is_ready();
    assert_eq!([ready("codex", "a"), ready("codex", "b"), ready("gemini", "b")], [false, true, false]);
}

#[test]
fn a_new_adapter_revision_matters_only_if_a_chain_differs() {
    let now = audit(&[("AGENTS.md", "a")]);
    let mut old = Summary::of(&now).into_audit();
    old.adapters.get_mut("codex").unwrap().revision = 0;
    assert!(recheck::compare(&old, &now).is_current());
    old.adapters.get_mut("codex").unwrap().chains = None;
    assert_eq!(recheck::compare(&old, &now).revised_agents, ["codex"]);
}

#[test]
fn line_ends_matter_only_where_they_move_a_cut() {
    let tree = |text| audit(&[(".codex/config.toml", "project_doc_max_bytes = 6"), ("AGENTS.md", text)]);
    assert!(recheck::compare(&tree("a\nb\n"), &tree("a\r\nb\r\n")).is_current());
    assert_eq!(
        recheck::compare(&tree("a\nb\nc\n"), &tree("a\r\nb\r\nc\r\n")).stale[&path("AGENTS.md")],
        recheck::Cause::CutMoved
    );
}

#[test]
fn what_no_check_can_settle_does_not_block_and_a_limit_does() {
    let state = |audit: &Audit| verdict(audit, &chain(audit, "claude", ".", ""), None).to_string();
    assert_eq!(
        state(&audit(&[("CLAUDE.md", "@~/mine.md")])),
        "ready: current, with 1 thing inforce cannot see"
    );
    assert!(
        state(&audit(&[("CLAUDE.md", &"x".repeat((8 << 20) + 1))]))
            .starts_with("withheld: CLAUDE.md: larger than")
    );
    assert!(
        state(&audit(&[("CLAUDE.md", &"@a.md\n".repeat(1001)), ("a.md", "a")])).contains("imports more than")
    );
}

fn studio() -> Audit {
    audit(&[
        ("rules/common/style.md", "Write plainly, in short sentences."),
        ("rules/seo/style.md", "Put the search phrase in the title."),
        ("rules/legal/terms.md", "Quote the contract."),
        ("agents/writer/.claude/rules/common", "-> ../../../../rules/common"),
        ("agents/writer/.claude/rules/seo", "-> ../../../../rules/seo"),
        (
            "agents/writer/.claude/skills/glossary/SKILL.md",
            "---\ndescription: Terms\n---\nA long list of terms and their meanings.",
        ),
        ("agents/writer/.claude/skills/spare/SKILL.md", "---\ndescription: Spare\n---\nSeldom needed."),
        ("agents/researcher/.claude/rules/common", "-> ../../../../rules/common"),
        ("agents/editor/.claude/rules/style.md", "Write plainly, in short sentences."),
        (
            ".claude/agents/checker.md",
            "---\nname: checker\ndescription: Checks\n---\nCheck every fact twice.",
        ),
        ("inforce.toml", "external_includes = true"),
    ])
}

#[test]
fn a_library_rule_is_shown_once_and_a_delta_is_no_conflict() {
    let studio = studio();
    let [common, unlinked, delta] = &library::library(&studio)[..] else { panic!() };
    assert_eq!(common.reaches, [path("agents/researcher"), path("agents/writer")]);
    assert_eq!(common.copies, [path("agents/editor/.claude/rules/style.md")]);
    assert!(unlinked.reaches.is_empty());
    assert_eq!(delta.delta_of.as_ref(), Some(&common.path));
    assert!(
        loads(&studio, "claude", "agents/writer", "")
            .contains("common/style.md agents/writer/.claude/rules/seo/style.md")
    );
    let mut serious = studio.findings.iter().filter(|finding| finding.severity != Severity::Note);
    assert!(!serious.any(|finding| finding.locations.iter().any(|at| at.path.ends_with("seo/style.md"))));
}

#[test]
fn a_pipeline_adds_up_as_a_range() {
    let studio = studio();
    let contexts = budget::contexts(&studio, agents::get("claude").unwrap());
    let stages =
        ["researcher", "writer+glossary", "checker"].map(|name| budget::stage(&contexts, name).unwrap());
    let limits = Budgets { context_window: Some(1_000), daily_limit: Some(10_000), launch: None };
    let budget = budget::budget(&studio, &stages, &limits).unwrap();
    let [researcher, writer, checker] = [0, 1, 2].map(|stage| budget.stages[stage].cost);
    let tokens = |text| u64::from(inforce_core::text::tokens::estimate(text));
    assert_eq!(researcher.rules, tokens("Write plainly, in short sentences."));
    assert_eq!(writer.rules, researcher.rules + tokens("Put the search phrase in the title."));
    assert!(
        writer.skills_used > 0 && writer.most > writer.least && checker.rules > 0 && checker.listings == 0
    );
    assert_eq!(budget.total.least, researcher.least + writer.least + checker.least);
    assert_eq!(budget.share_of_daily_limit.unwrap().1, budget.total.most as f64 / 100.0);
    assert!(budget::stage(&contexts, "nobody").unwrap_err().to_string().contains("checker"));
}

#[test]
fn the_preview_has_imports_in_place_and_names_lost_headings() {
    let contents = |audit: &Audit, agent| {
        preview(audit, &chain(audit, agent, ".", ""))
            .unwrap()
            .into_iter()
            .map(|block| block.content)
            .collect::<Vec<_>>()
    };
    let text = |text: &str| Content::Text { text: text.into() };
    assert_eq!(
        contents(&audit(&[("GEMINI.md", "one\n@x.md\ntwo"), ("x.md", "inner")]), "gemini"),
        [text("one\n@x.md\n"), text("inner"), text("two")]
    );
    let capped =
        audit(&[(".codex/config.toml", "project_doc_max_bytes = 4"), ("AGENTS.md", "# A\n# Release\n")]);
    assert_eq!(
        contents(&capped, "codex")[1],
        Content::Lost { text: "# Release\n".into(), bytes: 10, headings: vec!["Release".into()] }
    );
}

#[test]
fn a_disk_that_ignores_case_finds_a_misspelt_name() {
    let files = [("agents.md", "a")];
    assert_eq!(reasons(&chain(&audit(&files), "codex", ".", ""), "agents.md"), ["wrong_case"]);
    let mut options = Options::default();
    options.assume.ignore_case = true;
    assert_eq!(loads(&audit_with(&files, &options), "codex", ".", ""), "agents.md");
}

#[test]
fn the_matrix_folds_scopes_that_share_a_chain() {
    let project = audit(&[
        ("AGENTS.md", "root"),
        ("a/GEMINI.md", "g"),
        ("b/AGENTS.md", "much more text than the root has"),
    ]);
    let rows = overview::matrix(&project, &[agents::get("codex").unwrap()]);
    assert_eq!(
        rows.iter().map(|row| (row.scope.to_string(), row.folded.len())).collect::<Vec<_>>(),
        [("b".into(), 0), (".".into(), 1)]
    );
    assert_eq!(rows[0].cells[0].launch_tokens, chain(&project, "codex", "b", "").tokens(When::Launch));
}

#[test]
fn unreadable_settings_withhold_the_verdict_and_an_unreadable_config_is_an_error() {
    let manifest = r#"{"files": {"CLAUDE.md": "c", ".claude/settings.json": null, "inforce.toml": null}}"#;
    let host = inforce_core::host::MemoryHost::new(serde_json::from_str(manifest).unwrap());
    let audit = pollster::block_on(inforce_core::discovery::audit(&host, &Options::default())).unwrap();
    assert_eq!(
        verdict(&audit, &chain(&audit, "claude", ".", ""), None).to_string(),
        "withheld: .claude/settings.json: it could not be read"
    );
    assert_eq!(audit.config_error.unwrap(), "inforce.toml: it could not be read");
}

#[test]
fn an_agent_folder_that_waits_for_approval_has_a_budget_too() {
    let project = audit(&[
        ("rules/common/a.md", "Be plain."),
        ("seo/.claude/rules/common", "-> ../../../rules/common"),
    ]);
    let stage = budget::stage(&budget::contexts(&project, agents::get("claude").unwrap()), "seo").unwrap();
    let cost = &budget::budget(&project, &[stage], &Budgets::default()).unwrap().stages[0];
    assert_eq!((cost.cost.most, cost.with_approval), (0, project.inventory.sources[0].tokens.into()));
}

#[test]
fn a_nested_guide_behind_its_own_link_awaits_a_read() {
    let project = audit(&[("CLAUDE.md", "Hi"), ("ee/AGENTS.md", "Bye"), ("ee/CLAUDE.md", "-> AGENTS.md")]);
    assert_eq!(reasons(&chain(&project, "claude", ".", ""), "ee/AGENTS.md"), ["awaits_read"]);
}

#[test]
fn very_many_files_over_very_many_scopes_keep_their_totals_and_diffs() {
    for folder in [".claude/rules", "imported"] {
        keeps_totals_and_diffs(folder);
    }
}

fn keeps_totals_and_diffs(folder: &str) {
    let tree = |count: usize| {
        let mut files: Vec<_> =
            (0..count).map(|number| (format!("{folder}/r{number}.md"), format!("Rule {number}."))).collect();
        let imports =
            files.iter().filter(|_| folder == "imported").map(|(name, _)| format!("@{name}\n")).collect();
        files.push(("CLAUDE.md".into(), imports));
        files.extend((0..399).map(|number| (format!("p{number}/CLAUDE.md"), format!("Guide {number}."))));
        files.push(("inforce.toml".into(), "external_includes = true".into()));
        audit(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
    };
    let (below, above, claude) = (tree(250), tree(251), inforce_core::agents::get("claude").unwrap());
    let is_crowded =
        |audit: &inforce_core::Audit| audit.findings.iter().any(|finding| finding.cause == "crowded");
    assert!(is_crowded(&above) && !is_crowded(&below));
    let mut tally = inforce_core::chain::Tally::new(&above, claude);
    for scope in ["p1", "p300"] {
        let whole = chain(&above, "claude", scope, "").tokens(inforce_core::chain::When::Launch);
        assert_eq!(tally.at(&path(scope)).1.launch(), whole);
    }
    let changed = inforce_core::views::diff::diff(&below, &above, &[claude]).chains;
    let paths: Vec<_> =
        changed.iter().flat_map(|chain| &chain.changes).map(|change| change.path.as_str()).collect();
    assert_eq!(paths[usize::from(folder == "imported")..], [format!("{folder}/r250.md")]);
}

#[test]
fn notes_from_other_questions_do_not_change_a_chain() {
    let project =
        audit(&[("a/AGENTS.md", "Hi"), ("a/CLAUDE.md", "Bye"), ("b/CLAUDE.md", ""), ("b/c/AGENTS.md", "Hi")]);
    let mut notes = Default::default();
    for (agent, cwd, file) in
        [("claude", ".", "x"), ("claude", ".", "a/x"), ("opencode", ".", "x"), ("opencode", "b", "x")]
    {
        let query = Query { file: Some(path(file)), ..Query::new(agent, &path(cwd)) };
        assert_eq!(project.chain_with(&query, &mut notes).unwrap(), chain(&project, agent, cwd, file));
    }
}
