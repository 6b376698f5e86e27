//! Listens to a folder that can report its own changes, for as long as it is the open project.

use js_sys::{Function, Reflect};
use wasm_bindgen::prelude::*;
use yew::html::Scope;

use super::{App, Msg};
use crate::viewer::{inside, notify};

pub struct Watch {
    stop: Function,
}

impl Watch {
    /// `None` for a project without a `watch` method.
    pub fn start(files: &JsValue, app: &Scope<App>) -> Option<Self> {
        let watch: Function = Reflect::get(files, &"watch".into()).ok()?.dyn_into().ok()?;
        let app = app.clone();
        let changed = Closure::<dyn Fn(Vec<String>)>::new(move |paths: Vec<String>| {
            app.send_message(Msg::FilesChanged(inside(&paths)));
        });
        Some(Self { stop: watch.call1(files, &changed.into_js_value()).ok()?.dyn_into().ok()? })
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        notify(&self.stop, &[]);
    }
}
