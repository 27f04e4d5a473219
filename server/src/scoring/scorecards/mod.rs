//! Three scorecards beside the rubric. Each is a list of items, and its totals are computed from the items alone, so
//! a judge or a live run can fill in or replace any of them. They are made on request and add no findings.

pub mod criteria;
pub mod darwin;
mod gate;
mod item;
pub mod neutrality;
mod signals;
mod subagent;
pub mod supascore;
mod tally;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::item::{Class, Definition, Effect, Evidence, Item, Measure, Outcome, Scale, ScoreSource};
use self::neutrality::Neutrality;
pub use self::signals::Signals;
use super::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ScorecardKind {
    /// The letter grade, with a patch for every finding
    Rubric,
    /// Nine weighted dimensions and the runtime-neutrality scan
    Darwin,
    /// Ten criteria, the 13-point gate and its verdict
    Criteria,
    /// Six dimensions, a tier and the publish gate
    Supascore,
}

#[derive(Clone, Debug)]
pub struct Scorecard {
    pub kind: ScorecardKind,
    pub items: Vec<Item>,
    /// Only darwin has it, and it is outside the score.
    pub neutrality: Option<Neutrality>,
    totals: fn(&[Item]) -> Totals,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Totals {
    Darwin(darwin::Total),
    Criteria(criteria::Total),
    Supascore(supascore::Total),
}

impl Scorecard {
    /// The static scores. The rubric is computed from findings and has no items, so it gives `None`.
    pub fn new(kind: ScorecardKind, analysis: &Analysis) -> Option<Self> {
        let signals = || Signals::new(analysis);
        let (items, totals): (_, fn(&[Item]) -> Totals) = match kind {
            ScorecardKind::Rubric => return None,
            ScorecardKind::Darwin => (darwin::items(&signals()), |items| Totals::Darwin(darwin::Total::of(items))),
            ScorecardKind::Criteria => {
                (criteria::items(&signals()), |items| Totals::Criteria(criteria::Total::of(items)))
            }
            ScorecardKind::Supascore => {
                (supascore::items(&signals()), |items| Totals::Supascore(supascore::Total::of(items)))
            }
        };
        let neutrality = (kind == ScorecardKind::Darwin).then(|| neutrality::scan(&analysis.skill));
        Some(Self { kind, items, neutrality, totals })
    }

    pub fn totals(&self) -> Totals {
        (self.totals)(&self.items)
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.definition.id == id)
    }

    pub fn item_mut(&mut self, id: &str) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.definition.id == id)
    }
}

/// To a number of decimals, and never negative zero.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}
