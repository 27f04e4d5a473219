//! Grades, computed from findings alone, and the repairs that are judged by them.

mod analysis;
#[cfg(test)]
mod promises;
mod repair;
mod rubric;
mod strengths;

pub use analysis::Analysis;
pub use repair::{Repaired, repair};
pub use rubric::{Grade, Score};
pub use strengths::{notes, strengths};
