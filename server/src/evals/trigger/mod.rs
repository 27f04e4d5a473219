//! Whether a description makes Claude load its skill.

mod control;
mod estimate;
mod evaluation;
mod listing;
mod measure;
mod probe;
mod subject;
mod tally;

pub use control::check_access;
pub use estimate::{Estimation, QueryEstimate, estimate};
pub use evaluation::{Cell, Confusion, Counts, Evaluation, QueryResult};
pub use listing::NotListed;
pub use measure::{ProbeSettings, evaluate, measure};
pub use probe::Outcome;
pub use subject::Subject;
pub use tally::Tally;
