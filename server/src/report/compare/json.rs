use serde_json::{Value, json};

use super::{caveats, direction, driver, movement, name, patch, stronger};
use crate::report::scorecards::{item_json, main_evidence, score_text};
use crate::scoring::compare::{Cause, Comparison, Label, Row, State};
use crate::scoring::scorecards::rounded;

pub fn json(comparison: &Comparison) -> Value {
    let (a, b, rows) = (comparison.a, comparison.b, &comparison.rows);
    let title = |row: usize| rows[row].a.definition.title;
    let change = |row: usize| if rows[row].a.is_check() { json!(movement(&rows[row])) } else { json!(rows[row].delta) };
    let regressions = comparison.regressions.iter().map(|regression| {
        let row = &rows[regression.row];
        json!({
            "dimension_or_gate": title(regression.row), "id": regression.item.id,
            "state_a": score(row, 0), "state_b": score(row, 1), "delta_or_change": change(regression.row),
            "cause": regression.cause.to_string(), "hunk": hunk(comparison, &regression.cause),
            "severity": regression.severity, "tradeoff": regression.is_trade_off,
        })
    });
    let improvements = comparison.improvements.iter().map(|improvement| {
        let inflation = rows[improvement.row].inflation;
        json!({
            "dimension_or_gate": title(improvement.row), "delta_or_change": change(improvement.row),
            "driver": improvement.driver.to_string(), "hunk": hunk(comparison, &improvement.driver),
            "genuine": inflation.is_none(), "inflation": inflation,
        })
    });
    let trade_offs = comparison.trade_offs.iter().map(|trade_off| {
        let side = |row: usize| json!({"dimension": title(row), "delta": rows[row].delta});
        json!({"gain": side(trade_off.gain), "loss": side(trade_off.loss), "cause": trade_off.cause.to_string(), "verdict": trade_off.verdict})
    });
    let gaps = comparison.gaps().into_iter().map(|item| {
        let gap = item.score().filter(|_| !item.is_check()).map(|score| 10 - score);
        json!({"dimension_or_gate": item.definition.title, "gap": gap, "evidence": main_evidence(item), "fix": item.definition.fix})
    });
    let mut changed_files: Vec<_> = comparison.hunks.iter().map(|hunk| &hunk.file).collect();
    changed_files.dedup();
    json!({
        "compared": {
            "skill": name(comparison), "state_a": a.label, "state_b": b.map_or("the standard", |b| &b.label),
            "net_assessment": comparison.label(), "changed_files": changed_files,
        },
        "summary": summary(comparison),
        "grade": {"state_a": grade(a), "state_b": b.map(grade)},
        "trigger_change": comparison.triggers,
        "inventory": {"state_a": a.inventory(), "state_b": b.map(State::inventory)},
        "dimension_scores": comparison.criteria().map(|row| row_json(comparison, row)).collect::<Vec<_>>(),
        "gate_changes": comparison.gates().map(|row| row_json(comparison, row)).collect::<Vec<_>>(),
        "regressions": regressions.collect::<Vec<_>>(),
        "top_improvements": improvements.collect::<Vec<_>>(),
        "tradeoffs": trade_offs.collect::<Vec<_>>(),
        "removed": comparison.removed,
        "gaps": gaps.collect::<Vec<_>>(),
        "recommendation": comparison.recommendation(),
        "caveats": caveats(comparison),
    })
}

fn summary(comparison: &Comparison) -> Value {
    let [a, b] = comparison.averages();
    let has_deltas = comparison.has_deltas();
    let versions = |count: usize| if comparison.b.is_some() { count } else { 0 };
    let passed = |side| comparison.gates().filter(|row| score(row, side) == "PASS").count();
    json!({
        "mode": match (comparison.b, comparison.assessment) {
            (None, _) => "against-standard",
            (_, None) => "different-skills",
            _ => "version",
        },
        "net_assessment": comparison.label(),
        "minor": comparison.assessment.is_some_and(|assessment| assessment.is_minor),
        "transformed": comparison.label() == Some(Label::Transformed),
        "breaking": comparison.triggers.is_some(),
        "average_a": rounded(a, 2), "average_b": rounded(b, 2), "average_delta": has_deltas.then(|| rounded(b - a, 2)),
        "dimensions_improved": versions(comparison.criteria().filter(|row| row.has_risen()).count()),
        "dimensions_regressed": comparison.criteria().filter(|row| row.has_fallen()).count(),
        "dimensions_unchanged": comparison.criteria().filter(|row| row.delta == Some(0)).count(),
        "gates_passed_a": passed(0), "gates_passed_b": passed(1),
        "gate_regressions": comparison.gates().filter(|row| row.has_fallen()).count(),
        "stronger": stronger(comparison),
    })
}

fn row_json(comparison: &Comparison, row: &Row) -> Value {
    let (definition, is_gate) = (row.a.definition, row.a.is_check());
    let details = [&row.a, &row.b].map(|item| {
        let full = item_json(item);
        json!({"status": full["status"], "source": full["source"], "evidence": full["evidence"]})
    });
    let mut value = json!({
        if is_gate { "gate" } else { "dimension" }: definition.title, "id": definition.id,
        "state_a": score(row, 0), "state_b": score(row, 1),
        if is_gate { "change" } else { "direction" }: direction(row),
        "evidence": driver(comparison, row), "detail_a": details[0], "detail_b": comparison.b.map(|_| &details[1]),
    });
    if !is_gate {
        value["delta"] = json!(row.delta);
    }
    value
}

/// A number, `PASS`, `FAIL` or null.
fn score(row: &Row, side: usize) -> Value {
    let item = [&row.a, &row.b][side];
    if item.is_check() { json!(item.score().map(|_| score_text(item))) } else { json!(item.score()) }
}

fn grade(state: &State) -> Value {
    json!(state.analysis.score().map(|score| json!({"score": score.total(), "grade": score.grade()})))
}

fn hunk(comparison: &Comparison, cause: &Cause) -> Value {
    let hunk = &comparison.hunks[cause.hunk];
    json!({
        "file": hunk.file, "header": hunk.header(), "section": cause.section,
        "exact": cause.is_in_hunk, "patch": patch(comparison, cause),
    })
}
