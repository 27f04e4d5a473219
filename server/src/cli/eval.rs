use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::live::{INTERRUPTED, LimitArguments, ProbeArguments, print_dry_run, run_job, share};
use super::{FINDINGS, print_report};
use crate::evals::claude::{Installation, Stop};
use crate::evals::set::{EvalSet, Query, find_eval_set};
use crate::evals::trigger::{self, Counts, Subject};
use crate::report::Format;
use crate::report::evals::EvalReport;
use crate::skill::Skill;
use crate::workspace::load_skill;

#[derive(Args, Debug)]
#[command(mut_group("ProbeArguments", |group| group.requires("live")))]
#[command(mut_group("LimitArguments", |group| group.requires("live")))]
pub(super) struct Arguments {
    /// A SKILL.md or its folder
    skill: PathBuf,
    /// Queries in JSON or YAML [default: the set found in the skill's folder]
    #[arg(long, value_name = "FILE")]
    eval_set: Option<PathBuf>,
    /// Try one request instead of a set. Repeatable
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["eval_set", "min_accuracy"], allow_hyphen_values = true)]
    query: Vec<String>,
    /// Exit with 1 if a smaller share of the queries passes [default: 1 with --live, 0 for an estimate]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_accuracy: Option<f64>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Ask Claude, through your logged-in claude program, instead of estimating
    #[arg(long)]
    live: bool,
    #[command(flatten, next_help_heading = "With --live")]
    probes: ProbeArguments,
    #[command(flatten)]
    limits: LimitArguments,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // First, because a skill that nothing can trigger has no use for an eval set.
    let subject = Subject::new(Arc::new(load_skill(&arguments.skill)?))?;
    let queries = queries(arguments, subject.original())?;
    if arguments.live {
        return run_live(arguments, &arguments.probes.add_competitors(subject), &queries);
    }
    let estimation = trigger::estimate(subject.original(), &queries)?;
    print_report(EvalReport::of_estimate(&estimation).to_format(arguments.format), arguments.format)?;
    Ok(gate(estimation.counts(), arguments.min_accuracy.unwrap_or(0.0)))
}

fn run_live(arguments: &Arguments, subject: &Subject, queries: &[Query]) -> anyhow::Result<ExitCode> {
    let (installation, settings) = (Installation::find(None)?, arguments.probes.settings());
    if arguments.probes.dry_run {
        let calls = settings.most_calls(queries.len());
        let sentence = format!("A live eval would make at most {calls} calls, retries aside.");
        print_dry_run(&sentence, &[("queries", queries.len())], calls, arguments.format)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (evaluation, spending, stop) = run_job(installation, &arguments.limits, async |runner, _| {
        let evaluation = trigger::evaluate(runner, subject, queries, &settings).await?;
        Ok((evaluation, runner.spending(), runner.stop()))
    })?;
    let report = EvalReport::of_live(subject.name(), &evaluation, spending, stop.as_ref());
    print_report(report.to_format(arguments.format), arguments.format)?;
    let results = evaluation.queries.iter();
    let unjudged = results.filter(|result| result.cells.iter().any(|cell| cell.is_triggered.is_none())).count();
    match stop {
        Some(Stop::Cancelled) => Ok(ExitCode::from(INTERRUPTED)),
        Some(stop) => {
            bail!("{stop}, with {unjudged} of {} queries unjudged; the next run carries on from here", queries.len())
        }
        None if unjudged > 0 => bail!("{unjudged} of {} queries could not be judged", queries.len()),
        None => Ok(gate(evaluation.counts(), arguments.min_accuracy.unwrap_or(1.0))),
    }
}

fn queries(arguments: &Arguments, skill: &Skill) -> anyhow::Result<Vec<Query>> {
    ensure!(arguments.query.iter().all(|text| !text.trim().is_empty()), "--query is empty");
    match &arguments.eval_set {
        Some(path) => Ok(EvalSet::read(path)?.queries),
        None if !arguments.query.is_empty() => Ok(arguments.query.iter().map(|text| Query::new(text, None)).collect()),
        None => find_eval_set(skill.location().directory())?.map(|set| set.queries).with_context(|| {
            format!(
                "`{}` has no eval set. Try one request with --query, or save a list such as \
                 [{{\"query\": \"…\", \"should_trigger\": true}}] as evals/triggers.json in its folder",
                skill.name(),
            )
        }),
    }
}

fn gate(counts: Counts, least_accuracy: f64) -> ExitCode {
    if counts.accuracy().is_some_and(|accuracy| accuracy < least_accuracy) {
        FINDINGS.into()
    } else {
        ExitCode::SUCCESS
    }
}
