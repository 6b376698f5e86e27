//! One adapter for each agent. Nothing outside this folder branches on an agent's name.

mod aider;
mod amp;
mod antigravity;
mod augment;
mod claude;
mod cline;
mod codex;
mod continue_cli;
mod copilot;
mod copilot_cloud;
mod copilot_review;
mod copilot_vscode;
mod cursor;
mod devin;
mod eve;
mod gemini;
mod gigaloom;
mod goose;
mod iva;
mod junie;
mod kilo;
mod kiro;
mod opencode;
mod qwen;
mod roo;
mod warp;
mod windsurf;
mod zed;

use serde::{Deserialize, Serialize};

use crate::chain::{Loader, Notice};
use crate::discovery::place::{Place, Role};
use crate::inventory::{Inventory, Kind};
use crate::{Digest, is_default};

pub static ALL: &[&Adapter] = &[
    &claude::ADAPTER,
    &codex::ADAPTER,
    &copilot::ADAPTER,
    &gemini::ADAPTER,
    &opencode::ADAPTER,
    &qwen::ADAPTER,
    &cline::ADAPTER,
    &continue_cli::ADAPTER,
    &kilo::ADAPTER,
    &cursor::ADAPTER,
    &copilot_vscode::ADAPTER,
    &copilot_cloud::ADAPTER,
    &copilot_review::ADAPTER,
    &windsurf::ADAPTER,
    &devin::ADAPTER,
    &roo::ADAPTER,
    &kiro::ADAPTER,
    &amp::ADAPTER,
    &zed::ADAPTER,
    &junie::ADAPTER,
    &aider::ADAPTER,
    &goose::ADAPTER,
    &antigravity::ADAPTER,
    &augment::ADAPTER,
    &warp::ADAPTER,
    &gigaloom::ADAPTER,
    &eve::ADAPTER,
    &iva::ADAPTER,
];

/// What looks like instructions although no adapter reads it there.
pub(crate) static UNREAD_PLACES: &[Place] = &[
    Place::rules("rules", &[".md"]).deep().of(Kind::Library).only_beside(&["rules/common"]),
    unsupported(".amazonq/rules"),
    unsupported(".aiassistant/rules"),
    unsupported(".trae/rules"),
    unsupported(".tabnine/guidelines"),
    unsupported(".openhands/microagents"),
    unsupported(".github/chatmodes"),
    unsupported(".codex/rules"),
    unsupported(".gemini/rules"),
    Place::file(".idx/airules.md").of(Kind::Unsupported),
    Place::file(".gemini/styleguide.md").of(Kind::Unsupported),
    Place::file(".continuerules").of(Kind::Unsupported),
    Place::file("copilot-instructions.md").of(Kind::Unsupported),
    Place::file("CRUSH.md").of(Kind::Unsupported),
    Place::file("replit.md").of(Kind::Unsupported),
];

const fn unsupported(path: &'static str) -> Place {
    Place::rules(path, &[".md"]).deep().of(Kind::Unsupported)
}

/// How an adapter's rules are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// The real agent was run, and what it sent was recorded.
    Observed,
    /// Its code was read.
    Source,
    /// Its vendor's pages were read.
    Documented,
    /// Only what others say of those pages was found.
    Unverified,
}

#[derive(Serialize)]
pub struct Adapter {
    pub id: &'static str,
    pub name: &'static str,
    /// The version of the agent that it models.
    pub version: &'static str,
    /// Goes up whenever the adapter's answers change.
    pub revision: u32,
    pub evidence: Evidence,
    /// What a user should know beyond the chain.
    pub note: &'static str,
    /// The overview shows it wherever it would load something, even when it is not in use.
    #[serde(skip)]
    pub(crate) prominent: bool,
    /// Files and folders (ending in `/`) that show that a project uses this agent.
    #[serde(skip)]
    pub(crate) own: &'static [&'static str],
    #[serde(skip)]
    pub(crate) looks_for: &'static [&'static [Place]],
    #[serde(skip)]
    pub(crate) deprecated: &'static [Deprecated],
    #[serde(skip)]
    pub(crate) load: fn(&mut Loader<'_>),
}

pub(crate) struct Deprecated {
    /// A file, or a folder ending in `/`.
    pub path: &'static str,
    /// For a settings file, the key.
    pub key: Option<&'static str>,
    pub effect: &'static str,
    pub fix: &'static str,
}

/// Which adapter a summary was made with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Stamp {
    pub revision: u32,
    /// A short checksum of its chains, so that a later revision can tell whether it disagrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chains: Option<Digest>,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no agent `{0}`; the agents are {known}", known = ids())]
pub struct UnknownAgent(pub String);

fn ids() -> String {
    ALL.iter().map(|adapter| adapter.id).collect::<Vec<_>>().join(", ")
}

pub fn get(id: &str) -> Result<&'static Adapter, UnknownAgent> {
    let found = ALL.iter().find(|adapter| adapter.id.eq_ignore_ascii_case(id.trim()));
    found.copied().ok_or_else(|| UnknownAgent(id.into()))
}

/// An agent's name for people, or the id if no adapter has it.
pub fn name_of(id: &str) -> &str {
    get(id).map_or(id, |adapter| adapter.name)
}

/// Whether this is some agent's own name for a folder's instructions.
pub(crate) fn is_guide_name(name: &str) -> bool {
    ALL.iter().any(|adapter| adapter.own.contains(&name))
}

impl Adapter {
    /// The fields that most adapters leave as they are.
    const BASE: Self = Self {
        id: "",
        name: "",
        version: "",
        revision: 1,
        evidence: Evidence::Unverified,
        note: "",
        prominent: false,
        own: &[],
        looks_for: &[],
        deprecated: &[],
        load: |_| {},
    };

    pub(crate) fn places(&self) -> impl Iterator<Item = &'static Place> + use<> {
        self.looks_for.iter().copied().flatten()
    }

    /// With the places that count only beside a certain setting.
    pub(crate) fn all_places(&self) -> impl Iterator<Item = &'static Place> + use<> {
        let keys = self.places().flat_map(|place| place.keys);
        self.places()
            .chain(keys.flat_map(|key| if let Role::Present(places) = key.role { places } else { &[] }))
    }

    pub(crate) fn stamp(&self) -> Stamp {
        Stamp { revision: self.revision, chains: None }
    }

    pub(crate) fn owns(&self, path: &str) -> bool {
        self.own.iter().any(|mark| bears(path, mark))
    }

    /// Each use of a name or setting that this agent has deprecated; one for a whole folder.
    pub fn notices(&self, inventory: &Inventory) -> Vec<Notice> {
        let mut notices = Vec::new();
        for Deprecated { path, key, effect, fix } in self.deprecated {
            let uses = inventory.names().filter(|file| {
                bears(&file.path, path)
                    && key.is_none_or(|key| file.source().is_some_and(|source| source.setting(key).is_some()))
            });
            let most = if path.ends_with('/') { 1 } else { usize::MAX };
            notices.extend(uses.take(most).map(|file| Notice { path: file.path, effect, fix }));
        }
        notices
    }
}

/// Whether `path` ends in the file `mark`, or passes through the folder `mark`.
fn bears(path: &str, mark: &str) -> bool {
    path.match_indices(mark).any(|(start, _)| {
        (start == 0 || path[..start].ends_with('/'))
            && (mark.ends_with('/') || start + mark.len() == path.len())
    })
}

impl PartialEq for Adapter {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.id)
    }
}

/// What adapters are written with.
mod prelude {
    pub(super) use std::slice::from_ref;

    pub(super) use super::{Adapter, Deprecated, Evidence};
    pub(super) use crate::ProjectPath;
    pub(super) use crate::chain::{
        Activation, Delivery, Effect, Gate, HeaderFault, Identity, ImportRepeats, Imports, Listing, Loader,
        Offer, Reason, Repeats, Rules, Unknown, When, Why,
    };
    pub(super) use crate::discovery::place::{Follow, Key, Place, Role};
    pub(super) use crate::glob::Dialect;
    pub(super) use crate::inventory::{
        Fence, Found, Header, HeaderSyntax, Kind, Oddity, Part, Source, Syntax, Unit,
    };

    pub(super) const MD: &[&str] = &[".md"];

    pub(super) fn nearest_first(mut folders: Vec<ProjectPath>) -> Vec<ProjectPath> {
        folders.reverse();
        folders
    }
}
