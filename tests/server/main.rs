//! The real binary, as a language server on stdio.

mod actions;
mod annotations;
mod assistance;
mod client;
mod disk;
mod documents;
mod editor;
mod estimate;
mod improve;
mod jobs;
mod kitchen;
mod lifecycle;
mod live_edits;
mod live_findings;
mod navigation;
mod pulled;
mod rename;
#[path = "../live/sandbox.rs"]
#[allow(dead_code, reason = "the rest is for the command line")]
mod sandbox;
#[path = "../support/mod.rs"]
mod support;
mod tasks;
#[path = "../live/workshop.rs"]
#[allow(dead_code, reason = "the rest is for the command line")]
mod workshop;
mod workspace;
