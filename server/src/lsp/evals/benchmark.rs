//! The job that runs a skill's tasks with it and without it. Bash and the network are granted only on the command line.

use anyhow::{Result, ensure};

use super::Live;
use crate::evals::claude::Runner;
use crate::evals::tasks::{self, Plan, TaskFile, Version};
use crate::evals::trigger::Subject;
use crate::lsp::commands::page_report;
use crate::lsp::jobs::Job;
use crate::report::evals::{benchmark_json, benchmark_page, save_benchmark};

pub(super) fn plan(live: &Live) -> Result<Plan> {
    let skill = &live.inputs.skill;
    let task_file = TaskFile::read(skill, None, &[])?;
    let candidate = Version::read(skill, skill.name().to_owned(), &task_file)?;
    let plan = Plan { task_file, candidate, baseline: None, settings: live.options.tasks(), other_answers: Vec::new() };
    ensure!(plan.can_be_graded(), "no task has `expectations` or an `expected_output`");
    Ok(plan)
}

pub(super) async fn run(job: Job, live: Live, plan: Plan) -> Result<()> {
    let (count, most_calls) = (plan.task_file.tasks.len(), plan.calls());
    let question =
        format!("Run {count} of the tasks of {} with and without it, on {}?", live.subject.name(), plan.settings.model);
    let calls = async move |runner: &Runner, _: &Subject| Ok(tasks::benchmark(runner, &plan).await);
    let benchmark = live.call_if_allowed(&job, question, most_calls, calls).await?;
    let summary = benchmark.summary()?;
    let json = serde_json::from_str(&benchmark_json(&benchmark, &summary))?;
    let report = page_report(&benchmark_page(&benchmark, &summary), json);
    let folder = live.inputs.skill.location().directory().to_owned();
    let save = move |_: &_| save_benchmark(&benchmark, Some(&summary), &tasks::create_iteration(&folder, None)?);
    // The report is shown even if the files cannot be saved.
    let saved = job.session.work(save).await;
    job.report(report).await;
    saved?
}
