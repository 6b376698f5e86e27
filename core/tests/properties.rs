//! What must hold on any tree. The seed is fixed, so a failure repeats.

use std::collections::BTreeMap;

use inforce_core::chain::{Query, Tally, Totals};
use inforce_core::discovery::{self, Options};
use inforce_core::host::{Answer, Host, HostInfo, MemoryHost, Request, ZipHost};
use inforce_core::inventory::Kind;
use inforce_core::stored::{self, Opened, Summary, link};
use inforce_core::testing::{host, path};
use inforce_core::views::{diff, preview, recheck};
use inforce_core::{Audit, agents};
use pollster::block_on;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const FOLDERS: &[&str] = &["", "a/", "a/b/", "B/", "ignored/"];
const NAMES: &[&str] = &[
    "AGENTS.md",
    "AGENTS.override.md",
    "agents.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    "doc.md",
    ".cursorrules",
    ".claude/rules/r.md",
    ".claude/rules/shared",
    ".claude/skills/s/SKILL.md",
    ".agents/skills/s/SKILL.md",
    ".claude/agents/x.md",
    ".cursor/rules/c.mdc",
    ".github/instructions/i.instructions.md",
    ".clinerules/n.md",
    ".kiro/steering/k.md",
    "rules/common/r.md",
    ".giga/agents/p.yaml",
    ".codex/config.toml",
    ".claude/settings.json",
    ".gemini/settings.json",
    "opencode.json",
];
/// `§` marks where a word is planted that may never leave.
const TEXTS: &[&str] = &[
    "",
    "# Heading §\n\nAlways use § here.\nNever use § here.\n",
    "Body §.\r\n@doc.md\r\n@../AGENTS.md\r\n@§.md @docs/§/x.md @~/§.md @/etc/§.md @§/../doc.md\r\n",
    "See [§](§/missing.md) and `§/gone.ts`, {file:§.md} #[[file:§.md]] <!-- § -->\n",
    "---\nname: §\ndescription: About §\n§: §\npaths: ['a/**']\n---\n§\n",
    "\u{feff}---\nglobs: **/*.ts\nalwaysApply: §\ntrigger: §\nexcludeAgent: §\n---\n§",
    "---\npaths: [§\ndescription: \"§\n§\n---\n§",
    "---\napplyTo: \"§\nglobs: § is what this is about\n: §\n---\n",
    "project_doc_max_bytes = 20\nproject_doc_fallback_filenames = ['doc.md', '§.md']\n# §\nkey = '§'",
    r#"{"claudeMdExcludes": ["**/r.md", "/home/§/x"], "instructions": ["*.md", "https://§.example/x", "§"], "context": {"fileName": "§"}, "skillOverrides": {"§": "off"}, "§": 1}"#,
    "instructions: Be §\nprompt_files: [doc.md, §.md]\nskills: [§]\n",
    "-> AGENTS.md",
    "-> ../AGENTS.md",
    "-> CLAUDE.md",
    "-> ../../rules/common",
    "-> ..",
    "-> .",
    "-> /home/§/AGENTS.md",
    "-> ../../../../../§.md",
    "-> §.md",
];
const PLANTED: &str = "zqxj";

type Files = BTreeMap<String, String>;

fn trees() -> impl Strategy<Value = Files> {
    prop::collection::vec((select(FOLDERS), select(NAMES), select(TEXTS)), 0..24).prop_map(|files| {
        let file = |(number, (folder, name, text)): (usize, (&str, &str, &str))| {
            // Every other file gets the same word, so that some files are twins.
            (format!("{folder}{name}"), text.replace('§', &format!("{PLANTED}{}", number % 2 * number)))
        };
        files.into_iter().enumerate().map(file).chain([(".gitignore".into(), "ignored/\n".into())]).collect()
    })
}

fn in_memory(files: &Files) -> MemoryHost {
    host(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
}

fn zipped(files: &Files) -> ZipHost {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, text) in files.iter().rev() {
        match text.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(name, target, options).unwrap(),
            None => {
                zip.start_file(name, options).unwrap();
                std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
            }
        }
    }
    ZipHost::new("", zip.finish().unwrap().into_inner()).unwrap()
}

/// Lists backwards, and fails if it is asked for anything behind a link.
struct Contrary<'a>(MemoryHost, &'a Files);

impl Host for Contrary<'_> {
    fn info(&self) -> HostInfo {
        self.0.info()
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        for request in requests {
            let opened = match request {
                Request::List(path) | Request::Read { path, .. } => path.clone(),
                Request::Link(path) => path.parent(),
            };
            let is_link = |path: &inforce_core::ProjectPath| {
                self.1.get(path.as_str()).is_some_and(|text| text.starts_with("-> "))
            };
            assert!(!opened.lineage().iter().any(is_link), "{request:?} passes through a link");
        }
        let mut answers = self.0.answer(requests).await;
        for answer in &mut answers {
            if let Answer::Entries(entries) = answer {
                entries.reverse();
            }
        }
        answers
    }
}

fn audit(host: &impl Host, local: bool) -> Audit {
    block_on(discovery::audit(host, &Options { local, ..Options::default() })).unwrap()
}

fn queries() -> impl Iterator<Item = Query> {
    let positions = [(".", None), (".", Some("a/b/x.ts")), ("a/b", None)];
    agents::ALL.iter().flat_map(move |adapter| {
        positions.map(|(cwd, file)| Query { file: file.map(path), ..Query::new(adapter.id, &path(cwd)) })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_leaves(files in trees(), local: bool) {
        let audit = audit(&in_memory(&files), local);
        let summary = Summary::of(&audit).to_json();
        prop_assert!(!summary.contains(PLANTED), "{summary}");
        prop_assert!(!link::inflate(&link::encode(&audit, None)).unwrap().to_string().contains(PLANTED));
    }

    #[test]
    fn host_and_listing_order_do_not_change_the_summary(files in trees(), local: bool) {
        let expected = Summary::of(&audit(&in_memory(&files), local)).to_json();
        prop_assert_eq!(&Summary::of(&audit(&Contrary(in_memory(&files), &files), local)).to_json(), &expected);
        prop_assert_eq!(&Summary::of(&audit(&zipped(&files), local)).to_json(), &expected);
    }

    #[test]
    fn every_candidate_is_accounted_for(files in trees()) {
        let audit = audit(&in_memory(&files), true);
        let inventory = &audit.inventory;
        for name in files.keys().filter(|name| name.ends_with("AGENTS.md") && !name.starts_with("ignored/")) {
            prop_assert!(inventory.source(name).is_some() || inventory.link(name).is_some(), "{name}");
        }
        for query in queries() {
            let chain = audit.chain(&query).unwrap();
            prop_assert!(preview::preview(&audit, &chain).is_some());
            prop_assert!(chain.skipped.iter().all(|file| !file.reasons.is_empty()));
            for source in inventory.sources.iter().filter(|source| source.kind != Kind::Settings) {
                let seen = chain.entries.iter().any(|entry| entry.is(&source.path)) || chain.skipped.iter().any(|file| file.is(&source.path));
                prop_assert!(seen, "{} vanished for {query:?}", source.path);
            }
        }
    }

    #[test]
    fn the_tally_equals_each_full_chain(files in trees()) {
        let audit = audit(&in_memory(&files), true);
        for adapter in agents::ALL {
            let mut tally = Tally::new(&audit, adapter);
            for scope in &audit.inventory.scopes {
                let full = Totals::of(&audit, &audit.lean_chain(adapter, &Query::new(adapter.id, scope)));
                prop_assert_eq!(tally.at(scope).1, full, "{} in {}", adapter.id, scope);
            }
        }
    }

    #[test]
    fn summaries_and_links_round_trip(files in trees(), local: bool) {
        let live = audit(&in_memory(&files), local);
        for text in [Summary::of(&live).to_json(), link::encode(&live, None)] {
            let Ok(Opened::Audit(opened, _)) = stored::open(text.as_bytes()) else { panic!("it does not open") };
            prop_assert_eq!(&opened.findings, &live.findings);
            prop_assert_eq!(diff::diff(&opened, &live, agents::ALL).chains, []);
            prop_assert!(recheck::compare(&opened, &live).is_current());
            for query in queries() {
                prop_assert_eq!(opened.chain(&query).unwrap(), live.redacted().chain(&query).unwrap());
            }
        }
    }
}
