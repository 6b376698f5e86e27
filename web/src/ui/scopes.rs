//! The folders that have instructions of their own, as an ARIA tree. Choosing one starts the agent there.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use inforce_core::agents::Adapter;
use inforce_core::chain::{Query, Tally, TallyNotes};
use inforce_core::views::overview::{Cell, conflicts_by_scope};
use inforce_core::{Audit, ProjectPath};
use rustc_hash::FxHashMap;
use yew::prelude::*;

use super::SceneProps;
use super::lazy::Rows;
use super::parts::{Icon, icon, plain, tokens, trouble};
use super::scroll::{Align, reveal};
use crate::app::{Action, Shared};

/// A larger tree starts with only its top levels open.
const ALL_OPEN_UP_TO: usize = 60;
const INDENT_PIXELS: usize = 12;

type Children = FxHashMap<ProjectPath, Vec<ProjectPath>>;

struct Row {
    folder: ProjectPath,
    label: String,
    level: usize,
    /// Its place among its siblings, from 1, and how many they are.
    among: (usize, usize),
    /// `None` for a leaf.
    open: Option<bool>,
}

/// The scopes, and the folders at which the ways to them part.
fn branches(scopes: &[ProjectPath]) -> Children {
    let mut below: FxHashMap<ProjectPath, BTreeSet<ProjectPath>> = FxHashMap::default();
    for lineage in scopes.iter().map(ProjectPath::lineage) {
        for pair in lineage.windows(2) {
            below.entry(pair[0].clone()).or_default().insert(pair[1].clone());
        }
    }
    let only_child = |folder: &ProjectPath| {
        below
            .get(folder)
            .filter(|inner| inner.len() == 1 && scopes.binary_search(folder).is_err())?
            .first()
            .cloned()
    };
    let next_stop = |folder: &ProjectPath| std::iter::successors(Some(folder.clone()), only_child).last();
    below
        .iter()
        .map(|(folder, inner)| (folder.clone(), inner.iter().filter_map(next_stop).collect()))
        .collect()
}

fn visible_rows(children: &Children, is_open: impl Fn(&ProjectPath, usize) -> bool) -> Vec<Row> {
    let root = Row { folder: ProjectPath::root(), label: "/".into(), level: 1, among: (1, 1), open: None };
    let (mut rows, mut waiting) = (Vec::new(), vec![root]);
    while let Some(mut row) = waiting.pop() {
        let inner = children.get(&row.folder);
        row.open = inner.map(|_| is_open(&row.folder, row.level));
        if let Some(inner) = inner.filter(|_| row.open == Some(true)) {
            waiting.extend(inner.iter().enumerate().rev().map(|(position, folder)| Row {
                label: plain(folder.below(&row.folder).unwrap_or(folder)),
                folder: folder.clone(),
                level: row.level + 1,
                among: (position + 1, inner.len()),
                open: None,
            }));
        }
        rows.push(row);
    }
    rows
}

#[component]
pub fn Scopes(SceneProps { scene }: &SceneProps) -> Html {
    let (audit, cwd) = (&scene.audit, &scene.query.cwd);
    let children = use_memo(audit.clone(), |audit| branches(&audit.inventory.scopes));
    let conflicts =
        use_memo((audit.clone(), scene.adapter.id), |(audit, id)| conflicts_by_scope(audit, Some(id)));
    let notes = use_memo((audit.clone(), scene.adapter.id), |_| Shared::from(RefCell::default()));
    let toggled = use_state(FxHashMap::<ProjectPath, bool>::default);
    // Where the arrow keys are, with the start folder at the time: a new one takes the cursor along.
    let cursor = use_state(|| None::<(ProjectPath, ProjectPath)>);
    let is_small = audit.inventory.scopes.len() <= ALL_OPEN_UP_TO;
    let rows = Rc::new(visible_rows(&children, |folder, level| {
        toggled.get(folder).copied().unwrap_or(is_small || level == 1 || cwd.is_within(folder))
    }));
    let chosen = rows.iter().rposition(|row| cwd.is_within(&row.folder)).unwrap_or(0);
    let moved = cursor.as_ref().filter(|(_, then)| then == cwd);
    let active =
        moved.and_then(|(folder, _)| rows.iter().position(|row| row.folder == *folder)).unwrap_or(chosen);
    let node = use_node_ref();
    use_effect_with((active, node.clone()), |(_, node)| {
        reveal(node, "[role=tree]", ".is-active", Align::NEAREST)
    });
    let toggle = Callback::from(move |(folder, open)| {
        toggled.set((*toggled).clone().into_iter().chain([(folder, open)]).collect());
    });
    let onkeydown = {
        let (rows, toggle, scene) = (rows.clone(), toggle.clone(), scene.clone());
        move |event: KeyboardEvent| {
            let row = &rows[active];
            let go = |position: usize| {
                rows.get(position)
                    .iter()
                    .for_each(|row| cursor.set(Some((row.folder.clone(), scene.query.cwd.clone()))));
            };
            match (event.key().as_str(), row.open) {
                ("ArrowDown", _) | ("ArrowRight", Some(true)) => go(active + 1),
                ("ArrowUp", _) => go(active.saturating_sub(1)),
                ("Home", _) => go(0),
                ("End", _) => go(rows.len() - 1),
                ("ArrowRight", Some(false)) => toggle.emit((row.folder.clone(), true)),
                ("ArrowLeft", Some(true)) => toggle.emit((row.folder.clone(), false)),
                ("ArrowLeft", _) => {
                    go(rows[..active].iter().rposition(|above| above.level < row.level).unwrap_or(0))
                }
                ("Enter" | " ", _) => scene.dispatch.send(Action::StartIn(row.folder.clone())),
                (letter, _) if letter.chars().count() == 1 && !event.ctrl_key() && !event.meta_key() => {
                    let mut onward = (active + 1..rows.len()).chain(0..active);
                    onward
                        .find(|position| rows[*position].label.starts_with(letter))
                        .into_iter()
                        .for_each(go);
                }
                _ => return,
            }
            event.prevent_default();
        }
    };
    let (scene, grey) = (scene.clone(), scene.is_stale().then_some("is-grey"));
    let list = Rows::new(rows.len(), 28, move |position| {
        let Row { folder, label, level, among, open } = &rows[position];
        let twisty = open.map(|open| {
            let folder = folder.clone();
            toggle.reform(move |event: MouseEvent| {
                event.stop_propagation();
                (folder.clone(), !open)
            })
        });
        // A closed folder answers for what is inside it.
        let inside =
            || conflicts.iter().filter(|(scope, _)| scope.is_within(folder)).map(|(_, count)| count).sum();
        let conflicts =
            if *open == Some(false) { inside() } else { conflicts.get(folder).copied().unwrap_or(0) };
        let query = Query { assume: scene.query.assume.clone(), ..Query::new(scene.adapter.id, folder) };
        html! {
            <div role="treeitem" id={format!("scope-{position}")} class={classes!((position == active).then_some("is-active"))}
                aria-level={level.to_string()} aria-posinset={among.0.to_string()} aria-setsize={among.1.to_string()}
                aria-expanded={open.map(|open| open.to_string())} aria-selected={(position == chosen).to_string()}
                onclick={scene.dispatch.on(Action::StartIn(folder.clone()))}>
                <svg class="indent" width={((level - 1) * INDENT_PIXELS).to_string()} aria-hidden="true" />
                <span class="twisty" onclick={twisty}>if open.is_some() {{icon(Icon::Chevron)}}</span>
                <span class="label" title={label.clone()}>{label}</span>
                <Cost audit={scene.audit.clone()} adapter={scene.adapter} {query} {conflicts} notes={(*notes).clone()} />
            </div>
        }
    });
    html! {
        <section class={classes!("pane", "scopes", grey)} aria-label="Scopes">
            <div class="pane-head"><h2>{"Scopes"}</h2><span class="hint">{"tokens at launch"}</span></div>
            <div role="tree" aria-label="Start folder" tabindex="0" aria-activedescendant={format!("scope-{active}")}
                ref={node} {onkeydown}>
                {Rows { pinned: Some(active), ..list }.list()}
            </div>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct CostProps {
    audit: Shared<Audit>,
    adapter: &'static Adapter,
    query: Query,
    conflicts: usize,
    notes: Shared<RefCell<TallyNotes>>,
}

/// A component, so that a row's chain is resolved only when it is seen and its question is new.
#[component]
fn Cost(CostProps { audit, adapter, query, conflicts, notes }: &CostProps) -> Html {
    // A tally shares work between rows, but knows only what the audit itself assumes.
    let cell = if audit.config.assume.and(&query.assume) == audit.config.assume {
        let mut tally = Tally::resume(audit, adapter, notes.take());
        let (chain, totals) = tally.at(&query.cwd);
        notes.replace(tally.pause());
        Cell { launch_tokens: totals.launch(), ..Cell::of(&chain) }
    } else {
        Cell::of(&audit.lean_chain(adapter, query))
    };
    html!(<>{trouble(cell.cut, *conflicts)}{tokens(cell.launch_tokens)}</>)
}
