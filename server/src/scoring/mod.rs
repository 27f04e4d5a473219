//! Grades, computed from findings alone, and the repairs that are judged by them.

mod analysis;
pub mod compare;
#[cfg(test)]
mod promises;
mod repair;
mod rubric;
pub mod scorecards;
mod strengths;

pub use analysis::{Analysis, HiddenCounts};
pub use repair::{Repaired, repair, repair_own_text};
pub use rubric::Score;
pub use strengths::{notes, strengths};

pub use crate::skill::Grade;
