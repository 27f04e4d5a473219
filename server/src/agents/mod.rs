//! What each target loads from a skill.

mod target;

pub use target::Target;
