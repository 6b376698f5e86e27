//! Two agents' chains for the same start folder and file.

use inforce_core::ProjectPath;
use inforce_core::agents::{self, Adapter};
use inforce_core::chain::{Chain, Entry, Query, Sends, When};
use inforce_core::words;
use rustc_hash::FxHashSet;
use yew::prelude::*;

use super::lazy::Rows;
use super::parts::{badge, select, sheet, tag, tokens};
use super::rows;
use crate::app::{Action, Scene, Session, Shared};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    pub beside: Option<String>,
}

#[component]
pub fn SideBySide(Props { scene, beside }: &Props) -> Html {
    let is_other = |adapter: &&&'static Adapter| **adapter != scene.adapter;
    let usual = scene.agents.iter().chain(agents::ALL).find(is_other).map_or("", |adapter| adapter.id);
    let query =
        Query { agent: beside.as_deref().unwrap_or(usual).into(), subagent: None, ..scene.query.clone() };
    let other = Shared::from(Scene::new(
        Session::clone(scene),
        &query,
        scene.unsaved.clone(),
        scene.dispatch.clone(),
    ));
    let columns = html! {
        <div class="sides">
            {side(scene, &other.chain, "First agent", scene.dispatch.0.reform(Action::Agent))}
            {side(&other, &scene.chain, "Second agent", scene.dispatch.0.reform(Action::Beside))}
        </div>
    };
    sheet(
        "Side by side",
        &format!("Each in its own load order. {}", words::COUNTS_INSTRUCTIONS_ONLY),
        columns,
    )
}

/// The same file counts as shared under any of its names.
fn identity(entry: &Entry) -> (ProjectPath, Sends) {
    (entry.real_path.clone().unwrap_or(entry.path.clone()), entry.sends)
}

fn sent(chain: &Chain) -> impl Iterator<Item = &Entry> {
    chain.entries.iter().filter(|entry| entry.when != When::Request)
}

fn side(scene: &Shared<Scene>, opposite: &Chain, label: &'static str, choose: Callback<String>) -> Html {
    let shared: FxHashSet<_> = sent(opposite).map(identity).collect();
    let entries: Vec<_> = sent(&scene.chain).cloned().collect();
    let choices = agents::ALL.iter().map(|adapter| (adapter.id.into(), adapter.name.into())).collect();
    let (is_empty, shown) = (entries.is_empty(), scene.clone());
    let list = Rows::of(entries, 47, move |entry| {
        let marks = html! {
            <>
                {(!shared.contains(&identity(entry))).then(|| badge("accent", None, "only here"))}
                {(entry.when == When::Touch).then(|| tag(&entry.when.to_string()))}
                {entry.unordered_group.filter(|_| entry.sends == Sends::Body).map(|_| tag("no order"))}
            </>
        };
        html!(<div class="row">{rows::entry(&shown, entry, false, marks)}<span class="cost">{tokens(entry.tokens)}</span></div>)
    });
    html! {
        <div class="card" role="group" aria-label={scene.adapter.name}>
            <div class="card-head">
                {select(label, scene.adapter.id, choices, choose)}
                <span><strong>{words::number(scene.chain.tokens(When::Launch))}</strong>{" tokens at launch"}</span>
            </div>
            if is_empty {<p class="none">{"Nothing from this project loads here."}</p>}
            {list.list()}
        </div>
    }
}
