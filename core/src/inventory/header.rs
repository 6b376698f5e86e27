//! What is known of a file's front matter. No field here can hold its prose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Digest, ProjectPath, is_default};

/// The allow-listed fields of a file's front matter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Header {
    #[serde(default, skip_serializing_if = "is_default")]
    pub syntax: HeaderSyntax,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fence: Fence,
    pub tokens: u32,
    /// Globs by their key, such as `paths` or `applyTo`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub globs: BTreeMap<String, Globs>,
    /// Where the header is not YAML: the rest of the first line with each of those keys.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line_globs: BTreeMap<String, String>,
    /// Switches by their key. A value that no agent knows is stored as `other`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub switches: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<Name>,
    /// The description's length in characters, and in tokens.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<(u32, u32)>,
    /// Known keys whose value has another type than they call for, such as a list for text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mistyped: Vec<String>,
    /// The description is a list with a colon in it, such as `[TODO: text]`. Agents differ on that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colon_in_list: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum HeaderSyntax {
    #[default]
    Yaml,
    /// YAML once values with `: ` in them are quoted.
    BareColons,
    /// YAML once every awkward value is quoted.
    Repairable,
    /// The same, if the last of two equal keys wins.
    RepeatedKeys,
    /// The same, if tabs may indent.
    Tabs,
    /// Its fields were read line by line.
    Broken,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Globs {
    Text(String),
    List(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Name {
    /// A checksum of the name, where it is not the one that the path implies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alias: Option<Digest>,
    /// It breaks the Agent Skills rule: up to 64 lower-case letters, digits and inner hyphens.
    #[serde(default, skip_serializing_if = "is_default")]
    pub irregular: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub too_long: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spaced: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub oddities: Vec<Oddity>,
}

/// How the `---` lines of a header are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Fence {
    #[default]
    Plain,
    /// With spaces after the dashes.
    Padded,
    Indented,
    AfterBlankLine,
    /// With CR alone as the line end.
    CarriageReturns,
}

impl Fence {
    /// Those that most agents accept.
    pub const USUAL: &[Self] = &[Self::Plain, Self::Padded];
}

/// What some agent does not accept in a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Oddity {
    Dot,
    Colon,
    /// Neither a letter, a digit, white space, nor one of `._:-`.
    Symbol,
    NotAscii,
    LeadingHyphen,
    /// It starts with neither a letter nor a digit.
    OddStart,
    /// It ends with neither.
    OddEnd,
}

impl Header {
    pub fn switch(&self, key: &str) -> Option<&str> {
        self.switches.get(key).map(String::as_str)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.switch(key) == Some("true")
    }

    pub fn mistypes(&self, keys: &[&str]) -> bool {
        self.mistyped.iter().any(|key| keys.contains(&key.as_str()))
    }

    /// The globs under a key, each value whole.
    pub fn glob_list(&self, key: &str) -> Vec<String> {
        match self.globs.get(key) {
            Some(Globs::Text(text)) if !text.is_empty() => vec![text.clone()],
            Some(Globs::List(list)) => list.clone(),
            _ => Vec::new(),
        }
    }

    /// Each glob under any key, with that key.
    pub fn all_globs(&self) -> impl Iterator<Item = (&str, String)> {
        self.globs.keys().flat_map(|key| self.comma_globs(key).into_iter().map(|glob| (key.as_str(), glob)))
    }

    /// The globs under a key, with each value split at its commas.
    pub fn comma_globs(&self, key: &str) -> Vec<String> {
        self.glob_list(key).iter().flat_map(|value| crate::glob::comma_separated(value)).collect()
    }
}

impl Name {
    pub fn has_any(&self, oddities: &[Oddity]) -> bool {
        self.oddities.iter().any(|oddity| oddities.contains(oddity))
    }
}

/// The name that a skill or subagent has when its header gives none.
pub(crate) fn implied_name(path: &ProjectPath) -> &str {
    match path.parts().rev().nth(1) {
        Some(folder) if path.name().eq_ignore_ascii_case("SKILL.md") => folder,
        _ => path.stem().trim_end_matches(".agent"),
    }
}
