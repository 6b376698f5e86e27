//! A project as one commit holds it, read from the git directory with no checkout.

use std::cell::RefCell;
use std::rc::Rc;

use compact_str::CompactString;
use gix_hash::ObjectId;
use gix_object::tree::EntryKind as GitKind;
use gix_object::{CommitRefIter, TreeRefIter};
use rustc_hash::FxHashMap;

use super::{Answer, DirEntry, EntryKind, Host, HostInfo, Request};
use crate::ProjectPath;
use crate::git::{GitDir, Object};

#[derive(Debug, thiserror::Error)]
#[error("`{name}` is not a commit that inforce finds in this repository{hint}")]
pub struct RevisionError {
    name: String,
    hint: &'static str,
}

pub struct RevisionHost<'a, H> {
    git: GitDir<'a, H>,
    info: HostInfo,
    /// The object behind each folder met so far, and behind the files of folders that were read from.
    objects: RefCell<FxHashMap<ProjectPath, ObjectId>>,
}

impl<'a, H: Host> RevisionHost<'a, H> {
    /// Takes a branch, a tag, `HEAD` or a commit id, each with any `~N` and `^N` after it.
    pub async fn open(checkout: &'a H, revision: &str) -> Result<Self, RevisionError> {
        let git = GitDir::open(checkout).await;
        let found = async {
            let id = git.commit_named(revision).await?;
            let commit = git.object(id).await?;
            Some((id, CommitRefIter::from_bytes(&commit.data, id.kind()).tree_id().ok()?))
        };
        let Some((commit, tree)) = found.await else {
            return Err(RevisionError { name: revision.into(), hint: git.why_not_found(revision).await });
        };
        let info = HostInfo {
            is_checkout: true,
            all_tracked: true,
            revision: Some(commit.to_string()),
            ..checkout.info()
        };
        let objects = RefCell::new([(ProjectPath::root(), tree)].into_iter().collect());
        Ok(Self { git, info, objects })
    }

    async fn answer_one(&self, request: &Request) -> Option<Answer> {
        Some(match request {
            Request::List(folder) => Answer::Entries(self.list(folder, false).await?),
            Request::Link(path) => {
                Answer::Target(String::from_utf8_lossy(&self.blob(path).await?.data).into())
            }
            Request::Read { path, offset, length } => {
                Answer::range_of(&self.blob(path).await?.data, *offset, *length)
            }
        })
    }

    async fn blob(&self, path: &ProjectPath) -> Option<Rc<Object>> {
        if self.id(path).is_none() {
            self.list(&path.parent(), true).await?;
        }
        self.git.object(self.id(path)?).await
    }

    fn id(&self, path: &ProjectPath) -> Option<ObjectId> {
        self.objects.borrow().get(path).copied()
    }

    async fn list(&self, folder: &ProjectPath, notes_files: bool) -> Option<Vec<DirEntry>> {
        let id = self.id(folder)?;
        let tree = self.git.object(id).await?;
        let mut entries = Vec::new();
        for entry in TreeRefIter::from_bytes(&tree.data, id.kind()) {
            let entry = entry.ok()?;
            let kind = match entry.mode.kind() {
                GitKind::Tree => EntryKind::Folder,
                GitKind::Link => EntryKind::Link,
                GitKind::Blob | GitKind::BlobExecutable => EntryKind::File,
                GitKind::Commit => continue,
            };
            let name = CompactString::from(String::from_utf8_lossy(entry.filename));
            if notes_files || kind == EntryKind::Folder {
                self.objects.borrow_mut().insert(folder.child(&name), entry.oid.into());
            }
            entries.push(DirEntry { name, kind });
        }
        Some(entries)
    }
}

impl<H: Host> Host for RevisionHost<'_, H> {
    fn info(&self) -> HostInfo {
        self.info.clone()
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        let mut answers = Vec::with_capacity(requests.len());
        for request in requests {
            answers.push(self.answer_one(request).await.unwrap_or(Answer::Cannot));
        }
        answers
    }
}
