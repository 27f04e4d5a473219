//! The description optimizer: a model rewrites the description from its training failures, and held-out queries
//! choose among the rewrites.

mod feedback;
mod plan;
mod record;
mod selection;
mod split;

pub use plan::{MAX_ITERATIONS, OptimizerSettings, Plan};
pub use record::{Candidate, Ending, Optimization, Round};
pub use selection::{Decision, Difference};
pub use split::{InvalidSplit, Split};

use super::claude::{Runner, Stop};
use super::drafts::{Proposal, description_prompt, propose_description};
use super::trigger::{Evaluation, Outcome, Subject, check_access, measure};

/// A candidate's chances are checked after this many queries. It is not the number of workers, so that every machine
/// makes the same calls.
const BATCH_QUERIES: usize = 8;
/// After this many rewrites without one trigger, the queries are the likely cause, not the description.
const SILENT_REWRITES: usize = 3;

/// `on_round` sees the run once access is checked, and again before each round. If the run is cancelled or meets a
/// cap, the result holds what was found by then.
pub async fn optimize(
    runner: &Runner,
    subject: &Subject,
    plan: Plan,
    mut on_round: impl FnMut(&Optimization),
) -> Result<Optimization, Stop> {
    runner.plan(plan.most_calls());
    let mut run = Optimization {
        skill_name: subject.name().to_owned(),
        baseline: Evaluation::unmeasured(&subject.description, &plan.queries, &plan.settings.probes.models),
        plan,
        rounds: Vec::new(),
        ending: None,
        spending: runner.spending(),
    };
    run.ending = Some(match search(runner, subject, &mut run, &mut on_round).await {
        Ok(ending) => ending,
        Err(stop) if stop.is_requested() => Ending::Stopped(stop),
        Err(stop) => return Err(stop),
    });
    run.spending = runner.spending();
    Ok(run)
}

async fn search(
    runner: &Runner,
    subject: &Subject,
    run: &mut Optimization,
    on_round: &mut impl FnMut(&Optimization),
) -> Result<Ending, Stop> {
    let (queries, settings) = (&run.plan.queries, &run.plan.settings);
    let iterations = settings.iterations;
    check_access(runner, subject, queries, &settings.probes).await?;
    runner.stage("Measuring the baseline");
    on_round(run);
    measure(runner, subject, &settings.probes, &mut run.baseline, &Vec::from_iter(0..queries.len())).await?;
    if let (0, Some(Outcome::Unjudged { cause })) = (run.baseline.tally().runs, run.baseline.outcomes().next()) {
        return Err(Stop::Unusable(format!("no run of the baseline could be judged: {cause}")));
    }
    for iteration in 1..=iterations {
        run.spending = runner.spending();
        on_round(run);
        if run.plan.split.train.iter().all(|&index| run.best().queries[index].passes() == Some(true)) {
            return Ok(Ending::AllPassed { iteration });
        }
        let silent = run.candidates().filter(|(_, candidate)| candidate.evaluation.tally().triggers == 0).count();
        if run.baseline.tally().triggers == 0 && silent == SILENT_REWRITES && silent == run.candidates().count() {
            return Ok(Ending::NothingTriggered { iteration });
        }
        play_round(runner, subject, run, iteration).await?;
    }
    Ok(Ending::MaxIterations(iterations))
}

async fn play_round(runner: &Runner, subject: &Subject, run: &mut Optimization, iteration: usize) -> Result<(), Stop> {
    let stage = |doing| runner.stage(format!("Round {iteration} of {}: {doing}", run.plan.settings.iterations));
    stage("rewriting");
    let writer = run.plan.writer();
    let prompt = description_prompt(subject, &run.best().description, &feedback::feedback(run), &writer);
    let attempts = propose_description(runner, &writer, &prompt, Some(iteration)).await?;
    runner.advance(1);
    let (candidate, result) = match attempts.last().and_then(|attempt| attempt.result.clone().ok()) {
        Some(proposal) => {
            stage("measuring");
            let (candidate, result) = try_candidate(runner, subject, run, proposal).await;
            (Some(candidate), result)
        }
        None => (None, Ok(())),
    };
    let results = candidate.iter().flat_map(|candidate| &candidate.evaluation.queries);
    let skipped = run.plan.queries.len() - results.filter(|result| result.is_measured()).count();
    run.rounds.push(Round { iteration, prompt, attempts, candidate });
    result.inspect(|()| runner.advance(run.plan.settings.probes.most_probes(skipped)))
}

/// Measures a candidate until it has won or cannot win.
async fn try_candidate(
    runner: &Runner,
    subject: &Subject,
    run: &Optimization,
    proposal: Proposal,
) -> (Candidate, Result<(), Stop>) {
    let (plan, probes) = (&run.plan, &run.plan.settings.probes);
    let subject = subject.with_description(&proposal.description);
    let mut evaluation = Evaluation::unmeasured(&proposal.description, &plan.queries, &probes.models);
    let decide = |evaluation: &Evaluation| selection::decide(evaluation, run.best(), &run.baseline, plan);
    let mut result = Ok(());
    for batch in batches(run) {
        if result.is_ok() && (probes.is_exhaustive || decide(&evaluation).is_win()) {
            result = measure(runner, &subject, probes, &mut evaluation, &batch).await;
        }
    }
    let decision = match decide(&evaluation) {
        decision if decision.is_win() && !evaluation.slice(plan.split.selection()).is_complete() => {
            Decision::Unfinished
        }
        decision => decision,
    };
    (Candidate { proposal, evaluation, decision }, result)
}

/// The selection queries that the best description fails come first: a candidate most often loses on those.
/// Training queries come last, because only a winner needs them.
fn batches(run: &Optimization) -> Vec<Vec<usize>> {
    let split = &run.plan.split;
    if run.plan.settings.probes.is_exhaustive {
        return vec![Vec::from_iter(0..run.plan.queries.len())];
    }
    let (failing, rest): (Vec<_>, Vec<_>) =
        split.selection().iter().partition(|&&index| run.best().queries[index].passes() == Some(false));
    let selection = failing.chunks(BATCH_QUERIES).chain(rest.chunks(BATCH_QUERIES)).map(<[usize]>::to_vec);
    selection.chain((!split.test.is_empty()).then(|| split.train.clone())).collect()
}
