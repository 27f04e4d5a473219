//! `eval` and `optimize`, with a fake `claude`. `tests/claude/` runs the real one.

mod estimate;
mod faults;
mod library;
mod optimize;
mod optimize_files;
mod probes;
mod sandbox;
mod spending;
