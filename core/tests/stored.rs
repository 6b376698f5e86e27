//! Opening what users keep: summaries, links, and GigaLoom's manifests.

use std::io::Write;

use base64::Engine;
use inforce_core::stored::{self, Opened, Summary, gigaloom, link};
use inforce_core::testing::{audit, chain, loads};
use inforce_core::views::verdict::verdict;
use inforce_core::{Audit, Digest};
use serde_json::Value;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn opened(text: &str) -> Audit {
    match stored::open(text.as_bytes()).unwrap() {
        Opened::Audit(audit, _) => *audit,
        other => panic!("{other:?}"),
    }
}

fn foreign(text: &str) -> gigaloom::Manifest {
    match stored::open(text.as_bytes()).unwrap() {
        Opened::Foreign(manifest) => *manifest,
        other => panic!("{other:?}"),
    }
}

fn refusal(text: &str) -> String {
    stored::open(text.as_bytes()).unwrap_err().to_string()
}

fn summary() -> Value {
    serde_json::to_value(Summary::of(&audit(&[("AGENTS.md", "Run the tests.\n")]))).unwrap()
}

/// These two files are frozen. Every later version must open them with these answers.
#[test]
fn version_1_opens_whole() {
    for name in ["v1/summary.json", "v1/link.txt"] {
        let audit = opened(&fixture(name));
        assert_eq!(
            loads(&audit, "claude", ".", "db/a.sql"),
            "CLAUDE.md docs/style.md | .claude/rules/sql.md | .claude/skills/ship/SKILL.md"
        );
        let codex = chain(&audit, "codex", "api", "");
        assert_eq!(codex.entries[1].cut_at.unwrap().to_string(), "cut at line 2, loses 24 bytes");
        assert_eq!(verdict(&audit, &codex, None).to_string(), "snapshot at an unknown revision, not checked");
        assert!(audit.findings.iter().any(|finding| finding.id == "cut"));
        assert_eq!(
            (audit.inventory.sources.len(), audit.inventory.links.len(), audit.inventory.omissions.len()),
            (8, 2, 1)
        );
    }
    let Opened::Audit(_, Some(selection)) = stored::open(fixture("v1/link.txt").as_bytes()).unwrap() else {
        panic!()
    };
    assert_eq!((selection.agent.as_str(), selection.cwd.as_str()), ("codex", "api"));
}

#[test]
fn bad_input_is_named() {
    let whole = link::encode(&audit(&[("AGENTS.md", "x")]), None);
    for length in 9..whole.len() {
        assert!(refusal(&whole[..length]).contains("cut off"), "{length}");
    }
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; 17 << 20]).unwrap();
    let bomb = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb.finish().unwrap());
    assert!(refusal(&format!("inforce1={bomb}")).contains("inflates past"));
    assert!(refusal(&whole.replace("inforce1=", "inforce2=")).contains("version 2"));
    let (mut newer, mut altered) = (summary(), summary());
    newer["version"] = 2.into();
    altered["sources"][0]["tokens"] = 99.into();
    assert!(refusal(&newer.to_string()).contains("version 2"));
    assert!(refusal(&altered.to_string()).contains("altered"));
    assert!(refusal(r#"{"name": "x", "files": ["dist"]}"#).contains("not an inforce summary"));
    assert!(refusal(r#"{"files": {"../x": ""}}"#).contains("`../x` is not a path inside"));
    assert!(refusal("{").contains("valid JSON"));
}

#[test]
fn a_summary_opens_however_it_was_saved() {
    let text = summary().to_string();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}\r\n").into_bytes(), utf16] {
        assert!(matches!(stored::open(&bytes), Ok(Opened::Audit(..))));
    }
}

#[test]
fn added_fields_are_tolerated_and_a_missing_adapter_is_unknown() {
    let mut later = summary();
    later["sources"][0]["added_later"] = true.into();
    later["adapters"].as_object_mut().unwrap().remove("zed");
    let mut content = later.clone();
    content.as_object_mut().unwrap().retain(|key, _| key != "digest" && key != "provenance");
    later["digest"] = Digest::of(content.to_string()).as_str().into();
    let audit = opened(&later.to_string());
    assert_eq!(loads(&audit, "codex", ".", ""), "AGENTS.md");
    assert!(
        verdict(&audit, &chain(&audit, "zed", ".", ""), None).to_string().contains("unknown: scan again")
    );
}

#[test]
fn every_gigaloom_shape_opens_with_its_digests_intact() {
    for name in [
        "discovery",
        "manifest",
        "lens",
        "effective",
        "effective-stale",
        "effective-target-src",
        "http-summary",
        "http-detail",
    ] {
        let manifest = foreign(&fixture(&format!("gigaloom/small-{name}.json")));
        assert!(!manifest.sources.is_empty() && manifest.mismatches().is_empty(), "{name}");
        assert!(manifest.digests.iter().any(|check| check.matches == Some(true)), "{name}");
        assert_eq!(manifest.sources.iter().any(gigaloom::Source::is_stale), name == "effective-stale");
    }
    let discovery = foreign(&fixture("gigaloom/small-discovery.json"));
    assert!(discovery.sources.iter().all(|source| source.tokens.is_none() && source.included.is_none()));
}

#[test]
fn one_altered_digit_in_a_gigaloom_digest_is_reported() {
    for (name, key) in [
        ("discovery", "discovery_digest"),
        ("discovery", "source_digest"),
        ("manifest", "manifest_digest"),
        ("lens", "source_digest"),
        ("effective", "manifest_digest"),
        ("effective", "source_digest"),
        ("effective", "config_digest"),
    ] {
        let mut text = fixture(&format!("gigaloom/small-{name}.json"));
        let digit = text.find(&format!("\"{key}\": \"")).unwrap() + key.len() + 5;
        text.replace_range(digit..=digit, if &text[digit..=digit] == "0" { "1" } else { "0" });
        assert!(!foreign(&text).mismatches().is_empty(), "{name} {key}");
    }
}
