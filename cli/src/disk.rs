//! The host for a folder on disk. It opens nothing for writing, and follows no link.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, ensure};
use inforce_core::host::{Answer, Host, HostInfo, Request};
use inforce_core::{ProjectPath, parallel};

use crate::lister::Lister;

/// A `.git` or `commondir` file holds one path.
const POINTER_BYTES: u64 = 4096;

pub struct Disk {
    pub root: PathBuf,
    git: Option<GitDirs>,
    lister: Lister,
    /// A pack is read in thousands of slices.
    open_packs: Mutex<HashMap<ProjectPath, File>>,
}

/// A linked worktree keeps its `HEAD` and index apart from what all worktrees share.
struct GitDirs {
    own: PathBuf,
    common: PathBuf,
}

impl Disk {
    /// The project that holds `folder`, and the folder's path in it.
    pub fn around(folder: &Path) -> anyhow::Result<(Self, ProjectPath)> {
        let start = folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
        ensure!(
            start.is_dir(),
            "{} is not a folder; open a summary or manifest with --from",
            folder.display()
        );
        let root =
            start.ancestors().find(|folder| folder.join(".git").symlink_metadata().is_ok()).unwrap_or(&start);
        let disk = Self {
            root: root.into(),
            git: GitDirs::of(root),
            lister: Lister::default(),
            open_packs: Mutex::default(),
        };
        let inside = disk.relative(&start).unwrap_or_default();
        Ok((disk, inside))
    }

    pub fn relative(&self, absolute: &Path) -> Option<ProjectPath> {
        ProjectPath::try_from(slashed(absolute.strip_prefix(&self.root).ok()?)).ok()
    }

    fn locate(&self, path: &ProjectPath) -> Option<PathBuf> {
        let Some(inner) = path.below(".git") else { return Some(self.root.join(path.as_str())) };
        let git = self.git.as_ref()?;
        if inner.is_empty() {
            return Some(git.common.clone());
        }
        let is_own = !inner.contains('/') && (inner.ends_with("HEAD") || inner.contains("index"));
        let folder = if is_own { &git.own } else { &git.common };
        // The core knows the links among the project's files, but not those in the git directory.
        let real = folder.join(inner);
        real.parent()?.canonicalize().ok().filter(|parent| parent.starts_with(folder))?;
        real.symlink_metadata().is_ok_and(|metadata| !metadata.is_symlink()).then_some(real)
    }

    fn answer_one(&self, request: &Request) -> Option<Answer> {
        Some(match request {
            Request::List(folder) => Answer::Entries(self.lister.list(folder, &self.locate(folder)?)?),
            Request::Link(path) => Answer::Target(slashed(&fs::read_link(self.locate(path)?).ok()?)),
            Request::Read { path, offset, length } if path.is_within(".git/objects/pack") => {
                let mut packs = self.open_packs.lock().ok()?;
                if !packs.contains_key(path) {
                    packs.insert(path.clone(), open(&self.locate(path)?).ok()?);
                }
                Answer::Bytes(read(&packs[path], *offset, *length).ok()?)
            }
            Request::Read { path, offset, length } => {
                Answer::Bytes(read(&open(&self.locate(path)?).ok()?, *offset, *length).ok()?)
            }
        })
    }
}

impl Host for Disk {
    fn info(&self) -> HostInfo {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy().into();
        HostInfo { name, absolute_root: Some(slashed(&self.root)), ..HostInfo::default() }
    }

    fn expect_folders(&self, tracked: &dyn Fn() -> Vec<ProjectPath>) {
        self.lister.expect(tracked());
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        parallel::map(requests, 8, |request| self.answer_one(request).unwrap_or(Answer::Cannot))
    }
}

impl GitDirs {
    fn of(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let pointer = |file: &Path| String::from_utf8(read(&open(file).ok()?, 0, POINTER_BYTES).ok()?).ok();
        if dot_git.symlink_metadata().ok()?.is_dir() {
            return Some(Self { own: dot_git.clone(), common: dot_git });
        }
        let own = root.join(pointer(&dot_git)?.strip_prefix("gitdir:")?.trim()).canonicalize().ok()?;
        let common =
            pointer(&own.join("commondir")).and_then(|path| own.join(path.trim()).canonicalize().ok());
        Some(Self { common: common.unwrap_or_else(|| own.clone()), own })
    }
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A file may have become a link or a pipe since it was listed.
fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    options.read(true).open(path)
}

fn read(mut file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let length = length.min(metadata.len().saturating_sub(offset));
    let mut bytes = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
