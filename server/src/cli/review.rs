//! `rate --judge` and `rate --live`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{ArgGroup, Args};
use futures::{StreamExt, stream};

use super::batch::{self, Selection};
use super::live::{INTERRUPTED, LimitArguments, count, print_dry_run, run_job};
use super::task_arguments::{CallArguments, TaskArguments};
use super::{FAILURE, exit_status, note, print, print_page, report_error};
use crate::evals::claude::{Installation, Stop};
use crate::evals::judges::{Panel, Review, review};
use crate::evals::tasks;
use crate::report::evals::{review_json, review_page, save_benchmark, spending_line};
use crate::report::{Format, Page};
use crate::scoring::scorecards::ScorecardKind;
use crate::workspace::absolute;

#[derive(Args, Debug)]
#[command(next_help_heading = "Asking Claude, through your logged-in claude program")]
#[command(group = ArgGroup::new("asks").args(["judge", "live"]).multiple(true))]
#[command(mut_group("CallArguments", |group| group.requires("asks")))]
#[command(mut_group("LimitArguments", |group| group.requires("asks")))]
#[command(mut_group("TaskArguments", |group| group.requires("live")))]
pub(super) struct ReviewArguments {
    /// Have independent judges score what the files cannot settle
    #[arg(long)]
    judge: bool,
    /// The number of judges
    #[arg(long, value_name = "N", default_value_t = Panel::USUAL_JUDGES, value_parser = count(), requires = "judge")]
    judges: usize,
    /// Run the skill's tasks with it and without it, and score what needs a run
    #[arg(long)]
    live: bool,
    /// Save the runs under this folder, as `bench` does
    #[arg(long, value_name = "FOLDER", requires = "live")]
    out: Option<PathBuf>,
    #[command(flatten)]
    calls: CallArguments,
    #[command(flatten)]
    tasks: TaskArguments,
    #[command(flatten)]
    limits: LimitArguments,
}

impl ReviewArguments {
    pub fn is_asked_for(&self) -> bool {
        self.judge || self.live
    }
}

pub(super) fn run(
    arguments: &ReviewArguments,
    selection: &Selection,
    kind: ScorecardKind,
    format: Format,
) -> Result<ExitCode> {
    let installation = Installation::find(None)?;
    let batch = batch::run(selection, |analysis, path| {
        let (model, timeout) = (arguments.calls.model.clone(), arguments.calls.timeout());
        let panel = arguments.judge.then_some(Panel { model, judges: arguments.judges, timeout });
        let plan = arguments.live.then(|| arguments.tasks.plan(&analysis.skill, path.to_owned(), &arguments.calls));
        let plan = plan.transpose()?.map(|plan| tasks::Plan {
            other_answers: arguments.out.as_deref().map(absolute).into_iter().collect(),
            ..plan
        });
        Ok((Review::new(analysis, kind, panel, plan)?, path.to_owned()))
    })?;
    let (mut reviews, mut has_failures) = (batch.results, batch.has_failures);
    let calls: usize = reviews.iter().map(|(review, _)| review.calls()).sum();
    let size = format!("at most {calls} calls, retries aside (skills: {})", reviews.len());
    if reviews.is_empty() {
        return Ok(FAILURE.into());
    }
    if arguments.calls.dry_run {
        print_dry_run(&format!("The rating would make {size}."), &[("skills", reviews.len())], calls, format)?;
        return Ok(exit_status(has_failures));
    }
    if let Some(out) = &arguments.out {
        // Now, so that a bad path costs no calls.
        std::fs::create_dir_all(out).with_context(|| format!("cannot write to {}", out.display()))?;
    }
    let (outcomes, spending, stop) = run_job(installation, &arguments.limits, async |runner, console| {
        console.say(&format!("Making {size}."));
        // Runs fill the workers by themselves, and a panel does not.
        let at_once = if arguments.live { 1 } else { runner.workers().div_ceil(arguments.judges) };
        let outcomes = stream::iter(&mut reviews).map(|(one, _)| review(runner, one)).buffered(at_once);
        Ok((outcomes.collect::<Vec<_>>().await, runner.spending(), runner.stop()))
    })?;
    let mut finished = Vec::new();
    for ((review, path), outcome) in reviews.iter().zip(outcomes) {
        finished.extend(outcome.is_ok().then_some((review, path)));
        // A stop is the same for every skill, and is reported once.
        let fault = outcome.err().filter(|_| stop.is_none());
        for error in fault.into_iter().chain(save(review, arguments).err()) {
            report_error(&error.context(path.clone()));
            has_failures = true;
        }
    }
    if format == Format::Json && !finished.is_empty() {
        let skills: Vec<_> = finished.iter().map(|(review, path)| review_json(review, path)).collect();
        print(&batch::skills_json(skills.iter().map(String::as_str)))?;
    } else if !finished.is_empty() {
        print_page(
            &Page::joined(finished.iter().map(|(review, path)| review_page(review, path, format)).collect()),
            format,
        )?;
    }
    note(&spending_line(spending));
    match stop {
        Some(Stop::Cancelled) => Ok(INTERRUPTED.into()),
        Some(stop) => Err(stop.into()),
        None => Ok(exit_status(has_failures)),
    }
}

fn save(review: &Review, arguments: &ReviewArguments) -> Result<()> {
    let has_runs = |benchmark: &&tasks::Benchmark| benchmark.runs.iter().any(|run| run.execution.is_some());
    if let Some((out, benchmark)) = arguments.out.as_deref().zip(review.benchmark.as_ref().filter(has_runs)) {
        let folder = tasks::create_iteration(review.analysis.skill.location().directory(), Some(out))?;
        save_benchmark(benchmark, benchmark.summary().ok().as_ref(), &folder)?;
        note(&format!("Saved in {}", folder.display()));
    }
    Ok(())
}
