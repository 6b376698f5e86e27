//! What a pipeline of agent folders and subagents costs.

use inforce_core::chain::Query;
use inforce_core::config::Budgets;
use inforce_core::views::budget::{self, Cost, Share, Stage, StageCost};
use inforce_core::words::{self, amount, count, number};
use yew::prelude::*;

use super::SceneProps;
use super::parts::{button, close_button, phrase, plain, select, sheet, typed};
use crate::app::Scene;

const FIRST_STAGES: usize = 3;

/// Changes a copy of the pipeline.
type Change = Box<dyn FnOnce(&mut Vec<Stage>)>;
type Edit = Callback<Change>;

#[component]
pub fn Budget(SceneProps { scene }: &SceneProps) -> Html {
    let contexts = use_memo(scene.audit.clone(), |audit| budget::contexts(audit, scene.adapter));
    // A project with contexts beyond its root most likely chains those.
    let stages = use_state(|| {
        Vec::from_iter(contexts.iter().skip(usize::from(contexts.len() > 1)).take(FIRST_STAGES).cloned())
    });
    let stated = |limit: Option<u64>| move || limit.map(number).unwrap_or_default();
    let window = use_state(stated(scene.audit.config.budget.context_window));
    let daily = use_state(stated(scene.audit.config.budget.daily_limit));
    let limits =
        Budgets { context_window: amount(&window).ok(), daily_limit: amount(&daily).ok(), launch: None };
    let edit: Edit = Callback::from({
        let stages = stages.clone();
        move |change: Change| {
            let mut next = (*stages).clone();
            change(&mut next);
            stages.set(next);
        }
    });
    let assumed = |stage: &Stage| Stage {
        query: Query { assume: scene.query.assume.clone(), ..stage.query.clone() },
        ..stage.clone()
    };
    let costs = match budget::budget(&scene.audit, &stages.iter().map(assumed).collect::<Vec<_>>(), &limits) {
        Ok(budget) => table(scene, &budget, &edit),
        Err(error) => {
            let clear = edit.reform(|_| Box::new(Vec::clear));
            html!(<p class="none">{phrase(error)}{" "}{button("link", "Start over", clear)}</p>)
        }
    };
    let named = contexts.iter().enumerate().map(|(at, stage)| (at.to_string(), name(stage)));
    let choices = std::iter::once((String::new(), "Add a stage…".into())).chain(named).collect();
    let add = edit.reform(move |at: String| {
        let stage = at.parse().ok().and_then(|at: usize| contexts.get(at).cloned());
        Box::new(|stages| stages.extend(stage))
    });
    let body = html! {
        <>
            <div class="filters">
                {select("Add a stage", "", choices, add)}
                {limit("Context window", &window)}
                {limit("Daily limit", &daily)}
            </div>
            {costs}
        </>
    };
    let lead = format!(
        "Tokens for one run of a pipeline, from what always loads to everything on request. {}",
        words::COUNTS_INSTRUCTIONS_ONLY
    );
    sheet("Budget", &lead, body)
}

fn limit(label: &'static str, text: &UseStateHandle<String>) -> Html {
    let (fault, setter) = (amount(text).err().filter(|_| !text.is_empty()), text.setter());
    html! {
        <label class="field">
            {label}
            <input type="text" placeholder="tokens" value={(**text).clone()} aria-invalid={fault.is_some().to_string()}
                oninput={move |event: InputEvent| setter.set(typed(&event))} />
            {fault.map(|fault| html!(<span class="hint">{phrase(fault)}</span>))}
        </label>
    }
}

fn name(stage: &Stage) -> String {
    match stage.query.subagent {
        Some(_) => format!("{} (subagent)", stage.name),
        None => words::folder(&stage.query.cwd),
    }
}

fn percent((least, most): Share) -> String {
    format!("{least:.1}% to {most:.1}%")
}

fn figures(cost: &Cost) -> Html {
    let range = format!("{} to {}", number(cost.least), number(cost.most));
    let figures = [number(cost.rules), number(cost.listings), number(cost.skills_used), range];
    figures.into_iter().map(|figure| html!(<td class="number">{figure}</td>)).collect()
}

fn table(scene: &Scene, budget: &budget::Budget, edit: &Edit) -> Html {
    let heads = ["Rules, always", "Listings, always", "Skills, on use", "Least to most", "Of the window"];
    html! {
        <>
            <table class="table stages">
                <thead>
                    <tr>
                        <th scope="col">{"Stage"}</th><th scope="col">{"Uses"}</th>
                        {for heads.map(|head| html!(<th scope="col" class="number">{head}</th>))}<td />
                    </tr>
                </thead>
                <tbody>{for budget.stages.iter().enumerate().map(|(at, stage)| row(scene, at, stage, edit))}</tbody>
                <tfoot><tr><th scope="row">{"One run"}</th><td />{figures(&budget.total)}<td /><td /></tr></tfoot>
            </table>
            if let Some(share) = budget.share_of_daily_limit {
                <p class="outcome">{"One run takes "}<strong>{percent(share)}</strong>{" of the daily limit."}</p>
            }
        </>
    }
}

fn row(
    scene: &Scene,
    at: usize,
    StageCost { stage, cost, share_of_window, uncounted, with_approval }: &StageCost,
    edit: &Edit,
) -> Html {
    let chain = scene.audit.lean_chain(scene.adapter, &stage.query);
    let unused = budget::skills(&chain).filter(|(name, _)| !stage.skills.iter().any(|used| used == name));
    let mut choices: Vec<_> = unused.map(|(name, _)| (name.to_owned(), name.to_owned())).collect();
    let has_choice = !choices.is_empty();
    choices.insert(0, (String::new(), "Add a skill…".into()));
    let used = stage.skills.iter().enumerate().map(|(position, skill)| {
        let remove = edit.reform(move |_| Box::new(move |stages| drop(stages[at].skills.remove(position))));
        html!(<span class="chip">{plain(skill)}{close_button("Remove this skill", remove)}</span>)
    });
    let add = edit.reform(move |skill| Box::new(move |stages| stages[at].skills.push(skill)));
    html! {
        <tr>
            <th scope="row">
                {plain(&name(stage))}
                if *uncounted > 0 {<span class="hint">{format!("and {} that inforce cannot see", count(*uncounted, "text"))}</span>}
                if *with_approval > 0 {<span class="hint">{format!("{} more once external includes are approved", number(*with_approval))}</span>}
            </th>
            <td>{for used}if has_choice {{select("Add a skill", "", choices, add)}}</td>
            {figures(cost)}
            <td class="number">{share_of_window.map_or("–".into(), percent)}</td>
            <td>{close_button("Remove this stage", edit.reform(move |_| Box::new(move |stages| drop(stages.remove(at)))))}</td>
        </tr>
    }
}
