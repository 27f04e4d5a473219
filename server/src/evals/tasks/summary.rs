//! Pools a benchmark's runs. Every difference is the candidate minus the baseline.

use super::{Arm, Benchmark, Run, notes};
use crate::evals::statistics::{Difference, Sample, sign_test};

#[derive(Clone, Debug)]
pub struct Summary {
    pub candidate: Measures<Sample>,
    pub baseline: Measures<Sample>,
    pub delta: Measures<Difference>,
    /// The runs pooled: the candidate's, then the baseline's.
    pub run_counts: [usize; 2],
    /// Missing without a blind judgement.
    pub wins: Option<Wins>,
    pub notes: Vec<String>,
}

/// Each is missing where no run recorded it.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Measures<T> {
    pub pass_rate: Option<T>,
    pub time_seconds: Option<T>,
    pub tokens: Option<T>,
}

/// The candidate's record in the blind judgement.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Wins {
    pub won: usize,
    pub lost: usize,
    pub tied: usize,
    pub p_value: f64,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct NothingMeasured(String);

impl Benchmark {
    /// A task that only one configuration completed is left out, because it would tilt the difference.
    pub fn summary(&self) -> Result<Summary, NothingMeasured> {
        let pooled = Arm::BOTH.map(|arm| Vec::from_iter(self.paired_tasks().flat_map(|runs| arm.completed(runs))));
        if pooled[0].is_empty() {
            return Err(self.why_nothing_was_measured());
        }
        let [candidate, baseline] = [&pooled[0], &pooled[1]].map(|runs| Measures::of(runs));
        let minus = |a: Option<Sample>, b: Option<Sample>| Some(a?.minus(b?));
        let delta = Measures {
            pass_rate: minus(candidate.pass_rate, baseline.pass_rate),
            time_seconds: minus(candidate.time_seconds, baseline.time_seconds),
            tokens: minus(candidate.tokens, baseline.tokens),
        };
        let count = |winner| self.comparisons.iter().filter(|comparison| comparison.winner == winner).count();
        let [won, lost, tied] = [Some(Arm::Candidate), Some(Arm::Baseline), None].map(count);
        let wins = (!self.comparisons.is_empty()).then(|| Wins { won, lost, tied, p_value: sign_test(won, lost) });
        let run_counts = pooled.map(|runs| runs.len());
        Ok(Summary { candidate, baseline, delta, run_counts, wins, notes: notes::of(self, &delta) })
    }

    /// The runs of each task that both configurations completed.
    pub fn paired_tasks(&self) -> impl Iterator<Item = &[Run]> {
        self.tasks().filter(|runs| is_paired(runs))
    }

    fn why_nothing_was_measured(&self) -> NothingMeasured {
        let what = match Arm::BOTH.map(|arm| arm.completed(&self.runs).next().is_some()) {
            [false, false] => "no run completed".to_owned(),
            [true, true] => "no task completed in both configurations".to_owned(),
            [true, false] => format!("no run {} completed", self.phrase(Arm::Baseline)),
            [false, true] => format!("no run {} completed", self.phrase(Arm::Candidate)),
        };
        let first_fault = self.runs.iter().find_map(|run| run.grades.clone().err());
        let cause = self.stop.as_ref().map(ToString::to_string).or(first_fault).map(|cause| format!(": {cause}"));
        NothingMeasured(format!("{what}, so there is nothing to compare{}", cause.unwrap_or_default()))
    }
}

impl Summary {
    /// Whether the pass rates differ by more than chance explains. With three runs a side, even all against none has a
    /// one-in-ten chance, whatever the interval says.
    pub fn is_beyond_noise(&self) -> bool {
        let has_enough_runs = |measures: &Measures<Sample>| measures.pass_rate.is_some_and(|rate| rate.runs >= 4);
        let interval = self.delta.pass_rate.and_then(|delta| delta.interval);
        interval.is_some_and(|interval| !interval.holds_zero())
            && [self.candidate, self.baseline].iter().all(has_enough_runs)
    }
}

pub(super) fn is_paired(runs: &[Run]) -> bool {
    Arm::BOTH.iter().all(|arm| arm.completed(runs).next().is_some())
}

impl Measures<Sample> {
    pub fn of(runs: &[&Run]) -> Self {
        let values = |measure: fn(&Run) -> Option<f64>| Vec::from_iter(runs.iter().filter_map(|run| measure(run)));
        Self {
            pass_rate: Sample::of_shares(&values(Run::pass_rate)),
            time_seconds: Sample::of_amounts(&values(|run| run.seconds)),
            tokens: Sample::of_amounts(&values(|run| Some(run.tokens? as f64))),
        }
    }
}
