//! Whether the scores spread, and whether they follow length.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use skill_lsp::scoring::Analysis;
use skill_lsp::scoring::scorecards::{Scorecard, ScorecardKind, Totals};
use skill_lsp::workspace::Loader;

pub const CARDS: [ScorecardKind; 3] = [ScorecardKind::Darwin, ScorecardKind::Criteria, ScorecardKind::Supascore];
/// A total that falls with length faster than this punishes it.
const LEAST_CORRELATION: f64 = -0.1;
/// Out of 100, between the 5th and the 95th percentile.
const LEAST_SPREAD: f64 = 15.0;

/// Returns the promises that were missed.
pub fn measure(skills: &[PathBuf]) -> Result<Vec<String>> {
    let loader = Loader::default();
    let analyses =
        skills.par_iter().map(|path| Ok(Analysis::new(loader.load_path(path)?))).collect::<Result<Vec<_>>>()?;
    let lengths: Vec<_> = analyses.iter().map(|analysis| analysis.skill.source.body.len() as f64).collect();
    let mut misses = Vec::new();
    for kind in CARDS {
        let cards: Vec<_> = analyses.par_iter().filter_map(|analysis| Scorecard::new(kind, analysis)).collect();
        let totals: Vec<_> = cards.iter().map(out_of_100).collect();
        let (spread, with_length) =
            describe(&format!("{kind:?}, out of 100"), totals.into_iter().zip(lengths.clone()).collect());
        misses.extend((spread < LEAST_SPREAD).then(|| format!("{kind:?} spreads over only {spread:.1} points")));
        misses
            .extend((with_length < LEAST_CORRELATION).then(|| format!("{kind:?} falls with length: {with_length:.2}")));
        for id in cards[0].items.iter().filter(|item| !item.is_check()).map(|item| item.definition.id) {
            let scores =
                cards.iter().zip(&lengths).filter_map(|(card, length)| Some((card.item(id)?.score()?.into(), *length)));
            let scores: Vec<_> = scores.collect();
            if !scores.is_empty() {
                describe(&format!("  {id}"), scores);
            }
        }
        let mut standings = BTreeMap::<_, usize>::new();
        cards.iter().for_each(|card| *standings.entry(standing(card)).or_default() += 1);
        println!("    {standings:?}");
    }
    Ok(misses)
}

pub fn totals(analysis: &Analysis) -> [f64; 3] {
    CARDS.map(|kind| Scorecard::new(kind, analysis).as_ref().map_or(0.0, out_of_100))
}

fn out_of_100(card: &Scorecard) -> f64 {
    match card.totals() {
        Totals::Darwin(total) => 100.0 * total.score / f64::from(total.out_of),
        Totals::Criteria(total) => 10.0 * total.average.unwrap_or_default(),
        Totals::Supascore(total) => total.score.unwrap_or_default(),
    }
}

fn standing(card: &Scorecard) -> String {
    match card.totals() {
        Totals::Darwin(_) => format!("neutral: {}", card.neutrality.as_ref().is_some_and(|scan| scan.passed)),
        Totals::Criteria(total) => format!("{:?}", total.verdict),
        Totals::Supascore(total) => total.tier.map(|tier| format!("{tier:?}")).unwrap_or_default(),
    }
}

/// Prints and returns the spread of the scores, and their rank correlation with length.
fn describe(name: &str, pairs: Vec<(f64, f64)>) -> (f64, f64) {
    let (scores, lengths): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let [least, low, median, high] = [0.0, 0.05, 0.5, 0.95].map(|share| quantile(&scores, share));
    let with_length = correlation(&ranks(&scores), &ranks(&lengths));
    println!(
        "  {name:28} least {least:5.1}, 5% {low:5.1}, median {median:5.1}, 95% {high:5.1}, with length {with_length:+.2}"
    );
    (high - low, with_length)
}

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// Centred on 0, with ties sharing a rank.
fn ranks(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| values.iter().map(|other| f64::from(value.total_cmp(other) as i8)).sum()).collect()
}

fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1.0)
}
