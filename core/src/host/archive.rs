//! A project in a zip. Only the files that are asked for are unpacked, and only into memory.

use std::cell::{Cell, RefCell};
use std::io::{self, Cursor, Read};

use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::memory::Listings;
use super::{Answer, EntryKind, Host, HostInfo, Request};
use crate::ProjectPath;
use crate::limits::LIMITS;

const LINK_TARGET_BYTES: u64 = 4096;

#[derive(Debug, thiserror::Error)]
pub enum ZipError {
    #[error("this zip cannot be read: {0}")]
    Damaged(#[from] zip::result::ZipError),
    #[error("every name in this zip points outside it, such as `{0}`")]
    UnsafeNames(String),
    #[error("this zip holds more than {} paths", LIMITS.paths)]
    TooManyPaths,
}

pub struct ZipHost {
    info: HostInfo,
    archive: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    positions: FxHashMap<ProjectPath, usize>,
    listings: Listings,
    unpack_allowance: Cell<u64>,
}

impl ZipHost {
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self, ZipError> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        if archive.len() > LIMITS.paths {
            return Err(ZipError::TooManyPaths);
        }
        let (mut members, mut unsafe_name) = (Vec::new(), None);
        for position in 0..archive.len() {
            let file = archive.by_index_raw(position)?;
            let written = String::from_utf8_lossy(file.name_raw()).replace('\\', "/");
            let climbs = written.split('/').any(|part| part == "..");
            let Some(path) = written.parse::<ProjectPath>().ok().filter(|_| !climbs) else {
                unsafe_name = Some(written);
                continue;
            };
            let kind = match () {
                () if file.is_dir() => EntryKind::Folder,
                () if file.is_symlink() => EntryKind::Link,
                () => EntryKind::File,
            };
            if !path.is_root() && !path.is_within("__MACOSX") && path.as_str() != ".DS_Store" {
                members.push((path, kind, position));
            }
        }
        if let Some(name) = unsafe_name.take_if(|_| members.is_empty()) {
            return Err(ZipError::UnsafeNames(name));
        }
        let wrapper = wrapper_folder(&members).unwrap_or_default();
        let (mut listings, mut positions) = (Listings::default(), FxHashMap::default());
        for (path, kind, position) in members {
            let path = ProjectPath::trusted(path.below(&wrapper).unwrap_or_default());
            listings.add(&path, kind);
            positions.insert(path, position);
        }
        // `git archive`, and so GitHub, writes the commit into the comment.
        let revision = gix_hash::ObjectId::from_hex(archive.comment()).ok();
        let name = if wrapper.is_empty() { name.trim_end_matches(".zip") } else { &wrapper };
        let info = HostInfo {
            name: name.into(),
            is_checkout: true,
            has_outside_names: unsafe_name.is_some(),
            all_tracked: revision.is_some(),
            revision: revision.map(|id| id.to_string()),
            ..HostInfo::default()
        };
        let unpack_allowance = Cell::new(LIMITS.unpacked_bytes);
        Ok(Self { info, archive: RefCell::new(archive), positions, listings, unpack_allowance })
    }

    fn unpack(&self, path: &ProjectPath, offset: u64, length: u64) -> Option<Vec<u8>> {
        let mut archive = self.archive.borrow_mut();
        let mut file = archive.by_index(*self.positions.get(path)?).ok()?;
        let length = length.min(file.size().saturating_sub(offset));
        self.unpack_allowance.set(self.unpack_allowance.get().checked_sub(offset + length)?);
        io::copy(&mut file.by_ref().take(offset), &mut io::sink()).ok()?;
        let mut bytes = Vec::new();
        // The checksum is tested only by a read past the end.
        file.take(length + 1).read_to_end(&mut bytes).ok()?;
        bytes.truncate(length as usize);
        Some(bytes)
    }
}

/// The one folder that holds everything, unless it is an agent's own dot-folder.
fn wrapper_folder(members: &[(ProjectPath, EntryKind, usize)]) -> Option<String> {
    let top = members.first()?.0.parts().next()?;
    let wraps = members.iter().all(|(path, kind, _)| {
        path.below(top).is_some_and(|rest| !rest.is_empty() || *kind == EntryKind::Folder)
    });
    (wraps && !top.starts_with('.')).then(|| top.into())
}

impl Host for ZipHost {
    fn info(&self) -> HostInfo {
        self.info.clone()
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        let answer = |request: &Request| match request {
            Request::List(folder) => Some(self.listings.answer(folder)),
            Request::Read { path, offset, length } => self.unpack(path, *offset, *length).map(Answer::Bytes),
            Request::Link(path) => self
                .unpack(path, 0, LINK_TARGET_BYTES)
                .map(|target| Answer::Target(String::from_utf8_lossy(&target).into())),
        };
        requests.iter().map(|request| answer(request).unwrap_or(Answer::Cannot)).collect()
    }
}
