//! What can be told from words alone: a text's language, a stuffed or misplaced description, descriptions that
//! collide, and whether a request would trigger one. `docs/estimate.md` gives the methods and their accuracy.

mod catch_all;
mod collisions;
mod estimate;
mod exclusions;
mod language;
mod lexicon;
mod lists;
mod mismatch;
mod separation;
mod stem;
mod stuffing;
mod terms;
mod topic;
mod words;

pub use collisions::{Collision, TopicIndex};
pub use estimate::{Estimate, estimate};
pub use language::is_english;
pub use mismatch::{Mismatch, mismatch};
pub use stuffing::stuffing;
pub use topic::Topic;
pub use words::{is_distinctive, rarity, stems};
