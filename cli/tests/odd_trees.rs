//! One bad file never costs the rest of the audit, and no tree makes a scan write or stray.
#![cfg(unix)]

mod support;

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use support::{Project, run_in};

const GUIDE: (&str, &str) = ("AGENTS.md", "Run the tests.\n");

fn omissions(project: &Project) -> Vec<String> {
    let summary = project.json("scan --local");
    let all = summary["omissions"].as_array().unwrap().iter();
    all.map(|omission| {
        format!("{} {}", omission["path"].as_str().unwrap(), omission["cause"].as_str().unwrap())
    })
    .collect()
}

#[cfg(target_os = "linux")]
#[test]
fn a_scan_writes_nothing_starts_nothing_and_opens_nothing_outside() {
    let project = Project::committed(&[
        ("../outside/guide.md", "secret"),
        ("../AGENTS.md", "above"),
        ("../.gitignore", "*"),
        ("AGENTS.md", "-> ../outside/guide.md"),
        ("CLAUDE.md", "@../outside/guide.md @~/outside.md @linked/guide.md"),
        ("linked", "-> ../outside"),
        (".claude/rules", "-> ../../outside"),
        ("sub/.gitignore", "-> ../../outside/guide.md"),
        ("swapped/AGENTS.md", "tracked as a folder"),
        (".gitignore", "node_modules/\n"),
        ("node_modules/dependency/AGENTS.md", "ignored"),
    ]);
    fs::remove_dir_all(project.root.join("swapped")).unwrap();
    project.write("swapped", "-> ../outside");
    project.write(".git/info/exclude", "-> ../../../outside/guide.md");
    let (before, trace) = (project.git("status --porcelain --ignored"), project.scratch.path().join("trace"));
    for words in ["scan --local", "check", "show --agent claude --text", "diff HEAD ."] {
        let mut strace = Command::new("strace");
        strace
            .args(["-f", "-y", "-e", "trace=%file,%network", "-o"])
            .arg(&trace)
            .arg(env!("CARGO_BIN_EXE_inforce"));
        let output =
            strace.args(words.split(' ')).current_dir(&project.root).output().expect("strace is installed");
        assert!(output.status.code().is_some_and(|code| code < 2) && !output.stdout.is_empty(), "{words}");
        let calls = fs::read_to_string(&trace).unwrap();
        assert!(calls.contains("project/CLAUDE.md"));
        assert_eq!(calls.matches("execve(").count(), 1);
        let scratch = project.root.parent().unwrap().display().to_string();
        for call in calls.lines().filter(|call| !call.contains("readlink")) {
            let strays = call
                .match_indices(&format!("{scratch}/"))
                .any(|(at, _)| !call[at + scratch.len()..].starts_with("/project"));
            let writes = ["O_WRONLY", "O_RDWR", "O_CREAT", "mkdir", "unlink", "rename", "socket("]
                .iter()
                .any(|word| call.contains(word));
            assert!(!strays && !writes && !call.contains("node_modules/"), "{call}");
        }
    }
    assert_eq!(project.git("status --porcelain --ignored"), before);
    assert!(omissions(&project).contains(&"AGENTS.md link_leaves_root".into()));
}

#[test]
fn loops_pipes_and_odd_bytes_cost_only_themselves() {
    let project = Project::new(&[
        GUIDE,
        ("loop/AGENTS.md", "-> CLAUDE.md"),
        ("loop/CLAUDE.md", "-> AGENTS.md"),
        (".claude/rules/self", "-> ."),
        ("pipe/x", ""),
        ("е\u{308}/AGENTS.md", "decomposed"),
        ("utf16/x", ""),
    ]);
    assert!(Command::new("mkfifo").arg(project.root.join("pipe/AGENTS.md")).status().unwrap().success());
    fs::write(project.root.join("utf16/AGENTS.md"), b"\xff\xfeh\0i\0").unwrap();
    let latin1 = project.root.join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&latin1).unwrap();
    project.git("init -q");
    assert_eq!(
        omissions(&project),
        [
            "caf\u{fffd} folder_name_not_utf8",
            "loop/AGENTS.md link_loops",
            "loop/CLAUDE.md link_loops",
            "pipe/AGENTS.md not_a_file"
        ]
    );
    assert_eq!(project.loads("--agent codex --cwd pipe"), ["AGENTS.md"]);
    assert_eq!(project.loads("--agent codex --cwd е\u{308}").len(), 2);
    assert!(project.out("scan").contains("not_utf8"));
}

#[test]
fn every_kind_of_index_gives_the_same_summary() {
    let files = [
        GUIDE,
        ("CLAUDE.md", "-> AGENTS.md"),
        (".gitignore", "forced/\n"),
        ("forced/AGENTS.md", "added by force"),
        ("z/AGENTS.md", "z"),
    ];
    let digest_after = |init: &str, steps: &[&str]| {
        let project = Project::new(&files);
        [init, "add -Af", "commit -qm first"].iter().chain(steps).for_each(|step| drop(project.git(step)));
        assert!(project.out("diff HEAD .").contains("No agent"));
        project.json("scan")["digest"].clone()
    };
    let expected = digest_after("init -q", &[]);
    assert_eq!(digest_after("init -q --object-format=sha256", &["gc -q"]), expected);
    assert_eq!(digest_after("init -q", &["update-index --index-version 4"]), expected);
    assert_eq!(
        digest_after(
            "init -q",
            &["update-index --split-index", "rm -q --cached forced/AGENTS.md", "add -f forced"]
        ),
        expected
    );
}

#[test]
fn sparse_damaged_and_unborn_repositories_are_audited() {
    let project = Project::committed(&[GUIDE, ("in/AGENTS.md", "in"), ("out/AGENTS.md", "out")]);
    project.git("sparse-checkout set --sparse-index in");
    assert_eq!(project.json("scan")["scopes"], serde_json::json!([".", "in"]));
    project.write(".git/index", "DIRC\0\0\0\u{2}\u{7f}\u{7f}\u{7f}\u{7f} not an index");
    assert!(project.run("scan").err.contains("index is damaged"));
    assert_eq!(project.loads("--agent codex --cwd in"), ["AGENTS.md", "in/AGENTS.md"]);
    let unborn = Project::new(&[GUIDE]);
    unborn.git("init -q");
    assert!(unborn.json("scan")["provenance"]["revision"].is_null());
}

#[test]
fn a_worktree_uses_its_own_head_and_index() {
    let project = Project::committed(&[GUIDE]);
    project.git("worktree add -q .claude/worktrees/side");
    project.write("AGENTS.md", "Moved on.\n");
    project.git("commit -qam second");
    let side = project.root.join(".claude/worktrees/side");
    assert!(run_in(&side, "diff HEAD .").out.contains("No agent"));
    assert!(run_in(&side, "diff HEAD main").out.contains("changed"));
    assert_eq!(project.json("scan")["sources"].as_array().unwrap().len(), 1);
}

#[test]
fn a_submodule_is_read_only_where_an_agent_looks() {
    let library = Project::committed(&[("common/tone.md", "Be kind."), ("AGENTS.md", "The library's own.")]);
    let project = Project::committed(&[GUIDE, (".claude/rules/common", "-> ../../vendor/common")]);
    project.git(&format!("submodule add -q {} vendor", library.root.display()));
    assert_eq!(project.loads("--agent claude --no-local"), [".claude/rules/common/tone.md", "AGENTS.md"]);
    assert_eq!(project.loads("--agent codex --cwd vendor"), ["vendor/AGENTS.md"]);
    assert_eq!(omissions(&project), ["vendor nested_repository"]);
}

#[test]
fn a_zip_is_audited_without_the_names_that_point_outside() {
    let project = Project::committed(&[GUIDE, ("CLAUDE.md", "-> AGENTS.md"), ("xx/evil.md", "")]);
    project.git("archive --prefix=project/ -o ../project.zip HEAD");
    let (zipped, on_disk) = (project.json("scan ../project.zip"), project.json("scan"));
    assert_eq!(
        (&zipped["digest"], &zipped["provenance"]["revision"]),
        (&on_disk["digest"], &on_disk["provenance"]["revision"])
    );
    let bytes = fs::read(project.root.join("../project.zip")).unwrap();
    for name in ["../../../x/evil", "/etc/xxxxx/evil", "project/x/../AG"] {
        let mut forged = bytes.clone();
        for start in (0..bytes.len()).filter(|start| bytes[*start..].starts_with(b"project/xx/evil")) {
            forged[start..start + name.len()].copy_from_slice(name.as_bytes());
        }
        fs::write(project.root.join("../forged.zip"), forged).unwrap();
        let run = project.run("scan ../forged.zip");
        assert!(run.err.contains("were left out"), "{}", run.err);
        assert_eq!(project.json("scan ../forged.zip")["digest"], on_disk["digest"]);
    }
}

#[test]
fn a_zip_may_have_a_finder_file_beside_its_folder_and_no_damaged_text() {
    let project = Project::committed(&[("p/AGENTS.md", "Be brief."), (".DS_Store", "")]);
    project.git("archive -0 -o ../project.zip HEAD");
    assert_eq!(project.loads("../project.zip --agent codex"), ["AGENTS.md"]);
    let mut bytes = fs::read(project.root.join("../project.zip")).unwrap();
    let text = bytes.windows(5).position(|word| word == b"brief").unwrap();
    bytes[text] = b'g';
    fs::write(project.root.join("../project.zip"), bytes).unwrap();
    assert_eq!(project.json("scan ../project.zip")["omissions"][0]["cause"], "unreadable");
}

#[test]
fn a_manifest_may_have_backslashes_but_no_file_that_holds_another() {
    let project = Project::new(&[
        ("windows.json", r#"{"files": {"api\\AGENTS.md": "Hi"}}"#),
        ("clash.json", r#"{"files": {"AGENTS.md": "Hi", "AGENTS.md/x": ""}}"#),
    ]);
    assert_eq!(project.loads("--from windows.json --agent codex --cwd api"), ["api/AGENTS.md"]);
    assert!(project.run("--from clash.json").err.contains("both a file and a folder"));
}
