//! The bounds on all work. Past one, the result is an omission or a refusal, never a hang.

use serde::{Deserialize, Serialize};

const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Limits {
    /// Files and folders listed.
    pub paths: usize,
    pub folder_depth: usize,
    /// Instruction files read.
    pub sources: usize,
    pub file_bytes: u64,
    /// All instruction text together.
    pub text_bytes: u64,
    /// What findings search for faults in the text: of one guide, and of all.
    pub searched_file_bytes: usize,
    pub searched_bytes: usize,
    /// Past this, a folder's always-on rules or a guide's imports are not held against nested scopes.
    pub files_times_scopes: usize,
    /// Files in all the chains that findings look at.
    pub surveyed_files: usize,
    pub link_hops: usize,
    pub import_depth: usize,
    /// Imports taken from one file.
    pub imports_per_file: usize,
    /// Copies that imports may add to one chain.
    pub imports_per_chain: usize,
    /// Patterns that one glob's braces may expand to.
    pub brace_patterns: usize,
    pub header_bytes: usize,
    pub header_depth: usize,
    pub header_aliases: usize,
    /// What is unpacked from a zip or from one git object, and the size of a git index.
    pub unpacked_bytes: u64,
    pub summary_bytes: u64,
    /// A link's content, inflated.
    pub link_bytes: u64,
}

pub const LIMITS: Limits = Limits {
    paths: 4_000_000,
    folder_depth: 64,
    sources: 50_000,
    file_bytes: 8 * MIB,
    text_bytes: 256 * MIB,
    searched_file_bytes: 1 << 20,
    searched_bytes: 16 << 20,
    files_times_scopes: 100_000,
    surveyed_files: 2_000_000,
    link_hops: 40,
    import_depth: 32,
    imports_per_file: 1_000,
    imports_per_chain: 10_000,
    brace_patterns: 1_000,
    header_bytes: 65_536,
    header_depth: 32,
    header_aliases: 100,
    unpacked_bytes: 512 * MIB,
    summary_bytes: 256 * MIB,
    link_bytes: 16 * MIB,
};

/// Folders that link to each other have endless names. Listing them may cost this much, where a
/// name behind `hops` links costs [`name_cost`].
pub(crate) const NAME_ALLOWANCE: usize = LIMITS.sources * 40;

pub(crate) fn name_cost(hops: usize) -> usize {
    (hops + 1).pow(2)
}

impl Default for Limits {
    fn default() -> Self {
        LIMITS
    }
}

pub(crate) fn is_too_deep(folder: &str) -> bool {
    folder.bytes().filter(|byte| *byte == b'/').count() >= LIMITS.folder_depth
}
