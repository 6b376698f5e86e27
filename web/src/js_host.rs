//! The core's host over a JavaScript object: the `Files` of `web/glue/types.ts`.

use std::cell::RefCell;
use std::collections::HashMap;

use futures::StreamExt;
use inforce_core::ProjectPath;
use inforce_core::host::{Answer, DirEntry, EntryKind, Host, HostInfo, LinkView, Request};
use js_sys::{Array, Function, Promise, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Enough to hide a slow host's latency, and too few to flood the thread that answers.
const LISTINGS_AT_ONCE: usize = 64;
/// Fewer, since a host may open each file with a call that blocks the page.
const READS_AT_ONCE: usize = 24;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Files;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Files) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn links(this: &Files) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = partialListings)]
    fn partial_listings(this: &Files) -> Option<bool>;
    #[wasm_bindgen(method, getter, js_name = link)]
    fn link_reader(this: &Files) -> Option<Function>;
    #[wasm_bindgen(method, catch)]
    fn list(this: &Files, folder: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Files, path: &str, range: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn link(this: &Files, path: &str) -> Result<JsValue, JsValue>;

    type Listed;
    #[wasm_bindgen(method, getter, catch, js_name = name)]
    fn listed_name(this: &Listed) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn kind(this: &Listed) -> Result<Option<String>, JsValue>;
}

#[derive(Serialize)]
struct Range {
    offset: f64,
    length: f64,
}

pub struct JsHost {
    files: Files,
    /// For each file that was read from the middle: all of it, if the host ignores ranges there.
    probed: RefCell<HashMap<ProjectPath, Option<Uint8Array>>>,
}

impl JsHost {
    pub fn new(files: Files) -> Self {
        Self { files, probed: RefCell::default() }
    }

    /// Drops what it holds of files, for when they may have changed.
    pub fn forget(&self) {
        self.probed.borrow_mut().clear();
    }

    async fn one(&self, request: &Request) -> Option<Answer> {
        match request {
            Request::List(folder) => {
                let listed: Array = settled(self.files.list(folder)).await?.dyn_into().ok()?;
                listed
                    .iter()
                    .map(|item| entry(item.unchecked_ref()))
                    .collect::<Option<_>>()
                    .map(Answer::Entries)
            }
            Request::Read { path, offset, length } => {
                self.range(path, *offset, *length).await.map(Answer::Bytes)
            }
            Request::Link(path) => settled(self.files.link(path)).await?.as_string().map(Answer::Target),
        }
    }

    /// A short answer from the middle of a file may be that range or the whole file. Asking for
    /// one byte first tells which kind of host this is.
    async fn range(&self, path: &ProjectPath, offset: u64, length: u64) -> Option<Vec<u8>> {
        if offset == 0 {
            return Some(slice(&self.bytes(path, 0, length).await?, 0, length));
        }
        if !self.probed.borrow().contains_key(path) {
            let first = self.bytes(path, 0, 1).await?;
            self.probed.borrow_mut().insert(path.clone(), (first.length() > 1).then_some(first));
        }
        let whole = self.probed.borrow().get(path).cloned().flatten();
        match whole {
            Some(whole) => Some(slice(&whole, offset, length)),
            // Starting a byte early keeps this right for a file of one byte, which passes any probe.
            None => Some(slice(&self.bytes(path, offset - 1, length + 1).await?, 1, length)),
        }
    }

    async fn bytes(&self, path: &ProjectPath, offset: u64, length: u64) -> Option<Uint8Array> {
        let range =
            serde_wasm_bindgen::to_value(&Range { offset: offset as f64, length: length as f64 }).ok()?;
        let content = settled(self.files.read(path, range)).await?;
        match content.as_string() {
            Some(text) => Some(text.as_bytes().into()),
            // `instanceof` would refuse an array from another frame.
            None => js_sys::ArrayBuffer::is_view(&content).then(|| {
                let view: Uint8Array = content.unchecked_into();
                Uint8Array::new_with_byte_offset_and_length(
                    &view.buffer(),
                    view.byte_offset(),
                    view.byte_length(),
                )
            }),
        }
    }
}

impl Host for JsHost {
    fn info(&self) -> HostInfo {
        let links = match self.files.links().as_deref() {
            Some("marked") => LinkView::Marked,
            Some("hidden") => LinkView::Hidden,
            None if self.files.link_reader().is_some() => LinkView::Marked,
            _ => LinkView::Unmarked,
        };
        HostInfo {
            name: self.files.name().unwrap_or_default(),
            links,
            partial_listings: self.files.partial_listings().unwrap_or(false),
            ..HostInfo::default()
        }
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        let answers =
            requests.iter().map(|request| async { self.one(request).await.unwrap_or(Answer::Cannot) });
        let at_once = if let [Request::List(_), ..] = requests { LISTINGS_AT_ONCE } else { READS_AT_ONCE };
        futures::stream::iter(answers).buffered(at_once).collect().await
    }
}

/// A throw and a rejection both mean "cannot".
async fn settled(call: Result<JsValue, JsValue>) -> Option<JsValue> {
    JsFuture::from(Promise::resolve(&call.ok()?)).await.ok()
}

fn entry(listed: &Listed) -> Option<DirEntry> {
    let kind = match listed.kind().ok()??.as_str() {
        "file" => EntryKind::File,
        "folder" => EntryKind::Folder,
        "link" => EntryKind::Link,
        _ => EntryKind::Special,
    };
    Some(DirEntry { name: listed.listed_name().ok()??.into(), kind })
}

fn slice(bytes: &Uint8Array, offset: u64, length: u64) -> Vec<u8> {
    let clamp = |at: u64| at.min(bytes.length().into()) as u32;
    bytes.subarray(clamp(offset), clamp(offset.saturating_add(length))).to_vec()
}
