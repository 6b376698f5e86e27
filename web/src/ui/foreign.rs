//! One of GigaLoom's manifests, as it is.

use inforce_core::stored::gigaloom::{DigestCheck, Manifest, Source};
use inforce_core::words::number;
use yew::prelude::*;

use super::lazy::Rows;
use super::parts::{Icon, badge, path, phrase, plain, sheet};
use crate::app::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub manifest: Shared<Manifest>,
}

#[component]
pub fn Foreign(Props { manifest }: &Props) -> Html {
    let revision = manifest.revision.as_deref().map_or("an unknown revision".into(), short);
    let digest = |check: &DigestCheck| match check.matches {
        Some(true) => badge("good", Some(Icon::Check), &format!("{} matches", check.name)),
        Some(false) => {
            badge("error", Some(Icon::Error), &format!("{} does not match the content", check.name))
        }
        None => badge("plain", None, &format!("{} cannot be checked", check.name)),
    };
    let verdict = manifest.launch_ready.map(|ready| match ready {
        true if manifest.mismatches().is_empty() => {
            badge("plain", None, "ready by its own account, not checked")
        }
        true => badge("warning", Some(Icon::Warning), "verdict withheld: it was altered"),
        false => badge("warning", Some(Icon::Warning), "not ready, by its own account"),
    });
    let target = manifest
        .target
        .as_ref()
        .filter(|target| !target.is_empty())
        .map(|target| format!(", for `{target}`"));
    let lead = format!(
        "Snapshot at {revision}{}. This format does not give {}.",
        target.unwrap_or_default(),
        manifest.lacks
    );
    let sources = Rows::of(manifest.sources.clone(), 40, move |source| row(source, &revision));
    let conflicts = Rows::of(manifest.conflicts.clone(), 28, |conflict| {
        let resolution =
            conflict.resolution.as_deref().map(|text| format!(" ({})", spaced(text))).unwrap_or_default();
        let paths = phrase(format!(" `{}`{resolution}", conflict.paths.join("`, `")));
        html!(<p class="item">{badge("warning", Some(Icon::Warning), &spaced(&conflict.kind))}{paths}</p>)
    });
    let omissions = Rows::of(
        manifest.omissions.clone(),
        28,
        |omission| html!(<p class="item">{phrase(format!("`{}`: {}", omission.subject, spaced(&omission.reason)))}</p>),
    );
    let heads = ["Source", "Precedence", "Scope", "Owner", "Status", "Tokens", "Bytes"];
    let body = html! {
        <>
            <div class="filters">{verdict}{for manifest.digests.iter().map(digest)}</div>
            <table class="table">
                <thead><tr>{for heads.map(|head| html!(<th scope="col">{head}</th>))}</tr></thead>
                {sources.table()}
            </table>
            if conflicts.count > 0 {<h3>{"Its conflicts"}</h3>{conflicts.list()}}
            if omissions.count > 0 {<h3>{"Its omissions"}</h3>{omissions.list()}}
        </>
    };
    html!(<div class="view">{sheet(manifest.title, &lead, body)}</div>)
}

fn row(source: &Source, revision: &str) -> Html {
    let figure = |value: Option<u64>| html!(<td>{value.map_or("–".into(), number)}</td>);
    let word = |value: &Option<String>| html!(<td>{value.as_deref().map_or("–".into(), plain)}</td>);
    let included = source.included.map(|included| if included { "included" } else { "left out" }.to_owned());
    let freshness = source.freshness.clone().filter(|_| !source.is_stale());
    let status: Vec<_> =
        [included, source.reason.as_deref().map(spaced), freshness].into_iter().flatten().collect();
    html! {
        <tr class={classes!(source.is_stale().then_some("is-stale"))}>
            <th scope="row" title={source.sha256.as_deref().map(plain)}>{path(&source.path)}</th>
            {figure(source.precedence)}{word(&source.scope)}{word(&source.owner)}
            <td>
                {plain(&status.join(", "))}{" "}
                if source.is_stale() {{badge("plain", Some(Icon::Clock), &format!("stale; true at {revision}"))}}
            </td>
            {figure(source.tokens)}{figure(source.size)}
        </tr>
    }
}

fn short(revision: &str) -> String {
    let is_hash = revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    revision.chars().take(if is_hash { 7 } else { usize::MAX }).collect()
}

fn spaced(code: &str) -> String {
    code.replace('_', " ")
}
