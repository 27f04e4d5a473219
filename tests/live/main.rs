//! The live commands, with a fake `claude`. `tests/claude/` runs the real one.

mod bench;
mod estimate;
mod faults;
mod improve;
mod improve_faults;
mod judges;
mod library;
mod optimize;
mod optimize_files;
mod probes;
mod sandbox;
mod spending;
mod workshop;
