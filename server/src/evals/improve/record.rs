//! What a run of the loop did, for its report and its log.

use std::path::PathBuf;

use serde::Serialize;

use super::edits::Change;
use super::scored::Scored;
use super::{Focus, TestPrompts, focus};
use crate::evals::claude::{Spending, Stop};
use crate::evals::judges::Deltas;
use crate::rules::Fix;
use crate::scoring::compare::{Comparison, TriggerChange};
use crate::scoring::scorecards::{Definition, Scorecard, rounded};
use crate::skill::Kind;
use crate::workspace::ratchet::Destination;

/// Above this share of evaluations without a real run, scores are not acted on.
const MOST_DRY_RUNS: f64 = 0.3;

pub struct Improvement {
    pub name: String,
    pub kind: Kind,
    pub mode: Mode,
    /// The original's, and then that of the text with every edit that was taken.
    pub scorecards: [Scorecard; 2],
    pub texts: [String; 2],
    /// Between those two. Any change is breaking.
    pub trigger_change: Option<TriggerChange>,
    pub is_baseline_real: bool,
    pub test_prompts: Option<TestPrompts>,
    pub rounds: Vec<Round>,
    /// In a dry run, the patches that need the author.
    pub suggestions: Vec<Suggestion>,
    pub ending: Ending,
    pub regression: Option<Regression>,
    pub destination: Option<Destination>,
    pub log: Option<PathBuf>,
    pub warnings: Vec<String>,
    pub spending: Option<Spending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// No model is called, and nothing is written.
    DryRun,
    /// Edits pass the gate, but nobody has consented, so nothing is written.
    Propose,
    /// On a branch.
    Commit,
    /// Outside git, after a backup.
    InPlace,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Plateau,
    MostRounds,
    NothingLeft,
    /// At the first checkpoint.
    Declined,
    Stopped(Stop),
}

pub struct Round {
    /// From 1.
    pub number: usize,
    pub focus: Focus,
    pub(super) changes: Vec<Change>,
    /// Why the edit was proposed.
    pub rationale: String,
    /// Before and after, if the edit could be made.
    pub texts: Option<[String; 2]>,
    pub old_score: f64,
    pub new_score: Option<f64>,
    /// Each dimension that moved, with its two scores.
    pub moves: Vec<(&'static Definition, [u32; 2])>,
    pub judges: Deltas,
    /// Whether a real run backs the verdict.
    pub is_real: bool,
    pub verdict: Verdict,
    /// It quotes no test, because later rounds' editors are shown it.
    pub reason: String,
    /// The tests that it failed, for the user alone.
    pub failed_tests: Vec<String>,
    pub trigger_change: Option<TriggerChange>,
    pub commit: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Kept,
    /// It would be kept in a run that may write.
    Proposed,
    /// By the gate or by the user.
    RolledBack,
    /// It broke a bound, and was not tested.
    Refused,
    /// The evidence settles nothing, so it is left to a person.
    Untrusted,
}

/// A rule's patch that holds a blank for the author, or moves a file.
pub struct Suggestion {
    pub dimension: &'static Definition,
    pub rule: &'static str,
    /// Its edits are to the final text.
    pub fix: Fix,
}

/// Fresh runs of the final text, against the original's.
#[derive(Debug, Serialize)]
pub struct Regression {
    /// The task file's name.
    pub tasks: String,
    /// Checks passed and made: with the original, and then now.
    pub before: [usize; 2],
    pub after: [usize; 2],
    /// Checks that the original always passed, and that now pass in half of the runs at most.
    pub lost: Vec<String>,
}

impl Improvement {
    pub(super) fn new(original: &Scored, mode: Mode) -> Self {
        Self {
            name: original.skill().name().to_owned(),
            kind: original.skill().location().kind,
            mode,
            scorecards: [original.scorecard.clone(), original.scorecard.clone()],
            texts: [original.text().to_owned(), original.text().to_owned()],
            trigger_change: None,
            is_baseline_real: false,
            test_prompts: None,
            rounds: Vec::new(),
            suggestions: Vec::new(),
            ending: Ending::NothingLeft,
            regression: None,
            destination: None,
            log: None,
            warnings: Vec::new(),
            spending: None,
        }
    }

    pub(super) fn set_result(&mut self, original: &Scored, result: &Scored) {
        self.scorecards = [original.scorecard.clone(), result.scorecard.clone()];
        self.texts[1] = result.text().to_owned();
        self.trigger_change = Comparison::new(&original.state, &result.state).triggers;
    }

    pub fn is_changed(&self) -> bool {
        self.texts[0] != self.texts[1]
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.rounds.iter().filter(|round| round.verdict == verdict).count()
    }

    /// The evaluations that had no real run, and all of them. The baseline is one.
    pub fn dry_runs(&self) -> [usize; 2] {
        let rounds = self.rounds.iter().filter(|round| round.new_score.is_some()).map(|round| round.is_real);
        let are_real: Vec<_> = rounds.chain([self.is_baseline_real]).collect();
        [are_real.iter().filter(|is_real| !**is_real).count(), are_real.len()]
    }

    pub fn is_unreliable(&self) -> bool {
        are_too_many(self.dry_runs())
    }

    /// The rounds in which two judges agreed, and those that were judged.
    pub fn agreement(&self) -> [usize; 2] {
        let judged = self.rounds.iter().filter(|round| self.mode != Mode::DryRun && round.new_score.is_some());
        [judged.clone().filter(|round| round.judges.are_agreed()).count(), judged.count()]
    }

    pub fn limitations(&self) -> Vec<&'static Definition> {
        focus::limitations(&self.rounds)
    }

    pub fn has_regressed(&self) -> bool {
        self.regression.as_ref().is_some_and(|regression| !regression.lost.is_empty())
    }
}

pub(super) fn are_too_many([dry_runs, evaluations]: [usize; 2]) -> bool {
    dry_runs as f64 > MOST_DRY_RUNS * evaluations as f64
}

impl Round {
    pub(super) fn new(number: usize, focus: Focus, old_score: f64) -> Self {
        Self {
            number,
            focus,
            changes: Vec::new(),
            rationale: String::new(),
            texts: None,
            old_score,
            new_score: None,
            moves: Vec::new(),
            judges: Deltas::default(),
            is_real: false,
            verdict: Verdict::Refused,
            reason: String::new(),
            failed_tests: Vec::new(),
            trigger_change: None,
            commit: None,
        }
    }

    pub(super) fn set_scores(&mut self, old: &Scored, new: &Scored) {
        let pairs = old.scorecard.items.iter().zip(&new.scorecard.items);
        let scores = pairs.filter_map(|(old, new)| Some((old.definition, [old.score()?, new.score()?])));
        self.moves = scores.filter(|(_, [old, new])| old != new).collect();
        self.texts = Some([old.text().to_owned(), new.text().to_owned()]);
        self.new_score = Some(new.total());
        self.trigger_change = Comparison::new(&old.state, &new.state).triggers;
    }

    pub fn gain(&self) -> Option<f64> {
        Some(rounded(self.new_score? - self.old_score, 1))
    }

    /// darwin's word for how it was evaluated, if it was.
    pub fn eval_mode(&self) -> Option<&'static str> {
        self.new_score.map(|_| eval_mode(self.is_real))
    }
}

pub(super) fn eval_mode(is_real: bool) -> &'static str {
    if is_real { "full_test" } else { "dry_run" }
}

impl Verdict {
    /// Whether the next round builds on it.
    pub fn is_taken(self) -> bool {
        matches!(self, Self::Kept | Self::Proposed)
    }
}
