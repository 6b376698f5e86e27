//! GigaLoom's manifests, shown as they are. What one lacks stays absent: nothing is inferred.

use serde::Serialize;
use serde_json::{Value, json};

use super::OpenError;
use crate::Digest;
use crate::order::Order;

const DISCOVERY: &str = "gigaloom.instruction-discovery.v";
const EFFECTIVE: &str = "gigaloom.effective-instructions.v";
const GUIDES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const LARGEST_FILE: u32 = 262_144;
const ID_DIGITS: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Manifest {
    /// Which of the formats it is, for people.
    pub title: &'static str,
    pub revision: Option<String>,
    pub target: Option<String>,
    /// By its own precedence where it gives one, otherwise as listed.
    pub sources: Vec<Source>,
    pub conflicts: Vec<Conflict>,
    /// Its omissions, uncertainties and unknowns.
    pub omissions: Vec<Omission>,
    pub digests: Vec<DigestCheck>,
    /// Its own verdict, if it has one.
    pub launch_ready: Option<bool>,
    /// What this format does not say.
    pub lacks: &'static str,
    /// Whether it names every file that GigaLoom discovered.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Source {
    /// Its path, or its id where it has none.
    pub path: String,
    pub sha256: Option<String>,
    pub size: Option<u64>,
    pub tokens: Option<u64>,
    pub scope: Option<String>,
    pub owner: Option<String>,
    pub owner_revision: Option<String>,
    pub precedence: Option<u64>,
    pub included: Option<bool>,
    pub reason: Option<String>,
    /// `current`, `stale` or `unknown`.
    pub freshness: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conflict {
    pub kind: String,
    pub paths: Vec<String>,
    pub resolution: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Omission {
    pub subject: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DigestCheck {
    pub name: &'static str,
    /// `None` where the manifest lacks what went into the digest.
    pub matches: Option<bool>,
}

impl Source {
    pub fn is_stale(&self) -> bool {
        self.freshness.as_deref() == Some("stale")
    }
}

impl Manifest {
    /// Whether GigaLoom would discover this file, which the manifest does not name.
    pub fn should_list(&self, file: &crate::inventory::Source) -> bool {
        let (path, in_folder) =
            (&file.path, |folder, ending| file.path.is_within(folder) && file.path.ends_with(ending));
        let selected = GUIDES.contains(&path.name())
            || in_folder(".claude/rules", ".md")
            || in_folder(".cursor/rules", ".mdc");
        self.is_complete
            && selected
            && file.size <= LARGEST_FILE
            && !self.sources.iter().any(|source| source.path == path.as_str())
    }

    /// The digests that do not match the content.
    pub fn mismatches(&self) -> Vec<&'static str> {
        self.digests.iter().filter(|check| check.matches == Some(false)).map(|check| check.name).collect()
    }
}

/// `None` if it is none of GigaLoom's formats.
pub(super) fn read(document: &Value) -> Result<Option<Manifest>, OpenError> {
    let head = document.get("effective_instructions").unwrap_or(document);
    let lens = document.get("lens").unwrap_or(document);
    let context =
        Some(lens.get("manifest").unwrap_or(lens)).filter(|context| context.get("manifest_digest").is_some());
    let format = head["format"].as_str().unwrap_or_default();
    let version = [DISCOVERY, EFFECTIVE].iter().find_map(|name| format.strip_prefix(name)?.parse().ok());
    let (title, lacks) = match version.or_else(|| context?["schema_version"].as_u64()) {
        None => return Ok(None),
        Some(version @ 2..) => return Err(OpenError::Newer(version)),
        _ if format.starts_with(DISCOVERY) => {
            ("GigaLoom discovery", "order, tokens, freshness, conflicts and what is included")
        }
        _ if format.starts_with(EFFECTIVE) && context.is_some() => {
            ("GigaLoom Effective Instructions", "order among sources without a precedence")
        }
        _ if format.starts_with(EFFECTIVE) => {
            ("GigaLoom Effective Instructions (HTTP)", "the manifest, and whatever is not on this page")
        }
        _ if lens.get("manifest").is_some() => {
            ("GigaLoom Context Lens", "order, scopes, owners and conflicts")
        }
        _ => ("GigaLoom Context Manifest", "order, scopes, owners and conflicts"),
    };
    let listed = document.get("sources").or(document.get("source"));
    let items = listed.or(context.and_then(|context| context.get("entries")));
    let items: Vec<&Value> = match items {
        Some(Value::Array(items)) => items.iter().collect(),
        Some(item @ Value::Object(_)) => vec![item],
        _ => {
            return Err(OpenError::Damaged {
                what: "GigaLoom manifest",
                cause: "it lists no sources".into(),
            });
        }
    };
    let context = context.unwrap_or(&Value::Null);
    let by_id: rustc_hash::FxHashMap<_, _> =
        items.iter().filter_map(|item| Some((id_of(item)?, *item))).collect();
    let path_of = |id: &Value| {
        Some(
            by_id
                .get(id.as_str()?)
                .and_then(|item| text(item, "relative_path"))
                .unwrap_or(id.as_str()?.into()),
        )
    };
    let estimates: rustc_hash::FxHashMap<_, _> = list(context, "token_estimates")
        .filter_map(|estimate| Some((estimate["scope_id"].as_str()?, estimate["token_count"].as_u64()?)))
        .collect();
    let mut sources: Vec<_> = items
        .iter()
        .map(|item| source(item, id_of(item).and_then(|id| estimates.get(id).copied())))
        .collect();
    sources.order_by_key(|source| {
        (source.included == Some(false), source.precedence.is_none(), source.precedence)
    });
    let conflict = |item: &Value| Conflict {
        kind: words(item, "kind").unwrap_or_default(),
        paths: list(item, "source_ids").filter_map(path_of).collect(),
        resolution: words(item, "resolution"),
    };
    // A source that is listed as left out is not repeated as an omission.
    let unlisted = list(context, "omissions")
        .filter(|item| listed.is_none() || id_of(item).is_none_or(|id| !by_id.contains_key(id)));
    let own = list(document, "omissions").filter(|_| listed.is_some());
    let omissions = own
        .chain(unlisted)
        .chain(list(document, "uncertainties"))
        .chain(list(context, "provider_managed_unknowns"))
        .map(|item| {
            let named =
                ["materialization_owner", "selector_id", "provider"].iter().find_map(|key| text(item, key));
            let subject = text(item, "relative_path").or_else(|| path_of(&item["source_id"])).or(named);
            let reasons: Vec<_> = ["kind", "reason"].iter().filter_map(|key| words(item, key)).collect();
            Omission {
                subject: subject.unwrap_or_else(|| "the whole manifest".into()),
                reason: reasons.join(": "),
            }
        });
    let truncated = document["scanned_paths_truncated"] == true;
    let truncated = truncated
        .then(|| Omission { subject: "the list of paths".into(), reason: "cut at its limit".into() });
    Ok(Some(Manifest {
        title,
        revision: text(head, "source_revision").or_else(|| text(context, "source_revision")),
        target: text(head, "target_path").filter(|target| !target.is_empty()),
        sources,
        conflicts: list(document, "conflicts").map(conflict).collect(),
        omissions: omissions.chain(truncated).collect(),
        digests: check_digests(document, head, context, &items),
        launch_ready: head["launch_ready"].as_bool(),
        lacks,
        is_complete: document.get("sources").is_some() && document.get("format").is_some(),
    }))
}

fn source(item: &Value, estimate: Option<u64>) -> Source {
    let is_entry = item.get("inclusion_reason").map(|_| true);
    Source {
        path: text(item, "relative_path").or_else(|| id_of(item).map(String::from)).unwrap_or_default(),
        sha256: text(item, "source_digest"),
        size: item["size_bytes"].as_u64(),
        tokens: item["token_estimate"].as_u64().or(estimate),
        scope: text(item, "scope_path").map(|scope| if scope.is_empty() { ".".into() } else { scope }),
        owner: text(item, "materialization_owner"),
        owner_revision: text(item, "materialization_revision"),
        precedence: item["precedence"].as_u64(),
        included: item["disposition"].as_str().map(|disposition| disposition == "include").or(is_entry),
        reason: words(item, "reason").or_else(|| words(item, "inclusion_reason")),
        freshness: text(item, "freshness"),
    }
}

fn check_digests(document: &Value, head: &Value, context: &Value, items: &[&Value]) -> Vec<DigestCheck> {
    let mut checks = Vec::new();
    let mut check = |name: &'static str, matches: Option<bool>| checks.push(DigestCheck { name, matches });
    let has_id = |id: &Value, prefix: &str, digest: &Digest| {
        *id == format!("{prefix}{}", &digest.as_str()[..ID_DIGITS])
    };
    if head["format"].as_str().is_some_and(|format| format.starts_with(DISCOVERY)) {
        let keys = ["format", "source_revision", "sources", "omissions", "scanned_paths_truncated"];
        let covered: Value = keys.iter().map(|key| (*key, document[key].clone())).collect();
        check(
            "discovery_digest",
            Some(document["discovery_digest"] == Digest::of(covered.to_string()).as_str()),
        );
    } else if head.get("discovery_digest").is_some() {
        check("discovery_digest", None);
    }
    let identified = items.iter().filter_map(|item| {
        let digest =
            Digest::of(format!("{}\0{}", item["selector_id"].as_str()?, item["relative_path"].as_str()?));
        Some(has_id(&item["source_id"], "pins_", &digest))
    });
    identified.reduce(|a, b| a && b).into_iter().for_each(|all| check("source_id", Some(all)));
    let Some(fields) = context.as_object() else {
        head.get("config_digest").into_iter().for_each(|_| check("config_digest", None));
        return checks;
    };
    let covered =
        fields.iter().filter(|(key, _)| !["manifest_id", "manifest_digest"].contains(&key.as_str()));
    let mut covered: Value = covered.map(|(key, value)| (key.clone(), value.clone())).collect();
    for items in covered
        .as_object_mut()
        .into_iter()
        .flat_map(|fields| fields.values_mut())
        .filter_map(Value::as_array_mut)
    {
        items.order_by_cached_key(Value::to_string);
    }
    let digest = Digest::of(covered.to_string());
    check("manifest_digest", Some(context["manifest_digest"] == digest.as_str()));
    check("manifest_id", Some(has_id(&context["manifest_id"], "ctxm_", &digest)));
    // The full form repeats values that its manifest's digest covers.
    if document.get("sources").is_some() {
        let covered: rustc_hash::FxHashMap<_, _> = list(context, "entries")
            .chain(list(context, "omissions"))
            .map(|item| (id_of(item), &item["source_digest"]))
            .collect();
        let agree = items.iter().all(|item| {
            covered
                .get(&id_of(item))
                .is_none_or(|digest| digest.is_null() || **digest == item["source_digest"])
        });
        check("source_digest", Some(agree));
        let pair = |side: &Value| json!([side["config_digest"], side["source_revision"]]);
        check("config_digest", Some(pair(document) == pair(context)));
    }
    checks
}

fn id_of(item: &Value) -> Option<&str> {
    item["source_id"].as_str().or(item["entry_id"].as_str())
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn text(value: &Value, key: &str) -> Option<String> {
    value[key].as_str().map(String::from)
}

fn words(value: &Value, key: &str) -> Option<String> {
    value[key].as_str().map(|code| code.replace('_', " "))
}
