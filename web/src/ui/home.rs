//! The first screen, and the wait for a first result.

use inforce_core::agents;
use yew::prelude::*;

use super::parts::{Icon, button, empty, icon, typed};
use super::status;
use crate::app::{Action, Dispatch, State, View};
use crate::examples::EXAMPLES;

pub fn home(state: &State, dispatch: &Dispatch) -> Html {
    if state.progress.is_some() && state.scene.is_none() {
        return empty(
            "Reading the project",
            "Its files stay on this computer.",
            status::progress(state, dispatch),
        );
    }
    if state.embedded {
        return empty(
            "No project is open",
            "Open a folder to see which instructions its agents load.",
            html!(),
        );
    }
    let example = |(position, example): (usize, &crate::examples::Example)| {
        html! {
            <button type="button" class="example" onclick={dispatch.on(Action::Example(position))}>
                <strong>{example.title}</strong><span>{example.shows}</span>
            </button>
        }
    };
    html! {
        <div class="home">
            <h2>{"See which instructions your coding agent really loads."}</h2>
            <p class="lead">
                {format!("In what order, at what cost, and what gets skipped or cut. For Claude Code, Codex, Cursor, \
                    Copilot and {} more.", agents::ALL.len() - 4)}
            </p>
            <div class="drop-zone">
                {icon(Icon::Folder)}
                <strong>{"Drop a project folder anywhere on this page"}</strong>
                <span>{"Nothing is uploaded. It is read in this tab, and never changed."}</span>
                if state.can_pick {{pickers(dispatch)}}
                {paste_field(dispatch)}
            </div>
            <h3>{"Or try an example"}</h3>
            <div class="examples">{for EXAMPLES.iter().enumerate().map(example)}</div>
            if state.scene.is_some() || state.foreign.is_some() {
                <p>{button("link", "Back to what was open", dispatch.on(Action::Show(View::Chain)))}</p>
            }
        </div>
    }
}

pub fn pickers(dispatch: &Dispatch) -> Html {
    html! {
        <div class="buttons">
            {button("button primary", "Choose a folder", dispatch.on(Action::Pick("folder")))}
            {button("button", "Open a zip or summary", dispatch.on(Action::Pick("file")))}
        </div>
    }
}

pub fn paste_field(dispatch: &Dispatch) -> Html {
    const LABEL: &str = "Paste a link, summary or manifest";
    let dispatch = dispatch.clone();
    // Nobody types these, so the first input is all of it.
    let oninput = move |event: InputEvent| dispatch.send(Action::Paste(typed(&event)));
    html!(<input class="paste" type="text" value="" aria-label={LABEL} placeholder={LABEL} {oninput} />)
}
