use serde_json::{Value, json};

use super::rounds::diff;
use super::{patch, totals, warnings};
use crate::evals::improve::{Ending, Improvement, Round, Verdict, edit_kind, priorities, related};
use crate::report::escape::masked_json;
use crate::report::scorecards::item_json;
use crate::report::unified_diff;
use crate::scoring::scorecards::{Scorecard, rounded};
use crate::workspace::ratchet::Destination;

pub fn improvement_json(improvement: &Improvement, path: &str) -> Value {
    let ([before, after], [original, result]) = (totals(improvement), &improvement.texts);
    let ([agreed, judged], [dry_runs, evaluations]) = (improvement.agreement(), improvement.dry_runs());
    let (ending, error) = match &improvement.ending {
        Ending::Plateau => ("plateau", None),
        Ending::MostRounds => ("max_rounds", None),
        Ending::NothingLeft => ("nothing_left", None),
        Ending::Declined => ("declined", None),
        Ending::Stopped(stop) => ("stopped", Some(stop.to_string())),
    };
    let (branch, backup) = match &improvement.destination {
        Some(Destination::Branch(branch)) => (Some(branch), None),
        Some(Destination::Backup(backup)) => (None, Some(backup.to_string_lossy())),
        None => (None, None),
    };
    let scores = improvement.scorecards[1].items.iter().map(|item| (item.definition.id, item.score()));
    let change = if improvement.trigger_change.is_some() { "breaking" } else { "compatible" };
    let test_prompts = improvement
        .test_prompts
        .as_ref()
        .map(|set| json!({"path": set.path.to_string_lossy(), "drafted": set.is_drafted, "prompts": set.prompts}));
    let suggestions = improvement.suggestions.iter().map(|suggestion| {
        let patch = patch(improvement, suggestion, path);
        json!({"dimension": suggestion.dimension.id, "rule": suggestion.rule, "title": suggestion.fix.title, "patch": patch})
    });
    masked_json(json!({
        "path": path,
        "name": improvement.name,
        "kind": improvement.kind,
        "mode": improvement.mode,
        "warnings": warnings(improvement),
        "diagnosis": diagnosis_json(&improvement.scorecards[0]),
        "test_prompts": test_prompts,
        "rounds": Vec::from_iter(improvement.rounds.iter().map(|round| round_json(round, path))),
        "suggestions": Vec::from_iter(suggestions),
        "before": before,
        "after": after,
        "scores_after": Value::from_iter(scores),
        "kept": improvement.count(Verdict::Kept),
        "rolled_back": improvement.count(Verdict::RolledBack),
        "judge_agreement": {"agreed": agreed, "judged": judged},
        "dry_run_ratio": rounded(dry_runs as f64 / evaluations as f64, 2),
        "change": improvement.is_changed().then_some(change),
        "trigger_change": improvement.trigger_change,
        "limitations": Vec::from_iter(improvement.limitations().iter().map(|dimension| dimension.id)),
        "regression": improvement.regression,
        "exit_reason": ending,
        "error": error,
        "diff": if improvement.is_changed() { unified_diff(path, Some(original), result) } else { String::new() },
        "branch": branch,
        "backup": backup,
        "log": improvement.log.as_ref().map(|log| log.to_string_lossy()),
        "usage": improvement.spending,
    }))
}

pub(super) fn round_json(round: &Round, path: &str) -> Value {
    let moves = round.moves.iter().map(|(dimension, scores)| (dimension.id, json!(scores)));
    masked_json(json!({
        "round": round.number,
        "focus": round.focus.ids(),
        "status": round.verdict,
        "reason": round.reason,
        "rationale": round.rationale,
        "old_score": round.old_score,
        "new_score": round.new_score,
        "moves": Value::from_iter(moves),
        "judge_deltas": round.judges,
        "eval_mode": round.eval_mode(),
        "failed_tests": round.failed_tests,
        "trigger_change": round.trigger_change,
        "commit": round.commit,
        "diff": diff(round, path),
    }))
}

fn diagnosis_json(scorecard: &Scorecard) -> Value {
    let priorities = priorities(scorecard).into_iter().map(|item| {
        let related = Vec::from_iter(related(scorecard, item).iter().map(|other| other.definition.id));
        json!({"id": item.definition.id, "edit": edit_kind(item.definition), "related": related})
    });
    let items = Vec::from_iter(scorecard.items.iter().map(item_json));
    json!({"neutrality": scorecard.neutrality, "items": items, "priorities": Vec::from_iter(priorities)})
}
