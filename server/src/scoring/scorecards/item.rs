//! One line of a scorecard: what it asks, and what is known of the answer.

use serde::Serialize;

use super::Signals;

#[derive(Clone, Debug)]
pub struct Item {
    pub definition: &'static Definition,
    pub outcome: Outcome,
}

#[derive(Debug, Serialize)]
pub struct Definition {
    /// Stable, and unique across the scorecards.
    pub id: &'static str,
    pub title: &'static str,
    /// The part of the scorecard that it belongs to.
    pub group: &'static str,
    pub class: Class,
    pub scale: Scale,
    /// darwin's weight for a dimension, or SupaScore's for a check's whole group. 0 is outside the total.
    pub weight: u32,
    /// Complete in itself, with anchors, so that a judge can answer it.
    pub question: &'static str,
    /// The most useful thing to do about a low score.
    pub fix: &'static str,
    #[serde(skip)]
    pub(super) measure: fn(&Signals) -> Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Class {
    /// The files settle it.
    #[serde(rename = "D")]
    Deterministic,
    /// The files give a repeatable estimate, which a judge may replace.
    #[serde(rename = "P")]
    Proxy,
    #[serde(rename = "J")]
    Judged,
    #[serde(rename = "L")]
    Live,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    OneToTen,
    /// 1 passes and 0 fails.
    PassFail,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Measured(Measure),
    /// With the reason. A judge or a run may still settle it.
    Unmeasured(&'static str),
    /// With the reason. Nobody should score it.
    NotApplicable(&'static str),
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub score: u32,
    pub source: ScoreSource,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreSource {
    Static,
    Judge,
    Live,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Evidence {
    pub effect: Effect,
    /// What was seen, or found to be absent.
    pub note: String,
    /// From the skill's folder.
    pub file: String,
    /// From 1. Something absent, or true of a whole file, has none.
    pub line: Option<usize>,
    pub end_line: Option<usize>,
    /// The start of the text there, with secrets masked.
    pub quote: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Credit,
    Fault,
    /// It explains the score without moving it.
    Note,
}

impl Item {
    pub(super) fn new(definition: &'static Definition, signals: &Signals) -> Self {
        Self { definition, outcome: (definition.measure)(signals) }
    }

    /// Fills in or replaces the score, which is held to the item's scale.
    pub fn set(&mut self, score: u32, source: ScoreSource, evidence: Vec<Evidence>) {
        let score = match self.definition.scale {
            Scale::OneToTen => score.clamp(1, 10),
            Scale::PassFail => score.min(1),
        };
        self.outcome = Outcome::Measured(Measure { score, source, evidence });
    }

    pub fn measure(&self) -> Option<&Measure> {
        match &self.outcome {
            Outcome::Measured(measure) => Some(measure),
            Outcome::Unmeasured(_) | Outcome::NotApplicable(_) => None,
        }
    }

    pub fn score(&self) -> Option<u32> {
        self.measure().map(|measure| measure.score)
    }

    pub fn evidence(&self) -> &[Evidence] {
        self.measure().map_or(&[], |measure| &measure.evidence)
    }

    /// The evidence that best explains the score: a fault if points are missing, and otherwise a credit.
    pub fn main_evidence(&self) -> Option<&Evidence> {
        let wanted = if self.falls_short() { Effect::Fault } else { Effect::Credit };
        self.evidence().iter().find(|evidence| evidence.effect == wanted).or(self.evidence().first())
    }

    pub fn falls_short(&self) -> bool {
        self.score().is_some_and(|score| score < if self.is_check() { 1 } else { 10 })
    }

    pub fn is_check(&self) -> bool {
        self.definition.scale == Scale::PassFail
    }

    pub fn is_unmeasured(&self) -> bool {
        matches!(self.outcome, Outcome::Unmeasured(_))
    }
}

impl Class {
    pub fn letter(self) -> &'static str {
        match self {
            Self::Deterministic => "D",
            Self::Proxy => "P",
            Self::Judged => "J",
            Self::Live => "L",
        }
    }
}

impl ScoreSource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Judge => "judge",
            Self::Live => "live",
        }
    }
}

impl std::fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(line) = self.line {
            write!(formatter, "{}:{line}: ", self.file)?;
        }
        formatter.write_str(&self.note)?;
        if !self.quote.is_empty() {
            write!(formatter, ": “{}”", self.quote)?;
        }
        Ok(())
    }
}
