//! Answers built from audits and chains, as plain data that any front end can show.

pub mod budget;
pub mod diff;
pub mod library;
pub mod overview;
pub mod preview;
pub mod recheck;
pub mod verdict;
pub mod why;
