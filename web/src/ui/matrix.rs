//! Scopes by agents, shaded by launch cost.

use inforce_core::agents::Adapter;
use inforce_core::views::overview::{Cell, matrix};
use inforce_core::words::{self, count};
use yew::prelude::*;

use super::SceneProps;
use super::lazy::Rows;
use super::parts::{empty, folder, path, plain, sheet, tokens, trouble};
use crate::app::Action;

const SHADES: u64 = 4;
const FOLDED_NAMED: usize = 20;

#[component]
pub fn Matrix(SceneProps { scene }: &SceneProps) -> Html {
    let rows = use_memo(scene.audit.clone(), |audit| matrix(audit, &scene.agents));
    if scene.agents.is_empty() {
        return empty(
            "No agent loads anything here",
            "Add an `AGENTS.md`, or open the project's top folder.",
            html!(),
        );
    }
    let most =
        rows.iter().flat_map(|row| &row.cells).map(|cell| cell.launch_tokens).max().unwrap_or(0).max(1);
    let head =
        scene.agents.iter().map(|adapter| html!(<th scope="col">{adapter.name}</th>)).collect::<Html>();
    let scene = scene.clone();
    let body = Rows::new(rows.len(), 37, move |at| {
        let row = &rows[at];
        let cell = |(adapter, cell): (&&'static Adapter, &Cell)| {
            let jump = Action::Jump { agent: Some(adapter.id.into()), cwd: row.scope.clone(), source: None };
            let shade = format!("shade-{}", (cell.launch_tokens * SHADES).div_ceil(most));
            html! {
                <td>
                    <button type="button" class={shade} onclick={scene.dispatch.on(jump)}>
                        {trouble(cell.cut, cell.conflicts)}{tokens(cell.launch_tokens)}
                    </button>
                </td>
            }
        };
        let folded: Vec<_> = row.folded.iter().take(FOLDED_NAMED).map(|scope| folder(scope)).collect();
        html! {
            <tr>
                <th scope="row">
                    {path(if row.scope.is_root() { "/" } else { &row.scope })}
                    if !folded.is_empty() {
                        <span class="hint" title={plain(&folded.join(", "))}>{format!("and {} alike", count(row.folded.len(), "folder"))}</span>
                    }
                </th>
                {for scene.agents.iter().zip(&row.cells).map(cell)}
            </tr>
        }
    });
    let lead =
        format!("Tokens at launch for each start folder, worst first. {}", words::COUNTS_INSTRUCTIONS_ONLY);
    let table = html!(<table class="matrix"><thead><tr><th scope="col">{"Started in"}</th>{head}</tr></thead>{body.table()}</table>);
    sheet("Overview", &lead, table)
}
