//! The report of `compare` and `compareSkill`. This file holds the wording that the page and the JSON share.

mod json;
mod page;

pub use json::json;
pub(super) use page::breaking;
pub use page::page;

use super::scorecards::main_evidence;
use crate::scoring::compare::{Cause, Comparison, Label, Row};
use crate::syntax::{prose, secrets};

/// Of each side of a hunk, this many lines are shown.
const HUNK_LINES_SHOWN: usize = 6;
const HUNK_LINE_BYTES: usize = 200;

/// The skill's name, or both names of two different skills.
fn name(comparison: &Comparison) -> String {
    let [a, b] =
        [comparison.a, comparison.b.unwrap_or(comparison.a)].map(|state| prose::excerpt(state.analysis.skill.name()));
    if comparison.assessment.is_some() { b } else { format!("{a} and {b}") }
}

fn direction(row: &Row) -> Option<&'static str> {
    let words = if row.a.is_check() { ["Regressed", "Same", "Fixed"] } else { ["Worse", "Same", "Better"] };
    row.delta.map(|delta| words[(delta.signum() + 1) as usize])
}

/// "+2" for a criterion, and "Fixed" for a checkpoint.
fn movement(row: &Row) -> String {
    match row.delta {
        _ if row.a.is_check() => direction(row).unwrap_or_default().to_owned(),
        Some(delta) => signed(delta.into()),
        None => String::new(),
    }
}

fn signed(delta: i64) -> String {
    if delta == 0 { "0".to_owned() } else { format!("{delta:+}") }
}

/// The main driver of a row.
fn driver(comparison: &Comparison, row: &Row) -> String {
    match (row.causes.first(), row.own_score) {
        (Some(cause), _) => cause.to_string(),
        (None, Some(own)) => {
            format!("A's score is kept: B scores {own} alone, with no fault or credit to explain the change")
        }
        _ if comparison.b.is_none() => main_evidence(&row.a),
        _ if row.a.score().is_none() && row.b.score().is_some() => format!("newly scored: {}", main_evidence(&row.b)),
        _ => main_evidence(&row.b),
    }
}

/// The part of a cause's hunk around its evidence. Of a whole other file only the size is given.
fn patch(comparison: &Comparison, cause: &Cause) -> String {
    let hunk = &comparison.hunks[cause.hunk];
    let mut lines = vec![format!("{} {}", hunk.file, hunk.header())];
    let is_shown = cause.is_in_hunk || hunk.file.eq_ignore_ascii_case("SKILL.md");
    for (side, sign) in ["-", "+"].into_iter().enumerate().filter(|_| is_shown) {
        let is_own_side = cause.is_in_hunk && side == usize::from(cause.is_added);
        let at = cause
            .evidence
            .line
            .filter(|_| is_own_side)
            .map_or(0, |line| line.saturating_sub(hunk.rows[side].start + 1));
        let all = &hunk.lines[side];
        let start = at.saturating_sub(2).min(all.len().saturating_sub(HUNK_LINES_SHOWN));
        let end = all.len().min(start + HUNK_LINES_SHOWN);
        let skipped = |count: usize| (count > 0).then(|| format!("{sign} … ({count} more)"));
        lines.extend(skipped(start));
        lines.extend(all[start..end].iter().map(|line| {
            let shown = prose::after(line, 0, HUNK_LINE_BYTES);
            format!("{sign} {shown}{}", if shown.len() < line.len() { "…" } else { "" })
        }));
        lines.extend(skipped(all.len() - end));
    }
    secrets::masked(&lines.join("\n")).into_owned()
}

/// For two different skills: which is stronger overall, and where.
fn stronger(comparison: &Comparison) -> Option<String> {
    comparison.assessment.is_none().then(|| {
        let [a, b] = comparison.averages();
        let overall = match a.total_cmp(&b) {
            std::cmp::Ordering::Greater => "A is stronger overall.",
            std::cmp::Ordering::Less => "B is stronger overall.",
            std::cmp::Ordering::Equal => "Neither is stronger overall.",
        };
        let leads = [("A", 1), ("B", -1)].map(|(side, sign)| {
            let is_ahead = |row: &&Row| row.a.score().zip(row.b.score()).is_some_and(|(a, b)| a.cmp(&b) as i32 == sign);
            let titles = prose::listed(comparison.criteria().filter(is_ahead).map(|row| row.a.definition.title), "and");
            if titles.is_empty() { titles } else { format!(" {side} leads in {titles}.") }
        });
        format!("{overall}{}", leads.concat())
    })
}

fn caveats(comparison: &Comparison) -> Vec<&'static str> {
    let states = || [Some(comparison.a), comparison.b].into_iter().flatten();
    let differs_in_no_line = !comparison.hunks.is_empty()
        && comparison.hunks.iter().all(|hunk| hunk.rows.iter().all(|rows| rows.is_empty()));
    let caveats = [
        (true, "Behaviour was not measured: these are static scores of the files. `skill-lsp bench` runs real tasks."),
        (
            comparison.is_description_only,
            "Only the description changed, so expect little movement. Trigger accuracy was not measured.",
        ),
        (
            comparison.label() == Some(Label::Transformed),
            "The skill was restructured, so its criteria are shown side by side, without deltas.",
        ),
        (
            comparison.rows.iter().any(|row| row.inflation.is_some()),
            "Inflated gains are shown in the scores, but count as none in the net assessment.",
        ),
        (
            comparison.rows.iter().any(|row| row.a.is_unmeasured() || row.b.is_unmeasured()),
            "Signals that know only English left some items unmeasured. Averages cover what both states have.",
        ),
        (states().any(|state| state.has_unknown_evals), "Packaging drops `evals/`, so evals were not compared."),
        (
            differs_in_no_line,
            "No line of text differs: only line endings, a byte order mark, or empty or binary files.",
        ),
    ];
    caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect()
}
