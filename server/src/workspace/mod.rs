//! The disk: finding skills, reading them with their surroundings, and writing them back.

mod awaited;
mod bundled;
mod discover;
mod folders;
mod git;
mod libraries;
mod loader;
mod locate;
pub mod ratchet;
mod settings;
mod states;
mod text;
mod walk;

pub use discover::discover;
pub use libraries::twins;
pub use loader::{Loader, load_skill};
pub use locate::{absolute, is_claimed, locate};
pub use settings::{BASELINE_FILE, CONFIGURATION_FILE, Honoured, write_baseline};
pub use states::{Snapshot, pair_of_states, revisions};
pub use text::{encoding_fault, read, read_stream, replace, replace_all, write};
