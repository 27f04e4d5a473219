//! The real binary, as a language server on stdio.

mod actions;
mod client;
mod documents;
mod lifecycle;
#[path = "../support/mod.rs"]
mod support;
