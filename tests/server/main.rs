//! The real binary, as a language server on stdio.

mod actions;
mod client;
mod documents;
mod editor;
mod estimate;
mod jobs;
mod lifecycle;
mod live_edits;
mod live_findings;
#[path = "../live/sandbox.rs"]
#[allow(dead_code, reason = "the rest is for the command line")]
mod sandbox;
#[path = "../support/mod.rs"]
mod support;
