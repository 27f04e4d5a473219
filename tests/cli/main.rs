//! The real binary, over its command line.

mod checking;
mod configuration;
mod discovery;
mod fixing;
mod reporting;
mod reports;
#[path = "../support/mod.rs"]
mod support;
