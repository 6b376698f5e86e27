//! A project on disk, and the built command run in it.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Project {
    /// The project is a folder in here, so that there is an outside.
    pub scratch: tempfile::TempDir,
    pub root: PathBuf,
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    /// A text that starts with `-> ` makes a link.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let project = Self { root: scratch.path().canonicalize().unwrap().join("project"), scratch };
        fs::create_dir(&project.root).unwrap();
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn committed(files: &[(&str, &str)]) -> Self {
        let project = Self::new(files);
        project.git("init -q -b main");
        project.commit();
        project
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&path);
        match text.strip_prefix("-> ") {
            Some(target) => std::os::unix::fs::symlink(target, path).unwrap(),
            None => fs::write(path, text).unwrap(),
        }
    }

    pub fn git(&self, words: &str) -> String {
        let output = Command::new("git")
            .args([
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.com",
                "-c",
                "protocol.file.allow=always",
            ])
            .args(words.split(' '))
            .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
            .current_dir(&self.root)
            .output()
            .unwrap();
        assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q -m change");
    }

    pub fn run(&self, words: &str) -> Run {
        run_in(&self.root, words)
    }

    /// The output of a command that must succeed.
    pub fn out(&self, words: &str) -> String {
        let run = self.run(words);
        assert_eq!(run.status, 0, "inforce {words}: {}{}", run.out, run.err);
        run.out
    }

    pub fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.out(&format!("{words} --format json"))).unwrap()
    }

    /// The names of the entries in a chain.
    pub fn loads(&self, options: &str) -> Vec<String> {
        let chain = self.json(&format!("show {options}"));
        chain["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["path"].as_str().unwrap().into())
            .collect()
    }
}

pub fn run_in(folder: &Path, words: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inforce"));
    let output = command
        .args(words.split_whitespace())
        .env_remove("CLICOLOR_FORCE")
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
