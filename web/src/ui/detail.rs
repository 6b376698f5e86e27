//! One source: what each agent makes of it, its findings, its facts and its text.

use gloo::utils::document;
use inforce_core::chain::Sends;
use inforce_core::inventory::Kind;
use inforce_core::order::Order;
use inforce_core::views::why::{Answer, why};
use inforce_core::{ProjectPath, agents, words};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::findings::finding;
use super::parts::{self, Icon, button, close_button, icon, phrase, plain, sentence};
use super::rows;
use super::scroll::{Align, reveal};
use super::source_text::SourceText;
use crate::app::{Action, Scene, Shared};

const FINDINGS_SHOWN: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    pub path: Option<ProjectPath>,
    pub line: Option<u32>,
    pub can_open: bool,
}

#[component]
pub fn Detail(Props { scene, path, line, can_open }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((path.is_some(), node.clone()), |(is_open, node)| {
        // Where the pane covers the chain, the row that had the focus is gone.
        let covers = |pane: &HtmlElement| {
            pane.previous_element_sibling().is_some_and(|chain| chain.client_width() == 0)
        };
        node.cast::<HtmlElement>().filter(|pane| *is_open && covers(pane)).map(|pane| pane.focus());
        reveal(node, ".frame", ".pane-head", Align::NEAREST);
        let chain = node
            .cast::<HtmlElement>()
            .and_then(|pane| pane.previous_element_sibling()?.dyn_into::<HtmlElement>().ok());
        // Closing the pane takes its button away, and the focus with it.
        move || {
            let is_lost = document().active_element() == document().body().map(Into::into);
            chain.filter(|_| is_lost).map(|chain| chain.focus());
        }
    });
    let Some(path) = path else { return about_agent(scene, *can_open) };
    let real = scene.audit.inventory.real(path).ok();
    let findings = scene.findings_at(path, real.as_ref());
    let names = [path, real.as_ref().unwrap_or(path)];
    let staleness = scene.staleness(path);
    let dispatch = scene.dispatch.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            dispatch.send(Action::Deselect);
        }
    };
    let is_subagent =
        scene.chain.entries.iter().any(|entry| entry.path == *path && entry.kind == Kind::Subagent);
    let open = Action::OpenInEditor(real.clone().unwrap_or(path.clone()), line.unwrap_or(1));
    html! {
        <section class={classes!("pane", "detail", staleness.is_some().then_some("is-grey"))} aria-label="Detail"
            tabindex="-1" ref={node} {onkeydown}>
            <div class="pane-head">
                <h2>{parts::path(path)}</h2>
                if *can_open {{button("link", "Open", scene.dispatch.on(open))}}
                {close_button("Close the detail", scene.dispatch.on(Action::Deselect))}
            </div>
            <div class="about" tabindex="0">
                if let Some(cause) = staleness {
                    <p class="remark warning">{icon(Icon::Clock)}
                        <span>{plain(&format!("Stale ({cause}). This was true at {}.", scene.audit.provenance.label()))}</span>
                    </p>
                }
                {for findings.iter().take(FINDINGS_SHOWN).map(|found| finding(scene, found, &names, *can_open))}
                <Whys scene={scene.clone()} path={path.clone()} />
                if is_subagent {
                    <p>{button("link", "Show this subagent's own context", scene.dispatch.on(Action::Subagent(Some(path.clone()))))}</p>
                }
                {facts(scene, path, real.as_ref())}
            </div>
            if let Some(real) = real {<SourceText key={real.as_str()} scene={scene.clone()} path={path.clone()} real={real.clone()} line={*line} />}
        </section>
    }
}

fn facts(scene: &Scene, path: &ProjectPath, real: Option<&ProjectPath>) -> Html {
    let mut facts = Vec::new();
    facts.extend(real.filter(|real| *real != path).map(|real| ("Links to", format!("`{real}`"))));
    if let Some(source) = real.and_then(|real| scene.audit.inventory.source(real)) {
        let (bytes, tokens) = (words::number(source.size.into()), words::number(source.tokens.into()));
        let local = if source.local { ", local" } else { "" };
        facts.push(("Size", format!("{bytes} bytes, about {tokens} tokens ({}{local})", source.kind)));
        facts.push(("SHA-256", format!("`{}`", source.sha256)));
    }
    let sent = scene.chain.entries.iter().find(|entry| entry.is(path));
    facts.extend(sent.map(|entry| ("Sent by", format!("{}'s {}", scene.adapter.name, entry.injector))));
    facts.push(("Evidence", evidence(scene)));
    let fact = |(name, value): (&str, String)| html!(<><dt>{name}</dt><dd>{phrase(value)}</dd></>);
    html!(<dl class="facts">{for facts.into_iter().map(fact)}</dl>)
}

fn evidence(scene: &Scene) -> String {
    format!("{}, {} {}", scene.adapter.evidence, scene.adapter.name, scene.adapter.version)
}

/// Shown while no source is selected.
fn about_agent(scene: &Scene, can_open: bool) -> Html {
    let entries = scene.chain.entries.iter().map(|entry| (&entry.path, &entry.real_path));
    let consulted = scene.chain.skipped.iter().filter(|file| file.is_consulted());
    let mut findings = Vec::new();
    for (path, real) in entries.chain(consulted.map(|file| (&file.path, &file.real_path))) {
        for found in scene.findings_at(path, real.as_ref()) {
            if findings.len() < FINDINGS_SHOWN && !findings.contains(&found) {
                findings.push(found);
            }
        }
    }
    findings.order_by_key(|found| found.severity);
    let settings = scene.chain.settings.iter().map(|path| {
        html!(<dd>{button("link code", path, scene.dispatch.on(Action::Select(path.clone(), None)))}</dd>)
    });
    html! {
        <section class="pane detail" aria-label="Detail">
            <div class="pane-head"><h2>{scene.adapter.name}</h2></div>
            <div class="about" tabindex="0">
                {for findings.into_iter().map(|found| finding(scene, found, &[], can_open))}
                if !scene.adapter.note.is_empty() {<p>{phrase(scene.adapter.note)}</p>}
                <dl class="facts">
                    <dt>{"Evidence"}</dt><dd>{evidence(scene)}</dd>
                    if !scene.chain.settings.is_empty() {<dt>{"Settings"}</dt>{for settings}}
                </dl>
                <p class="hint">{"Choose a source to see its text, and why each agent loads it or not."}</p>
            </div>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct WhysProps {
    scene: Shared<Scene>,
    path: ProjectPath,
}

#[component]
fn Whys(WhysProps { scene, path }: &WhysProps) -> Html {
    let all = use_state(|| false);
    let mut asked: Vec<_> = if *all { agents::ALL.to_vec() } else { scene.agents.clone() };
    asked.retain(|adapter| *adapter != scene.adapter);
    asked.insert(0, scene.adapter);
    let row = |answer: Answer| {
        let when = |entry: &inforce_core::chain::Entry| {
            let listed = if entry.sends == Sends::Listing { "listed " } else { "" };
            format!("{listed}{}: {}", entry.when, rows::account(entry))
        };
        let (class, symbol, text) = match &answer {
            Answer { unknown: true, .. } => {
                ("note", Icon::Info, inforce_core::chain::Unknown::NotScanned.to_string())
            }
            Answer { entries, .. } if !entries.is_empty() => {
                let (class, symbol) = if entries.iter().any(|entry| entry.cut) {
                    ("error", Icon::Cut)
                } else {
                    ("good", Icon::Check)
                };
                (class, symbol, entries.iter().map(when).collect::<Vec<_>>().join("; "))
            }
            Answer { reasons, .. } if reasons.is_empty() => ("note", Icon::Info, "read as settings".into()),
            Answer { reasons, .. } => {
                ("note", Icon::Close, format!("not loaded: {}", words::reasons(reasons)))
            }
        };
        html!(<><dt class={class}>{icon(symbol)}{agents::name_of(answer.agent)}</dt><dd>{sentence(text)}</dd></>)
    };
    let label = if *all { "Only the agents in use" } else { "Every agent" };
    html! {
        <div>
            <h3>{"Why it loads, or not"}{button("link", label, Callback::from(move |_| all.set(!*all)))}</h3>
            <dl class="facts whys">{for why(&scene.audit, path, &scene.query, &asked).into_iter().map(row)}</dl>
        </div>
    }
}
