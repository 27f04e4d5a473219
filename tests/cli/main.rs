//! The real binary, over its command line.

mod baseline;
mod checking;
mod configuration;
mod discovery;
mod fixing;
mod formats;
mod reporting;
mod reports;
mod streams;
#[path = "../support/mod.rs"]
mod support;
