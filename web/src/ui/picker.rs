//! A field that finds a path as it is typed, after the ARIA combobox pattern.

use inforce_core::ProjectPath;
use rustc_hash::FxHashSet;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::{self, Icon, close_button, icon, typed};
use super::scroll::{Align, reveal};
use crate::app::{Action, Scene, Shared};
use crate::search::{Found, best};

#[derive(Clone, Copy, PartialEq)]
pub enum Looks {
    Folder,
    File,
    /// A source to look at, or a file to work on.
    Anything,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    pub found: Found,
    pub looks: Looks,
}

struct Choice {
    path: ProjectPath,
    hint: &'static str,
    action: Action,
}

/// What is typed is on offer too: a file may be yet to be made, and a summary has no list of paths.
fn choices(Props { scene, found, looks }: &Props, text: &str) -> Vec<Choice> {
    let inventory = &scene.audit.inventory;
    let names = || inventory.names().map(|file| file.path);
    let mut paths = match looks {
        Looks::Folder => best(text, inventory.scopes.iter().chain(&found.folders).cloned()),
        Looks::File => best(text, found.files.iter().cloned()),
        Looks::Anything => [best(text, names()), best(text, found.files.iter().cloned())].concat(),
    };
    let written = text.trim().replace('\\', "/");
    // A pasted absolute path is cut where the project's own name comes.
    let inside = written
        .split_once(&format!("/{}/", scene.audit.provenance.name))
        .filter(|_| written.parse::<ProjectPath>().is_err());
    let as_typed = inside.map_or(&*written, |(_, inside)| inside).parse::<ProjectPath>().ok();
    let may_be_typed = *looks != Looks::Folder || !scene.audit.has_files || scene.is_provisional();
    paths.extend(as_typed.filter(|path| may_be_typed && !path.is_root() && !found.folders.contains(path)));
    let mut seen = FxHashSet::default();
    paths.retain(|path| seen.insert(path.clone()));
    let is_known = |path: &ProjectPath| {
        found.files.contains(path) || found.folders.contains(path) || inventory.scopes.contains(path)
    };
    let choice = |path: ProjectPath| {
        let (hint, action) = match looks {
            Looks::Anything if inventory.open(&path).is_some() => {
                return Choice { hint: "source", action: Action::Select(path.clone(), None), path };
            }
            Looks::Anything => ("work on this file", Action::WorkOn(Some(path.clone()))),
            Looks::File => ("", Action::WorkOn(Some(path.clone()))),
            Looks::Folder => ("", Action::StartIn(path.clone())),
        };
        Choice { hint: if is_known(&path) { hint } else { "as typed" }, action, path }
    };
    paths.into_iter().map(choice).collect()
}

#[component]
pub fn Picker(props: &Props) -> Html {
    let (query, dispatch) = (&props.scene.query, &props.scene.dispatch);
    // `None` while the list is closed.
    let text = use_state(|| None::<String>);
    let active = use_state(|| 0_usize);
    let node = use_node_ref();
    use_effect_with((*active, node.clone()), |(_, node)| {
        reveal(node, ".popover", "[aria-selected=true]", Align::NEAREST);
    });
    let (id, label, placeholder, value, clear) = match props.looks {
        Looks::Folder => {
            ("folder", "Start in", "the root", &*query.cwd, Some(Action::StartIn(ProjectPath::root())))
        }
        Looks::File => {
            ("file", "File", "none read yet", query.file.as_deref().unwrap_or(""), Some(Action::WorkOn(None)))
        }
        Looks::Anything => ("search", "Search", "Find a source or file", "", None),
    };
    let choices = text.as_deref().map(|text| choices(props, text)).unwrap_or_default();
    let position = (*active).min(choices.len().saturating_sub(1));
    let search = Callback::from({
        let (text, active, dispatch) = (text.clone(), active.clone(), dispatch.clone());
        move |typed: String| {
            dispatch.send(Action::Search(typed.clone()));
            text.set(Some(typed));
            active.set(0);
        }
    });
    let choose = Callback::from({
        let (text, dispatch) = (text.clone(), dispatch.clone());
        move |action: Option<Action>| {
            text.set(None);
            action.into_iter().for_each(|action| dispatch.send(action));
        }
    });
    let onkeydown = {
        let (active, choose, search, count) = (active.clone(), choose.clone(), search.clone(), choices.len());
        let chosen = choices.get(position).map(|choice| choice.action.clone());
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                "ArrowDown" if count == 0 => search.emit(String::new()),
                "ArrowDown" => active.set((position + 1) % count),
                "ArrowUp" if count > 0 => active.set((position + count - 1) % count),
                "Enter" => choose.emit(chosen.clone()),
                "Escape" => choose.emit(None),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let onclick = search.reform(|event: MouseEvent| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.select();
        input.value()
    });
    let option = |(at, choice): (usize, &Choice)| {
        let action = choice.action.clone();
        let shown = if choice.path.is_root() { "the root" } else { &choice.path };
        html! {
            <div role="option" id={format!("{id}-{at}")} aria-selected={(at == position).to_string()}
                onclick={choose.reform(move |_| Some(action.clone()))}>
                {parts::path(shown)}<span class="hint">{choice.hint}</span>
            </div>
        }
    };
    let is_open = !choices.is_empty();
    html! {
        <div class={classes!("picker", id)} ref={node}>
            <label>
                if props.looks == Looks::Anything {{icon(Icon::Search)}} else {<span>{label}</span>}
                <input type="text" role="combobox" aria-label={label} {placeholder} autocomplete="off" spellcheck="false"
                    aria-autocomplete="list" aria-expanded={is_open.to_string()}
                    aria-controls={is_open.then(|| format!("{id}-choices"))}
                    aria-activedescendant={is_open.then(|| format!("{id}-{position}"))}
                    value={text.as_deref().map_or_else(|| parts::plain(value), String::from)}
                    oninput={search.reform(|event: InputEvent| typed(&event))} onblur={choose.reform(|_| None)}
                    onclick={text.is_none().then_some(onclick)} {onkeydown} />
            </label>
            {clear.filter(|_| !value.is_empty()).map(|action| close_button("Clear", dispatch.on(action)))}
            if is_open {
                // The field must keep the focus, or the list would close before the click.
                <div class="popover" role="listbox" id={format!("{id}-choices")} aria-label={label}
                    onmousedown={|event: MouseEvent| event.prevent_default()}>
                    {for choices.iter().enumerate().map(option)}
                </div>
            }
        </div>
    }
}
