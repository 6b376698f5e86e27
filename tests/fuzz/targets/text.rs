//! Any text as an instruction file, a rule, a skill, settings and a manifest, with all findings.
#![no_main]

use inforce_core::discovery::Options;
use inforce_core::testing::{audit_with, chain};
use inforce_core::views::preview::preview;

const NAMES: [&str; 14] = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".claude/rules/r.md",
    ".cursor/rules/r.mdc",
    ".qwen/rules/r.md",
    "opencode.json",
    ".kiro/steering/r.md",
    ".github/instructions/r.instructions.md",
    ".agents/skills/s/SKILL.md",
    ".codex/config.toml",
    "package.json",
    "go.mod",
    "inforce.toml",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, text)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let files = [
        ("AGENTS.md", "Use Node 20 and Go 1.24. Run `npm run build`."),
        ("a.md", "@AGENTS.md"),
        (NAMES[usize::from(*choice) % NAMES.len()], &text),
    ];
    let audit = audit_with(&files, &Options::default());
    audit.findings.iter().for_each(|finding| drop(finding.explain()));
    for agent in ["claude", "codex", "gemini", "qwen", "copilot"] {
        preview(&audit, &chain(&audit, agent, ".", "src/a.ts"));
    }
});
