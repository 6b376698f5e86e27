//! inforce in a browser: the viewer, and the host that reads files through JavaScript.
//!
//! `viewer` (the JavaScript handle) → `app` (state) ⇄ `scanner` (any thread); `ui` only draws.

mod any_host;
mod api;
mod app;
mod examples;
pub mod js_host;
mod panic;
mod scanner;
mod search;
mod ui;
mod viewer;

/// Smaller and faster than the default, and chains are made of many small allocations.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
