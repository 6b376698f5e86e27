//! Lists folders on disk. The core decides what belongs, so every ignore rule of the walker is off.
//!
//! Starting a walk costs as much as listing a folder. So where git tracks a small subtree, one
//! walk lists all of it ahead of the core's requests.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use inforce_core::ProjectPath;
use inforce_core::host::{DirEntry, EntryKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Larger subtrees are split, to keep every core busy.
const FOLDERS_PER_WALK: usize = 100;

type Listing = (ProjectPath, Vec<DirEntry>);

#[derive(Default)]
pub struct Lister {
    /// Sorted.
    tracked: OnceLock<Vec<ProjectPath>>,
    ahead: Mutex<FxHashMap<ProjectPath, Vec<DirEntry>>>,
}

/// One walk's listings, and the positions of those that it is still inside.
#[derive(Default)]
struct Walked {
    listings: Vec<Listing>,
    open: Vec<usize>,
}

impl Lister {
    pub fn expect(&self, mut folders: Vec<ProjectPath>) {
        folders.sort_unstable();
        let _ = self.tracked.set(folders);
    }

    pub fn list(&self, folder: &ProjectPath, on_disk: &Path) -> Option<Vec<DirEntry>> {
        if let Some(entries) = self.ahead.lock().ok()?.remove(folder) {
            return Some(entries);
        }
        let tracked = self.tracked.get().and_then(|tracked| few_below(tracked, folder));
        // An unreadable subfolder must not cost its parent's listing.
        let read_ahead = tracked.and_then(|tracked| walk(folder, on_disk, tracked));
        let mut listings = read_ahead.or_else(|| walk(folder, on_disk, FxHashSet::default()))?.into_iter();
        let (_, own) = listings.next()?;
        self.ahead.lock().ok()?.extend(listings);
        Some(own)
    }
}

/// The tracked folders whose paths start as this one's does, unless they are too many for one walk.
fn few_below(tracked: &[ProjectPath], folder: &ProjectPath) -> Option<FxHashSet<ProjectPath>> {
    let rest = &tracked[tracked.partition_point(|path| path < folder)..];
    let count = rest.partition_point(|path| path.starts_with(folder.as_str()));
    (count <= FOLDERS_PER_WALK).then(|| rest[..count].iter().cloned().collect())
}

/// Lists `top`, then the folders in it that are among `entered`. It follows no link.
fn walk(top: &ProjectPath, on_disk: &Path, entered: FxHashSet<ProjectPath>) -> Option<Vec<Listing>> {
    let walked = Arc::new(Mutex::new(Walked { listings: vec![(top.clone(), Vec::new())], open: vec![0] }));
    let shared = walked.clone();
    // The filter is the one place that sees a folder without the walk going into it.
    let note =
        move |entry: &ignore::DirEntry| shared.lock().is_ok_and(|mut walked| walked.note(entry, &entered));
    let mut walker = ignore::WalkBuilder::new(on_disk);
    walker.standard_filters(false).current_dir(on_disk).filter_entry(note);
    walker.build().try_for_each(|entry| entry.map(drop)).ok()?;
    Some(std::mem::take(&mut walked.lock().ok()?.listings))
}

impl Walked {
    /// Adds the entry to its folder's listing, and says whether to go into it.
    fn note(&mut self, entry: &ignore::DirEntry, entered: &FxHashSet<ProjectPath>) -> bool {
        self.open.truncate(entry.depth());
        let (folder, entries) = &mut self.listings[self.open[self.open.len() - 1]];
        let kind = match entry.file_type() {
            Some(kind) if kind.is_file() => EntryKind::File,
            Some(kind) if kind.is_dir() => EntryKind::Folder,
            Some(kind) if kind.is_symlink() => EntryKind::Link,
            _ => EntryKind::Special,
        };
        let name = entry.file_name().to_string_lossy();
        let inner = (kind == EntryKind::Folder).then(|| folder.child(&name));
        entries.push(DirEntry { name: name.into(), kind });
        let Some(inner) = inner.filter(|inner| entered.contains(inner)) else { return false };
        self.open.push(self.listings.len());
        self.listings.push((inner, Vec::new()));
        true
    }
}
