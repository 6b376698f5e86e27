//! Version 1 of the summary.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::reach::{self, Reach};
use super::{OpenError, damaged};
use crate::agents::Stamp;
use crate::audit::Provenance;
use crate::config::Config;
use crate::findings::Finding;
use crate::inventory::{Inventory, Link, Omission, Source};
use crate::limits::{LIMITS, Limits};
use crate::order::Order;
use crate::{Audit, Digest, ProjectPath, is_default, parallel, words};

pub const FORMAT: &str = "inforce.summary";
pub const VERSION: u64 = 1;

/// An audit without any of its text. It is sorted, and has no timestamps.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Summary {
    /// Always `inforce.summary`.
    pub format: String,
    pub version: u64,
    /// Of all the rest but `provenance`, as JSON with sorted keys and no white space.
    #[serde(default)]
    pub digest: Digest,
    pub provenance: Provenance,
    /// Whether local files are included. If not, it describes a clean clone.
    pub local: bool,
    /// Whether the root is a git top level.
    pub git: bool,
    /// The adapters that it was scanned for.
    pub adapters: BTreeMap<String, Stamp>,
    #[serde(default)]
    pub counts: BTreeMap<String, usize>,
    #[serde(default)]
    pub limits: Limits,
    pub config: Config,
    /// The folders that have instructions of their own.
    pub scopes: Vec<ProjectPath>,
    pub sources: Vec<Row>,
    pub links: Vec<Link>,
    pub omissions: Vec<Omission>,
    pub findings: Vec<Finding>,
}

/// A source, with what follows from the rest of the summary spelt out for other programs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Row {
    #[serde(flatten)]
    pub source: Source,
    /// For a link to a file: that file, whose checksum and size this row repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub real_path: Option<ProjectPath>,
    /// `current` at the summary's revision. Only a check against the tree can say more.
    #[serde(skip_deserializing, skip_serializing_if = "is_default")]
    pub freshness: &'static str,
    /// The ids of the findings that name it.
    #[serde(skip_deserializing, skip_serializing_if = "is_default")]
    pub conflicts: Vec<String>,
    /// By each agent that considers it.
    #[serde(skip_deserializing, skip_serializing_if = "is_default")]
    pub agents: BTreeMap<&'static str, Reach>,
}

impl Summary {
    pub fn of(audit: &Audit) -> Self {
        let mut summary = Self::undigested(audit);
        summary.digest = Digest::of(summary.canonical());
        summary
    }

    pub(super) fn undigested(audit: &Audit) -> Self {
        let audit = &*audit.redacted();
        let inventory = &audit.inventory;
        let adapters: Vec<_> = audit.scanned_adapters().collect();
        let mut surveys = parallel::map(&adapters, 2, |adapter| reach::survey(audit, adapter));
        let mut stamps = audit.adapters.clone();
        let mut rows = rows(audit);
        for (adapter, survey) in adapters.iter().zip(&mut surveys) {
            // An opened summary keeps the stamps that it was made with.
            if audit.has_files {
                stamps.insert(adapter.id.into(), Stamp { chains: survey.chains.take(), ..adapter.stamp() });
            }
            for (path, reach) in survey.reach.drain() {
                rows.get_mut(&path).map(|row| row.agents.insert(adapter.id, reach));
            }
            for (path, mark) in &survey.cuts {
                rows.get_mut(path).into_iter().for_each(|row| row.source.cuts.push(*mark));
            }
        }
        for finding in &audit.findings {
            for location in &finding.locations {
                rows.get_mut(&location.path)
                    .into_iter()
                    .for_each(|row| row.conflicts.push(finding.id.clone()));
            }
        }
        for row in rows.values_mut() {
            row.source.cuts.order();
            row.source.cuts.dedup();
            row.conflicts.order();
            row.conflicts.dedup();
        }
        let counts = [
            ("sources", inventory.sources.len()),
            ("links", inventory.links.len()),
            ("omissions", inventory.omissions.len()),
            ("findings", audit.findings.len()),
        ];
        Self {
            format: FORMAT.into(),
            version: VERSION,
            digest: Digest::default(),
            provenance: audit.provenance.clone(),
            local: audit.local,
            git: inventory.git,
            adapters: stamps,
            counts: counts.map(|(name, count)| (name.into(), count)).into(),
            limits: LIMITS,
            config: audit.config.clone(),
            scopes: inventory.scopes.clone(),
            sources: rows.into_values().collect(),
            links: inventory.links.clone(),
            omissions: inventory.omissions.clone(),
            findings: audit.findings.clone(),
        }
    }

    /// Rows are turned into sorted values one at a time: a tree of them all would be ten times the text.
    fn canonical(&mut self) -> String {
        let rows = std::mem::take(&mut self.sources);
        let texts = parallel::map(&rows, 64, |row| value_of(row).to_string());
        let mut fields = value_of(self);
        self.sources = rows;
        let members = content(&mut fields).map(|(key, value)| match key.as_str() {
            "sources" => format!("\"sources\":[{}]", texts.join(",")),
            _ => format!("\"{key}\":{value}"),
        });
        format!("{{{}}}", members.collect::<Vec<_>>().join(","))
    }

    pub fn to_json(&self) -> String {
        words::inert_json(serde_json::to_string_pretty(self).expect("a summary is plain data")) + "\n"
    }

    pub(super) fn read(mut value: Value) -> Result<Self, OpenError> {
        if let Some(version) = value["version"].as_u64().filter(|version| *version > VERSION) {
            return Err(OpenError::Newer(version));
        }
        let summary = Self::deserialize(&value).map_err(damaged("summary"))?;
        content(&mut value).count();
        match Digest::of(value.to_string()) == summary.digest {
            true => Ok(summary),
            false => Err(OpenError::Altered),
        }
    }

    pub fn into_audit(self) -> Audit {
        let sources = self.sources.into_iter().filter(|row| row.real_path.is_none()).map(|row| row.source);
        Audit {
            provenance: self.provenance,
            local: self.local,
            adapters: self.adapters,
            config: self.config,
            inventory: Inventory::new(self.git, self.scopes, sources.collect(), self.links, self.omissions),
            findings: self.findings,
            ..Audit::default()
        }
    }

    #[cfg(feature = "schema")]
    pub fn schema() -> Value {
        let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
        settings.into_generator().into_root_schema_for::<Self>().into()
    }
}

pub(super) fn value_of(data: &impl Serialize) -> Value {
    serde_json::to_value(data).expect("a summary is plain data")
}

/// Drops what the digest does not cover, and gives the rest in key order.
fn content(summary: &mut Value) -> impl Iterator<Item = (&String, &Value)> {
    summary.as_object_mut().into_iter().flat_map(|fields| {
        fields.retain(|key, _| key != "digest" && key != "provenance");
        &*fields
    })
}

fn rows(audit: &Audit) -> BTreeMap<ProjectPath, Row> {
    let row = |source: Source, real_path| {
        let (conflicts, agents) = Default::default();
        (source.path.clone(), Row { source, real_path, freshness: "current", conflicts, agents })
    };
    let files = audit.inventory.sources.iter().map(|source| row(source.clone(), None));
    let links = audit.inventory.links.iter().filter_map(|link| {
        let Source { path, kind, sha256, size, tokens, .. } =
            audit.inventory.open(&link.path)?.source()?.clone();
        let source = Source {
            path: link.path.clone(),
            local: link.local,
            kind,
            sha256,
            size,
            tokens,
            ..Source::default()
        };
        Some(row(source, Some(path)))
    });
    files.chain(links).collect()
}
