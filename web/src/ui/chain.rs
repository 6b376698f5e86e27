//! What is in force, in load order, and then what is not.

use std::rc::Rc;

use inforce_core::ProjectPath;
use inforce_core::chain::{Chain, Entry, Sends, Unknown, When};
use inforce_core::order::Order;
use inforce_core::views::verdict::Verdict;
use inforce_core::words::{self, count};
use rustc_hash::FxHashSet;
use yew::prelude::*;

use super::lazy::Rows;
use super::parts::{self, Icon, badge, bar, button, checkbox, icon, meter, phrase, plain, sentence, tokens};
use super::scroll::{Align, reveal};
use super::{rows, status};
use crate::app::{Action, Scene, Shared};

const ROW_PIXELS: u32 = 47;
const UNKNOWNS_NAMED: usize = 20;

const GROUP_HEADING_PIXELS: f64 = 32.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    pub selected: Option<ProjectPath>,
}

type Unticked = FxHashSet<(ProjectPath, Sends)>;

/// An entry's position in the chain, and its place in the order where it has one of its own.
type Ranked = (usize, Option<usize>);

fn ranked(chain: &Chain, wanted: impl Fn(&Entry) -> bool) -> Vec<Ranked> {
    let entries: Vec<_> = chain.entries.iter().enumerate().filter(|(_, entry)| wanted(entry)).collect();
    let group = |at: usize| entries.get(at).and_then(|(_, entry)| entry.unordered_group);
    let (mut rank, mut ranked) = (0, Vec::new());
    for (at, (position, _)) in entries.iter().enumerate() {
        let continues = at > 0 && group(at).is_some() && group(at - 1) == group(at);
        rank += usize::from(!continues);
        ranked.push((*position, (!continues).then_some(rank)));
    }
    ranked
}

#[component]
pub fn ChainPane(Props { scene, selected }: &Props) -> Html {
    let by_cost = use_state(|| false);
    let unticked = use_state(|| Rc::new(Unticked::default()));
    let node = use_node_ref();
    use_effect_with((selected.clone(), node.clone()), |(_, node)| {
        reveal(node, ".chain", "[aria-current]", Align::Nearest { heading: GROUP_HEADING_PIXELS });
    });
    let chain = &scene.chain;
    let list = List {
        scene: scene.clone(),
        selected: selected.clone(),
        by_cost: *by_cost,
        unticked: unticked.clone(),
    };
    let after_read =
        chain.file.as_ref().map_or("After a read".into(), |file| format!("After reading {}", file.name()));
    let no_read = match chain.file {
        Some(_) => "Reading this file adds nothing.",
        None => "Choose a file above to see what reading it adds.",
    };
    let is_body = |entry: &Entry, when| entry.when == when && entry.sends == Sends::Body;
    html! {
        <section class="pane chain" aria-label="Chain" tabindex="-1" ref={node}>
            <div class="pane-head">
                <h2>{if *by_cost { "In force, by cost" } else { "In force, in load order" }}</h2>
                {checkbox("Sort by cost", *by_cost, false, Callback::from(move |on| by_cost.set(on)))}
            </div>
            {summary(scene, &unticked)}
            {list.entries("At launch", true, Some("Nothing from this project loads at launch."), |entry| is_body(entry, When::Launch))}
            {list.entries("Listed at launch", false, None, |entry| entry.when == When::Launch && entry.sends == Sends::Listing)}
            {list.entries(&after_read, true, Some(no_read), |entry| entry.when == When::Touch)}
            {list.entries("On request", false, None, |entry| entry.when == When::Request)}
            {list.skipped("Not loaded", true, false)}
            {list.skipped("Not this agent's files", false, true)}
        </section>
    }
}

fn summary(scene: &Scene, unticked: &Unticked) -> Html {
    let chain = &scene.chain;
    let is_unticked = |entry: &&Entry| unticked.contains(&(entry.path.clone(), entry.sends));
    let saved: u64 = chain.at(When::Launch).filter(is_unticked).map(|entry| u64::from(entry.tokens)).sum();
    let remark = |class, symbol, text: String| html!(<p class={classes!("remark", class)}>{icon(symbol)}<span>{sentence(text)}</span></p>);
    let notices = chain.notices.iter().map(|notice| {
        remark(
            "warning",
            Icon::Warning,
            format!("`{}` is deprecated: {}. {}", notice.path, notice.effect, notice.fix),
        )
    });
    let unknowns = chain
        .unknowns
        .iter()
        .take(UNKNOWNS_NAMED)
        .map(|unknown| remark("note", Icon::Info, unknown.to_string()));
    let is_stale = matches!(scene.verdict, Verdict::Stale { .. } | Verdict::Revised);
    let more = chain.unknowns.len().saturating_sub(UNKNOWNS_NAMED);
    html! {
        <div class="summary">
            <div class="headline">
                <p class={classes!("total", is_stale.then_some("is-grey"))}>
                    <strong>{words::number(chain.tokens(When::Launch) - saved)}</strong>{" tokens at launch "}
                    if saved > 0 {{badge("good", None, &format!("unticking saves {}", words::number(saved)))}}
                    if chain.unknowns.contains(&Unknown::LinksNotVisible) {{badge("warning", Some(Icon::Warning), "links not visible")}}
                </p>
                {status::verdict(&scene.verdict)}
            </div>
            <p class="hint">{words::COUNTS_INSTRUCTIONS_ONLY}</p>
            if let Some(subagent) = &scene.query.subagent {
                <p>
                    {phrase(format!("The context of the subagent `{subagent}`. "))}
                    {button("link", "Back to the main agent", scene.dispatch.on(Action::Subagent(None)))}
                </p>
            }
            {for chain.meters.iter().map(meter)}{for notices}{for unknowns}
            if more > 0 {{remark("note", Icon::Info, format!("and {more} more that inforce cannot see"))}}
        </div>
    }
}

#[derive(Clone)]
struct List {
    scene: Shared<Scene>,
    selected: Option<ProjectPath>,
    by_cost: bool,
    unticked: UseStateHandle<Rc<Unticked>>,
}

impl List {
    fn entries(
        &self,
        title: &str,
        open: bool,
        if_none: Option<&str>,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Html {
        let entries = &self.scene.chain.entries;
        let mut ranked = ranked(&self.scene.chain, wanted);
        if ranked.is_empty() {
            return html!(if let Some(text) = if_none {<Group title={plain(title)} open=true><p class="none">{text}</p></Group>});
        }
        if self.by_cost {
            ranked.order_by_key(|(position, _)| std::cmp::Reverse(entries[*position].tokens));
        }
        let costs = ranked.iter().map(|(position, _)| u64::from(entries[*position].tokens));
        let (total, most) = (costs.clone().sum::<u64>(), costs.max().unwrap_or(0));
        let pinned = ranked.iter().position(|(position, _)| self.is_selected(&entries[*position].path));
        let (list, size) = (self.clone(), ranked.len());
        let rows = Rows::new(size, ROW_PIXELS, move |at| list.entry(&ranked, at, most));
        html! {
            <Group title={plain(title)} open={open || pinned.is_some()} size={count(size, "source")} {total}>
                {Rows { pinned, ..rows }.list()}
            </Group>
        }
    }

    fn entry(&self, ranked: &[Ranked], at: usize, most: u64) -> Html {
        let (position, rank) = ranked[at];
        let entry = &self.scene.chain.entries[position];
        let is_ordered = !self.by_cost && entry.when != When::Request;
        let in_group =
            is_ordered && (rank.is_none() || ranked.get(at + 1).is_some_and(|(_, next)| next.is_none()));
        let key = (entry.path.clone(), entry.sends);
        let is_ticked = !self.unticked.contains(&key);
        let unticked = self.unticked.clone();
        let onchange = move |_| unticked.set(Rc::new(&**unticked ^ &Unticked::from_iter([key.clone()])));
        html! {
            <>
                if in_group && rank.is_some() {<p class="unordered">{"In no defined order"}</p>}
                <div class={classes!("row", in_group.then_some("in-group"), (!is_ticked).then_some("is-struck"))}>
                    <span class="rank">{rank.filter(|_| is_ordered)}</span>
                    {rows::entry(&self.scene, entry, self.is_selected(&entry.path), html!())}
                    <span class="cost">{tokens(entry.tokens)}{bar(entry.tokens.into(), most)}</span>
                    <label class="tick">
                        if entry.when == When::Launch {
                            <input type="checkbox" checked={is_ticked} {onchange} title="Untick to see the saving"
                                aria-label={format!("Count {}", parts::plain(&entry.path))} />
                        }
                    </label>
                </div>
            </>
        }
    }

    fn skipped(&self, title: &'static str, open: bool, foreign: bool) -> Html {
        let skipped = &self.scene.chain.skipped;
        let mut positions: Vec<_> =
            (0..skipped.len()).filter(|at| skipped[*at].is_foreign() == foreign).collect();
        if positions.is_empty() {
            return html!();
        }
        // What the agent passed over here matters more than what belongs elsewhere.
        positions.order_by_key(|at| !skipped[*at].is_consulted());
        let pinned = positions.iter().position(|at| self.is_selected(&skipped[*at].path));
        let (list, size) = (self.clone(), count(positions.len(), "source"));
        let rows = Rows::of(positions, ROW_PIXELS, move |at| {
            let file = &list.scene.chain.skipped[*at];
            let source = rows::skipped(&list.scene, file, list.is_selected(&file.path));
            html!(<div class="row is-struck"><span class="rank" />{source}</div>)
        });
        html!(<Group {title} open={open || pinned.is_some()} {size}>{Rows { pinned, ..rows }.list()}</Group>)
    }

    fn is_selected(&self, path: &ProjectPath) -> bool {
        self.selected.as_ref() == Some(path)
    }
}

#[derive(PartialEq, Properties)]
struct GroupProps {
    title: AttrValue,
    /// Until the user says otherwise.
    open: bool,
    #[prop_or_default]
    size: AttrValue,
    #[prop_or_default]
    total: Option<u64>,
    children: Html,
}

#[component]
fn Group(props: &GroupProps) -> Html {
    let chosen = use_state(|| None);
    let open = chosen.unwrap_or(props.open);
    html! {
        <div class="group" role="group" aria-label={&props.title}>
            <h3>
                <button type="button" aria-expanded={open.to_string()} onclick={move |_| chosen.set(Some(!open))}>
                    {icon(Icon::Chevron)}<span class="label">{&props.title}</span>{" "}
                    <span class="hint">{&props.size}</span>{" "}{props.total.map(tokens)}
                </button>
            </h3>
            if open {{props.children.clone()}}
        </div>
    }
}
