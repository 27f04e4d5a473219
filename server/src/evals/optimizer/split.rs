use rand_mt::Mt;

use crate::evals::set::Query;

/// Query indices. The same seed gives the same split as agent-skill-description-optimizer.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub train: Vec<usize>,
    /// Held out: these choose the winner, and the improver never sees them.
    pub test: Vec<usize>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("Invalid holdout split: {0}")]
pub struct InvalidSplit(String);

impl Split {
    pub fn new(queries: &[Query], fraction: f64, seed: i64) -> Result<Self, InvalidSplit> {
        if !(0.0..1.0).contains(&fraction) {
            return Err(InvalidSplit(format!("the held-out share must be at least 0 and below 1, not {fraction}")));
        }
        if fraction == 0.0 {
            return Ok(Self { train: Vec::from_iter(0..queries.len()), test: Vec::new() });
        }
        let mut generator = python_generator(seed);
        let mut split = Self { train: Vec::new(), test: Vec::new() };
        for (label, class) in [(true, "should-trigger"), (false, "should-not-trigger")] {
            let mut indices: Vec<_> =
                (0..queries.len()).filter(|&at| queries[at].should_trigger == Some(label)).collect();
            let count = indices.len();
            let held_out = ((count as f64 * fraction).round_ties_even() as usize).max(1);
            if held_out >= count {
                return Err(InvalidSplit(format!(
                    "holding out {held_out} of {count} {class} queries leaves none for training. \
                     Add queries, or lower --holdout (0 turns the split off)"
                )));
            }
            python_shuffle(&mut indices, &mut generator);
            split.train.extend(indices.split_off(held_out));
            split.test.extend(indices);
        }
        Ok(split)
    }

    /// The queries that choose the winner.
    pub fn selection(&self) -> &[usize] {
        if self.test.is_empty() { &self.train } else { &self.test }
    }
}

/// Python seeds with the 32-bit words of the number's magnitude.
fn python_generator(seed: i64) -> Mt {
    let (low, high) = (seed.unsigned_abs() as u32, (seed.unsigned_abs() >> 32) as u32);
    Mt::new_with_key(if high == 0 { vec![low] } else { vec![low, high] })
}

fn python_shuffle(items: &mut [usize], generator: &mut Mt) {
    for last in (1..items.len()).rev() {
        let spare_bits = (last as u32 + 1).leading_zeros();
        let mut other = usize::MAX;
        while other > last {
            other = (generator.next_u32() >> spare_bits) as usize;
        }
        items.swap(last, other);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_out(positives: usize, negatives: usize, fraction: f64, seed: i64) -> Result<Vec<usize>, InvalidSplit> {
        let queries: Vec<_> =
            (0..positives + negatives).map(|index| Query::new("q", Some(index < positives))).collect();
        Split::new(&queries, fraction, seed).map(|split| split.test)
    }

    #[test]
    fn the_split_is_the_one_that_python_makes() {
        assert_eq!(held_out(10, 10, 0.4, 42), Ok(vec![7, 3, 2, 8, 13, 15, 12, 14]));
        assert_eq!(held_out(5, 7, 0.5, -(1 << 40)), Ok(vec![1, 4, 6, 10, 7, 9]));
    }

    #[test]
    fn each_class_must_keep_a_query_for_training() {
        assert!(held_out(1, 5, 0.4, 42).is_err());
        assert!(held_out(2, 2, 0.9, 42).is_err());
        assert!(held_out(5, 5, 1.0, 42).is_err());
        assert!(held_out(5, 5, f64::NAN, 42).is_err());
        assert_eq!(held_out(1, 0, 0.0, 42), Ok(Vec::new()));
    }
}
