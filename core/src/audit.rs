//! One audit of a project: fresh from its files, or opened from a summary or link.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::agents::{self, Adapter, Stamp};
use crate::config::Config;
use crate::discovery::Redactions;
use crate::findings::Finding;
use crate::inventory::{Inventory, Kind};
use crate::{ProjectPath, is_default};

/// Files' texts, by real path.
pub type Texts = BTreeMap<ProjectPath, Arc<str>>;

/// Its serde form is for passing between threads, and is no stored format: see [`crate::stored`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub provenance: Provenance,
    /// Whether local files are included. If not, it describes a clean clone.
    pub local: bool,
    /// The adapters that it was scanned for.
    pub adapters: BTreeMap<String, Stamp>,
    pub config: Config,
    /// Why the project's config was not used.
    pub config_error: Option<String>,
    pub inventory: Inventory,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// Empty without the files.
    pub texts: Texts,
    pub redactions: Redactions,
    pub has_files: bool,
}

/// What may differ between two hosts that see the same files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Provenance {
    /// The folder's name.
    pub name: String,
    /// The commit that was checked out.
    pub revision: Option<String>,
    /// Changes are staged, or a source differs from what git has.
    pub dirty: bool,
    /// Files and links that are tracked, or untracked and not ignored.
    pub paths: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<HostNote>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum HostNote {
    /// Only the git index has been read so far.
    Provisional,
    /// The host hides links, and no git index was in reach.
    LinksNotVisible,
    UntrackedLinksNotVisible,
    DamagedIndex,
    UnreadableIgnoreFile,
    SparseCheckout,
    /// A zip held absolute names, or names with `..`.
    OutsideNamesLeftOut,
    /// The working copy has local files that this audit leaves out.
    LocalFilesLeftOut,
}

impl Audit {
    /// The adapters that it was scanned for, in the registry's order.
    pub fn scanned_adapters(&self) -> impl Iterator<Item = &'static Adapter> {
        agents::ALL.iter().copied().filter(|adapter| self.adapters.contains_key(adapter.id))
    }

    /// Those that the config names, else those whose own files are in the project.
    pub fn agents_in_use(&self) -> Vec<&'static Adapter> {
        if !self.config.agents.is_empty() {
            return self
                .scanned_adapters()
                .filter(|adapter| self.config.agents.iter().any(|id| id == adapter.id))
                .collect();
        }
        let read = self
            .inventory
            .names()
            .filter(|file| file.source().is_none_or(|source| source.kind < Kind::Import));
        let names: Vec<_> = read.map(|file| file.path).filter(|path| !self.config.excludes(path)).collect();
        self.scanned_adapters().filter(|adapter| names.iter().any(|name| adapter.owns(name))).collect()
    }

    /// Those in use, and the prominent ones that would load something.
    pub fn agents_shown(&self) -> Vec<&'static Adapter> {
        let in_use = self.agents_in_use();
        let loads = |adapter| self.survey(adapter).any(|stop| !stop.started_here.entries.is_empty());
        self.scanned_adapters()
            .filter(|adapter| in_use.contains(adapter) || (adapter.prominent && loads(adapter)))
            .collect()
    }
}

impl Provenance {
    /// Such as `41c7e02`, or `41c7e02 with changes`.
    pub fn label(&self) -> String {
        match &self.revision {
            Some(id) => {
                id.chars().take(7).chain(if self.dirty { " with changes" } else { "" }.chars()).collect()
            }
            None => "an unknown revision".into(),
        }
    }
}
