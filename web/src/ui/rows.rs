//! One line of a chain: an entry that is in force, or a candidate that is not.

use inforce_core::ProjectPath;
use inforce_core::chain::{Entry, Sends, Skipped};
use inforce_core::findings::Severity;
use inforce_core::inventory::Kind;
use inforce_core::words::reasons;
use yew::prelude::*;

use super::parts::{self, Icon, badge, mark, sentence, tag, tone};
use crate::app::{Action, Scene};

/// Cuts come from the chain itself, which knows this start folder.
const CUT: &str = "cut";

/// What an entry's row says of it: why it is there, or where it is cut.
pub fn account(entry: &Entry) -> String {
    match entry.cut_at {
        Some(cut) => cut.to_string(),
        None if entry.cut => format!("{}, and cut where the files do not show", entry.why),
        None => entry.why.to_string(),
    }
}

pub fn entry(scene: &Scene, entry: &Entry, is_selected: bool, extra: Html) -> Html {
    let kind = if entry.sends == Sends::Listing {
        format!("{} listing", entry.kind)
    } else {
        entry.kind.to_string()
    };
    let badges = html! {
        <>
            {extra}
            {entry.cut.then(|| badge("error", Some(Icon::Cut), "cut"))}
            {(entry.kind != Kind::Instructions).then(|| tag(&kind))}
            {entry.local.then(|| tag("local"))}
        </>
    };
    let line = entry.cut_at.and_then(|cut| cut.line);
    row(scene, (&entry.path, entry.real_path.as_ref()), line, &account(entry), badges, is_selected)
}

pub fn skipped(scene: &Scene, file: &Skipped, is_selected: bool) -> Html {
    row(scene, (&file.path, file.real_path.as_ref()), None, &reasons(&file.reasons), html!(), is_selected)
}

fn row(
    scene: &Scene,
    (path, real): (&ProjectPath, Option<&ProjectPath>),
    line: Option<u32>,
    account: &str,
    badges: Html,
    is_selected: bool,
) -> Html {
    let mut seen = vec![CUT];
    let findings = scene.findings_at(path, real).into_iter().filter_map(|finding| {
        let (class, symbol) = tone(finding.severity);
        let is_new = !seen.contains(&finding.id.as_str());
        seen.push(&finding.id);
        is_new.then(|| match finding.severity {
            Severity::Note => mark(class, symbol, &finding.explain().message, ""),
            _ => badge(class, Some(symbol), finding.explain().badge),
        })
    });
    let staleness = scene.staleness(path);
    let is_unsaved = scene.unsaved.iter().any(|unsaved| unsaved == path || Some(unsaved) == real);
    let link =
        real.filter(|real| *real != path).map(|real| format!("a link to `{real}`, ")).unwrap_or_default();
    let revision = || scene.audit.provenance.label();
    html! {
        <button type="button" class={classes!("source", staleness.is_some().then_some("is-stale"))}
            aria-current={is_selected.then_some("true")} onclick={scene.dispatch.on(Action::Select(path.clone(), line))}>
            <span class="title">
                {parts::path(path)}
                {staleness.as_ref().map(|_| badge("plain", Some(Icon::Clock), "stale"))}
                {for findings}{badges}{is_unsaved.then(|| tag("unsaved"))}
            </span>
            <span class="account">
                {sentence(staleness.map_or_else(|| link + account, |cause| format!("{cause}; this was true at {}", revision())))}
            </span>
        </button>
    }
}
