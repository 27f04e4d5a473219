//! What the improver is told about the run so far. Only training results pass through here.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::Optimization;
use crate::evals::trigger::{Evaluation, Outcome, QueryResult};

pub(super) fn feedback(run: &Optimization) -> String {
    let (queries, split) = (&run.plan.queries, &run.plan.split);
    // A set can hold one query twice, once on each side.
    let held_out: FxHashSet<_> = split.test.iter().map(|&index| queries[index].text.trim()).collect();
    let train: Vec<_> = split.train.iter().copied().filter(|&at| !held_out.contains(queries[at].text.trim())).collect();

    let best = run.best().slice(&train);
    let mut lines = vec!["Accuracy of the current description on the training queries:".to_owned()];
    for (model, accuracy) in best.models.iter().zip(best.accuracies()) {
        lines.push(format!(
            "- {model}: {}",
            accuracy.map_or("not judged".into(), |share| format!("{:.0}%", share * 100.0))
        ));
    }
    lines.push("\nQueries that it gets wrong:".to_owned());
    lines.extend(failures(&best));
    lines.push("\nDescriptions tried so far. Write one that differs from all of them in approach:".to_owned());
    for tried in [&run.baseline].into_iter().chain(run.candidates().map(|(_, candidate)| &candidate.evaluation)) {
        lines.push(format!("\n{}", json!(tried.description)));
        if tried.is_complete() {
            let tried = tried.slice(&train);
            lines.push(format!("Training score: {}", tried.counts()));
            lines.extend(failures(&tried));
        }
    }
    lines.join("\n")
}

fn failures(evaluation: &Evaluation) -> impl Iterator<Item = String> {
    evaluation.queries.iter().filter(|result| result.passes() == Some(false)).map(failure)
}

fn failure(result: &QueryResult) -> String {
    let wanted = if result.query.should_trigger == Some(true) { "should trigger" } else { "should not trigger" };
    let rival = result.outcomes().find(|outcome| matches!(outcome, Outcome::OtherSkill { .. }));
    let rival = rival.map(|outcome| format!("; Claude chose {outcome}")).unwrap_or_default();
    let tally = result.tally();
    format!("- {} ({wanted}; triggered in {} of {} runs{rival})", json!(result.query.text), tally.triggers, tally.runs)
}
