//! Whether a description makes Claude load its skill.

mod control;
mod evaluation;
mod measure;
mod probe;
mod subject;
mod tally;

pub use control::check_access;
pub use evaluation::{Cell, Confusion, Counts, Evaluation, QueryResult};
pub use measure::{ProbeSettings, evaluate, measure};
pub use probe::Outcome;
pub use subject::{Competitor, Subject};
pub use tally::Tally;
