//! What a benchmark found, whether it has just run or was read from its files.

use serde::{Deserialize, Serialize};

use super::{Comparison, Execution};
use crate::evals::claude::{Spending, Stop};
use crate::evals::statistics::share;

#[derive(Clone, Debug)]
pub struct Benchmark {
    pub metadata: Metadata,
    /// Whether the baseline is an older version, rather than no skill.
    pub has_old_skill: bool,
    /// By task, then configuration, then number. Runs that failed are here too.
    pub runs: Vec<Run>,
    pub comparisons: Vec<Comparison>,
    /// What the reader should know about how the runs were set up.
    pub caveats: Vec<String>,
    pub spending: Option<Spending>,
    /// Why it ended early, if it did.
    pub stop: Option<Stop>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    pub skill_name: String,
    pub skill_path: String,
    /// The older version's origin.
    pub baseline_path: Option<String>,
    pub executor_model: Option<String>,
    pub analyzer_model: Option<String>,
    pub timestamp: Option<String>,
    pub tools: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arm {
    Candidate,
    Baseline,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub task_id: u64,
    pub task_name: String,
    pub prompt: String,
    /// Empty for a run that was read from its files.
    pub expectations: Vec<String>,
    pub arm: Arm,
    /// From 1.
    pub number: usize,
    /// The error is why the run counts for nothing.
    pub grades: Result<Vec<Grade>, String>,
    pub seconds: Option<f64>,
    pub tokens: Option<u64>,
    pub tool_calls: Option<usize>,
    pub errors: Option<usize>,
    pub execution: Option<Execution>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub text: String,
    pub passed: bool,
    #[serde(default)]
    pub evidence: String,
}

impl Benchmark {
    /// skill-creator's name for a configuration.
    pub fn configuration(&self, arm: Arm) -> &'static str {
        match arm {
            Arm::Candidate => "with_skill",
            Arm::Baseline if self.has_old_skill => "old_skill",
            Arm::Baseline => "without_skill",
        }
    }

    /// The same, as it reads in a sentence.
    pub fn phrase(&self, arm: Arm) -> &'static str {
        match (arm, self.has_old_skill) {
            (Arm::Candidate, false) => "with the skill",
            (Arm::Baseline, false) => "without the skill",
            (Arm::Candidate, true) => "with the new version",
            (Arm::Baseline, true) => "with the old version",
        }
    }

    /// Each task's runs.
    pub fn tasks(&self) -> impl Iterator<Item = &[Run]> {
        self.runs.chunk_by(|a, b| a.task_id == b.task_id)
    }

    pub(super) fn sorted(mut self) -> Self {
        self.runs.sort_by_key(|run| (run.task_id, run.arm, run.number));
        self.comparisons.sort_by_key(|comparison| (comparison.task_id, comparison.run_number));
        self
    }
}

impl Arm {
    pub const BOTH: [Self; 2] = [Self::Candidate, Self::Baseline];

    /// Those of `runs` that this configuration completed.
    pub fn completed(self, runs: &[Run]) -> impl Iterator<Item = &Run> + Clone {
        runs.iter().filter(move |run| run.arm == self && run.grades.is_ok())
    }
}

impl Run {
    pub fn graded(&self) -> &[Grade] {
        self.grades.as_deref().unwrap_or_default()
    }

    pub fn passed(&self) -> usize {
        self.graded().iter().filter(|grade| grade.passed).count()
    }

    /// Nothing if the task has no expectations.
    pub fn pass_rate(&self) -> Option<f64> {
        share(self.passed(), self.graded().len())
    }
}
