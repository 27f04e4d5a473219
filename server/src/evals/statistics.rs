//! How much a handful of queries can show.

use serde::Serialize;

/// A 95% Wilson interval for a share. It stays sensible for small counts, and for none or all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn of(successes: usize, trials: usize) -> Option<Self> {
        const Z: f64 = 1.96;
        let share = share(successes, trials)?;
        let trials = trials as f64;
        let scale = 1.0 + Z * Z / trials;
        let centre = (share + Z * Z / (2.0 * trials)) / scale;
        let margin = Z / scale * (share * (1.0 - share) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
        Some(Self { low: rounded((centre - margin).max(0.0)), high: rounded((centre + margin).min(1.0)) })
    }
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
    fn six_gains_and_no_loss_are_the_least_that_beat_noise() {
        assert_eq!([sign_test(0, 0), sign_test(5, 0), sign_test(7, 0), sign_test(2, 8)], [1.0, 0.0625, 0.0156, 0.1094]);
        assert!(sign_test(6, 0) < 0.05);
        assert_eq!(sign_test(2000, 2000), 1.0);
    }
}
