//! Names of commits.

use gix_hash::ObjectId;
use gix_object::{CommitRefIter, Kind, TagRefIter};

use super::GitDir;
use crate::host::Host;

/// Symbolic references and tags can point at each other.
const INDIRECTIONS: usize = 8;

impl<H: Host> GitDir<'_, H> {
    /// What a full name, such as `HEAD` or `refs/heads/main`, points at.
    pub async fn reference(&self, name: &str) -> Option<ObjectId> {
        let mut name = name.to_owned();
        for _ in 0..INDIRECTIONS {
            let value = match self.text(&name).await {
                Some(value) => value,
                None => {
                    let packed = self.text("packed-refs").await?;
                    let mut rows = packed.lines().filter_map(|line| line.split_once(' '));
                    rows.find(|(_, packed_name)| *packed_name == name)?.0.to_owned()
                }
            };
            match value.strip_prefix("ref:") {
                Some(target) => name = target.trim().into(),
                None => return ObjectId::from_hex(value.split_whitespace().next()?.as_bytes()).ok(),
            }
        }
        None
    }

    pub async fn commit_named(&self, revision: &str) -> Option<ObjectId> {
        let (name, mut steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let mut id = self.peel(self.object_named(name).await?).await?;
        while let Some(rest) = steps.strip_prefix(['~', '^']) {
            let (digits, later) = rest.split_at(rest.find(['~', '^']).unwrap_or(rest.len()));
            let number: usize = if digits.is_empty() { 1 } else { digits.parse().ok()? };
            let (generations, parent) = match number {
                _ if steps.starts_with('~') => (number, 0),
                0 => (0, 0),
                _ => (1, number - 1),
            };
            for _ in 0..generations {
                let commit = self.object(id).await?;
                id = CommitRefIter::from_bytes(&commit.data, self.hash).parent_ids().nth(parent)?;
            }
            steps = later;
        }
        Some(id)
    }

    /// The likeliest cause, to follow an error's first words.
    pub async fn why_not_found(&self, revision: &str) -> &'static str {
        let top = self.names("").await.unwrap_or_default();
        let has = |name: &str| top.iter().any(|known| known == name);
        match () {
            () if revision.contains(['{', ':']) => "; it takes a name or an id, with any `~N` and `^N`",
            () if has("reftable") => "; it cannot read a reftable, so give the id from `git rev-parse`",
            () if has("shallow") => {
                "; the clone is shallow, so fetch more (`fetch-depth: 0` in GitHub Actions)"
            }
            () if self.file("objects/info/alternates").await.is_some() => {
                "; it does not read objects that another repository lends"
            }
            () => "",
        }
    }

    async fn object_named(&self, name: &str) -> Option<ObjectId> {
        let name = if name == "@" { "HEAD" } else { name };
        for full in ["*", "refs/*", "refs/tags/*", "refs/heads/*", "refs/remotes/*", "refs/remotes/*/HEAD"] {
            if let Some(id) = self.reference(&full.replace('*', name)).await {
                return Some(id);
            }
        }
        self.complete(&name.to_ascii_lowercase()).await
    }

    async fn peel(&self, mut id: ObjectId) -> Option<ObjectId> {
        for _ in 0..INDIRECTIONS {
            let object = self.object(id).await?;
            match object.kind {
                Kind::Commit => return Some(id),
                Kind::Tag => id = TagRefIter::from_bytes(&object.data, self.hash).target_id().ok()?,
                Kind::Tree | Kind::Blob => break,
            }
        }
        None
    }
}
