//! Made-up projects, as file-tree manifests. They are compiled in, so opening one makes no request.

use inforce_core::host::TreeManifest;
use inforce_core::stored::{self, Opened};

pub struct Example {
    pub title: &'static str,
    pub shows: &'static str,
    manifest: &'static str,
    /// Where it shows best: an agent, a start folder and a source.
    pub start: [&'static str; 3],
}

impl Example {
    pub fn tree(&self) -> TreeManifest {
        let Ok(Opened::Tree(manifest)) = stored::open(self.manifest.as_bytes()) else {
            unreachable!("the examples are file-tree manifests")
        };
        manifest
    }
}

pub static EXAMPLES: [Example; 3] = [
    Example {
        title: "A monorepo",
        shows: "Four agents, a linked CLAUDE.md, scoped rules, and a guide that Codex cuts short.",
        manifest: include_str!("../examples/monorepo.json"),
        start: ["codex", "services/billing", "services/billing/AGENTS.md"],
    },
    Example {
        title: "An iva assistant",
        shows: "The static block, the owner's rules and CORE, each against its own limit.",
        manifest: include_str!("../examples/iva.json"),
        start: ["iva", "", "data/custom/agent/instructions/rules.md"],
    },
    Example {
        title: "A rule library",
        shows: "Shared rules linked into three agent folders, and what approving them adds.",
        manifest: include_str!("../examples/library.json"),
        start: ["claude", "agents/writer", "agents/writer/.claude/rules/tone.md"],
    },
];
