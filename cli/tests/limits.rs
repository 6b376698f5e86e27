//! What inforce could not read, or gave up on, is never passed off as fine.

mod support;

use support::Project;

const RULE: &str = ".claude/rules/r.md";

fn verdict(project: &Project, options: &str) -> String {
    let shown = project.out(&format!("show {options}"));
    shown.lines().find(|line| line.starts_with("ready") || line.starts_with("withheld")).unwrap().into()
}

#[test]
fn a_rule_past_a_limit_withholds_the_verdict_and_fails_the_check() {
    let aliases = format!("a: &a x\nb: [{}]", "*a,".repeat(150));
    for (header, cause) in [
        (format!("paths: ['src/{}.ts']", "{a,b}".repeat(10)), "patterns"),
        (format!("paths: [src]\nabout: {}", "x".repeat(70_000)), "header is past"),
        (format!("paths: [src]\na: {}{}", "[".repeat(200), "]".repeat(200)), "header is past"),
        (format!("paths: [src]\n{aliases}"), "header is past"),
    ] {
        let project = Project::new(&[(RULE, &format!("---\n{header}\n---\nHi\n")), ("AGENTS.md", "Hi")]);
        let said = verdict(&project, "--agent claude");
        assert!(said.starts_with("withheld") && said.contains(cause), "{said}");
        assert_eq!(verdict(&project, "--agent codex"), "ready: current");
        let check = project.run("check");
        assert!(check.status == 1 && check.out.contains("error[unread]"), "{}", check.out);
    }
}

#[test]
fn too_many_imports_never_verify() {
    let project = Project::new(&[("CLAUDE.md", &"@a.md\n".repeat(1_100)), ("a.md", "Hi")]);
    project.out("scan --output ../audit.json");
    assert_eq!(project.run("verify ../audit.json").status, 1);
}

#[test]
fn settings_that_do_not_parse_are_counted_as_unseen() {
    let project = Project::new(&[("AGENTS.md", "Hi"), (".codex/config.toml", "x=")]);
    assert_eq!(verdict(&project, "--agent codex"), "ready: current, with 1 thing inforce cannot see");
}

#[test]
fn a_diff_names_what_it_could_not_compare() {
    let project = Project::committed(&[("AGENTS.md", "Hi")]);
    project.write("AGENTS.md", &"word ".repeat(2 << 20));
    for format in ["text", "markdown"] {
        let run = project.run(&format!("diff HEAD . --exit-code --format {format}"));
        assert!(run.status == 1 && run.out.contains("`AGENTS.md` could not be compared"), "{}", run.out);
        assert!(!run.out.contains("lost"), "{}", run.out);
    }
}

#[test]
fn a_shallow_clone_and_a_sparse_checkout_say_so() {
    let project = Project::committed(&[("AGENTS.md", "Hi"), ("api/AGENTS.md", "Hi")]);
    project.write("AGENTS.md", "Bye");
    project.commit();
    project.git(&format!("clone -q --depth 1 file://{} ../shallow", project.root.display()));
    assert!(project.run("diff HEAD~1 HEAD -C ../shallow").err.contains("fetch-depth"));
    project.out("diff origin HEAD -C ../shallow");

    assert_eq!(project.run("scan").err, "");
    project.git("sparse-checkout set web");
    assert!(project.run("scan").err.contains("sparse checkout"));
}

#[test]
fn an_index_or_an_ignore_file_that_cannot_be_read_is_noted() {
    let project = Project::committed(&[("AGENTS.md", "Hi")]);
    std::fs::remove_file(project.root.join(".git/index")).unwrap();
    std::fs::create_dir(project.root.join(".git/index")).unwrap();
    assert!(project.run("scan").err.contains("damaged or unreadable"));
    project.write("../tree.json", r#"{"files": {".gitignore": null}}"#);
    assert!(project.run("scan --from ../tree.json").err.contains(".gitignore could not be read"));
}
