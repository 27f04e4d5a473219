use serde::Serialize;

use super::Outcome;
use crate::evals::statistics::share;

/// The runs of one query. An error is not a run: it counts neither for nor against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub triggers: usize,
    pub runs: usize,
    pub errors: usize,
}

impl Tally {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        outcomes.into_iter().map(Outcome::is_trigger).fold(Self::default(), Self::with)
    }

    fn with(self, is_trigger: Option<bool>) -> Self {
        match is_trigger {
            Some(is_trigger) => Self { triggers: self.triggers + usize::from(is_trigger), runs: self.runs + 1, ..self },
            None => Self { errors: self.errors + 1, ..self },
        }
    }

    pub fn rate(self) -> Option<f64> {
        share(self.triggers, self.runs)
    }

    pub(super) fn is_triggered(self, threshold: f64) -> Option<bool> {
        self.rate().map(|rate| rate >= threshold)
    }

    /// The fewest further runs that could settle the verdict, so none of them is wasted. Zero once the rest of the
    /// `repeats` could not change it.
    pub(super) fn runs_to_settle(self, repeats: usize, threshold: f64) -> usize {
        let left = repeats - self.runs - self.errors;
        let reaches = |triggers| share(triggers, self.runs + left).is_some_and(|rate| rate >= threshold);
        let could_settle = |more: usize| reaches(self.triggers + more) || !reaches(self.triggers + left - more);
        (usize::from(self.runs == 0)..left).find(|&more| could_settle(more)).unwrap_or(left)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn two_runs_that_agree_settle_three() {
        let needed = |triggers, runs, errors| Tally { triggers, runs, errors }.runs_to_settle(3, 0.5);
        assert_eq!(
            [needed(0, 0, 0), needed(2, 2, 0), needed(0, 2, 0), needed(1, 2, 0), needed(0, 0, 2)],
            [2, 0, 0, 1, 1]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2048))]

        #[test]
        fn stopping_early_never_changes_the_verdict(runs in prop::collection::vec(any::<Option<bool>>(), 1..9), tenths in 0..=10u8) {
            let threshold = f64::from(tenths) / 10.0;
            let first = |count: usize| runs[..count].iter().copied().fold(Tally::default(), Tally::with);
            let mut made = 0;
            while let more @ 1.. = first(made).runs_to_settle(runs.len(), threshold) {
                made += more;
            }
            prop_assert_eq!(first(made).is_triggered(threshold), first(runs.len()).is_triggered(threshold));
        }
    }
}
