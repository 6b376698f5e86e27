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
