//! The page's address and its Back and Forward. An embedded viewer has neither.

use gloo::events::EventListener;
use gloo::utils::{document, history, window};
use inforce_core::stored::link;
use wasm_bindgen::JsCast;
use web_sys::PopStateEvent;
use yew::html::Scope;

use super::{App, Input, Msg, Place};

pub struct History {
    /// Marks the entries of what is open now. Those of earlier projects lead to the first screen.
    project: f64,
    _listeners: [EventListener; 2],
}

impl History {
    /// Also opens the link that the page was loaded with.
    pub fn attach(app: &Scope<App>) -> Self {
        let saved = document().query_selector("meta[name=inforce-link]").ok().flatten();
        let saved = saved.and_then(|meta| meta.get_attribute("content"));
        if let Some(link) = link_in_address().or(saved) {
            app.send_message(Msg::Open(Input::Address(link)));
        }
        let (moved, changed) = (app.clone(), app.clone());
        let on_move = EventListener::new(&window(), "popstate", move |event| {
            let state = event.unchecked_ref::<PopStateEvent>().state().as_string();
            moved.send_message(Msg::Returned(state.and_then(|json| serde_json::from_str(&json).ok())));
        });
        let on_change = EventListener::new(&window(), "hashchange", move |_| {
            changed.send_message_batch(Vec::from_iter(link_in_address().map(Input::Address).map(Msg::Open)));
        });
        Self { project: js_sys::Date::now(), _listeners: [on_move, on_change] }
    }

    /// An address that holds a link is kept only for that link's audit.
    pub fn begin(&mut self, place: &Place, from_address: bool) {
        self.project += 1.0;
        let location = window().location();
        let bare = location.pathname().unwrap_or_default() + &location.search().unwrap_or_default();
        let (history, state) = (history(), self.state(place).into());
        // A sandboxed frame refuses, and loses only Back.
        match from_address {
            true => history.replace_state(&state, "").ok(),
            false => history.push_state_with_url(&state, "", Some(&bare)).ok(),
        };
    }

    pub fn push(&self, place: &Place) {
        history().push_state(&self.state(place).into(), "").ok();
    }

    pub fn is_current(&self, project: f64) -> bool {
        project == self.project
    }

    fn state(&self, place: &Place) -> String {
        serde_json::to_string(&(self.project, place)).expect("a place is plain data")
    }
}

fn link_in_address() -> Option<String> {
    window().location().hash().ok().filter(|hash| link::is_link(hash))
}
