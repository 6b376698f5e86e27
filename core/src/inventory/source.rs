//! What is known of one file. No field here can hold its text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Fence, Header, HeaderSyntax};
use crate::{Digest, ProjectPath, is_default};

/// A file that several agents read in several roles takes the first of them, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Skill,
    Subagent,
    Command,
    Rule,
    #[default]
    Instructions,
    /// Code that makes instructions. Its text cannot be known without running it.
    Module,
    Memory,
    Settings,
    /// Reached only by an import or a setting.
    Import,
    /// In a rule library, and linked nowhere.
    Library,
    /// It looks like instructions, but no adapter reads it.
    Unsupported,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Source {
    /// Where the file really is: no part of it is a link.
    pub path: ProjectPath,
    pub kind: Kind,
    pub sha256: Digest,
    /// The checksum with LF line ends, where the file has CRLF.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lf_sha256: Option<Digest>,
    /// In bytes.
    pub size: u32,
    pub tokens: u32,
    /// The length in UTF-16 units, as JavaScript counts, where that is not `size`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub utf16: Option<u32>,
    /// For memory, UTF-16 units of white space at the two ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub padding: u32,
    /// Ignored by git, or a personal `*.local.*` file: absent from a clean clone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub local: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoding: Encoding,
    /// Sources with the same number have the same text, white space at the ends aside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub twin: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub header: Option<Header>,
    /// A header that most agents take for text, because of its `fence`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loose_header: Option<Header>,
    /// The header as Cursor's line-by-line reader sees it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line_header: Option<Header>,
    /// Tokens in comments that stand as blocks of their own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment_tokens: u32,
    /// The largest part of the file that is blank, if one is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blank_as: Option<Part>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub imports: Vec<Import>,
    /// It holds an `{env:NAME}` token, which some agents try to substitute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub env_token: bool,
    /// Its place in the order of names, where headers' names decide that order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rank: Option<u32>,
    /// The allow-listed keys of a settings file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: BTreeMap<String, Vec<String>>,
    /// Where agents' caps fall, for use without the text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cuts: Vec<CutMark>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    /// UTF-16, a legacy code page or binary data. Agents read it as UTF-8 all the same.
    NotUtf8,
}

/// How much of a file an agent sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Whole,
    /// Without the header.
    Body,
    /// Without the header and block comments.
    Prose,
}

/// The ways in which agents spell an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    /// `@path` in Markdown prose, with `#anchors` and escaped spaces.
    AtProse,
    /// `@name.ext` or `@a/b` outside fences and code spans, also in brackets and quotes.
    AtFile,
    /// `@path` up to white space, outside backticks.
    AtWord,
    /// `@path` up to white space, outside Markdown code that is not in a list.
    AtWordInProse,
    /// `@path` outside all Markdown code, without trailing punctuation.
    AtSentence,
    /// `@path` anywhere, code included.
    AtAnywhere,
    /// `{file:path}`
    Braces,
    /// `#[[file:path]]`
    Hash,
    /// `@[label](path)`
    AtLink,
    /// A Markdown link to another instructions file.
    Link,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Import {
    pub line: u32,
    pub syntaxes: Vec<Syntax>,
    pub target: ImportTarget,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ImportTarget {
    /// Relative to the importing file. It leads to a file from at least one of that file's names.
    Relative(String),
    /// Written as an absolute path that is inside the root.
    Absolute(ProjectPath),
    Outside,
    Missing,
    /// More imports follow than the limit allows.
    OverLimit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Bytes,
    /// UTF-16 units.
    Characters,
}

/// What is left of a file when only `room` units of it fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CutMark {
    pub unit: Unit,
    pub room: u32,
    pub bytes: u32,
    pub line: u32,
    pub tokens: u32,
}

impl Source {
    pub fn length(&self, unit: Unit) -> u32 {
        match unit {
            Unit::Bytes => self.size,
            Unit::Characters => self.utf16.unwrap_or(self.size),
        }
    }

    pub fn tokens_of(&self, part: Part) -> u32 {
        let header = self.header.as_ref().map_or(0, |header| header.tokens);
        self.tokens.saturating_sub(match part {
            Part::Whole => 0,
            Part::Body => header,
            Part::Prose => header.saturating_add(self.comment_tokens),
        })
    }

    pub fn is_blank(&self, part: Part) -> bool {
        self.blank_as.is_some_and(|first| part >= first)
    }

    /// The checksum that line ends do not change.
    pub fn content(&self) -> &Digest {
        self.lf_sha256.as_ref().unwrap_or(&self.sha256)
    }

    pub fn setting(&self, key: &str) -> Option<&[String]> {
        self.settings.get(key).map(Vec::as_slice)
    }

    /// The header, if a reader that tolerates `syntax` understands it.
    pub fn header_up_to(&self, syntax: HeaderSyntax) -> Option<&Header> {
        self.header.as_ref().filter(|header| header.syntax <= syntax)
    }

    /// The header, if a reader that accepts these fences finds it.
    pub fn header_in(&self, fences: &[Fence]) -> Option<&Header> {
        self.header.as_ref().or(self.loose_header.as_ref()).filter(|header| fences.contains(&header.fence))
    }

    /// The header as most agents read it.
    pub fn lenient_header(&self) -> Option<&Header> {
        self.header_up_to(HeaderSyntax::Tabs)
    }
}
