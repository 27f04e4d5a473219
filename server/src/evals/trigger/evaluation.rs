//! The live results of one description, and the scores that follow from them.

use std::fmt;

use serde::Serialize;

use super::{Outcome, Tally};
use crate::evals::set::Query;
use crate::evals::statistics::{Interval, rounded, share};

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub description: String,
    pub models: Vec<String>,
    pub queries: Vec<QueryResult>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueryResult {
    /// The query's place in its eval set.
    pub index: usize,
    pub query: Query,
    /// One for each model, in order.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub outcomes: Vec<Outcome>,
    /// False if the cell was skipped or cut short.
    pub is_measured: bool,
    /// Missing unless it was measured and some run was judged.
    pub is_triggered: Option<bool>,
}

/// Queries by result. It prints as `7/8 (+1 unjudged)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    pub unjudged: usize,
}

/// Counts runs, not queries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Confusion {
    pub tp: usize,
    pub fp: usize,
    pub tn: usize,
    pub r#fn: usize,
    pub precision: f64,
    pub recall: f64,
    pub accuracy: f64,
}

impl Evaluation {
    pub fn unmeasured(description: &str, queries: &[Query], models: &[String]) -> Self {
        let cells = vec![Cell::default(); models.len()];
        let result =
            |(index, query): (usize, &Query)| QueryResult { index, query: query.clone(), cells: cells.clone() };
        let queries = queries.iter().enumerate().map(result).collect();
        Self { description: description.to_owned(), models: models.to_vec(), queries }
    }

    /// Some queries of a whole evaluation, in the order given.
    pub fn slice(&self, indices: &[usize]) -> Self {
        let queries = indices.iter().map(|&index| self.queries[index].clone()).collect();
        Self { description: self.description.clone(), models: self.models.clone(), queries }
    }

    pub fn is_complete(&self) -> bool {
        self.queries.iter().all(QueryResult::is_measured)
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.queries.iter().flat_map(QueryResult::outcomes)
    }

    pub fn tally(&self) -> Tally {
        Tally::of(self.outcomes())
    }

    pub fn counts(&self) -> Counts {
        Counts::of(self.queries.iter().filter(|result| result.query.should_trigger.is_some()).map(QueryResult::passes))
    }

    /// For each model, passing cells over judged cells.
    pub fn accuracies(&self) -> Vec<Option<f64>> {
        let counts = |model| Counts::of(self.queries.iter().map(|result| result.passes_on(model)));
        (0..self.models.len()).map(|model| counts(model).accuracy()).collect()
    }

    /// The mean and the lowest accuracy, over the models that have one.
    pub fn mean_and_minimum(&self) -> Option<(f64, f64)> {
        let accuracies: Vec<_> = self.accuracies().into_iter().flatten().collect();
        let minimum = accuracies.iter().copied().reduce(f64::min)?;
        Some((rounded(accuracies.iter().sum::<f64>() / accuracies.len() as f64), rounded(minimum)))
    }

    /// For one model, by its index, or for all.
    pub fn confusion(&self, model: Option<usize>) -> Confusion {
        let [positive, negative] = [true, false].map(|label| {
            let results = self.queries.iter().filter(|result| result.query.should_trigger == Some(label));
            let cells =
                results.flat_map(|result| model.map_or(&result.cells[..], |model| &result.cells[model..=model]));
            Tally::of(cells.flat_map(|cell| &cell.outcomes))
        });
        let (tp, fp, tn) = (positive.triggers, negative.triggers, negative.runs - negative.triggers);
        Confusion {
            tp,
            fp,
            tn,
            r#fn: positive.runs - tp,
            precision: share(tp, tp + fp).map_or(1.0, rounded),
            recall: positive.rate().map_or(1.0, rounded),
            accuracy: share(tp + tn, positive.runs + negative.runs).map_or(0.0, rounded),
        }
    }
}

impl QueryResult {
    pub fn is_measured(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_measured)
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.cells.iter().flat_map(|cell| &cell.outcomes)
    }

    pub fn tally(&self) -> Tally {
        Tally::of(self.outcomes())
    }

    pub fn passes_on(&self, model: usize) -> Option<bool> {
        Some(self.cells[model].is_triggered? == self.query.should_trigger?)
    }

    /// Whether every judged cell passes.
    pub fn passes(&self) -> Option<bool> {
        Some(self.is_triggered()? == self.query.should_trigger?)
    }

    /// Where models disagree, the answer that the author did not want: one model's miss is a miss.
    pub fn is_triggered(&self) -> Option<bool> {
        let verdicts = self.cells.iter().filter_map(|cell| cell.is_triggered);
        if self.query.should_trigger == Some(false) { verdicts.max() } else { verdicts.min() }
    }
}

impl Counts {
    pub fn of(results: impl IntoIterator<Item = Option<bool>>) -> Self {
        results.into_iter().fold(Self::default(), |counts, passes| match passes {
            Some(true) => Self { passed: counts.passed + 1, ..counts },
            Some(false) => Self { failed: counts.failed + 1, ..counts },
            None => Self { unjudged: counts.unjudged + 1, ..counts },
        })
    }

    pub fn judged(self) -> usize {
        self.passed + self.failed
    }

    pub fn accuracy(self) -> Option<f64> {
        share(self.passed, self.judged())
    }

    pub fn interval(self) -> Option<Interval> {
        Interval::of(self.passed, self.judged())
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.judged(), self.unjudged) {
            (0, _) => write!(formatter, "n/a"),
            (judged, 0) => write!(formatter, "{}/{judged}", self.passed),
            (judged, unjudged) => write!(formatter, "{}/{judged} (+{unjudged} unjudged)", self.passed),
        }
    }
}
