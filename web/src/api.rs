//! The audit without a viewer, as plain JavaScript objects. It touches no DOM, so it runs in Node
//! and in workers. `web/package` gives it its types.

use std::fmt::Display;

use inforce_core::chain::{Chain, Query, When};
use inforce_core::discovery::{Options, Scan};
use inforce_core::host::MemoryHost;
use inforce_core::stored::{self, Opened, Summary};
use inforce_core::views::verdict::verdict;
use inforce_core::views::{budget, diff, recheck};
use inforce_core::{Audit, agents};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::any_host::AnyHost;
use crate::js_host::JsHost;

#[wasm_bindgen]
pub async fn summarize(project: JsValue, options: JsValue) -> Result<JsValue, JsError> {
    let options: Options = from_js(options, "options")?;
    let audit = match Project::open(project).await? {
        Project::Live(files, mut scan) => configured(scan.audit_to_store(&files, &options).await)?,
        stored => stored.audit(&options).await?,
    };
    to_js(&Summary::of(&audit))
}

/// One scan answers all the queries.
#[wasm_bindgen]
pub async fn resolve(project: JsValue, queries: JsValue, options: JsValue) -> Result<JsValue, JsError> {
    let mut queries: Vec<Query> = from_js(queries, "query")?;
    let options = Options { findings: false, ..from_js(options, "options")? };
    queries.iter().try_for_each(|query| agents::get(&query.agent).map(drop))?;
    let mut project = Project::open(project).await?;
    if let Project::Live(files, scan) = &mut project {
        for query in &mut queries {
            scan.aim(files, query).await?;
        }
    }
    let audit = project.audit(&options).await?;
    for query in &mut queries {
        if let Some(name) = query.subagent.take() {
            query.subagent = budget::subagent(&audit, query, &name)?;
        }
    }
    let chains = queries.iter().map(|query| Ok(explained(&audit, &audit.chain(query)?)));
    to_js(&Value::Array(chains.collect::<Result<_, JsError>>()?))
}

#[wasm_bindgen]
pub async fn verify(summary: JsValue, project: JsValue, mind_local: bool) -> Result<JsValue, JsError> {
    let Project::Stored(old) = Project::open(summary).await? else {
        return Err(JsError::new("the first argument must be a summary or a link"));
    };
    let Project::Live(files, mut scan) = Project::open(project).await? else {
        return Err(JsError::new("the second argument must be files, not a summary"));
    };
    to_js(&recheck::verify(&old, &mut scan, &files, mind_local).await.report())
}

#[wasm_bindgen]
pub async fn diff(old: JsValue, new: JsValue, options: JsValue) -> Result<JsValue, JsError> {
    let options = Options { findings: false, ..from_js(options, "options")? };
    let named = options.agents.iter().flatten().map(|id| agents::get(id)).collect::<Result<Vec<_>, _>>()?;
    let options = Options { agents: None, ..options };
    let (old, new) = (side(old, &options).await?, side(new, &options).await?);
    let agents = if named.is_empty() { diff::usual_agents(&old, &new) } else { named };
    to_js(&json!(diff::diff(&old, &new, &agents)))
}

/// A summary is compared as it was made.
async fn side(project: JsValue, options: &Options) -> Result<Audit, JsError> {
    let project = Project::open(project).await?;
    let local = options.local || matches!(project, Project::Stored(_));
    project.audit(&Options { local, ..options.clone() }).await
}

enum Project {
    Live(AnyHost, Box<Scan>),
    Stored(Box<Audit>),
}

impl Project {
    /// Takes a `Files` object, or the text of a summary, a link or a file-tree manifest.
    async fn open(input: JsValue) -> Result<Self, JsError> {
        let files = match input.as_string().map(|text| stored::open(text.as_bytes())).transpose()? {
            None => AnyHost::Folder(JsHost::new(input.unchecked_into())),
            Some(Opened::Tree(manifest)) => AnyHost::Tree(MemoryHost::new(manifest)),
            Some(Opened::Audit(audit, _)) => return Ok(Self::Stored(audit)),
            Some(Opened::Foreign(manifest)) => {
                return Err(error(format_args!("this is a {}, which only the panel opens", manifest.title)));
            }
        };
        let scan = Scan::new(&files, |_| {}).await?;
        Ok(Self::Live(files, Box::new(scan)))
    }

    async fn audit(self, options: &Options) -> Result<Audit, JsError> {
        match self {
            Self::Live(files, mut scan) => configured(scan.audit(&files, options).await),
            Self::Stored(audit) => Ok(stored::with_options(*audit, options)?),
        }
    }
}

/// A config that cannot be used is an error, as on the command line.
fn configured(audit: Audit) -> Result<Audit, JsError> {
    audit.config_error.clone().map_or(Ok(audit), |cause| Err(error(cause)))
}

/// The chain of `inforce show --format json`, with the totals and sentences that a program would
/// otherwise have to make itself.
fn explained(audit: &Audit, chain: &Chain) -> Value {
    let mut value = json!(chain);
    for (position, entry) in chain.entries.iter().enumerate() {
        value["entries"][position]["explanation"] = entry.why.to_string().into();
    }
    for (position, file) in chain.skipped.iter().enumerate() {
        value["skipped"][position]["explanation"] = inforce_core::words::reasons(&file.reasons).into();
    }
    let verdict = verdict(audit, chain, None);
    value["verdict"] = json!(verdict);
    value["verdict"]["explanation"] = verdict.to_string().into();
    value["tokens"] = json!({
        "launch": chain.tokens(When::Launch),
        "touch": chain.tokens(When::Touch),
        "request": chain.tokens(When::Request),
    });
    value
}

fn from_js<T: DeserializeOwned>(value: JsValue, what: &str) -> Result<T, JsError> {
    // By way of a JSON value, so that the download holds one reader for each type, not two.
    let value: Value = serde_wasm_bindgen::from_value(value)?;
    serde_json::from_value(value).map_err(|cause| error(format_args!("bad {what}: {cause}")))
}

fn to_js(data: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(data.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn error(message: impl Display) -> JsError {
    JsError::new(&message.to_string())
}
