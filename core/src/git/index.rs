//! The git index: which paths are tracked, and which of them are links.

use bstr::BStr;
use gix_hash::ObjectId;
use gix_index::State;
use gix_index::entry::{Flags, Mode};

use super::GitDir;
use crate::host::Host;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracked {
    File,
    Link,
    /// A folder that a sparse index leaves unexpanded.
    Folder,
    Submodule,
}

pub(crate) struct Index(State);

pub(crate) struct Damaged;

impl<H: Host> GitDir<'_, H> {
    /// `None` before anything was added, or where the git directory is out of reach.
    pub async fn index(&self) -> Result<Option<Index>, Damaged> {
        let Some(bytes) = self.file("index").await else {
            let is_there = self.names("").await.is_some_and(|names| names.iter().any(|name| name == "index"));
            return if is_there { Err(Damaged) } else { Ok(None) };
        };
        let state = decode(&bytes, self.hash)?;
        let Some(link) = state.link() else { return Ok(Some(Index(state))) };
        let shared = self.file(&format!("sharedindex.{}", link.shared_index_checksum)).await;
        Ok(Some(Index(unsplit(decode(&shared.ok_or(Damaged)?, self.hash)?, &state))))
    }
}

fn decode(bytes: &[u8], hash: gix_hash::Kind) -> Result<State, Damaged> {
    // The decoder reserves memory for as many entries as the header claims.
    let claimed = bytes.get(8..12).and_then(|count| count.try_into().ok()).map(u32::from_be_bytes);
    if claimed.is_none_or(|count| count as usize > bytes.len() / 60) {
        return Err(Damaged);
    }
    let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
    let decoded = State::from_bytes(bytes, filetime::FileTime::zero(), hash, options);
    decoded.map(|(state, _)| state).map_err(|_| Damaged)
}

/// Applies a split index's changes. The library does this only for files on a disk.
fn unsplit(mut shared: State, changes: &State) -> State {
    let mut changed = changes.entries().iter();
    if let Some(bitmaps) = changes.link().and_then(|link| link.bitmaps.as_ref()) {
        let entries = shared.entries_mut();
        bitmaps.replace.for_each_set_bit(|position| {
            let (entry, new) = (entries.get_mut(position)?, changed.next()?);
            (entry.id, entry.mode) = (new.id, new.mode);
            Some(())
        });
        bitmaps.delete.for_each_set_bit(|position| {
            entries.get_mut(position)?.flags |= Flags::REMOVE;
            Some(())
        });
        shared.remove_entries(|_, _, entry| entry.flags.contains(Flags::REMOVE));
    }
    for new in changed {
        shared.dangerously_push_entry(new.stat, new.id, new.flags, new.mode, new.path(changes));
    }
    shared.sort_entries();
    shared
}

impl Index {
    /// Sorted by path.
    pub fn entries(&self) -> impl Iterator<Item = (&BStr, Tracked)> {
        self.0.entries().iter().map(|entry| {
            let kind = match entry.mode {
                Mode::SYMLINK => Tracked::Link,
                Mode::COMMIT => Tracked::Submodule,
                Mode::DIR => Tracked::Folder,
                _ => Tracked::File,
            };
            (entry.path(&self.0), kind)
        })
    }

    /// What git is told not to look for in the working copy.
    pub fn skipped(&self) -> impl Iterator<Item = &BStr> {
        let skipped = self.0.entries().iter().filter(|entry| entry.flags.contains(Flags::SKIP_WORKTREE));
        skipped.map(|entry| entry.path(&self.0))
    }

    pub fn blob(&self, path: &str) -> Option<ObjectId> {
        self.0.entry_by_path(path.into()).map(|entry| entry.id)
    }

    pub fn holds(&self, path: &str, content: &[u8]) -> bool {
        self.blob(path).is_some_and(|id| {
            gix_object::compute_hash(id.kind(), gix_object::Kind::Blob, content).ok() == Some(id)
        })
    }

    /// `git add` marks the cached root tree invalid, and the next commit restores it.
    pub fn has_staged_changes(&self) -> bool {
        self.0.tree().is_some_and(|tree| tree.num_entries.is_none())
    }
}
