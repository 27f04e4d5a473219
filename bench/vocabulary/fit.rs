//! Fits the weights of the estimate, and measures each owner with weights that were fitted on the others.

use std::collections::{BTreeMap, BTreeSet};

use skill_lsp::vocabulary::{SIGNALS, Topic, signals};

use crate::triggers::{TriggerSet, print_accuracy};

type Weights = [f64; SIGNALS.len()];

/// Pulls each weight but the constant towards zero, for a data set whose weight adds up to 1.
const RIDGE: f64 = 0.002;
/// An owner counts as their number of queries to this power, so that no house style dominates.
const OWNER_POWER: f64 = 0.35;
/// Authors with eval sets write long descriptions, so each also counts as its first sentence, for this much.
const SHORT_WEIGHT: f64 = 0.3;
const SWEEPS: usize = 150;

struct Example<'a> {
    owner: &'a str,
    should_trigger: bool,
    is_shortened: bool,
    signals: Weights,
}

pub fn print(sets: &[TriggerSet]) {
    let mut examples = Vec::new();
    for set in sets {
        for (is_shortened, description) in [(false, set.description.as_str()), (true, set.first_sentence())] {
            let topic = Topic::new(&set.name, description);
            examples.extend(set.queries.iter().map(|query| Example {
                owner: set.owner(),
                should_trigger: query.should_trigger,
                is_shortened,
                signals: signals(&query.query, &topic).map(f64::from),
            }));
        }
    }
    let mut scores = BTreeMap::new();
    for owner in sets.iter().map(TriggerSet::owner).collect::<BTreeSet<_>>() {
        let (own, others): (Vec<_>, Vec<_>) = examples.iter().partition(|example| example.owner == owner);
        let weights = fit(&others);
        let log_odds =
            |example: &Example| example.signals.iter().zip(weights).map(|(value, weight)| value * weight).sum();
        let whole = own.iter().filter(|example| !example.is_shortened);
        scores.insert(owner, whole.map(|example| (example.should_trigger, [logistic(log_odds(example))])).collect());
    }
    print_accuracy(["left out"], &scores);
    for ((signal, shipped), fitted) in SIGNALS.iter().zip(fit(&Vec::from_iter(&examples))) {
        println!("{fitted:5.2} (shipped: {shipped:5.2})  {signal}");
    }
}

/// Logistic regression, by Newton's method on one weight at a time. Both labels of an owner count equally.
fn fit(examples: &[&Example]) -> Weights {
    let mut counts = BTreeMap::<_, [f64; 2]>::new();
    for example in examples {
        counts.entry(example.owner).or_default()[usize::from(example.should_trigger)] += 1.0;
    }
    let importance = |example: &&Example| {
        let counts = counts[example.owner];
        let length = if example.is_shortened { SHORT_WEIGHT } else { 1.0 };
        length * (counts[0] + counts[1]).powf(OWNER_POWER) / counts[usize::from(example.should_trigger)]
    };
    let importances: Vec<_> = examples.iter().map(importance).collect();
    let total: f64 = importances.iter().sum();
    let (mut weights, mut log_odds) = ([0.0; SIGNALS.len()], vec![0.0; examples.len()]);
    for index in (0..SWEEPS).flat_map(|_| 0..SIGNALS.len()) {
        let ridge = if index + 1 == SIGNALS.len() { 0.0 } else { RIDGE * total };
        let (mut slope, mut curvature) = (ridge * weights[index], ridge);
        for ((example, importance), log_odds) in examples.iter().zip(&importances).zip(&log_odds) {
            let (chance, value) = (logistic(*log_odds), example.signals[index]);
            slope += importance * (chance - f64::from(example.should_trigger)) * value;
            curvature += importance * chance * (1.0 - chance) * value * value;
        }
        let step = slope / curvature;
        weights[index] -= step;
        log_odds.iter_mut().zip(examples).for_each(|(log_odds, example)| *log_odds -= step * example.signals[index]);
    }
    weights
}

pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
