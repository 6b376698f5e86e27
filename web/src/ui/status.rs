//! What the user must know before trusting the rest: errors, progress, staleness and the verdict.

use inforce_core::views::verdict::Verdict;
use inforce_core::words::{self, count};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::frame::omissions;
use super::parts::{Icon, button, close_button, icon, phrase, plain, sentence};
use crate::app::{Action, Dispatch, Scene, Shared, State};

const STALE_PATHS_NAMED: usize = 6;

fn banner(class: &'static str, symbol: Icon, text: Html, action: Html) -> Html {
    let role = if class == "error" { "alert" } else { "status" };
    html!(<div class={classes!("banner", class)} {role}>{icon(symbol)}<div class="text">{text}</div>{action}</div>)
}

pub fn error(state: &State, dispatch: &Dispatch) -> Option<Html> {
    let text = html! {
        <>
            <strong>{sentence(state.error.as_ref()?)}{"."}</strong>
            <p>{"inforce opens a project folder, a zip, a summary, a link, a file-tree manifest or a GigaLoom manifest."}</p>
        </>
    };
    Some(banner("error", Icon::Error, text, close_button("Dismiss", dispatch.on(Action::Dismiss))))
}

pub fn progress(state: &State, dispatch: &Dispatch) -> Html {
    let Some(paths) = state.progress else { return html!() };
    let text =
        if paths == 0 { "Working…".into() } else { format!("Scanning: {} so far", count(paths, "path")) };
    html! {
        <span class="progress">
            <span class="spinner" role="progressbar" aria-label="Scanning" />
            {text}
            {button("link", "Cancel", dispatch.on(Action::Cancel))}
        </span>
    }
}

pub fn verdict(verdict: &Verdict) -> Html {
    let (class, symbol) = match verdict {
        Verdict::Ready { .. } => ("good", Icon::Check),
        Verdict::Snapshot { .. } | Verdict::Provisional | Verdict::Unchecked => ("note", Icon::Clock),
        _ => ("warning", Icon::Warning),
    };
    html!(<p class={classes!("verdict", class)} role="status">{icon(symbol)}<span>{sentence(verdict)}</span></p>)
}

pub fn link(state: &State, dispatch: &Dispatch) -> Option<Html> {
    let link = state.link.as_ref()?;
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let copy = if link.has_local { "It includes local files." } else { "It describes a clean clone." };
    let text = html! {
        <>
            <strong>{if link.copied { "Link copied." } else { "Copy this link." }}</strong>
            {format!(" {} {copy} No server sees what follows the #.", words::WHAT_A_LINK_HOLDS)}
            <input type="text" readonly=true aria-label="Link" value={link.url.clone()} {onfocus} />
            if link.is_private {
                <p class="caution">{icon(Icon::Warning)}<span>{phrase(
                    "Nobody else can open this address. They can paste the link into their own inforce, \
                     or you can make it with `inforce link --viewer URL`.")}</span></p>
            }
        </>
    };
    Some(banner("note", Icon::Info, text, close_button("Dismiss", dispatch.on(Action::Dismiss))))
}

pub fn banners(state: &State, scene: &Shared<Scene>) -> Html {
    let again = |label| button("button", label, scene.dispatch.on(Action::CheckAgain));
    let state_of_files = match () {
        () if scene.is_stale() => Some(banner("warning", Icon::Clock, stale(scene), again("Check again"))),
        () if state.progress.is_some() => None,
        () if scene.is_provisional() => {
            let text =
                "The scan was stopped. Only tracked files have been seen, and there are no findings yet.";
            Some(banner("warning", Icon::Warning, text.into(), again("Scan again")))
        }
        () if scene.recheck.as_ref().is_some_and(|recheck| recheck.is_pending) => {
            let text = "Files may have changed, and the check did not finish.";
            state.was_interrupted.then(|| banner("warning", Icon::Warning, text.into(), again("Check again")))
        }
        () if scene.audit.has_files => None,
        () if scene.recheck.is_some() => {
            let text = "This summary matches the folder.";
            Some(banner("good", Icon::Check, text.into(), again("Open with the files")))
        }
        () => {
            let text = "A summary, without the files. Drop the project's folder here to check that it is still current.";
            let pick = button("button", "Choose the folder", scene.dispatch.on(Action::Pick("folder")));
            state.can_pick.then(|| banner("note", Icon::Info, text.into(), pick))
        }
    };
    let config = scene.audit.config_error.as_ref().map(|error| {
        banner("warning", Icon::Warning, phrase(format!("The config was not used. {error}")), html!())
    });
    html!(<>{state_of_files}{config}</>)
}

fn stale(scene: &Shared<Scene>) -> Html {
    let stale = scene.recheck.iter().flat_map(|recheck| &recheck.stale);
    let mut named: Vec<_> =
        stale.clone().take(STALE_PATHS_NAMED).map(|(path, cause)| format!("`{path}` ({cause})")).collect();
    let more = stale.count() - named.len();
    named.extend((more > 0).then(|| format!("and {more} more")));
    let revised = scene.recheck.iter().flat_map(|recheck| &recheck.revised_agents);
    named.extend(revised.map(|id| format!("{} (adapter revised)", inforce_core::agents::name_of(id))));
    html! {
        <>
            <strong>{format!("Stale. What is greyed out was true at {}.", plain(&scene.audit.provenance.label()))}</strong>
            <p>{phrase(named.join(", "))}</p>
            <div class="omissions" tabindex={(scene.audit.inventory.omissions.len() > 1).then_some("0")}>{omissions(scene)}</div>
        </>
    }
}
