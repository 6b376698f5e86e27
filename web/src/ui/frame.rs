//! What surrounds every view: the header, the tabs and the footer.

use inforce_core::findings::Severity;
use inforce_core::limits::LIMITS;
use inforce_core::words::{count, number};
use yew::prelude::*;

use super::lazy::Rows;
use super::parts::{Icon, button, checkbox, icon, path, plain, sentence};
use super::picker::{Looks, Picker};
use super::status;
use crate::app::{Action, Dispatch, Scene, Shared, State, View};

pub fn header(state: &State, scene: Option<&Shared<Scene>>, dispatch: &Dispatch) -> Html {
    let is_open = state.place.view != View::Home && (scene.is_some() || state.foreign.is_some());
    html! {
        <header class="top">
            <h1 class={classes!("brand", state.embedded.then_some("unseen"))}>{icon(Icon::Logo)}<span>{"inforce"}</span></h1>
            {scene.map(|scene| project(state, scene))}
            <div class="buttons">
                {scene.map(|scene| exports(state, scene))}
                if is_open && !state.embedded {{button("button", "Open…", dispatch.on(Action::Show(View::Home)))}}
            </div>
        </header>
    }
}

fn project(state: &State, scene: &Shared<Scene>) -> Html {
    let provenance = &scene.audit.provenance;
    html! {
        <>
            <div class="project">
                <strong>{plain(&provenance.name)}</strong>
                if provenance.revision.is_some() {<code>{plain(&provenance.label())}</code>}
            </div>
            <Picker scene={scene.clone()} found={state.found.clone()} looks={Looks::Anything} />
        </>
    }
}

fn exports(state: &State, scene: &Scene) -> Html {
    let obstacle = match () {
        () if scene.is_provisional() || state.progress.is_some() => Some("Once the scan is complete"),
        () if scene.is_stale() => Some("Check again first"),
        () => None,
    };
    let export = |label: &'static str, action| {
        let onclick = scene.dispatch.on(action);
        html!(<button type="button" class="button" disabled={obstacle.is_some()} title={obstacle} {onclick}>{label}</button>)
    };
    html! {
        <>
            if scene.audit.has_files && scene.plain.inventory.has_local() {
                {checkbox("Share local files", state.share_local, false, scene.dispatch.0.reform(Action::ShareLocal))}
            }
            {export("Copy link", Action::CopyLink)}
            if !state.embedded {{export("Download summary", Action::Download)}}
        </>
    }
}

pub fn tabs(current: View, scene: &Scene) -> Html {
    let serious = scene.audit.findings.iter().filter(|finding| finding.severity != Severity::Note).count();
    let views = [
        (View::Chain, "Chain"),
        (View::Overview, "Overview"),
        (View::Findings, "Findings"),
        (View::Preview, "What the model sees"),
        (View::SideBySide, "Side by side"),
        (View::Budget, "Budget"),
        (View::Library, "Rule library"),
        (View::Compare, "Compare"),
    ];
    let tab = |(view, label): (View, &'static str)| {
        html! {
            <button type="button" aria-current={(view == current).then_some("page")}
                onclick={scene.dispatch.on(Action::Show(view))}>
                {label}
                if view == View::Findings && serious > 0 {{" "}<span class="count">{serious}</span>}
            </button>
        }
    };
    let offered = views.into_iter().filter(|(view, _)| *view != View::Library || scene.has_library);
    html!(<nav class="tabs" aria-label="Views">{for offered.map(tab)}</nav>)
}

pub fn footer(state: &State, scene: &Shared<Scene>) -> Html {
    let (audit, inventory) = (&scene.audit, &scene.audit.inventory);
    let copy = if audit.local { "working copy" } else { "clean clone" };
    let facts =
        [count(audit.provenance.paths, "path"), count(inventory.sources.len(), "source"), copy.into()];
    let notes = audit.provenance.notes.iter().map(|note| html!(<p>{sentence(note)}</p>));
    html! {
        <footer class="bottom">
            <span>{facts.join(" · ")}</span>
            <details name="about">
                <summary>{"Limits"}</summary>
                <div class="popover" tabindex="0">{for notes}{limits()}</div>
            </details>
            <details name="about">
                <summary>{count(inventory.omissions.len(), "omission")}</summary>
                <div class="popover" tabindex="0">{omissions(scene)}</div>
            </details>
            {status::progress(state, &scene.dispatch)}
        </footer>
    }
}

pub fn omissions(scene: &Shared<Scene>) -> Html {
    let audit = scene.audit.clone();
    if audit.inventory.omissions.is_empty() {
        return html!(<p>{"No omissions: everything that inforce found was read."}</p>);
    }
    Rows::new(audit.inventory.omissions.len(), 44, move |position| {
        let omission = &audit.inventory.omissions[position];
        html!(<p class="omission">{path(&omission.path.to_string())}<span>{sentence(omission.cause)}</span></p>)
    })
    .list()
}

fn limits() -> Html {
    let (amount, size) = (|value: usize| number(value as u64), |bytes: u64| format!("{} MiB", bytes >> 20));
    let limits = [
        ("Paths", amount(LIMITS.paths)),
        ("Sources", amount(LIMITS.sources)),
        ("One file", size(LIMITS.file_bytes)),
        ("All text", size(LIMITS.text_bytes)),
        ("Link hops", amount(LIMITS.link_hops)),
        ("Import depth", amount(LIMITS.import_depth)),
        ("Imports in a file", amount(LIMITS.imports_per_file)),
        ("Unpacked from a zip", size(LIMITS.unpacked_bytes)),
    ];
    html! {
        <>
            <p>{"Nothing above the project's root is read. What is past a limit is listed as an omission."}</p>
            <dl class="facts">{for limits.into_iter().map(|(name, value)| html!(<><dt>{name}</dt><dd>{value}</dd></>))}</dl>
        </>
    }
}
