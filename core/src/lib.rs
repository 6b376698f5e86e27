//! Which of a project's instructions are in force, for an agent, a start folder and a file.
//!
//! This crate is pure: it has no file system, clock, network, DOM or terminal. Data flows one way:
//!
//! [`host`] → [`discovery`] → [`inventory`] → [`agents`] → [`chain`] → [`findings`] → [`stored`] and [`views`]

pub mod agents;
pub mod audit;
pub mod chain;
pub mod config;
mod digest;
pub mod discovery;
pub mod findings;
mod git;
pub mod glob;
pub mod host;
pub mod inventory;
pub mod limits;
pub mod order;
pub mod parallel;
mod path;
pub mod stored;
pub mod testing;
pub mod text;
pub mod views;
pub mod words;

pub use audit::Audit;
pub use digest::Digest;
pub use path::{OutsideRoot, ProjectPath};

/// Keeps what is at its default out of stored formats.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
