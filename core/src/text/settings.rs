//! Agents' settings files, reduced to the keys that their adapters declare.

use serde_json::Value;

use super::{header, tokens, without_bom};

/// Chosen by the file's extension.
pub(crate) fn parse(name: &str, text: &str, strict_json: bool) -> Option<Value> {
    let text = without_bom(text);
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("toml") => toml::from_str(text).ok(),
        Some("yml" | "yaml") => header::yaml(text),
        Some("json") if strict_json && !text.trim().is_empty() => serde_json::from_str(text).ok(),
        Some("json" | "jsonc") => jsonc_parser::parse_to_serde_value(text, &Default::default()).ok(),
        _ => {
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            Some(serde_json::json!({ "lines": lines.collect::<Vec<_>>() }))
        }
    }
}

/// The values under a `/`-separated key, in which `*` stands for every member. Lists are flattened.
pub(crate) fn values<'a>(document: &'a Value, key: &str) -> Option<Vec<&'a Value>> {
    let mut found = vec![document];
    for part in key.split('/') {
        found = match part {
            "*" => found
                .iter()
                .filter_map(|value| value.as_object())
                .flat_map(|members| members.values())
                .collect(),
            name => found.iter().filter_map(|value| value.get(name)).collect(),
        };
    }
    let flatten = |value: &'a Value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    (!found.is_empty()).then(|| found.into_iter().flat_map(flatten).collect())
}

/// A number or a switch as text. Anything else could be anyone's words.
pub(crate) fn scalar(value: &Value) -> Option<String> {
    (value.is_number() || value.is_boolean()).then(|| value.to_string())
}

pub(crate) fn token_count(value: &Value) -> Option<String> {
    value.as_str().map(|text| tokens::estimate(text).to_string())
}

pub(crate) fn checksum(name: &str) -> String {
    crate::Digest::of(name).short().to_string()
}

/// A name, or an object's members that are switched off and, behind `!`, those that are allowed.
/// Each is a checksum, unless it is a pattern.
pub(crate) fn names(value: &Value, redact: impl Fn(&str) -> String) -> Vec<String> {
    let members = value.as_object().into_iter().flatten().filter_map(|(name, state)| {
        let is_off = state == "off" || state == "deny" || state["disable"] == true;
        let sign = if is_off { "" } else { (state == "allow" || state == "ask").then_some("!")? };
        Some(sign.to_owned() + &if name.contains('*') { redact(name) } else { checksum(name) })
    });
    value.as_str().map(checksum).into_iter().chain(members).collect()
}

/// Stands for the folders above the root in a glob, and in the paths that it is tried on.
pub(crate) const ABOVE_ROOT: &str = "/?";

/// An absolute glob is kept only if it starts at the root, and then without the root's place.
pub(crate) fn absolute_glob(
    value: &Value,
    root: Option<&str>,
    redact: impl Fn(&str) -> String,
) -> Option<String> {
    let written = value.as_str()?;
    match root.and_then(|root| written.strip_prefix(root)?.strip_prefix('/')) {
        Some(inner) => Some(format!("{ABOVE_ROOT}/*/{}", redact(inner))),
        None => (!crate::path::is_absolute(written)).then(|| redact(written)),
    }
}
