//! What an optimizer run has found so far.

use std::fmt;

use super::{Decision, Difference, Plan};
use crate::evals::claude::{Spending, Stop};
use crate::evals::drafts::{Attempt, Proposal};
use crate::evals::trigger::Evaluation;

#[derive(Clone, Debug)]
pub struct Optimization {
    pub skill_name: String,
    pub plan: Plan,
    pub baseline: Evaluation,
    pub rounds: Vec<Round>,
    /// Missing while the run lasts.
    pub ending: Option<Ending>,
    pub spending: Spending,
}

#[derive(Clone, Debug)]
pub struct Round {
    /// From 1.
    pub iteration: usize,
    pub prompt: String,
    pub attempts: Vec<Attempt>,
    /// Missing if no attempt gave a description.
    pub candidate: Option<Candidate>,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub proposal: Proposal,
    pub evaluation: Evaluation,
    pub decision: Decision,
}

/// Iterations here are the round that was not entered.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    AllPassed { iteration: usize },
    NothingTriggered { iteration: usize },
    MaxIterations(usize),
    Stopped(Stop),
}

impl Optimization {
    pub fn candidates(&self) -> impl DoubleEndedIterator<Item = (usize, &Candidate)> {
        self.rounds.iter().filter_map(|round| Some((round.iteration, round.candidate.as_ref()?)))
    }

    /// The last candidate to win, with its iteration. Nothing if the baseline stands.
    pub fn winner(&self) -> Option<(usize, &Candidate)> {
        self.candidates().rfind(|(_, candidate)| candidate.decision.is_win())
    }

    pub fn best(&self) -> &Evaluation {
        self.winner().map_or(&self.baseline, |(_, winner)| &winner.evaluation)
    }

    /// The winner against the baseline, on the queries that chose it.
    pub fn difference(&self) -> Option<Difference> {
        let selection = self.plan.split.selection();
        Some(Difference::between(&self.winner()?.1.evaluation.slice(selection), &self.baseline.slice(selection)))
    }
}

impl Candidate {
    /// Whether it was dropped, once it could no longer win, before every query was measured.
    pub fn is_pruned(&self) -> bool {
        !self.evaluation.is_complete() && !self.decision.is_win() && self.decision != Decision::Unfinished
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AllPassed { iteration } => write!(formatter, "all_passed (iteration {iteration})"),
            Self::NothingTriggered { iteration } => write!(formatter, "nothing_triggered (iteration {iteration})"),
            Self::MaxIterations(count) => write!(formatter, "max_iterations ({count})"),
            Self::Stopped(Stop::CallCap(cap)) => write!(formatter, "max_calls ({cap})"),
            Self::Stopped(Stop::CostCap(cap)) => write!(formatter, "max_cost ({cap})"),
            Self::Stopped(stop) => stop.fmt(formatter),
        }
    }
}
