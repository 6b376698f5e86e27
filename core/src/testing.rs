//! Audits of small trees written inline, for tests and examples.

use crate::chain::{Chain, Query, Sends, When};
use crate::discovery::{self, Options};
use crate::host::{MemoryFile, MemoryHost, TreeManifest};
use crate::{Audit, ProjectPath};

/// # Panics
/// If the path leaves the root.
pub fn path(text: &str) -> ProjectPath {
    text.parse().expect("a path inside the project")
}

/// A text that starts with `-> ` makes a link.
pub fn host(files: &[(&str, &str)]) -> MemoryHost {
    let file = |text: &str| match text.strip_prefix("-> ") {
        Some(link) => MemoryFile::Link { link: link.into() },
        None => MemoryFile::Text(text.into()),
    };
    let files = files.iter().map(|(name, text)| (path(name), file(text))).collect();
    MemoryHost::new(TreeManifest { files, ..TreeManifest::default() })
}

pub fn audit(files: &[(&str, &str)]) -> Audit {
    audit_with(files, &Options::default())
}

pub fn audit_with(files: &[(&str, &str)], options: &Options) -> Audit {
    pollster::block_on(discovery::audit(&host(files), options)).expect("a tree in memory can be listed")
}

/// `file` is empty where none is read.
pub fn chain(audit: &Audit, agent: &str, cwd: &str, file: &str) -> Chain {
    let query = Query { file: (!file.is_empty()).then(|| path(file)), ..Query::new(agent, &path(cwd)) };
    audit.chain(&query).expect("a known agent")
}

/// The names of the bodies that are sent at one time, in order.
pub fn bodies(chain: &Chain, when: When) -> Vec<&str> {
    chain.at(when).filter(|entry| entry.sends == Sends::Body).map(|entry| entry.path.as_str()).collect()
}

/// The bodies that an agent sends at launch, after the read and on request, as `A B | C | D`.
pub fn loads(audit: &Audit, agent: &str, cwd: &str, file: &str) -> String {
    let chain = chain(audit, agent, cwd, file);
    let parts = [When::Launch, When::Touch, When::Request].map(|when| bodies(&chain, when).join(" "));
    parts.join(" | ").trim_end_matches([' ', '|']).replace("  ", " ").trim_start().into()
}

/// The ids of the reasons why a file is skipped.
pub fn reasons(chain: &Chain, name: &str) -> Vec<&'static str> {
    let files = chain.skipped.iter().filter(|file| file.path.as_str() == name);
    files.flat_map(|file| &file.reasons).map(crate::chain::Reason::id).collect()
}
