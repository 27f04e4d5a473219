//! Each item in both states, and the regressions, trade-offs and improvements among them.

use serde::Serialize;

use super::TOP_GAIN;
use super::assessment::Movement;
use super::causes::{Cause, Tracer, telling};
use crate::scoring::scorecards::{Definition, Item};

pub struct Row {
    pub a: Item,
    pub b: Item,
    /// `None` where either state is unscored, or the two cannot be set against each other.
    pub delta: Option<i32>,
    /// Never empty where the delta between two versions is not 0.
    pub causes: Vec<Cause>,
    /// Why a gain does not count.
    pub inflation: Option<&'static str>,
    /// What B scores on its own, where that differs only through its length and A's score was kept.
    pub own_score: Option<u32>,
}

pub struct Regression {
    pub item: &'static Definition,
    /// An index into the comparison's rows.
    pub row: usize,
    pub cause: Cause,
    pub severity: Severity,
    pub is_trade_off: bool,
}

pub struct Improvement {
    pub row: usize,
    pub driver: Cause,
}

pub struct TradeOff {
    /// Indexes into the comparison's rows.
    pub gain: usize,
    pub loss: usize,
    pub cause: Cause,
    pub verdict: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Major,
    Moderate,
    Minor,
}

impl Row {
    pub(super) fn side_by_side(a: Item, b: Item) -> Self {
        Self { a, b, delta: None, causes: Vec::new(), inflation: None, own_score: None }
    }

    pub(super) fn plain(a: Item, b: Item) -> Self {
        let delta = a.score().zip(b.score()).map(|(before, after)| after as i32 - before as i32);
        Self { delta, ..Self::side_by_side(a, b) }
    }

    pub(super) fn traced(a: Item, b: Item, tracer: &Tracer) -> Self {
        let mut row = Self::plain(a, b);
        let Some(delta) = row.delta.filter(|delta| *delta != 0) else { return row };
        row.causes = tracer.causes(&row.a, &row.b, delta > 0);
        if row.causes.is_empty() && row.a.is_check() {
            row.causes.extend(row.b.main_evidence().map(|evidence| tracer.cause(evidence, true)));
        }
        if let Some(kept) = row.a.measure().filter(|_| row.causes.is_empty()) {
            // The same faults lie in more or less text. Unchanged content keeps its score.
            (row.own_score, row.delta) = (row.b.score(), Some(0));
            row.b.set(kept.score, kept.source, row.b.evidence().to_vec());
        } else if delta > 0 {
            row.inflation = tracer.inflation(&row.causes);
        }
        row
    }

    pub fn has_fallen(&self) -> bool {
        self.delta.is_some_and(|delta| delta < 0)
    }

    pub fn has_risen(&self) -> bool {
        self.delta.is_some_and(|delta| delta > 0)
    }

    /// The delta, with an inflated gain counted as none.
    fn earned(&self) -> Option<i32> {
        self.delta.map(|delta| if self.inflation.is_some() { 0 } else { delta })
    }

    pub(super) fn movement(&self) -> Option<Movement> {
        self.earned().map(if self.a.is_check() { Movement::Checkpoint } else { Movement::Criterion })
    }
}

pub(super) fn regressions(rows: &[Row], trade_offs: &[TradeOff]) -> Vec<Regression> {
    let fallen = rows.iter().enumerate().filter(|(_, row)| row.has_fallen());
    let mut regressions: Vec<_> = fallen
        .map(|(index, row)| Regression {
            item: row.a.definition,
            row: index,
            cause: row.causes[0].clone(),
            severity: match row.delta {
                Some(-1) if !row.a.is_check() => Severity::Minor,
                Some(-2) => Severity::Moderate,
                _ => Severity::Major,
            },
            is_trade_off: trade_offs.iter().any(|trade_off| trade_off.loss == index),
        })
        .collect();
    regressions.sort_by_key(|one| (one.severity, !rows[one.row].a.is_check(), rows[one.row].delta, one.is_trade_off));
    regressions
}

pub(super) fn improvements(rows: &[Row]) -> Vec<Improvement> {
    let is_listed =
        |row: &Row| row.has_risen() && (row.delta >= Some(TOP_GAIN) || row.a.is_check() || row.inflation.is_some());
    let listed = rows.iter().enumerate().filter(|(_, row)| is_listed(row));
    let mut improvements: Vec<_> =
        listed.map(|(index, row)| Improvement { row: index, driver: row.causes[0].clone() }).collect();
    improvements.sort_by_key(|one| std::cmp::Reverse(rows[one.row].delta));
    improvements
}

/// For each fallen criterion, a gain at least as large that has a cause in the same section or file.
pub(super) fn trade_offs(rows: &[Row]) -> Vec<TradeOff> {
    let criteria = || rows.iter().enumerate().filter(|(_, row)| !row.a.is_check());
    let trade_off = |(loss, fallen): (usize, &Row)| {
        let gains = criteria().filter(|(_, risen)| risen.earned() >= fallen.delta.map(i32::abs));
        let pairs = gains.filter_map(|(gain, risen)| {
            let cause = telling(&fallen.causes)
                .find(|cause| telling(&risen.causes).any(|other| other.section == cause.section))?;
            Some(TradeOff {
                gain,
                loss,
                cause: cause.clone(),
                verdict: verdict(risen.a.definition.id, fallen.a.definition.id),
            })
        });
        pairs.min_by_key(|pair| pair.verdict == FOR_REVIEW)
    };
    criteria().filter(|(_, row)| row.has_fallen()).filter_map(trade_off).collect()
}

const FOR_REVIEW: &str = "listed for review";

fn verdict(gain: &str, loss: &str) -> &'static str {
    match (gain, loss) {
        ("criteria.depth", "criteria.density") | ("criteria.clarity", "criteria.simplicity") => "acceptable",
        ("criteria.precision", "criteria.foundation") => "needs fixing: numbers arrived without reasons",
        ("criteria.depth", "criteria.value") => "needs fixing: the new sections change nothing",
        _ => FOR_REVIEW,
    }
}
