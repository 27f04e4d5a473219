//! The job that runs a skill's tasks with it, and without it or with an older version.

use anyhow::{Result, ensure};

use super::Live;
use crate::evals::claude::Runner;
use crate::evals::tasks::{self, Plan, Settings, Shell, TaskFile, Version};
use crate::lsp::commands::page_report;
use crate::lsp::jobs::Job;
use crate::report::evals::{benchmark_json, benchmark_page, save_benchmark};

pub(super) fn plan(live: &Live) -> Result<Plan> {
    let (options, mut plan) = (&live.options, against_no_skill(live)?);
    let skill = &live.inputs.skill.location().path;
    plan.baseline = Version::older(skill, options.path.as_deref(), options.rev.as_deref(), &plan.task_file)?;
    plan.other_answers.extend(options.path.clone());
    ensure!(plan.can_be_graded(), "no task has `expectations` or an `expected_output`. Add some, or judge blind");
    Ok(plan)
}

pub(super) fn against_no_skill(live: &Live) -> Result<Plan> {
    let skill = &live.inputs.skill;
    let task_file = TaskFile::read(skill, None, &[])?;
    let candidate = Version::read(skill, skill.name().to_owned(), &task_file)?;
    Ok(Plan { task_file, candidate, baseline: None, settings: live.options.tasks(), other_answers: Vec::new() })
}

/// What the user agrees to besides the calls.
pub(super) fn grants(settings: &Settings) -> &'static str {
    match (settings.access.shell != Shell::None, settings.access.has_network) {
        (false, false) => "",
        (true, false) => " The runs may use Bash, in Claude Code's sandbox.",
        (false, true) => " The runs may use the network.",
        (true, true) => " The runs may use the network, and Bash in Claude Code's sandbox.",
    }
}

pub(super) async fn run(job: Job, live: Live, plan: Plan) -> Result<()> {
    let (count, most_calls, settings) = (plan.task_file.tasks.len(), plan.calls(), &plan.settings);
    let sides = if plan.baseline.is_some() { "with it and with its older version" } else { "with and without it" };
    let question = format!(
        "Run {count} of the tasks of {} {sides}, on {}?{}",
        plan.candidate.name,
        settings.model,
        grants(settings)
    );
    let calls = async move |runner: &Runner| Ok(tasks::benchmark(runner, &plan).await);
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
