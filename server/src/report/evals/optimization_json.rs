//! The optimizer's JSON, with the keys of agent-skill-description-optimizer.

use serde_json::{Value, json};

use super::eval_json::{by_model, cells_json};
use crate::evals::drafts::Attempt;
use crate::evals::optimizer::{Candidate, Optimization, Plan, Round};
use crate::evals::statistics::rounded;
use crate::evals::trigger::{Evaluation, QueryResult, Tally};
use crate::report::escape::masked_json;
use crate::syntax::secrets;

/// What `optimize` prints, and saves as `report.json`.
pub fn optimization_json(run: &Optimization, skill_path: &str) -> Value {
    let (plan, settings, best) = (&run.plan, &run.plan.settings, run.best());
    let score = |indices: &[usize]| (!indices.is_empty()).then(|| best.slice(indices).counts().to_string());
    let test = best.slice(&plan.split.test).mean_and_minimum();
    let last = run.candidates().next_back().map_or(&run.baseline, |(_, candidate)| &candidate.evaluation);
    let candidates = run.candidates().map(|(iteration, candidate)| history_row(run, iteration, Some(candidate)));
    masked_json(json!({
        "skill": run.skill_name,
        "skill_path": skill_path,
        "models": settings.probes.models,
        "improver": {"model": settings.improver_model, "effort": settings.improver_effort},
        "best_description": best.description,
        "baseline_description": run.baseline.description,
        "original_description": run.baseline.description,
        "final_description": last.description,
        "baseline_chars": run.baseline.description.chars().count(),
        "best_chars": best.description.chars().count(),
        "best_score": score(plan.split.selection()),
        "best_train_score": score(&plan.split.train),
        "best_test_score": score(&plan.split.test),
        "best_test_mean": test.map(|(mean, _)| mean),
        "best_test_min": test.map(|(_, minimum)| minimum),
        "best_interval": best.slice(plan.split.selection()).counts().interval(),
        "baseline_interval": run.baseline.slice(plan.split.selection()).counts().interval(),
        "best_against_baseline": run.difference(),
        "select_epsilon": settings.epsilon,
        "holdout": settings.holdout,
        "seed": settings.seed,
        "train_size": plan.split.train.len(),
        "test_size": plan.split.test.len(),
        "estimated_claude_calls": plan.most_probes() + settings.iterations,
        "usage": run.spending,
        "iterations_run": run.rounds.len(),
        "exit_reason": run.ending.as_ref().map(ToString::to_string),
        "improver_failed_iterations": Value::from_iter(run.rounds.iter().filter_map(failed_round)),
        "history": Value::from_iter([history_row(run, 0, None)].into_iter().chain(candidates)),
    }))
}

fn history_row(run: &Optimization, iteration: usize, candidate: Option<&Candidate>) -> Value {
    let evaluation = candidate.map_or(&run.baseline, |candidate| &candidate.evaluation);
    let split = &run.plan.split;
    let (train, test) = (evaluation.slice(&split.train), evaluation.slice(&split.test));
    let mut row = json!({
        "stage": if iteration == 0 { "baseline".to_owned() } else { format!("iter{iteration}") },
        "iteration": iteration,
        "description": evaluation.description,
        "rationale": candidate.map_or("", |candidate| &candidate.proposal.rationale),
        "chars": evaluation.description.chars().count(),
        "is_best": iteration == run.winner().map_or(0, |(iteration, _)| iteration),
        "pruned": candidate.is_some_and(Candidate::is_pruned),
        "reason": candidate.map(|candidate| candidate.decision.reason()),
        "full_mean": accuracy(evaluation).map(|(mean, _)| mean),
        "test_mean": accuracy(&test).map(|(mean, _)| mean),
        "test_min": accuracy(&test).map(|(_, minimum)| minimum),
    });
    for (side, part) in [("train", train), ("test", test)] {
        let counts = is_measured(&part).then(|| part.counts());
        row[format!("{side}_passed")] = json!(counts.map(|counts| counts.passed));
        row[format!("{side}_failed")] = json!(counts.map(|counts| counts.failed));
        row[format!("{side}_total")] = json!(counts.map(|counts| counts.judged()));
        row[format!("{side}_unjudged")] = json!(counts.map(|counts| counts.unjudged));
        row[format!("{side}_score")] = json!(counts.map(|counts| counts.to_string()));
        row[format!("{side}_results")] = part.queries.iter().map(|result| history_result(&part, result)).collect();
    }
    row
}

fn history_result(evaluation: &Evaluation, result: &QueryResult) -> Value {
    let Tally { triggers, runs, errors } = result.tally();
    json!({
        "index": result.index,
        "query": result.query.text,
        "should_trigger": result.query.should_trigger,
        "triggers": triggers,
        "runs": runs,
        "errors": errors,
        "pass": result.passes(),
        "models": by_model(evaluation, |model| {
            let tally = Tally::of(&result.cells[model].outcomes);
            json!({"triggers": tally.triggers, "runs": tally.runs})
        }),
    })
}

fn failed_round(round: &Round) -> Option<Value> {
    let error = |(index, attempt): (usize, &Attempt)| {
        let kind = attempt.result.as_ref().err()?;
        Some(json!({"attempt": index + 1, "kind": kind, "message": kind.to_string()}))
    };
    let errors: Vec<_> = round.attempts.iter().enumerate().map(error).collect::<Option<_>>()?;
    Some(json!({"iteration": round.iteration, "attempt_count": errors.len(), "errors": errors}))
}

fn is_measured(evaluation: &Evaluation) -> bool {
    !evaluation.queries.is_empty() && evaluation.is_complete()
}

/// The mean and the minimum. Both are zero where nothing was judged, and missing where something was not measured.
fn accuracy(evaluation: &Evaluation) -> Option<(f64, f64)> {
    is_measured(evaluation).then(|| evaluation.mean_and_minimum().unwrap_or_default())
}

/// The artifact folder's files, `report.json` aside, by name.
pub fn optimization_artifacts(run: &Optimization) -> Vec<(String, String)> {
    let pretty = |value| format!("{:#}\n", masked_json(value));
    let mut files = vec![("baseline.json".to_owned(), pretty(evaluation_file(&run.baseline)))];
    for round in &run.rounds {
        let name = |suffix| format!("iter{}_{suffix}", round.iteration);
        files.push((name("prompt.txt"), secrets::masked(&round.prompt).into_owned()));
        let mut add = |suffix, value: Value| files.push((name(suffix), pretty(value)));
        for (attempt, suffix) in round.attempts.iter().zip(["improve.json", "improve_retry.json"]) {
            add(suffix, json!({"raw_output": attempt.raw_answers, "error": attempt.result.as_ref().err()}));
        }
        if let Some(candidate) = &round.candidate {
            add("proposal.json", json!(candidate.proposal));
            add("eval.json", evaluation_file(&candidate.evaluation));
        }
    }
    files
}

fn evaluation_file(evaluation: &Evaluation) -> Value {
    let accuracies = evaluation.accuracies();
    let per_query = evaluation.queries.iter().map(|result| {
        json!({
            "index": result.index,
            "query": result.query.text,
            "should_trigger": result.query.should_trigger,
            "all_pass": result.passes(),
            "models": cells_json(evaluation, result),
        })
    });
    json!({
        "description": evaluation.description,
        "per_model_accuracy": by_model(evaluation, |model| {
            json!(accuracies[model].filter(|_| evaluation.is_complete()).map(rounded))
        }),
        "mean_accuracy": accuracy(evaluation).map(|(mean, _)| mean),
        "min_accuracy": accuracy(evaluation).map(|(_, minimum)| minimum),
        "errors": evaluation.tally().errors,
        "unjudged": evaluation.counts().unjudged,
        "score_valid": evaluation.is_complete() && evaluation.mean_and_minimum().is_some(),
        "confusion": evaluation.confusion(None),
        "per_model_confusion": by_model(evaluation, |model| json!(evaluation.confusion(Some(model)))),
        "per_query": Value::from_iter(per_query),
    })
}

/// What `optimize --dry-run` prints.
pub fn plan_json(skill_name: &str, plan: &Plan) -> Value {
    let settings = &plan.settings;
    json!({
        "dry_run": true,
        "skill": skill_name,
        "queries": plan.queries.len(),
        "train_size": plan.split.train.len(),
        "test_size": plan.split.test.len(),
        "holdout": settings.holdout,
        "seed": settings.seed,
        "models": settings.probes.models,
        "improver_model": settings.improver_model,
        "improver_effort": settings.improver_effort,
        "repeats": settings.probes.repeats,
        "iterations": settings.iterations,
        "threshold": settings.probes.threshold,
        "estimated_eval_calls": plan.most_probes(),
        "estimated_improver_calls": settings.iterations,
        "estimated_claude_calls": plan.most_probes() + settings.iterations,
    })
}
