//! A rule library: each rule once, with the agent folders that it reaches.

use inforce_core::ProjectPath;
use inforce_core::views::library::library;
use yew::prelude::*;

use super::SceneProps;
use super::lazy::Rows;
use super::parts::{Icon, badge, button, folder, phrase, sheet, tokens};
use crate::app::Action;

#[component]
pub fn Library(SceneProps { scene }: &SceneProps) -> Html {
    let dispatch = scene.dispatch.clone();
    let rows = Rows::of(library(&scene.audit), 40, move |rule| {
        let reach = |cwd: &ProjectPath| {
            button(
                "link code",
                &folder(cwd),
                dispatch.on(Action::Jump { agent: None, cwd: cwd.clone(), source: None }),
            )
        };
        let copy = |copy: &ProjectPath| html!(<p>{badge("warning", Some(Icon::Warning), "copied")}{phrase(format!(" `{copy}` should be a link."))}</p>);
        html! {
            <tr>
                <th scope="row">{button("link code", &rule.path, dispatch.on(Action::Select(rule.path.clone(), None)))}</th>
                <td class="number">{tokens(rule.tokens)}</td>
                <td class="stack">
                    {for rule.reaches.iter().map(reach)}
                    if rule.reaches.is_empty() {{badge("warning", Some(Icon::Warning), "nobody links it")}}
                </td>
                <td>
                    {rule.delta_of.as_ref().map(|common| html!(<p>{phrase(format!("A delta of `{common}`: both load."))}</p>))}
                    {for rule.copies.iter().map(copy)}
                </td>
            </tr>
        }
    });
    let table = html! {
        <table class="table">
            <thead>
                <tr>
                    <th scope="col">{"Rule"}</th><th scope="col" class="number">{"Tokens"}</th>
                    <th scope="col">{"Linked into"}</th><th scope="col">{"Notes"}</th>
                </tr>
            </thead>
            {rows.table()}
        </table>
    };
    sheet(
        "Rule library",
        "Each rule once, however many links lead to it. Choose a folder to see whether they load there.",
        table,
    )
}
