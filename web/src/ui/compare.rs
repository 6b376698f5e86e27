//! Who gains or loses what between the open audit and another.

use inforce_core::Audit;
use inforce_core::agents::name_of;
use inforce_core::views::diff::{self, ChainDiff, Change, ChangeKind};
use inforce_core::words::{self, change_detail, number, signed};
use yew::prelude::*;

use super::home::{paste_field, pickers};
use super::lazy::Rows;
use super::parts::{badge, button, empty, path, phrase, plain, sheet};
use crate::app::{Scene, Shared};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    pub can_pick: bool,
}

pub fn change(change: &Change) -> Html {
    let class = match change.kind {
        ChangeKind::Gained | ChangeKind::NoLongerCut => "good",
        ChangeKind::Lost | ChangeKind::NewlyCut => "error",
        ChangeKind::CutMoved => "warning",
        ChangeKind::Changed | ChangeKind::Reordered => "plain",
    };
    html! {
        <div class="change">
            <span class="kind">{badge(class, None, &change.kind.to_string())}</span>
            {path(&change.path)}
            <span class="hint">{change_detail(change)}</span>
            <span class="number">{signed(change.tokens)}</span>
        </div>
    }
}

#[component]
pub fn Compare(Props { scene, can_pick }: &Props) -> Html {
    let swapped = use_state(|| false);
    // With nothing else to compare with, a what-if is compared with the project as it is.
    let other = scene.other.clone().or_else(|| (scene.plain != scene.audit).then(|| scene.plain.clone()));
    let sides =
        other.map(|other| if *swapped { (scene.audit.clone(), other) } else { (other, scene.audit.clone()) });
    let diff = use_memo(sides.clone(), |sides| {
        sides.as_ref().map(|(old, new)| diff::diff(old, new, &diff::usual_agents(old, new)))
    });
    let ways_in = html!(if *can_pick {
        {
            pickers(&scene.dispatch)
        }
        { paste_field(&scene.dispatch) }
    });
    let (Some((old, new)), Some(diff)) = (&sides, &*diff) else {
        let advice = match can_pick {
            true => {
                "Drop an earlier summary, a zip or another folder here to see what each agent gains and loses."
            }
            false => {
                "Change an instruction file or turn on a what-if to see what each agent gains and loses."
            }
        };
        return empty("Nothing to compare with yet", advice, ways_in);
    };
    let describe = |audit: &Shared<Audit>| {
        let role = if *audit == scene.audit { "what is open" } else { "the other side" };
        plain(&format!("{} at {} ({role})", audit.provenance.name, audit.provenance.label()))
    };
    let body = html! {
        <>
            <div class="filters">
                <span>{"From "}<strong>{describe(old)}</strong>{" to "}<strong>{describe(new)}</strong></span>
                {button("button", "Swap", Callback::from(move |_| swapped.set(!*swapped)))}
            </div>
            {for diff.remarks().into_iter().map(|remark| html!(<p class="none">{phrase(remark)}</p>))}
            {Rows::of(diff.chains.clone(), 110, chain).list()}
        </>
    };
    sheet(
        "Compare",
        "A change is shown in the outermost folder that it affects. Drop something else here to compare with that.",
        body,
    )
}

fn chain(diff: &ChainDiff) -> Html {
    let (before, after) = (diff.launch_tokens_before, diff.launch_tokens_after);
    html! {
        <div class="card">
            <div class="card-head">
                <h3>{name_of(diff.agent)}<span class="hint">{phrase(format!(" in {}", words::folder(&diff.scope)))}</span></h3>
                <span class="number">
                    {format!("{} → {} at launch ", number(before), number(after))}
                    <strong>{signed(after as i64 - before as i64)}</strong>
                </span>
            </div>
            <div class="card-body">{Rows::of(diff.changes.clone(), 26, change).list()}</div>
        </div>
    }
}
