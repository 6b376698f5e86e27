//! The findings, worst first, with filters.

use std::collections::BTreeSet;

use inforce_core::ProjectPath;
use inforce_core::agents::name_of;
use inforce_core::findings::{Finding, Location, Severity, agent_names};
use inforce_core::order::Order;
use inforce_core::words::count;
use yew::prelude::*;

use super::lazy::Rows;
use super::parts::{badge, button, checkbox, empty, phrase, select, sheet, tone, typed};
use super::source_text::line_text;
use crate::app::{Action, Scene, Shared};

const LOCATIONS_SHOWN: usize = 4;
const EXCERPT_CHARACTERS: usize = 240;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    pub can_open: bool,
}

#[derive(Clone, Default)]
struct Filter {
    hidden: BTreeSet<Severity>,
    agent: String,
    id: String,
    text: String,
}

impl Filter {
    fn passes(&self, finding: &Finding) -> bool {
        let has = |text: &str| text.to_lowercase().contains(&self.text.to_lowercase());
        let mentions =
            || finding.locations.iter().any(|place| has(&place.path)) || has(&finding.explain().message);
        !self.hidden.contains(&finding.severity)
            && (self.agent.is_empty() || finding.happens_to(&self.agent))
            && (self.id.is_empty() || finding.id == self.id)
            && (self.text.is_empty() || mentions())
    }
}

#[component]
pub fn Findings(Props { scene, can_open }: &Props) -> Html {
    let filter = use_state(Filter::default);
    let all = &scene.audit.findings;
    if scene.is_provisional() {
        return empty("No findings yet", "They come once the scan is complete.", html!());
    }
    if all.is_empty() {
        return empty("No findings", "inforce found nothing wrong for the agents in use.", html!());
    }
    let set = |change: fn(&mut Filter, String)| {
        let filter = filter.clone();
        Callback::from(move |value| {
            let mut next = (*filter).clone();
            change(&mut next, value);
            filter.set(next);
        })
    };
    let severity = |severity: Severity| {
        let label = count(all.iter().filter(|found| found.severity == severity).count(), tone(severity).0);
        let (shown, filter) = (!filter.hidden.contains(&severity), filter.clone());
        let flip =
            move |_| filter.set(Filter { hidden: &filter.hidden ^ &[severity].into(), ..(*filter).clone() });
        checkbox(&label, shown, false, flip.into())
    };
    let choices = |any: &str, values: BTreeSet<&String>, label: fn(&str) -> &str| {
        let named = values.into_iter().map(|value| (value.clone(), label(value).into()));
        std::iter::once((String::new(), any.into())).chain(named).collect()
    };
    let agents = choices("Any agent", all.iter().flat_map(|found| &found.agents).collect(), name_of);
    let ids = choices("Any kind", all.iter().map(|found| &found.id).collect(), |id| id);
    let passing: Vec<_> = (0..all.len()).filter(|at| filter.passes(&all[*at])).collect();
    let (scene, can_open, none) = (scene.clone(), *can_open, passing.is_empty());
    let body = html! {
        <>
            <div class="filters">
                {for [Severity::Error, Severity::Warning, Severity::Note].map(severity)}
                {select("Agent", &filter.agent, agents, set(|filter, agent| filter.agent = agent))}
                {select("Kind", &filter.id, ids, set(|filter, id| filter.id = id))}
                <input type="text" aria-label="Filter findings" placeholder="Filter by path or word" value={filter.text.clone()}
                    oninput={set(|filter, text| filter.text = text).reform(|event: InputEvent| typed(&event))} />
            </div>
            if none {<p class="none">{"No finding passes these filters."}</p>}
            {Rows::of(passing, 130, move |at| finding(&scene, &scene.audit.findings[*at], &[], can_open)).list()}
        </>
    };
    sheet("Findings", "Worst first. inforce suggests each fix and never applies it.", body)
}

/// Beside one file, whose names are `first`, it has only a few places, and that file's before the others.
pub fn finding(scene: &Scene, finding: &Finding, first: &[&ProjectPath], can_open: bool) -> Html {
    let (said, (class, symbol)) = (finding.explain(), tone(finding.severity));
    let agent = finding.agents.first().filter(|_| !finding.happens_to(scene.adapter.id));
    let location = |Location { path, line, readers, .. }: &Location| {
        let jump = Action::Jump {
            agent: agent.cloned(),
            cwd: finding.cwd.clone(),
            source: Some((path.clone(), *line)),
        };
        let real = scene.audit.inventory.real(path).unwrap_or(path.clone());
        let text =
            scene.audit.texts.get(&real).and_then(|text| text.lines().nth(line.saturating_sub(1) as usize));
        let excerpt = text.map(str::trim).filter(|text| text.contains(char::is_alphanumeric));
        html! {
            <div class="location">
                {button("link code", &format!("{path}:{line}"), scene.dispatch.on(jump))}
                if !readers.is_empty() {<span class="hint">{phrase(format!("read by {}", agent_names(readers)))}</span>}
                if can_open {{button("link", "Open", scene.dispatch.on(Action::OpenInEditor(real, *line)))}}
                if let Some(text) = excerpt {<q>{line_text(&text.chars().take(EXCERPT_CHARACTERS).collect::<String>())}</q>}
            </div>
        }
    };
    let mut places: Vec<_> = finding.locations.iter().collect();
    places.order_by_key(|place| (place.related, !first.contains(&&place.path)));
    let shown = if first.is_empty() { places.len() } else { LOCATIONS_SHOWN };
    let more = finding.faults().count().saturating_sub(shown) + finding.unlisted as usize;
    html! {
        <article class="finding">
            <p>{badge(class, Some(symbol), said.badge)}<span class="unseen">{format!(" ({class})")}</span>{" "}{phrase(said.message)}</p>
            {for places.into_iter().take(shown).map(location)}
            if more > 0 {<p class="hint">{format!("and {}", count(more, "more place"))}</p>}
            <p class="fix"><strong>{"Fix "}</strong>{phrase(said.fix)}</p>
        </article>
    }
}
