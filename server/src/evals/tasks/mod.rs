//! The task benchmark: real tasks, run with a skill and without it or with an older version, then graded.
//!
//! Build a [`Plan`], state its [`Plan::calls`], and pass it to [`benchmark`].

mod access;
mod blind;
mod execution;
mod grading;
mod notes;
mod plan;
mod record;
mod saved;
mod summary;
mod task;
mod task_file;
mod version;

pub use access::{Access, Shell};
pub use blind::{Comparison, Side};
pub use execution::Execution;
pub(super) use grading::grade;
pub use plan::{Plan, Settings, benchmark};
pub(super) use plan::{compare_runs, run_candidate};
pub use record::{Arm, Benchmark, Grade, Metadata, Run};
pub use saved::{create_iteration, read_iteration};
pub use summary::{Measures, NothingMeasured, Summary, Wins};
pub use task::{Check, Expectation, Task};
pub use task_file::TaskFile;
pub(super) use task_file::{OnlyTriggerQueries, is_near_miss, task_items};
pub use version::Version;

/// Files by their `/`-separated relative paths.
pub type Files = std::collections::BTreeMap<String, Vec<u8>>;
