//! The disk: finding skills, reading them with their surroundings, and writing them back.

mod bundled;
mod discover;
mod libraries;
mod loader;
mod locate;
mod states;
mod text;

pub use discover::discover;
pub use loader::{Loader, load_skill};
pub use locate::{absolute, is_claimed, locate};
pub use states::{Snapshot, pair_of_states, revisions};
pub use text::{encoding_fault, read, replace, write};
