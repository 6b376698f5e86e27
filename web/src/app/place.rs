//! Where the user is: what Back restores, and what a link adds to its summary.

use inforce_core::ProjectPath;
use inforce_core::chain::Query;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// The first screen. What was open stays open behind it.
    Home,
    #[default]
    Chain,
    Overview,
    Findings,
    Preview,
    SideBySide,
    Budget,
    Library,
    Compare,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub view: View,
    #[serde(skip_serializing_if = "is_unset")]
    pub query: Query,
    /// The source in the detail pane.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<ProjectPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The second agent, side by side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beside: Option<String>,
}

const LINK_KEY: &str = "&at=";

fn is_unset(query: &Query) -> bool {
    *query == Query::default()
}

impl Place {
    /// What follows the core's part of a link, which already has the query.
    pub fn link_suffix(&self) -> String {
        let rest = Self { query: Query::default(), ..self.clone() };
        match serde_json::to_string(&rest) {
            Ok(json) if rest != Self::default() => {
                format!("{LINK_KEY}{}", js_sys::encode_uri_component(&json))
            }
            _ => String::new(),
        }
    }

    /// A damaged suffix costs only the view, not the audit.
    pub fn from_link(link: &str, query: Option<Query>) -> Self {
        let rest = link.trim().split_once(LINK_KEY).and_then(|(_, encoded)| {
            serde_json::from_str(&String::from(js_sys::decode_uri_component(encoded).ok()?)).ok()
        });
        Self { query: query.unwrap_or_default(), ..rest.unwrap_or_default() }
    }
}
