//! How much a handful of queries or runs can show.

use serde::Serialize;

const Z: f64 = 1.96;

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Wilson's interval for a share. It stays sensible for small counts, and for none or all.
    pub fn of(successes: usize, trials: usize) -> Option<Self> {
        Some(Self::of_share(share(successes, trials)?, trials))
    }

    fn of_share(share: f64, trials: usize) -> Self {
        let trials = trials as f64;
        let scale = 1.0 + Z * Z / trials;
        let centre = (share + Z * Z / (2.0 * trials)) / scale;
        let margin = Z / scale * (share * (1.0 - share) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
        Self { low: rounded((centre - margin).max(0.0)), high: rounded((centre + margin).min(1.0)) }
    }

    pub fn holds_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }
}

/// One measure over several runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sample {
    pub mean: f64,
    /// The sample form, and 0 for one run.
    pub stddev: f64,
    pub min: f64,
    pub max: f64,
    pub runs: usize,
    pub interval: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub mean: f64,
    pub interval: Option<Interval>,
}

impl Sample {
    /// Amounts such as seconds, with Student's interval. One run gives no interval.
    pub fn of_amounts(values: &[f64]) -> Option<Self> {
        let (min, max) = (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let stddev = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0)).sqrt();
        let interval = (values.len() > 1).then(|| {
            let margin = student(values.len() - 1) * stddev / count.sqrt();
            Interval { low: rounded((mean - margin).max(0.0)), high: rounded(mean + margin) }
        });
        let [mean, stddev, min, max] = [mean, stddev, min, max].map(rounded);
        Some(Self { mean, stddev, min, max, runs: values.len(), interval })
    }

    /// Shares from 0 to 1, with Wilson's interval. Each run is one trial, because its expectations tend to pass or
    /// fail together. Student's would claim certainty after three perfect runs.
    pub fn of_shares(values: &[f64]) -> Option<Self> {
        let sample = Self::of_amounts(values)?;
        Some(Self { interval: Some(Interval::of_share(sample.mean, sample.runs)), ..sample })
    }

    /// The interval adds the two margins in quadrature, which for shares is Newcombe's method.
    pub fn minus(self, other: Self) -> Difference {
        let mean = self.mean - other.mean;
        let interval = self.interval.zip(other.interval).map(|(own, others)| Interval {
            low: rounded(mean - (self.mean - own.low).hypot(others.high - other.mean)),
            high: rounded(mean + (own.high - self.mean).hypot(other.mean - others.low)),
        });
        Difference { mean: rounded(mean), interval }
    }
}

/// The two-sided 95% point of Student's t: a table, then the Cornish-Fisher series.
fn student(freedom: usize) -> f64 {
    let inverse = 1.0 / freedom as f64;
    let series = Z + inverse * (2.3723 + inverse * (2.8225 + inverse * 2.5558));
    [12.706, 4.303, 3.182, 2.776, 2.571].get(freedom - 1).copied().unwrap_or(series)
}

/// The two-sided chance of a split at least this uneven, if gains and losses were equally likely.
pub fn sign_test(gained: usize, lost: usize) -> f64 {
    let changed = (gained + lost) as f64;
    // In logarithms, because 2 to the power of minus a thousand queries is not a float.
    let mut logarithm = -changed * std::f64::consts::LN_2;
    let mut tail = 0.0;
    for count in 0..=gained.min(lost) {
        tail += logarithm.exp();
        logarithm += ((changed - count as f64) / (count as f64 + 1.0)).ln();
    }
    rounded((2.0 * tail).min(1.0))
}

pub fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// To the four decimals that reports show.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round_ties_even() / 1e4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_textbook() {
        assert_eq!(Interval::of(8, 8), Some(Interval { low: 0.6756, high: 1.0 }));
        assert_eq!(Interval::of(5, 10), Some(Interval { low: 0.2366, high: 0.7634 }));
        assert_eq!(Interval::of(0, 0), None);
    }

    #[test]
    fn samples_and_their_differences_match_the_textbook() {
        let amounts = Sample::of_amounts(&[10.0, 12.0, 14.0]).unwrap();
        assert_eq!((amounts.stddev, amounts.interval), (2.0, Some(Interval { low: 7.0313, high: 16.9687 })));
        let single = Sample::of_amounts(&[3.0]).unwrap();
        assert_eq!((single.stddev, single.interval, single.minus(amounts).interval), (0.0, None, None));
        assert_eq!(Sample::of_shares(&[]), None);
        assert!((student(8) - 2.306).abs() < 0.001 && (student(30) - 2.042).abs() < 0.001);

        // Newcombe (1998), example (b): 9 of 10 against 3 of 10.
        let of_ten = |passed| Sample::of_shares(&Vec::from_iter((0..10).map(|run| f64::from(run < passed)))).unwrap();
        let interval = of_ten(9).minus(of_ten(3)).interval.unwrap();
        assert!((interval.low - 0.1705).abs() < 0.0002 && (interval.high - 0.8090).abs() < 0.0002);
    }

    #[test]
    fn six_gains_and_no_loss_are_the_least_that_beat_noise() {
        assert_eq!([sign_test(0, 0), sign_test(5, 0), sign_test(7, 0), sign_test(2, 8)], [1.0, 0.0625, 0.0156, 0.1094]);
        assert!(sign_test(6, 0) < 0.05);
        assert_eq!(sign_test(2000, 2000), 1.0);
    }
}
