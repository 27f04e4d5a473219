use crate::evals::improve::{Round, Verdict};
use crate::report::page::Block;
use crate::report::scorecards::shortened;
use crate::report::{Page, unified_diff};
use crate::syntax::{prose, secrets};

/// How a round ended, for the progress of a run.
pub fn round_line(round: &Round) -> String {
    format!("{}. {}", heading(round), account(round))
}

pub(super) fn add_round(page: &mut Page, round: &Round, path: &str) {
    page.heading(2, heading(round));
    add_edit(page, round, path);
}

/// The score changes and the diff.
pub(super) fn add_edit(page: &mut Page, round: &Round, path: &str) {
    page.paragraph(account(round));
    let moves = round.moves.iter().map(|(dimension, [old, new])| format!("{}: {old} → {new}", dimension.title));
    let deltas = round.judges.0.iter().map(|delta| format!("{delta:+.1}"));
    let judges =
        (!round.judges.0.is_empty()).then(|| format!("The judges, before any run: {}", prose::listed(deltas, "and")));
    let failures = shortened(round.failed_tests.iter().map(|test| secrets::masked(test).into_owned()).collect());
    page.push(Block::List(moves.chain(judges).chain(failures).collect()));
    if let Some(diff) = diff(round, path) {
        page.paragraph(&round.rationale);
        page.push(Block::Code(diff));
    }
}

pub(super) fn diff(round: &Round, path: &str) -> Option<String> {
    round.texts.as_ref().map(|[before, after]| unified_diff(path, Some(before), after))
}

pub(super) fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Kept => "kept",
        Verdict::Proposed => "proposed",
        Verdict::RolledBack => "rolled back",
        Verdict::Refused => "refused",
        Verdict::Untrusted => "untrusted",
    }
}

fn heading(round: &Round) -> String {
    let commit = round.commit.as_ref().map(|commit| format!(" as {commit}")).unwrap_or_default();
    format!("Round {}, {}: {}{commit}", round.number, round.focus.title().to_lowercase(), word(round.verdict))
}

fn account(round: &Round) -> String {
    let scores =
        round.new_score.zip(round.gain()).map(|(new, gain)| format!("{:.1} → {new:.1} ({gain:+.1}).", round.old_score));
    let reason = prose::capitalised(secrets::masked(&round.reason).trim_end_matches('.'));
    let reason = (!reason.is_empty()).then(|| format!("{reason}."));
    let advice = (round.verdict == Verdict::Untrusted).then(|| "It was not applied, and is yours to judge.".to_owned());
    [scores, reason, advice].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
