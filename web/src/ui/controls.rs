//! The question being asked: which agent, started where, working on what.

use inforce_core::agents::{self, Adapter};
use inforce_core::views::overview::Cell;
use yew::prelude::*;

use super::parts::{select, tokens, trouble};
use super::picker::{Looks, Picker};
use super::what_if;
use crate::app::{Action, Scene, Shared, State, View};

pub fn controls(state: &State, scene: &Shared<Scene>) -> Html {
    let view = state.place.view;
    let is_about_a_chain = matches!(view, View::Chain | View::Preview | View::SideBySide);
    let picker = |looks| html!(<Picker scene={scene.clone()} found={state.found.clone()} {looks} />);
    if !is_about_a_chain && view != View::Budget {
        return what_if::effect(state, scene);
    }
    html! {
        <>
            <div class="controls">
                {agent_choice(scene)}
                <div class="where">
                    if is_about_a_chain {{picker(Looks::Folder)}{picker(Looks::File)}}
                    {what_if::switches(state, scene)}
                </div>
            </div>
            {what_if::effect(state, scene)}
        </>
    }
}

fn agent_choice(scene: &Scene) -> Html {
    let agent = |(adapter, cell): &(&'static Adapter, Cell)| {
        html! {
            <button type="button" class="agent" aria-pressed={(*adapter == scene.adapter).to_string()}
                onclick={scene.dispatch.on(Action::Agent(adapter.id.into()))}>
                {adapter.name}{" "}{tokens(cell.launch_tokens)}{trouble(cell.cut, 0)}
            </button>
        }
    };
    let others = agents::ALL.iter().filter(|adapter| scene.costs.iter().all(|(shown, _)| shown != *adapter));
    let others = others.map(|adapter| (adapter.id.into(), adapter.name.into()));
    let more = std::iter::once((String::new(), "More".into())).chain(others).collect();
    html! {
        <div class="agents" role="group" aria-label="Agent">
            {for scene.costs.iter().map(agent)}
            {select("More agents", "", more, scene.dispatch.0.reform(Action::Agent))}
        </div>
    }
}
