//! `inforce verify` and `inforce diff`, on real repositories.
#![cfg(unix)]

mod support;

use support::Project;

fn audited() -> Project {
    let project = Project::committed(&[
        ("AGENTS.md", "Run the tests.\nKeep it short.\n"),
        ("GEMINI.md", "-> AGENTS.md"),
        ("api/AGENTS.md", "Mind the schema.\n"),
        (".codex/config.toml", "project_doc_max_bytes = 4096\n"),
        (".gitignore", "CLAUDE.local.md\n"),
        ("main.rs", ""),
    ]);
    project.out("scan --output audit.json");
    project
}

#[test]
fn each_change_is_named() {
    for (name, text, cause) in [
        ("AGENTS.md", Some("Other.\n"), "edited"),
        ("web/AGENTS.md", Some("New.\n"), "added"),
        ("api/AGENTS.md", None, "removed"),
        ("GEMINI.md", Some("-> api/AGENTS.md"), "link retargeted"),
        (".codex/config.toml", Some("project_doc_max_bytes = 8192\n"), "setting changed"),
        ("CLAUDE.local.md", Some("Mine.\n"), "local file"),
    ] {
        let project = audited();
        match text {
            Some(text) => project.write(name, text),
            None => std::fs::remove_file(project.root.join(name)).unwrap(),
        }
        let run = project.run("verify audit.json");
        assert_eq!(run.status, 1, "{name}");
        assert!(run.out.lines().any(|line| line.contains(name) && line.contains(cause)), "{}", run.out);
    }
}

#[test]
fn a_local_file_has_two_ways_out() {
    let project = audited();
    project.write("CLAUDE.local.md", "Mine.\n");
    let advice = project.run("verify audit.json").out;
    assert!(advice.contains("--no-local") && advice.contains("scan --local"));
    project.out("verify audit.json --no-local");
    let clean = project.run("scan");
    assert!(clean.err.contains("clean clone") && !clean.out.contains("CLAUDE.local.md"));
    assert_eq!(
        project.json("show --agent claude --from audit.json"),
        project.json("show --agent claude --no-local")
    );
    project.out("scan --local --output audit.json");
    project.out("verify audit.json");
}

#[test]
fn what_changes_no_instructions_stays_current() {
    let project = audited();
    let digest = project.json("scan")["digest"].clone();
    project.write("main.rs", "fn main() {}");
    project.commit();
    project.out("verify audit.json");
    assert_eq!(project.json("scan")["digest"], digest);
    project.write(".codex/config.toml", "model = 'other'\nproject_doc_max_bytes = 4096\n");
    project.out("verify audit.json");
    project.git("clone -q -c core.autocrlf=true . ../windows");
    assert!(std::fs::read_to_string(project.root.join("../windows/AGENTS.md")).unwrap().contains('\r'));
    project.out("verify ../windows/audit.json ../windows");
}

#[test]
fn a_link_verifies_and_keeps_its_selection() {
    let project = audited();
    let link = project.out("link --agent codex --cwd api --viewer https://viewer.example/inforce/");
    assert!(link.starts_with("https://viewer.example/inforce/#inforce1="));
    assert_eq!(project.loads(&format!("--from {link}")), ["AGENTS.md", "api/AGENTS.md"]);
    project.out(&format!("verify {link}"));
}

#[test]
fn revisions_are_read_loose_and_packed_without_a_checkout() {
    let long: String = (0..400).map(|line| format!("Rule number {line}.\n")).collect();
    let project = Project::committed(&[("AGENTS.md", &long), ("old/AGENTS.md", "Old.\n")]);
    project.git("tag -a first -m first");
    let first = project.git("rev-parse --short HEAD");
    project.write("AGENTS.md", &(long + "One more.\n"));
    project.git("mv old new");
    project.commit();
    let expected = project.out("diff HEAD~1 . --agent codex");
    assert!(
        ["changed  AGENTS.md", "lost  old/AGENTS.md", "gained  new/AGENTS.md"]
            .iter()
            .all(|row| expected.contains(row)),
        "{expected}"
    );
    for repack in ["status", "gc -q --aggressive", "-c repack.useDeltaBaseOffset=false repack -qadf"] {
        project.git(repack);
        for old in ["HEAD^", "first", &first] {
            assert_eq!(project.out(&format!("diff {old} main --agent codex")), expected);
        }
    }
    assert!(project.out("diff first main --format markdown").contains("| lost | `old/AGENTS.md` |"));
    assert_eq!(
        (project.run("diff first main --exit-code").status, project.run("diff main HEAD --exit-code").status),
        (1, 0)
    );
    let unknown = project.run("diff nope main");
    assert!(unknown.status == 2 && unknown.err.contains("`nope` is not a commit"));
}

#[test]
fn losing_git_changes_chains() {
    let project = audited();
    std::fs::remove_dir_all(project.root.join(".git")).unwrap();
    assert!(project.run("verify audit.json").out.contains(".git  removed"));
}

#[test]
fn a_gigaloom_manifest_is_held_against_the_tree() {
    let project = Project::committed(&[("AGENTS.md", "Not what it lists."), ("new/AGENTS.md", "New.")]);
    project.write("../manifest.json", include_str!("../../tests/fixtures/gigaloom/small-discovery.json"));
    let run = project.run("verify ../manifest.json");
    let says =
        |name: &str, cause: &str| run.out.lines().any(|line| line.split_whitespace().eq([name, cause]));
    assert!(
        run.status == 1
            && says("AGENTS.md", "edited")
            && says("new/AGENTS.md", "added")
            && says("CLAUDE.md", "removed"),
        "{}",
        run.out
    );
}

#[test]
fn a_broken_config_and_a_glob_that_comes_alive_are_stale() {
    let project = Project::new(&[(".claude/rules/r.md", "---\npaths: ['my dir/**']\n---\nHi")]);
    project.out("scan --output ../audit.json");
    project.out("verify ../audit.json");
    project.write("my dir/a.ts", "");
    assert!(project.run("verify ../audit.json").out.contains("a glob that named nothing"));

    project.out("scan --output ../audit.json");
    project.write("Inforce.toml", "agents = [");
    assert_eq!(project.run("verify ../audit.json").status, 1);
}
