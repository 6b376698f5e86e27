//! What one agent loads, for one start folder and file. Adapters build it from shared mechanisms.

mod account;
mod caps;
mod delivery;
mod listing;
mod loader;
mod probe;
mod rules;
mod survey;
mod tally;

use serde::{Deserialize, Serialize};

pub(crate) use delivery::{Delivery, Gate, ImportRepeats, Imports, Repeats};
pub(crate) use listing::{Identity, Listing, Offer};
pub(crate) use loader::Loader;
pub use probe::ProbeNotes;
pub(crate) use rules::{Activation, Rules};
pub use survey::Stop;
pub use tally::{Tally, TallyNotes, Totals};

use crate::config::Assumptions;
use crate::inventory::{CutMark, Gap, Kind, Part, Unit};
use crate::{ProjectPath, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Query {
    pub agent: String,
    /// The start folder. For an editor, the folder that is open.
    pub cwd: ProjectPath,
    /// The file that the agent reads.
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<ProjectPath>,
    /// Asks for this subagent's own context.
    #[serde(skip_serializing_if = "is_default")]
    pub subagent: Option<ProjectPath>,
    /// Added to what the audit assumes.
    #[serde(skip_serializing_if = "is_default")]
    pub assume: Assumptions,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Chain {
    pub agent: &'static str,
    pub cwd: ProjectPath,
    pub file: Option<ProjectPath>,
    /// In load order; twice if sent twice.
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    /// The settings files that the agent consults.
    pub settings: Vec<ProjectPath>,
    pub meters: Vec<Meter>,
    pub notices: Vec<Notice>,
    pub unknowns: Vec<Unknown>,
    /// In a survey: it also lacks always-on rules or a guide of a folder above.
    #[serde(skip)]
    pub is_thinned: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// As the agent names it.
    pub path: ProjectPath,
    /// With links resolved; `None` outside the root.
    pub real_path: Option<ProjectPath>,
    pub kind: Kind,
    pub when: When,
    pub sends: Sends,
    pub cut: bool,
    pub cut_at: Option<Cut>,
    /// The same number on neighbours among which the agent defines no order.
    pub unordered_group: Option<u32>,
    /// Of what is sent.
    pub tokens: u32,
    pub why: Why,
    /// The agent's subsystem that puts it into the prompt.
    pub injector: &'static str,
    pub part: Part,
    /// The text is one value inside the file, not the file itself.
    pub is_inline: bool,
    /// For a listing, whether it has more than the name.
    pub shows_description: bool,
    /// How many imports deep it is.
    pub depth: u32,
    pub local: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum When {
    #[default]
    Launch,
    /// After the agent reads the file.
    Touch,
    /// When the model or the user asks for it.
    Request,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sends {
    Body,
    /// A name and perhaps a description.
    Listing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Cut {
    /// The line in which the text ends. `None` where that needs the files.
    pub line: Option<u32>,
    pub kept_bytes: u32,
    pub lost_bytes: u32,
    pub cap: u32,
    pub unit: Unit,
    #[serde(skip)]
    pub(crate) mark: Option<CutMark>,
}

/// Why an entry is in force.
#[derive(Clone, Debug, PartialEq, Serialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Why {
    /// The agent looks for this name in this folder.
    Named,
    /// It stands in for a name that the agent prefers and did not find.
    Fallback,
    /// It is on the way to the file that was read.
    OnTheWay,
    Unconditional,
    Matches {
        glob: String,
    },
    Imported {
        by: ProjectPath,
        line: u32,
    },
    Configured {
        by: ProjectPath,
    },
    Listed,
    ModelChooses,
    UserAsks,
    /// It is the prompt of the subagent that was asked about.
    OwnPrompt,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    pub path: ProjectPath,
    pub real_path: Option<ProjectPath>,
    pub reasons: Vec<Reason>,
}

/// Why a candidate is not in force.
#[derive(Clone, Debug, PartialEq, Serialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Hidden {
        by: ProjectPath,
    },
    SameFile {
        as_path: ProjectPath,
    },
    SameText {
        as_path: ProjectPath,
    },
    SameName {
        as_path: ProjectPath,
    },
    Blank,
    /// Earlier files used up the cap, or this one is over it by itself.
    OverCap {
        cap: u32,
        unit: Unit,
    },
    /// A scoped rule, and no matching file has been read.
    AwaitsMatch {
        globs: Vec<String>,
    },
    /// It would load after the agent read a file in this folder.
    AwaitsRead {
        folder: ProjectPath,
    },
    /// It belongs to a folder in which the agent does not look from this start folder.
    OutOfReach {
        folder: ProjectPath,
    },
    /// It is outside the start folder. `by` imports it; without `by`, a link leads there.
    NeedsApproval {
        by: Option<ProjectPath>,
        line: Option<u32>,
    },
    Excluded {
        by: ProjectPath,
    },
    ImportTooDeep {
        by: ProjectPath,
        hops: u32,
    },
    LinkNotFollowed,
    Unread {
        cause: Gap,
    },
    WrongCase,
    WrongExtension,
    TooDeep,
    Header {
        fault: HeaderFault,
    },
    /// A rule of this one agent, in its adapter's words.
    AgentRule {
        rule: &'static str,
    },
    NotImported,
    /// The agent does not look for a file of this name in this place.
    NotLookedFor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HeaderFault {
    Missing,
    Invalid,
    ByteOrderMark,
    NoName,
    BadName,
    NoDescription,
    LongDescription,
    /// Its mode is absent, or is one that the agent does not know.
    NoMode,
    SwitchedOff,
}

/// A size that the agent holds against a limit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Meter {
    pub label: &'static str,
    pub used: u64,
    pub limit: u64,
    pub unit: Unit,
    pub effect: Effect,
    /// The last file that counts towards it.
    pub path: ProjectPath,
}

/// What happens past a meter's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Cuts,
    /// The agent drops or shortens parts by a rule that the files do not show.
    Shortens,
    Warns,
    Unknown,
}

/// A deprecated name or setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Notice {
    pub path: ProjectPath,
    pub effect: &'static str,
    pub fix: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Unknown {
    /// A link, import or setting points outside the root.
    Outside {
        path: ProjectPath,
        line: Option<u32>,
    },
    ModuleText {
        path: ProjectPath,
    },
    /// Settings name a file that the project lacks. It may exist where the agent runs.
    Missing {
        path: ProjectPath,
    },
    /// A selector that files cannot resolve.
    Unsupported {
        path: ProjectPath,
        key: &'static str,
    },
    /// The vendor does not say, and nobody has recorded it.
    NotEstablished {
        what: &'static str,
    },
    Unread {
        path: ProjectPath,
        cause: Gap,
    },
    ImportLimit {
        path: ProjectPath,
    },
    LinksNotVisible,
    /// The summary was made without this agent's adapter.
    NotScanned,
}

impl Why {
    pub fn id(&self) -> &'static str {
        self.into()
    }
}

impl Reason {
    pub fn id(&self) -> &'static str {
        self.into()
    }
}

impl Query {
    pub fn new(agent: &str, cwd: &ProjectPath) -> Self {
        Self { agent: agent.into(), cwd: cwd.clone(), ..Self::default() }
    }
}

impl Chain {
    pub fn at(&self, when: When) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.when == when)
    }

    pub fn tokens(&self, when: When) -> u64 {
        self.at(when).map(|entry| u64::from(entry.tokens)).sum()
    }
}

impl Entry {
    /// Whether `path` is its name or the file behind that name.
    pub fn is(&self, path: &ProjectPath) -> bool {
        self.path == *path || self.real_path.as_ref() == Some(path)
    }
}

impl Skipped {
    pub fn is(&self, path: &ProjectPath) -> bool {
        self.path == *path || self.real_path.as_ref() == Some(path)
    }

    /// Whether it is a scoped rule, and would load but for its globs.
    pub fn awaits_match(&self) -> bool {
        matches!(self.reasons[..], [Reason::AwaitsMatch { .. }])
    }

    /// Whether a change to it could change this chain.
    pub fn is_consulted(&self) -> bool {
        let elsewhere =
            |reason: &Reason| matches!(reason, Reason::OutOfReach { .. } | Reason::AwaitsRead { .. });
        !self.is_foreign() && !self.reasons.iter().any(elsewhere)
    }

    /// Whether it is simply not this agent's file.
    pub fn is_foreign(&self) -> bool {
        matches!(self.reasons[..], [Reason::NotLookedFor | Reason::NotImported])
    }
}

impl Unknown {
    /// Whether a better look could settle it. What nothing could settle does not hold a launch up.
    pub fn withholds_verdict(&self) -> bool {
        match self {
            Self::Unread { cause, .. } => cause.withholds_verdict(),
            other => matches!(other, Self::ImportLimit { .. } | Self::LinksNotVisible | Self::NotScanned),
        }
    }
}
