//! Components. They draw plain data and send actions; the core has worked out every answer.

mod budget;
mod chain;
mod compare;
mod controls;
mod detail;
mod findings;
mod foreign;
mod frame;
mod home;
mod lazy;
mod library;
mod matrix;
mod parts;
mod picker;
mod preview;
mod rows;
mod scopes;
mod scroll;
mod side_by_side;
mod source_text;
mod status;
mod what_if;

use yew::prelude::*;

use crate::app::{Dispatch, Scene, Shared, State, View};

#[derive(PartialEq, Properties)]
pub struct SceneProps {
    scene: Shared<Scene>,
}

pub fn page(state: &State, dispatch: &Dispatch) -> Html {
    let is_home = state.place.view == View::Home;
    let scene = state.scene.as_ref().filter(|_| !is_home);
    let content = match (scene, state.foreign.as_ref().filter(|_| !is_home)) {
        (Some(scene), _) => audit(state, scene),
        (None, Some(manifest)) => html!(<foreign::Foreign manifest={manifest.clone()} />),
        (None, None) => home::home(state, dispatch),
    };
    html! {
        <div class="inforce" data-theme={state.theme.clone()} data-busy={state.progress.is_some().to_string()}>
            <div class="frame" onpointerdown={|event: PointerEvent| close_menus(&event, true)}
                onkeydown={|event: KeyboardEvent| if event.key() == "Escape" { close_menus(&event, false) }}>
                {frame::header(state, scene, dispatch)}
                <main>
                    {status::error(state, dispatch)}
                    {content}
                </main>
                {scene.map(|scene| frame::footer(state, scene))}
            </div>
        </div>
    }
}

/// A `<details>` that serves as a menu should close like one.
fn close_menus(event: &Event, only_others: bool) {
    let Some(target) = event.target_dyn_into::<web_sys::Element>() else { return };
    let open = target
        .closest(".frame")
        .ok()
        .flatten()
        .and_then(|frame| frame.query_selector("details[open]").ok()?);
    if let Some(menu) = open.filter(|menu| !(only_others && menu.contains(Some(&target)))) {
        menu.remove_attribute("open").ok();
    }
}

fn audit(state: &State, scene: &Shared<Scene>) -> Html {
    let (place, shared) = (&state.place, scene.clone());
    let view = match place.view {
        View::Home | View::Chain => html! {
            <div class={classes!("panes", place.source.is_some().then_some("has-detail"))}>
                <scopes::Scopes scene={scene.clone()} />
                <chain::ChainPane scene={scene.clone()} selected={place.source.clone()} />
                <detail::Detail scene={shared} path={place.source.clone()} line={place.line}
                    can_open={state.can_open_editor} />
            </div>
        },
        View::Overview => html!(<matrix::Matrix scene={shared} />),
        View::Findings => html!(<findings::Findings scene={shared} can_open={state.can_open_editor} />),
        View::Preview => html!(<preview::Preview scene={shared} />),
        View::SideBySide => html!(<side_by_side::SideBySide scene={shared} beside={place.beside.clone()} />),
        View::Budget => html!(<budget::Budget key={scene.adapter.id} scene={shared} />),
        View::Library => html!(<library::Library scene={shared} />),
        View::Compare => html!(<compare::Compare scene={shared} can_pick={state.can_pick} />),
    };
    // The chain greys its own stale rows. Other views mix all sources, so they go grey as a whole.
    let is_grey = scene.is_stale() && place.view != View::Chain;
    html! {
        <>
            {frame::tabs(place.view, scene)}
            {controls::controls(state, scene)}
            {status::link(state, &scene.dispatch)}
            {status::banners(state, scene)}
            <div class={classes!("view", is_grey.then_some("is-grey"))}>{view}</div>
        </>
    }
}
