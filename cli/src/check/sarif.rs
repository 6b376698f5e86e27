//! Findings as SARIF 2.1.0. Code scanning shows one place for a result, so each place at fault is one.

use inforce_core::findings::{CHECKS, Finding, Location};
use serde_json::{Value, json};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn log(findings: &[Finding]) -> Value {
    let rules =
        CHECKS.iter().map(|check| json!({ "id": check.id, "shortDescription": { "text": check.title } }));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "inforce", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>() } },
            "results": findings.iter().flat_map(results).collect::<Vec<_>>(),
        }],
    })
}

fn results(finding: &Finding) -> impl Iterator<Item = Value> {
    // Brackets would make a link of a file's name, and braces a placeholder.
    let text = super::sentence(finding).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    let text = text.replace('{', "{{").replace('}', "}}");
    let related = finding.locations.iter().filter(|place| place.related).zip(1..);
    let related: Vec<_> =
        related.map(|(place, id)| json!({ "id": id, "physicalLocation": physical(place) })).collect();
    finding.faults().map(move |place| {
        json!({
            "ruleId": finding.id,
            "level": finding.severity.name(),
            "message": { "text": text },
            "locations": [{ "physicalLocation": physical(place) }],
            "relatedLocations": related,
            "properties": { "agents": finding.agents },
        })
    })
}

fn physical(place: &Location) -> Value {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    json!({
        "artifactLocation": { "uri": place.path.to_string().bytes().map(encode).collect::<String>(), "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": place.line.max(1) },
    })
}
