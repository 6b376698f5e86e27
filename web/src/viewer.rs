//! What JavaScript holds of a viewer. `web/glue/types.ts` has the types.

use inforce_core::ProjectPath;
use inforce_core::chain::When;
use inforce_core::findings::{Location, Severity};
use js_sys::{Function, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::AppHandle;

use crate::app::{App, Input, Msg, Props, Scene};
use crate::js_host::Files;
use crate::panic::{self, Witness};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type MountOptions;
    #[wasm_bindgen(method, getter)]
    pub fn embedded(this: &MountOptions) -> Option<bool>;
    #[wasm_bindgen(method, getter, js_name = onOpen)]
    pub fn on_open(this: &MountOptions) -> Option<Function>;
    #[wasm_bindgen(method, getter, js_name = onAudit)]
    fn on_audit(this: &MountOptions) -> Option<Function>;
    #[wasm_bindgen(method, getter, js_name = onError)]
    pub fn on_error(this: &MountOptions) -> Option<Function>;
    #[wasm_bindgen(method, getter, js_name = onPick)]
    pub fn on_pick(this: &MountOptions) -> Option<Function>;
    #[wasm_bindgen(method, getter)]
    pub fn scanner(this: &MountOptions) -> Option<AnyScanner>;

    /// A [`crate::scanner::Scanner`], or a stand-in for one in a worker.
    pub type AnyScanner;
    #[wasm_bindgen(method)]
    pub fn run(this: &AnyScanner, job: &str, input: &JsValue, reply: &JsValue);
}

#[wasm_bindgen]
pub struct Viewer {
    app: Option<(AppHandle<App>, Witness)>,
}

#[wasm_bindgen]
pub fn mount(root: Element, options: Option<MountOptions>) -> Viewer {
    let options = options.unwrap_or_else(|| js_sys::Object::new().unchecked_into());
    let shown_in = root.clone();
    let witness = panic::witness(move |message| panic::show(&shown_in, message));
    let app = yew::Renderer::<App>::with_root_and_props(root.clone(), Props { options, root }).render();
    Viewer { app: Some((app, witness)) }
}

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, files: Files) {
        self.send(Msg::Open(Input::Files(files)));
    }

    #[wasm_bindgen(js_name = openText)]
    pub fn open_text(&self, text: String) {
        self.send(Msg::Open(Input::Text(text)));
    }

    #[wasm_bindgen(js_name = openBytes)]
    pub fn open_bytes(&self, name: String, bytes: Uint8Array) {
        self.send(Msg::Open(Input::Bytes(name, bytes)));
    }

    #[wasm_bindgen(js_name = setActiveFile)]
    pub fn set_active_file(&self, path: Option<String>) {
        self.send(Msg::ActiveFile(inside(path.as_slice()).pop()));
    }

    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(&self, theme: Option<String>) {
        self.send(Msg::Theme(theme));
    }

    #[wasm_bindgen(js_name = filesChanged)]
    pub fn files_changed(&self, paths: Vec<String>) {
        self.send(Msg::FilesChanged(inside(&paths)));
    }

    #[wasm_bindgen(js_name = setUnsaved)]
    pub fn set_unsaved(&self, paths: Vec<String>) {
        self.send(Msg::Unsaved(inside(&paths)));
    }

    #[wasm_bindgen(js_name = showError)]
    pub fn show_error(&self, message: String) {
        self.send(Msg::Error(message));
    }

    pub fn destroy(&mut self) {
        if let Some((app, _)) = self.app.take() {
            app.destroy();
        }
    }

    fn send(&self, message: Msg) {
        if let Some((app, _)) = &self.app {
            app.send_message(message);
        }
    }
}

/// Hosts on Windows write paths with backslashes.
pub fn inside(paths: &[String]) -> Vec<ProjectPath> {
    paths.iter().filter_map(|path| path.replace('\\', "/").parse().ok()).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AuditEvent<'a> {
    agent: &'a str,
    agent_name: &'a str,
    launch_tokens: u64,
    ready: bool,
    findings: Vec<Reported<'a>>,
}

#[derive(Serialize)]
struct Reported<'a> {
    id: &'a str,
    severity: Severity,
    message: String,
    fix: String,
    locations: &'a [Location],
}

impl MountOptions {
    pub fn announce(&self, scene: &Scene) {
        let Some(listener) = self.on_audit() else { return };
        let findings = scene.audit.findings.iter().map(|finding| {
            let said = finding.explain();
            let (id, severity, locations) = (&finding.id, finding.severity, &finding.locations);
            Reported { id, severity, message: said.message, fix: said.fix, locations }
        });
        let event = AuditEvent {
            agent: scene.adapter.id,
            agent_name: scene.adapter.name,
            launch_tokens: scene.chain.tokens(When::Launch),
            ready: scene.verdict.is_ready(),
            findings: findings.collect(),
        };
        notify(&listener, &[serde_wasm_bindgen::to_value(&event).expect("an event is plain data")]);
    }
}

/// A listener that throws is its owner's trouble, and must not stop the viewer.
pub fn notify(listener: &Function, arguments: &[JsValue]) {
    if let Err(error) = listener.apply(&JsValue::NULL, &arguments.iter().collect()) {
        gloo::console::error!(error);
    }
}
