//! Whether a candidate replaces the best description so far.

use serde::Serialize;

use super::Plan;
use crate::evals::statistics::sign_test;
use crate::evals::trigger::{Evaluation, QueryResult};

/// Scores have four decimals, and their differences pick up a float's error.
const FLOAT_ERROR: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Unfinished,
    Unjudged,
    OverBudget,
    NothingTriggers,
    NoBetter,
    FitsBudget,
    HigherMean,
    HigherMinimum,
    Shorter,
}

impl Decision {
    pub fn is_win(self) -> bool {
        matches!(self, Self::FitsBudget | Self::HigherMean | Self::HigherMinimum | Self::Shorter)
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Unfinished => "the run stopped before it was measured",
            Self::Unjudged => "too few runs were judged to compare it",
            Self::OverBudget => "over the character budget",
            Self::NothingTriggers => "it never triggers",
            Self::NoBetter => "no better than the best so far",
            Self::FitsBudget => "it fits the character budget",
            Self::HigherMean => "higher accuracy",
            Self::HigherMinimum => "higher accuracy on the weakest model",
            Self::Shorter => "shorter, no measured gain",
        }
    }
}

/// Queries that are not yet measured are taken to pass. So a loss is final, however much is left to measure.
pub(super) fn decide(candidate: &Evaluation, best: &Evaluation, baseline: &Evaluation, plan: &Plan) -> Decision {
    let (epsilon, budget) = (plan.settings.epsilon, plan.settings.max_characters);
    let hopeful = assuming_the_best(candidate);
    let gains_over =
        |other: &Evaluation| gains(&hopeful.slice(plan.split.selection()), &other.slice(plan.split.selection()));
    let Some((mean_gain, minimum_gain)) = gains_over(best) else { return Decision::Unjudged };
    let [length, best_length] = [candidate, best].map(|evaluation| evaluation.description.chars().count());
    // Ties could otherwise let the score slip by epsilon in every round.
    let is_tie = mean_gain.abs() <= epsilon + FLOAT_ERROR && gains_over(baseline).is_some_and(|(gain, _)| gain >= 0.0);
    match () {
        () if length > budget => Decision::OverBudget,
        () if candidate.is_complete() && candidate.tally().triggers + best.tally().triggers == 0 => {
            Decision::NothingTriggers
        }
        () if best_length > budget => Decision::FitsBudget,
        () if mean_gain > epsilon + FLOAT_ERROR => Decision::HigherMean,
        () if is_tie && epsilon > 0.0 && minimum_gain > 0.0 => Decision::HigherMinimum,
        () if is_tie && length < best_length => Decision::Shorter,
        () => Decision::NoBetter,
    }
}

fn assuming_the_best(evaluation: &Evaluation) -> Evaluation {
    let mut evaluation = evaluation.clone();
    for result in &mut evaluation.queries {
        for cell in result.cells.iter_mut().filter(|cell| !cell.is_measured) {
            cell.is_triggered = result.query.should_trigger;
        }
    }
    evaluation
}

/// The gains in mean and lowest accuracy.
fn gains(new: &Evaluation, old: &Evaluation) -> Option<(f64, f64)> {
    let (new_mean, new_minimum) = judged_in_both(new, old).mean_and_minimum()?;
    let (old_mean, old_minimum) = judged_in_both(old, new).mean_and_minimum()?;
    Some((new_mean - old_mean, new_minimum - old_minimum))
}

/// Otherwise an error on a hard query would raise a description's accuracy, as a pass does.
fn judged_in_both(evaluation: &Evaluation, other: &Evaluation) -> Evaluation {
    let mut evaluation = evaluation.clone();
    let cells = evaluation.queries.iter_mut().flat_map(|result| &mut result.cells);
    for (cell, other) in cells.zip(other.queries.iter().flat_map(|result| &result.cells)) {
        cell.is_triggered = other.is_triggered.and(cell.is_triggered);
    }
    evaluation
}

/// A winner against the baseline, query by query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub gained: usize,
    pub lost: usize,
    pub p_value: f64,
    pub within_noise: bool,
}

impl Difference {
    pub(super) fn between(new: &Evaluation, old: &Evaluation) -> Self {
        let passes = |evaluation: Evaluation| -> Vec<usize> {
            let models = 0..evaluation.models.len();
            let count =
                |result| models.clone().filter(|&model| QueryResult::passes_on(result, model) == Some(true)).count();
            evaluation.queries.iter().map(count).collect()
        };
        let pairs: Vec<_> =
            passes(judged_in_both(new, old)).into_iter().zip(passes(judged_in_both(old, new))).collect();
        let gained = pairs.iter().filter(|(new, old)| new > old).count();
        let lost = pairs.iter().filter(|(new, old)| new < old).count();
        let p_value = sign_test(gained, lost);
        Self { gained, lost, p_value, within_noise: p_value > 0.05 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::evals::optimizer::OptimizerSettings;
    use crate::evals::set::Query;
    use crate::evals::trigger::{Cell, Outcome};

    /// A length, then for each model one mark for each positive query: `+` fires, `-` does not, `!` is an error and
    /// `?` is not measured.
    fn evaluation(marks: &str) -> Evaluation {
        let (length, rows) = marks.split_once(' ').unwrap();
        let rows: Vec<_> = rows.split(' ').map(str::to_owned).collect();
        let queries = vec![Query::new("q", Some(true)); rows[0].len()];
        let mut evaluation = Evaluation::unmeasured(&"é".repeat(length.parse().unwrap()), &queries, &rows);
        for (model, row) in rows.iter().enumerate() {
            for (result, mark) in evaluation.queries.iter_mut().zip(row.chars()) {
                let outcomes = Vec::from_iter((mark == '+').then_some(Outcome::ThisSkill { skills: Vec::new() }));
                let is_triggered = "+-".contains(mark).then_some(mark == '+');
                result.cells[model] = Cell { outcomes, is_measured: mark != '?', is_triggered };
            }
        }
        evaluation
    }

    fn decision(epsilon: f64, [candidate, best, baseline]: [&str; 3]) -> Decision {
        let [candidate, best, baseline] = [candidate, best, baseline].map(evaluation);
        let queries = best.queries.iter().map(|result| result.query.clone()).collect();
        let settings = OptimizerSettings { epsilon, max_characters: 8, holdout: 0.0, ..OptimizerSettings::default() };
        decide(&candidate, &best, &baseline, &Plan::new(queries, settings).unwrap())
    }

    #[test]
    fn the_first_rule_that_matches_decides() {
        let cases = [
            (0.05, "1 !!", "5 +-", Decision::Unjudged),
            (0.05, "9 ++", "5 +-", Decision::OverBudget),
            (0.05, "8 +-", "9 ++", Decision::FitsBudget),
            (0.05, "8 ++", "5 +-", Decision::HigherMean),
            (0.05, "8 +- +-", "5 ++ --", Decision::HigherMinimum),
            (0.0, "8 +- +-", "5 ++ --", Decision::NoBetter),
            (0.05, "4 +-", "5 -+", Decision::Shorter),
            (0.05, "5 +-", "5 -+", Decision::NoBetter),
            (0.05, "1 --", "5 --", Decision::NothingTriggers),
            (0.05, "8 +!", "5 +-", Decision::NoBetter),
            (0.05, "8 ??", "5 ++", Decision::NoBetter),
        ];
        for (epsilon, candidate, best, expected) in cases {
            assert_eq!(decision(epsilon, [candidate, best, best]), expected, "{candidate} against {best}");
        }
    }

    #[test]
    fn a_tie_may_slip_but_not_below_the_baseline() {
        assert_eq!(decision(0.25, ["1 +++-", "5 ++++", "5 +++-"]), Decision::Shorter);
        assert_eq!(decision(0.25, ["1 +++-", "5 ++++", "5 ++++"]), Decision::NoBetter);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1024))]

        #[test]
        fn a_candidate_dropped_early_would_not_have_won(
            marks in ["[4-9] [+-]{5} [+-]{5}", "[4-9] [+-]{5} [+-]{5}", "[4-9] [+-]{5} [+-]{5}"],
            hidden in any::<[bool; 13]>(),
            epsilon in prop::sample::select(vec![0.0, 0.05, 0.1, 0.3]),
        ) {
            let hide = |(mark, is_hidden)| if is_hidden && "+-".contains(mark) { '?' } else { mark };
            let partial: String = marks[0].chars().zip(hidden).map(hide).collect();
            let wins = |candidate| decision(epsilon, [candidate, &marks[1], &marks[2]]).is_win();
            prop_assert!(wins(&partial) || !wins(&marks[0]));
        }
    }
}
