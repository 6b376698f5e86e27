//! What outlives a folder: summaries, links, and other tools' manifests.

pub mod gigaloom;
pub mod link;
mod reach;
mod summary;

use serde_json::Value;

pub use reach::{Reach, chains_digest};
pub use summary::{FORMAT, Summary, VERSION};

use crate::Audit;
use crate::chain::Query;
use crate::discovery::Options;
use crate::host::TreeManifest;
use crate::limits::LIMITS;

#[derive(Debug)]
pub enum Opened {
    /// A summary, or a link with the selection that it was made at.
    Audit(Box<Audit>, Option<Query>),
    /// Still to be scanned.
    Tree(TreeManifest),
    Foreign(Box<gigaloom::Manifest>),
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("this is larger than the {} MiB that a summary may be", LIMITS.summary_bytes >> 20)]
    TooLarge,
    #[error("this is neither a link nor valid JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("this JSON is not an inforce summary, a file-tree manifest or a GigaLoom manifest")]
    Unrelated,
    #[error("this has format version {0}, and this inforce reads up to version {VERSION}: update inforce")]
    Newer(u64),
    #[error("this {what} is damaged: {cause}")]
    Damaged { what: &'static str, cause: String },
    #[error("this summary was altered after it was made: its content does not match its digest")]
    Altered,
    #[error("this link is cut off or damaged: copy all of it again")]
    CutOff,
    #[error("this link inflates past the limit of {} MiB", LIMITS.link_bytes >> 20)]
    Inflates,
}

/// Opens a summary, a link, a file-tree manifest or one of GigaLoom's formats.
pub fn open(bytes: &[u8]) -> Result<Opened, OpenError> {
    if bytes.len() as u64 > LIMITS.summary_bytes {
        return Err(OpenError::TooLarge);
    }
    let text = crate::text::decode_saved(bytes);
    if link::is_link(&text) {
        let (audit, selection) = link::decode(&text)?;
        return Ok(Opened::Audit(Box::new(audit), selection));
    }
    let value: Value = serde_json::from_str(&text).map_err(OpenError::NotJson)?;
    if value["format"] == FORMAT {
        Ok(Opened::Audit(Box::new(Summary::read(value)?.into_audit()), None))
    } else if let Some(manifest) = gigaloom::read(&value)? {
        Ok(Opened::Foreign(Box::new(manifest)))
    } else if value["files"].is_object() {
        tree_manifest(value).map(Opened::Tree)
    } else {
        Err(OpenError::Unrelated)
    }
}

fn tree_manifest(mut value: Value) -> Result<TreeManifest, OpenError> {
    const WHAT: &str = "file-tree manifest";
    // Programs on Windows write paths with backslashes.
    for paths in value.as_object_mut().into_iter().flatten().filter_map(|(_, paths)| paths.as_object_mut()) {
        *paths =
            std::mem::take(paths).into_iter().map(|(path, file)| (path.replace('\\', "/"), file)).collect();
    }
    let manifest: TreeManifest = serde_json::from_value(value).map_err(damaged(WHAT))?;
    match manifest.clash() {
        Some(path) => {
            Err(OpenError::Damaged { what: WHAT, cause: format!("`{path}` is both a file and a folder") })
        }
        None => Ok(manifest),
    }
}

fn damaged(what: &'static str) -> impl Fn(serde_json::Error) -> OpenError {
    move |error| OpenError::Damaged { what, cause: error.to_string() }
}

#[derive(Debug, thiserror::Error)]
#[error("{0} needs the files, and a summary has none")]
pub struct NeedsFiles(&'static str);

/// A stored audit, as far as it can follow `options` without its files.
pub fn with_options(mut audit: Audit, options: &Options) -> Result<Audit, NeedsFiles> {
    if options.windows {
        return Err(NeedsFiles("a Windows checkout"));
    }
    if options.assume.data_folder.is_some() {
        return Err(NeedsFiles("another data folder"));
    }
    if audit.local && !options.local {
        return Err(NeedsFiles("this includes local files; a clean clone of it"));
    }
    audit.config.assume = audit.config.assume.and(&options.assume);
    Ok(audit)
}
