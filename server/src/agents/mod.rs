//! What each target loads from a skill. `docs/agents.md` says how it was measured.

mod budget;
mod loaded;
mod loaders;
mod profile;
mod target;
mod yaml;

pub use budget::{Fit, ListingFit};
pub use loaded::{Listing, Loaded, Loss, SkillFile};
pub use profile::Profile;
pub use target::Target;
