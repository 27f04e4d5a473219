//! Wording that the eval and optimizer reports share.

use crate::evals::claude::Spending;
use crate::evals::trigger::{Counts, Outcome, QueryEstimate, QueryResult};

/// What the runs of a query did, such as "this skill ×1; answered directly ×2".
pub fn live_detail(models: &[String], result: &QueryResult) -> String {
    let describe = |(model, outcomes): (&String, &Vec<Outcome>)| {
        let mut counted: Vec<(&Outcome, usize)> = Vec::new();
        for outcome in outcomes {
            match counted.iter_mut().find(|(seen, _)| *seen == outcome) {
                Some((_, count)) => *count += 1,
                None => counted.push((outcome, 1)),
            }
        }
        let parts: Vec<_> = counted.iter().map(|(outcome, count)| format!("{outcome} ×{count}")).collect();
        // The eval stopped before this query's turn, or while its calls were under way.
        let runs = if parts.is_empty() { "no run finished".to_owned() } else { parts.join("; ") };
        if models.len() > 1 { format!("{model}: {runs}") } else { runs }
    };
    models.iter().zip(result.cells.iter().map(|cell| &cell.outcomes)).map(describe).collect::<Vec<_>>().join(" · ")
}

/// The words that decide an estimate, and the sibling that would win.
pub fn estimate_detail(estimate: &QueryEstimate) -> String {
    const MOST_WORDS: usize = 6;
    let list = |label, words: &[String]| {
        (!words.is_empty()).then(|| format!("{label}: {}", words[..words.len().min(MOST_WORDS)].join(", ")))
    };
    let parts = [
        estimate.winning_sibling.as_ref().map(|name| format!("{name} would likely win")),
        list("for", &estimate.words_for).or(Some("no distinctive word in common".to_owned())),
        list("against", &estimate.words_against),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

pub(super) fn mark(passes: Option<bool>) -> &'static str {
    match passes {
        Some(true) => "pass",
        Some(false) => "fail",
        None => "none",
    }
}

pub(super) fn expectation(should_trigger: Option<bool>) -> &'static str {
    match should_trigger {
        Some(true) => "should trigger",
        Some(false) => "should not",
        None => "no label",
    }
}

pub(super) fn score_with_interval(counts: Counts) -> String {
    match counts.interval() {
        Some(interval) => format!("{counts} (95% interval {:.0}–{:.0}%)", interval.low * 100.0, interval.high * 100.0),
        None => counts.to_string(),
    }
}

pub fn spending_line(spending: Spending) -> String {
    let Spending { calls, reused_results, usage } = spending;
    format!(
        "Calls: {calls} made, {reused_results} reused. Tokens: {} in, {} out. ${:.2} at list prices.",
        usage.input_tokens, usage.output_tokens, usage.cost_usd,
    )
}
