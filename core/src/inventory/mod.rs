//! Everything that adapters may know of a project. It holds no text, so a summary can carry it.

mod header;
mod lookup;
mod source;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub(crate) use header::implied_name;
pub use header::{Fence, Globs, Header, HeaderSyntax, Name, Oddity};
pub use lookup::{Found, Target};
pub use source::{CutMark, Encoding, Import, ImportTarget, Kind, Part, Source, Syntax, Unit};

use crate::order::Order;
use crate::{ProjectPath, is_default};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inventory {
    /// Whether the root is a git top level.
    pub git: bool,
    /// The folders that have instructions of their own, and the root. Sorted.
    pub scopes: Vec<ProjectPath>,
    /// Sorted by path.
    pub sources: Vec<Source>,
    /// The links on the way to any source, and those that lead nowhere. Sorted by path.
    pub links: Vec<Link>,
    /// Sorted by path.
    pub omissions: Vec<Omission>,
    #[serde(skip)]
    index: OnceLock<lookup::Index>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Link {
    pub path: ProjectPath,
    pub target: LinkTarget,
    #[serde(default, skip_serializing_if = "is_default")]
    pub local: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LinkTarget {
    /// One hop. The path may pass through further links.
    Inside(ProjectPath),
    Broken(Gap),
}

/// Something that the audit did not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Omission {
    pub path: ProjectPath,
    pub cause: Gap,
}

/// Why something was not read.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Gap {
    LinkLeavesRoot,
    LinkDangles,
    LinkLoops,
    LinkUnreadable,
    Unreadable,
    UnreadableFolder,
    UnreadableSettings,
    NameNotUtf8,
    FolderNameNotUtf8,
    NotAFile,
    TooLarge,
    TooManyPaths,
    TooManySources,
    TooMuchText,
    FolderTooDeep,
    /// The file was read, and is a source all the same. So with the next two.
    HeaderPastLimit,
    TooManyPatterns,
    TooManyImports,
    NestedRepository,
    /// The same, but the way to the start folder or the file was read.
    EnteredRepository,
    Unsupported,
}

impl Gap {
    /// Whether an agent may load something here that a better look could have shown.
    pub fn withholds_verdict(self) -> bool {
        !matches!(
            self,
            Self::LinkLeavesRoot
                | Self::LinkDangles
                | Self::LinkLoops
                | Self::NotAFile
                | Self::Unsupported
                | Self::UnreadableSettings
                | Self::EnteredRepository
        )
    }

    /// Whether it is a folder of this project that was not listed.
    pub fn is_unlisted_folder(self) -> bool {
        matches!(self, Self::UnreadableFolder | Self::FolderNameNotUtf8 | Self::FolderTooDeep)
    }

    /// Whether it stands for a whole folder.
    pub fn covers_folder(self) -> bool {
        self.is_unlisted_folder()
            || matches!(self, Self::NestedRepository | Self::EnteredRepository | Self::TooManyPaths)
    }
}

impl Inventory {
    pub fn new(
        git: bool,
        mut scopes: Vec<ProjectPath>,
        mut sources: Vec<Source>,
        mut links: Vec<Link>,
        mut omissions: Vec<Omission>,
    ) -> Self {
        scopes.push(ProjectPath::root());
        scopes.order();
        scopes.dedup();
        sources.order_by(|a, b| a.path.cmp(&b.path));
        links.order_by(|a, b| a.path.cmp(&b.path));
        omissions.order();
        omissions.dedup();
        Self { git, scopes, sources, links, omissions, index: OnceLock::new() }
    }

    /// The nearest scope that holds `folder`.
    pub fn scope_of(&self, folder: &ProjectPath) -> ProjectPath {
        let mut lineage = folder.lineage().into_iter();
        lineage.rfind(|folder| self.scopes.binary_search(folder).is_ok()).unwrap_or_default()
    }

    /// The omissions that leave the audit incomplete. Another repository is no part of it.
    pub fn unread(&self) -> impl Iterator<Item = &Omission> + Clone {
        let counts = |cause: Gap| cause.withholds_verdict() && cause != Gap::NestedRepository;
        self.omissions.iter().filter(move |omission| counts(omission.cause))
    }

    pub fn has_local(&self) -> bool {
        self.local_paths().next().is_some()
    }

    /// The sources and links that a clean clone lacks.
    pub fn local_paths(&self) -> impl Iterator<Item = &ProjectPath> {
        let sources = self.sources.iter().filter(|source| source.local).map(|source| &source.path);
        sources.chain(self.links.iter().filter(|link| link.local).map(|link| &link.path))
    }
}

impl PartialEq for Inventory {
    fn eq(&self, other: &Self) -> bool {
        (self.git, &self.scopes, &self.sources) == (other.git, &other.scopes, &other.sources)
            && (&self.links, &self.omissions) == (&other.links, &other.omissions)
    }
}
