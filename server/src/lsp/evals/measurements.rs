//! The jobs that measure triggering: a live eval, and the optimizer.

use std::path::PathBuf;

use anyhow::Result;

use super::offer::offer_description;
use super::{Live, LiveResult, eval_report};
use crate::evals::claude::Runner;
use crate::evals::optimizer::{self, Plan};
use crate::evals::set::Query;
use crate::evals::trigger::{self, Subject};
use crate::lsp::commands::report;
use crate::lsp::jobs::Job;
use crate::report::evals::{EvalReport, OptimizationReport, optimization_json};

/// `set` is missing for a query that is tried by itself, which leaves no diagnostics.
pub(super) async fn evaluate(
    job: Job,
    live: Live,
    (subject, (set, queries)): (Subject, (Option<PathBuf>, Vec<Query>)),
) -> Result<()> {
    let settings = live.options.probes();
    let most_calls = settings.most_calls(queries.len());
    let question = format!("Test {} {}?", subject.name(), scope(queries.len(), &settings.models));
    let calls = async move |runner: &Runner| {
        let evaluation = trigger::evaluate(runner, &subject, &queries, &settings).await?;
        let report = EvalReport::of_live(subject.name(), &evaluation, runner.spending(), runner.stop().as_ref());
        Ok((evaluation, eval_report(&report)))
    };
    let (evaluation, report) = live.call_if_allowed(&job, question, most_calls, calls).await?;
    if let Some(set) = set {
        LiveResult::new(&live.inputs.skill, set, &evaluation).record(&job.session);
    }
    job.report(report).await;
    Ok(())
}

pub(super) fn plan(live: &Live) -> Result<(Subject, PathBuf, Plan)> {
    let (subject, set) = (live.subject()?, live.inputs.set()?);
    Ok((subject, set.path, Plan::new(set.queries, live.options.optimizer())?))
}

pub(super) async fn optimize(job: Job, live: Live, (subject, set, plan): (Subject, PathBuf, Plan)) -> Result<()> {
    let (skill, most_calls) = (&live.inputs.skill, plan.most_calls());
    let scope = scope(plan.queries.len(), &plan.settings.probes.models);
    let question = format!("Optimize the description of {} {scope}?", skill.name());
    let calls = async move |runner: &Runner| optimizer::optimize(runner, &subject, plan, |_| {}).await;
    let run = live.call_if_allowed(&job, question, most_calls, calls).await?;

    LiveResult::new(skill, set.clone(), &run.baseline).record(&job.session);
    let page = OptimizationReport::new(&run, None);
    let json = optimization_json(&run, &job.session.setup().shown(skill.location().directory()));
    job.report(report(page.title(), page.markdown(), json)).await;
    let Some((_, winner)) = run.winner() else { return Ok(()) };
    if offer_description(&job, &live, &winner.proposal.description, &page.verdict()).await? {
        LiveResult::new(skill, set, &winner.evaluation).record(&job.session);
    }
    Ok(())
}

fn scope(queries: usize, models: &[String]) -> String {
    format!("with {queries} {} on {}", if queries == 1 { "query" } else { "queries" }, models.join(", "))
}
