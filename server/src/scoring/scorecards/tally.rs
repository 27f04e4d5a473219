//! Builds a static score together with its evidence, so that no point moves without a reason shown.

use super::{Effect, Evidence, Measure, Outcome, ScoreSource, Signals};

pub(super) const NOT_ENGLISH: Outcome = Outcome::Unmeasured("its signals know only English");
pub(super) const NEEDS_JUDGE: Outcome = Outcome::Unmeasured("it needs a judge");
pub(super) const NEEDS_RUN: Outcome = Outcome::Unmeasured("it needs a live run");

pub(super) struct Tally<'a> {
    signals: &'a Signals<'a>,
    points: isize,
    evidence: Vec<Evidence>,
}

impl<'a> Tally<'a> {
    pub fn new(signals: &'a Signals, points: usize) -> Self {
        Self { signals, points: points as isize, evidence: Vec::new() }
    }

    /// Takes points for faults, if there are any. Too few to cost a point are still shown.
    pub fn deduct(mut self, points: usize, faults: &[Evidence]) -> Self {
        self.points -= if faults.is_empty() { 0 } else { points as isize };
        self.evidence.extend_from_slice(faults);
        self
    }

    pub fn deduct_each(self, points: usize, faults: &[Evidence]) -> Self {
        self.deduct(points * faults.len(), faults)
    }

    /// Takes points by how thickly the faults lie, so that length alone costs nothing.
    pub fn deduct_by_rate(self, points_each: f64, faults: &[Evidence]) -> Self {
        let points = (points_each * self.signals.rate(faults.len())).round();
        self.deduct(points as usize, faults)
    }

    /// Gives points for credits, or says what is missing.
    pub fn earn(mut self, points: usize, credits: &[Evidence], missing: &str) -> Self {
        self.points += if credits.is_empty() { 0 } else { points as isize };
        self.expect(0, credits, missing)
    }

    /// Shows the credits, or takes points and says what is missing.
    pub fn expect(mut self, points: usize, credits: &[Evidence], missing: &str) -> Self {
        self.evidence.extend_from_slice(credits);
        self.deduct_if(credits.is_empty(), points, missing)
    }

    pub fn deduct_if(self, is_so: bool, points: usize, fault: &str) -> Self {
        let faults = Vec::from_iter(is_so.then(|| self.signals.overall(Effect::Fault, fault)));
        self.deduct(points, &faults)
    }

    pub fn show(self, evidence: &[Evidence]) -> Self {
        self.deduct(0, evidence)
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.evidence.push(self.signals.overall(Effect::Note, note));
        self
    }

    /// Says what was looked for, where no fault was found.
    pub fn or_clean(self, note: &str) -> Self {
        if self.evidence.iter().any(|evidence| evidence.effect == Effect::Fault) { self } else { self.note(note) }
    }

    pub fn at_least(mut self, points: isize, note: &str) -> Self {
        if self.points >= points {
            return self;
        }
        self.points = points;
        self.note(note)
    }

    pub fn out_of_ten(self) -> Outcome {
        measured(self.points.clamp(1, 10) as u32, self.evidence)
    }
}

/// One piece is enough where only presence counts.
pub(super) fn first(evidence: &[Evidence]) -> &[Evidence] {
    &evidence[..evidence.len().min(1)]
}

fn measured(score: u32, evidence: Vec<Evidence>) -> Outcome {
    Outcome::Measured(Measure { score, source: ScoreSource::Static, evidence })
}

impl Signals<'_> {
    pub(super) fn check(&self, passes: bool, evidence: Vec<Evidence>) -> Outcome {
        measured(passes.into(), evidence)
    }

    /// Passes with enough credits.
    pub(super) fn needs(&self, least: usize, credits: &[Evidence], what: &str) -> Outcome {
        let missing = match credits.len() {
            count if count >= least => None,
            0 => Some(format!("no {what}")),
            count => Some(format!("{what}: only {count} of {least}")),
        };
        let missing = missing.map(|note| self.overall(Effect::Fault, note));
        self.check(missing.is_none(), missing.into_iter().chain(credits.iter().cloned()).collect())
    }

    /// Passes with no faults.
    pub(super) fn forbids(&self, faults: &[Evidence], clean: &str) -> Outcome {
        let clean = faults.is_empty().then(|| self.overall(Effect::Note, clean));
        self.check(clean.is_some(), faults.iter().cloned().chain(clean).collect())
    }

    pub(super) fn in_english(&self, outcome: Outcome) -> Outcome {
        if self.is_english { outcome } else { NOT_ENGLISH }
    }

    /// In another language what was found counts, and what was not found proves nothing.
    pub(super) fn if_found(&self, outcome: Outcome) -> Outcome {
        if matches!(outcome, Outcome::Measured(Measure { score: 1, .. })) { outcome } else { self.in_english(outcome) }
    }

    /// A score that only falls with faults would be full marks for saying nothing.
    pub(super) fn if_written(&self, outcome: Outcome) -> Outcome {
        match self.skill.body.has_instructions {
            true => outcome,
            false => measured(1, vec![self.overall(Effect::Fault, "the body holds no instructions")]),
        }
    }
}
