//! Switches for what the files cannot say, and what each of them changes.

use inforce_core::chain::Query;
use inforce_core::config::{Assumptions, language};
use inforce_core::views::diff;
use yew::prelude::*;

use super::compare::change;
use super::lazy::Rows;
use super::parts::{Icon, button, checkbox, icon, plain, typed};
use crate::app::{Action, Checkout, Scene, Shared, State};

fn active(checkout: Checkout, assume: &Assumptions) -> Vec<String> {
    let switches = [
        (checkout.clean, "a clean clone"),
        (checkout.windows, "a Windows checkout"),
        (assume.ignore_case, "a disk that ignores case"),
        (assume.external_includes, "external includes approved"),
    ];
    let named = switches.into_iter().filter(|(on, _)| *on).map(|(_, name)| name.to_owned());
    let folder = assume.data_folder.as_ref().map(|folder| format!("data in {folder}/"));
    named.chain(folder).chain(assume.locale.as_ref().map(|locale| format!("locale {locale}"))).collect()
}

pub fn switches(state: &State, scene: &Scene) -> Html {
    let (checkout, assume, send) = (state.checkout, &scene.query.assume, &scene.dispatch.0);
    let (lacks_files, given) = (!scene.audit.has_files, &scene.plain.config.assume);
    let flip = |set: fn(&mut Assumptions, bool)| {
        let assume = assume.clone();
        send.reform(move |on| {
            let mut assume = assume.clone();
            set(&mut assume, on);
            Action::Assume(assume)
        })
    };
    let field =
        |label, value: Option<&str>, placeholder: &str, disabled, set: fn(&mut Assumptions, Option<&str>)| {
            let assume = assume.clone();
            let onchange = send.reform(move |event: Event| {
                let mut assume = assume.clone();
                set(&mut assume, Some(typed(&event).trim()).filter(|text| !text.is_empty()));
                Action::Assume(assume)
            });
            let (value, placeholder) = (value.unwrap_or_default().to_owned(), placeholder.to_owned());
            html!(<Field {label} {value} {placeholder} {disabled} {onchange} />)
        };
    let count = active(checkout, assume).len();
    html! {
        <details class="what-if">
            <summary class="button">{"What if"}if count > 0 {{" "}<span class="count">{count}</span>}</summary>
            <div class="popover">
                {checkbox("A clean clone, without local files", checkout.clean || !scene.audit.local && lacks_files,
                    lacks_files, send.reform(move |clean| Action::Checkout(Checkout { clean, ..checkout })))}
                {checkbox("A Windows checkout: links flattened, CRLF", checkout.windows, lacks_files,
                    send.reform(move |windows| Action::Checkout(Checkout { windows, ..checkout })))}
                {checkbox("A disk that ignores case", assume.ignore_case || given.ignore_case, given.ignore_case,
                    flip(|assume, on| assume.ignore_case = on))}
                {checkbox("External includes approved", assume.external_includes || given.external_includes,
                    given.external_includes, flip(|assume, on| assume.external_includes = on))}
                {field("Data folder", assume.data_folder.as_deref(), given.data_folder.as_deref().unwrap_or("data"),
                    lacks_files, |assume, text| assume.data_folder = text.and_then(|text| text.parse().ok()))}
                {field("Sort locale", assume.locale.as_deref(), given.locale.as_deref().unwrap_or("en"), false,
                    |assume, text| assume.locale = text.and_then(|text| language(text).ok()))}
                if lacks_files {<p>{"The other switches need the files."}</p>}
            </div>
        </details>
    }
}

#[derive(PartialEq, Properties)]
struct FieldProps {
    label: &'static str,
    value: String,
    placeholder: String,
    disabled: bool,
    onchange: Callback<Event>,
}

/// Keeps what is being typed through renders that have nothing to do with it.
#[component]
fn Field(props: &FieldProps) -> Html {
    let draft = use_state(|| None::<String>);
    let (drafting, done, onchange) = (draft.setter(), draft.setter(), props.onchange.clone());
    html! {
        <label class="field">
            {props.label}
            <input type="text" value={draft.as_ref().unwrap_or(&props.value).clone()} disabled={props.disabled}
                placeholder={props.placeholder.clone()}
                oninput={move |event: InputEvent| drafting.set(Some(typed(&event)))}
                onchange={move |event| { onchange.emit(event); done.set(None) }} />
        </label>
    }
}

/// How the chain on screen differs from the one without any switch.
pub fn effect(state: &State, scene: &Shared<Scene>) -> Html {
    let active = active(state.checkout, &scene.query.assume);
    if active.is_empty() {
        return html!();
    }
    let as_it_is = Query { assume: Assumptions::default(), ..scene.query.clone() };
    let before = scene.plain.lean_chain(scene.adapter, &as_it_is);
    let after = scene.audit.lean_chain(scene.adapter, &scene.query);
    let changes = diff::between(&scene.plain, &before, &scene.audit, &after);
    let outcome = match changes.len() {
        _ if state.progress.is_some() => "Working it out…".into(),
        0 => format!("Nothing changes for {} here.", scene.adapter.name),
        count => format!("{} for {} here:", inforce_core::words::count(count, "change"), scene.adapter.name),
    };
    let dispatch = scene.dispatch.clone();
    let reset = Callback::from(move |_| {
        dispatch.send(Action::Assume(Assumptions::default()));
        dispatch.send(Action::Checkout(Checkout::default()));
    });
    html! {
        <div class="banner accent" role="status">
            {icon(Icon::Info)}
            <div class="text">
                <strong>{format!("What if: {}. ", plain(&active.join(", ")))}</strong>{outcome}
                <div class="changes" tabindex={(!changes.is_empty()).then_some("0")}>{Rows::of(changes, 26, change).list()}</div>
            </div>
            {button("button", "Reset", reset)}
        </div>
    }
}
