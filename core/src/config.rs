//! `inforce.toml`, and the facts that only a user can state.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{ProjectPath, agents, findings, is_default};

pub const FILE_NAME: &str = "inforce.toml";

/// What decides a chain but is in none of the project's files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Assumptions {
    /// The user has approved imports and links that leave the start folder.
    #[serde(skip_serializing_if = "is_default")]
    pub external_includes: bool,
    /// The disk ignores letter case, as on macOS and Windows.
    #[serde(skip_serializing_if = "is_default")]
    pub ignore_case: bool,
    /// Where an assistant keeps its owner's data, if not in `data`.
    #[serde(skip_serializing_if = "is_default")]
    pub data_folder: Option<ProjectPath>,
    /// The locale in which an agent sorts names, such as `ru`.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "stated_language")]
    pub locale: Option<String>,
}

impl Assumptions {
    /// These, with whatever `more` states.
    pub fn and(&self, more: &Self) -> Self {
        Self {
            external_includes: self.external_includes || more.external_includes,
            ignore_case: self.ignore_case || more.ignore_case,
            data_folder: more.data_folder.clone().or_else(|| self.data_folder.clone()),
            locale: more.locale.clone().or_else(|| self.locale.clone()),
        }
    }
}

/// Takes `ru`, `RU`, `ru-RU` or `ru_RU.UTF-8`, and gives the language.
pub fn language(locale: &str) -> Result<String, String> {
    let language = locale.trim().split(['_', '-', '.']).next().unwrap_or_default().to_ascii_lowercase();
    let is_code =
        language.len() <= 3 && !language.is_empty() && language.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_code { Ok(language) } else { Err(format!("`{locale}` is not a locale such as en or ru_RU")) }
}

fn stated_language<'de, D: Deserializer<'de>>(stated: D) -> Result<Option<String>, D::Error> {
    Option::<String>::deserialize(stated)?.as_deref().map(language).transpose().map_err(D::Error::custom)
}

/// In tokens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Budgets {
    /// The most that any agent in use may load at launch.
    #[serde(skip_serializing_if = "is_default")]
    pub launch: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub context_window: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub daily_limit: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suppression {
    pub id: String,
    /// A line of an ignore file. Without one, the finding is suppressed everywhere.
    pub path: Option<String>,
    pub reason: String,
}

/// The parts that shape findings and links are not stored in summaries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Config {
    /// The agents in use. If empty, those whose own files are in the project.
    #[serde(skip_serializing_if = "is_default")]
    pub agents: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub assume: Assumptions,
    /// The part of `assume` that was stated for this audit rather than in the file.
    #[serde(skip_serializing_if = "is_default")]
    pub stated: Assumptions,
    #[serde(skip_serializing_if = "is_default")]
    pub budget: Budgets,
    /// Lines of an ignore file. What is there raises no finding and puts no agent in use.
    #[serde(skip_serializing_if = "is_default")]
    pub exclude: Vec<String>,
    #[serde(skip)]
    pub suppress: Vec<Suppression>,
    #[serde(skip)]
    pub viewer: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{FILE_NAME}: {0}")]
pub struct ConfigError(String);

/// The file as people write it. Unlike a summary, it may hold no unknown key: that would be a typo.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    agents: Vec<String>,
    external_includes: bool,
    ignore_case: bool,
    data_folder: Option<ProjectPath>,
    locale: Option<String>,
    exclude: Vec<String>,
    viewer: Option<String>,
    budget: WrittenBudgets,
    suppress: Vec<Suppression>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenBudgets {
    launch: Option<u64>,
    context_window: Option<u64>,
    daily_limit: Option<u64>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        let text = crate::text::without_bom(text);
        let written: Written = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| crate::text::line_at(text, span.start.min(text.len())));
            ConfigError(format!("line {line}: {}", error.message()))
        })?;
        let Written {
            external_includes, ignore_case, data_folder, locale, exclude, viewer, suppress, ..
        } = written;
        let WrittenBudgets { launch, context_window, daily_limit } = written.budget;
        let agents = written.agents.iter().map(|id| agents::get(id).map(|adapter| adapter.id.to_owned()));
        let agents = agents.collect::<Result<_, _>>().map_err(|error| ConfigError(error.to_string()))?;
        for Suppression { id, reason, .. } in &suppress {
            if !findings::is_known(id) {
                return Err(ConfigError(format!("there is no finding `{id}` to suppress")));
            }
            if reason.trim().is_empty() {
                return Err(ConfigError(format!("the suppression of `{id}` needs a reason")));
            }
        }
        let locale = locale.as_deref().map(language).transpose().map_err(ConfigError)?;
        let assume = Assumptions { external_includes, ignore_case, data_folder, locale };
        Ok(Self {
            agents,
            assume,
            stated: Assumptions::default(),
            budget: Budgets { launch, context_window, daily_limit },
            exclude,
            suppress,
            viewer,
        })
    }

    pub fn excludes(&self, path: &str) -> bool {
        crate::glob::Dialect::IgnoreFile.matching(&self.exclude, path).is_some()
    }
}
