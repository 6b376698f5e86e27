//! The small pieces that every view is made of. Users' text reaches the page only through these.

use inforce_core::chain::Meter;
use inforce_core::findings::Severity;
use inforce_core::words::{self, visible};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

pub fn plain(text: &str) -> String {
    visible(text).into()
}

/// One of the core's phrases, with what it puts in backticks as code.
pub fn phrase(text: impl ToString) -> Html {
    let text = plain(&text.to_string());
    let part = |(position, part): (usize, &str)| match position % 2 {
        0 => Html::from(part),
        _ => html!(<code>{part}</code>),
    };
    text.split('`').enumerate().map(part).collect()
}

/// A phrase that stands alone. A first word that is a path keeps its case.
pub fn sentence(text: impl ToString) -> Html {
    let mut text = text.to_string();
    let word = text.split([' ', ':', ',']).next().unwrap_or_default();
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()) && word != "inforce" {
        text[..1].make_ascii_uppercase();
    }
    phrase(text)
}

/// The folder gives way first when there is no room.
pub fn path(path: &str) -> Html {
    let shown = plain(path);
    let (folder, name) = shown.split_at(shown.rfind('/').map_or(0, |slash| slash + 1));
    html! {
        <span class="path" title={shown.clone()}>
            if !folder.is_empty() {<span class="folder">{folder}</span>}
            <span>{name}</span>
        </span>
    }
}

pub fn folder(folder: &str) -> String {
    format!("{}/", plain(folder))
}

pub fn tokens(count: impl Into<u64>) -> Html {
    let count = count.into();
    html!(<span class="number" title={format!("about {} tokens", words::number(count))}>{words::tokens(count)}</span>)
}

#[derive(Clone, Copy)]
pub enum Icon {
    Logo,
    Check,
    Warning,
    Error,
    Info,
    Cut,
    Clock,
    Chevron,
    Close,
    Search,
    Folder,
}

pub fn icon(icon: Icon) -> Html {
    let d = match icon {
        Icon::Logo => "M4 5h8M4 8h6M4 11h3",
        Icon::Check => "M3 8.5l3.2 3L13 4.5",
        Icon::Warning => "M8 2.2l6.2 11H1.8zM8 6.5v3M8 11.4v.1",
        Icon::Error => "M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4M10 6l-4 4",
        Icon::Info => "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5.2v.1",
        Icon::Cut => {
            "M4 2.5a2 2 0 100 4 2 2 0 000-4zM4 9.5a2 2 0 100 4 2 2 0 000-4zM5.6 5.7L14 12M5.6 10.3L14 4"
        }
        Icon::Clock => "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3.2l2 1.3",
        Icon::Chevron => "M6 4l4 4-4 4",
        Icon::Close => "M4 4l8 8M12 4l-8 8",
        Icon::Search => "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14",
        Icon::Folder => "M1.8 3.5h4.4l1.5 1.7h6.5v7.6H1.8z",
    };
    html!(<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path {d} /></svg>)
}

/// An icon that carries meaning by itself.
pub fn mark(class: &'static str, symbol: Icon, label: &str, text: &str) -> Html {
    let label = plain(label);
    html!(<span class={classes!("mark", class)} role="img" aria-label={label.clone()} title={label}>{icon(symbol)}{text}</span>)
}

/// What is wrong in one scope for one agent.
pub fn trouble(cut: bool, conflicts: usize) -> Html {
    html! {
        <>
            {cut.then(|| mark("error", Icon::Cut, "cut by a cap", ""))}
            {(conflicts > 0).then(|| mark("warning", Icon::Warning, &words::count(conflicts, "finding"), &conflicts.to_string()))}
        </>
    }
}

pub fn tone(severity: Severity) -> (&'static str, Icon) {
    match severity {
        Severity::Error => ("error", Icon::Error),
        Severity::Warning => ("warning", Icon::Warning),
        Severity::Note => ("note", Icon::Info),
    }
}

pub fn badge(class: &'static str, symbol: Option<Icon>, text: &str) -> Html {
    html!(<span class={classes!("badge", class)}>{symbol.map(icon)}{plain(text)}</span>)
}

pub fn tag(text: &str) -> Html {
    badge("plain", None, text)
}

/// Drawn as SVG, whose sizes are attributes: a strict policy allows no inline style.
pub fn bar(part: u64, whole: u64) -> Html {
    let width = format!("{:.1}%", (part as f64 * 100.0 / whole.max(1) as f64).min(100.0));
    html!(<svg class="bar" aria-hidden="true"><rect {width} height="100%" /></svg>)
}

pub fn meter(meter: &Meter) -> Html {
    html! {
        <div class={classes!("meter", (meter.used > meter.limit).then_some("is-over"))}>
            <span>{sentence(meter)}</span>
            {bar(meter.used, meter.limit)}
        </div>
    }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html!(<button type="button" {class} {onclick}>{plain(label)}</button>)
}

pub fn close_button(label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html!(<button type="button" class="icon-button" aria-label={label} title={label} {onclick}>{icon(Icon::Close)}</button>)
}

pub fn checkbox(label: &str, checked: bool, disabled: bool, set: Callback<bool>) -> Html {
    let onchange = set.reform(move |_| !checked);
    html!(<label class="check"><input type="checkbox" {checked} {disabled} {onchange} />{label}</label>)
}

/// `choices` are values with their labels.
pub fn select(
    label: &'static str,
    chosen: &str,
    choices: Vec<(String, String)>,
    choose: Callback<String>,
) -> Html {
    let before = chosen.to_owned();
    let onchange = choose.reform(move |event: Event| {
        // The next render decides what is chosen, and a menu of actions goes back to its title.
        let select: HtmlSelectElement = event.target_unchecked_into();
        let value = select.value();
        if before.is_empty() {
            select.set_value("");
        }
        value
    });
    let option = |(value, text): (String, String)| html!(<option selected={value == chosen} value={value.clone()}>{plain(&text)}</option>);
    // Keyed, since a browser stops minding `selected` once the user has chosen.
    html!(<><select key={chosen} aria-label={label} {onchange}>{for choices.into_iter().map(option)}</select></>)
}

pub fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

pub fn empty(title: &str, advice: &str, more: Html) -> Html {
    html!(<div class="empty"><h2>{plain(title)}</h2><p>{phrase(advice)}</p>{more}</div>)
}

/// A view of one column, which scrolls by itself.
pub fn sheet(title: &'static str, lead: &str, body: Html) -> Html {
    html! {
        <section class="sheet" aria-label={title} tabindex="0">
            <div class="column"><h2>{title}</h2><p class="lead">{phrase(lead)}</p>{body}</div>
        </section>
    }
}
