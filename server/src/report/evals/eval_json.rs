use serde_json::{Value, json};

use crate::evals::claude::{Spending, Stop};
use crate::evals::statistics::rounded;
use crate::evals::trigger::{Counts, Estimation, Evaluation, QueryResult, Tally};

pub(super) fn estimation_json(estimation: &Estimation) -> Value {
    let queries = estimation.queries.iter().map(|estimate| {
        json!({
            "query": estimate.query.text,
            "should_trigger": estimate.query.should_trigger,
            "score": rounded(estimate.score),
            "triggered": estimate.is_triggered,
            "pass": estimate.passes(),
            "words_for": estimate.words_for,
            "words_against": estimate.words_against,
            "winning_sibling": estimate.winning_sibling,
        })
    });
    json!({
        "source": "estimate",
        "skill": estimation.listing.name,
        "description": estimation.listing.description,
        "queries": Value::from_iter(queries),
        "summary": summary_json(estimation.counts()),
    })
}

pub(super) fn live_json(name: &str, evaluation: &Evaluation, spending: Spending, stop: Option<&Stop>) -> Value {
    let queries = evaluation.queries.iter().map(|result| {
        json!({
            "query": result.query.text,
            "should_trigger": result.query.should_trigger,
            "score": result.is_triggered().and(result.tally().rate()).map(rounded),
            "triggered": result.is_triggered(),
            "pass": result.passes(),
            "models": cells_json(evaluation, result),
        })
    });
    let mut summary = summary_json(evaluation.counts());
    summary["interval"] = json!(evaluation.counts().interval());
    summary["confusion"] = json!(evaluation.confusion(None));
    json!({
        "source": "live",
        "skill": name,
        "description": evaluation.description,
        "models": evaluation.models,
        "queries": Value::from_iter(queries),
        "summary": summary,
        "usage": spending,
        "stopped": stop.map(ToString::to_string),
    })
}

fn summary_json(counts: Counts) -> Value {
    let Counts { passed, failed, unjudged } = counts;
    json!({"passed": passed, "failed": failed, "unjudged": unjudged, "accuracy": counts.accuracy().map(rounded)})
}

pub(super) fn cells_json(evaluation: &Evaluation, result: &QueryResult) -> Value {
    by_model(evaluation, |model| {
        let outcomes = &result.cells[model].outcomes;
        let tally = Tally::of(outcomes);
        json!({
            "trigger_rate": tally.rate().map(rounded),
            "pass": result.passes_on(model),
            "triggers": tally.triggers,
            "runs": tally.runs,
            "errors": tally.errors,
            "outcomes": outcomes,
        })
    })
}

/// An object keyed by model. `value` gets the model's index.
pub(super) fn by_model(evaluation: &Evaluation, value: impl Fn(usize) -> Value) -> Value {
    evaluation.models.iter().enumerate().map(|(index, model)| (model.clone(), value(index))).collect()
}
