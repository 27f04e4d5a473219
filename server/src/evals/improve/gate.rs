//! Decides whether an edit has proved itself. The first objection settles it, and spares the calls for the rest.

use anyhow::Result;

use super::record::are_too_many;
use super::scored::Scored;
use super::trials::{Results, TaskResults, Trials, runs_alike};
use super::{Focus, Plan, Round, Verdict};
use crate::evals::claude::Runner;
use crate::evals::judges::judge_pair;
use crate::syntax::prose::counted;

/// One text with all that is known of it.
pub(super) struct Tested {
    pub scored: Scored,
    pub results: Results,
}

/// Completes the new text's scores and the round's evidence. The verdict is `Proposed` if the edit passes.
/// `dry_runs` counts the evaluations before this one.
pub(super) async fn try_edit(
    (runner, plan, trials): (&Runner, &Plan, &mut Trials<'_>),
    [old, new]: [&mut Tested; 2],
    dry_runs: [usize; 2],
    round: &mut Round,
) -> Result<(Verdict, String)> {
    let versions = [&old.scored, &new.scored].map(|scored| (scored.skill(), &scored.scorecard));
    (new.scored.scorecard, round.judges) = judge_pair(runner, &plan.panel(), versions, &plan.bundled_tests()).await?;

    let triggering = trials.triggering((old.scored.skill(), &mut old.results), (new.scored.skill(), &mut new.results));
    let triggering = triggering.await?.unwrap_or_default();
    if !triggering.failing.is_empty() {
        round.is_real = true;
        round.failed_tests.extend(triggering.failing.iter().map(|query| {
            let fault = if query.should_trigger == Some(true) { "No longer triggers" } else { "Now triggers" };
            format!("{fault}: {}", query.text)
        }));
        let missed = triggering.failing.iter().filter(|query| query.should_trigger == Some(true)).count();
        let unwanted = triggering.failing.len() - missed;
        let reason =
            format!("it triggers worse on the held-out prompts: {missed} newly missed, {unwanted} newly unwanted");
        return Ok((Verdict::RolledBack, reason));
    }

    new.results.tasks = trials.tasks((old.scored.skill(), &old.results), &mut new.scored).await?;
    round.is_real = new.results.tasks.is_some();
    round.failed_tests.extend(new.results.tasks.iter().flat_map(|tasks| tasks.lost_checks.clone()));
    if let Some(objection) = objection(round, &old.scored, &new.scored, new.results.tasks.as_ref()) {
        return Ok(objection);
    }
    if triggering.unjudged > 0 {
        return Ok((
            Verdict::Untrusted,
            format!("{} could not be judged", counted(triggering.unjudged, "trigger probe")),
        ));
    }
    let [dry, all] = [dry_runs[0] + usize::from(!round.is_real), dry_runs[1] + 1];
    if are_too_many([dry, all]) {
        return Ok((Verdict::Untrusted, format!("{dry} of {all} evaluations had no real run, which is over 30%")));
    }

    if plan.regression.is_some() && !runs_alike(old.scored.skill(), new.scored.skill()) {
        let Some(regression) = trials.regression(new.scored.skill()).await? else {
            return Ok((Verdict::Untrusted, "no run of the regression evals completed".to_owned()));
        };
        if !regression.lost.is_empty() {
            let reason = format!("it fails {} of the regression evals", counted(regression.lost.len(), "check"));
            round.failed_tests = regression.lost;
            return Ok((Verdict::RolledBack, reason));
        }
    }
    Ok((Verdict::Proposed, proof(round, &old.scored, new)))
}

/// From the scores, the judges and the held-out tasks.
fn objection(round: &Round, old: &Scored, new: &Scored, tasks: Option<&TaskResults>) -> Option<(Verdict, String)> {
    let rolled_back = |reason| Some((Verdict::RolledBack, reason));
    if let Some(TaskResults { against_no_skill, against_previous, lost_checks, .. }) = tasks {
        if !lost_checks.is_empty() {
            return rolled_back(format!(
                "it fails {} that passed before",
                counted(lost_checks.len(), "held-out check")
            ));
        }
        if against_previous.lost > against_previous.won {
            return rolled_back(format!("its results are worse than the previous version's: {against_previous}"));
        }
        if against_no_skill.won <= against_no_skill.lost {
            return rolled_back(format!("its results are no better than with no skill: {against_no_skill}"));
        }
    }
    if new.runtime_hits() > old.runtime_hits() {
        return rolled_back("it ties the skill to one product".to_owned());
    }
    let gain = new.gain_over(old);
    // The scan is outside the score, so a round on it must gain there and lose nothing in the total.
    let has_gained = match round.focus {
        Focus::Neutrality => gain >= 0.0 && new.runtime_hits() < old.runtime_hits(),
        _ => gain > 0.0,
    };
    let is_settled_by_runs = tasks.is_some_and(|tasks| tasks.against_previous.won > tasks.against_previous.lost);
    if !(round.judges.are_agreed() || has_gained && is_settled_by_runs) {
        let fault = if round.judges.0.len() < 2 { "fewer than two judges answered" } else { "the judges disagree" };
        return Some((Verdict::Untrusted, format!("{fault}, and the runs do not settle it")));
    }
    match () {
        () if !has_gained && gain < 0.0 => rolled_back("it scores lower".to_owned()),
        () if !has_gained && matches!(round.focus, Focus::Neutrality) => rolled_back("it removes no hit".to_owned()),
        () if !has_gained => rolled_back("it scores the same, and a tie is no gain".to_owned()),
        () => tasks.is_none().then(|| (Verdict::Untrusted, "the held-out tasks did not all complete".to_owned())),
    }
}

fn proof(round: &Round, old: &Scored, new: &Tested) -> String {
    let hits = matches!(round.focus, Focus::Neutrality)
        .then(|| format!("runtime_warn={}, down from {}", new.scored.runtime_hits(), old.runtime_hits()));
    let judges =
        if round.judges.are_agreed() { "two judges agree" } else { "the judges disagree, and the runs settle it" };
    let runs = new.results.tasks.as_ref().map(|tasks| match tasks.against_previous.tasks() {
        0 => "the body is unchanged, and no held-out prompt triggers worse".to_owned(),
        _ => format!("on the held-out tasks it {} against the previous version", tasks.against_previous),
    });
    hits.into_iter().chain([judges.to_owned()]).chain(runs).collect::<Vec<_>>().join("; ")
}
