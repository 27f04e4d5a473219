use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::live::{INTERRUPTED, LimitArguments, print_dry_run, run_job};
use super::task_arguments::{CallArguments, TaskArguments};
use super::{note, print_page};
use crate::evals::claude::{Installation, Stop};
use crate::evals::tasks::{self, Benchmark, Summary, Version};
use crate::report::Format;
use crate::report::evals::{benchmark_json, benchmark_page, save_benchmark};
use crate::workspace::{absolute, load_skill};

#[derive(Args, Debug)]
#[command(mut_arg("no_cache", |argument| argument.hide(true)))]
pub(super) struct Arguments {
    /// A SKILL.md or its folder
    #[arg(required_unless_present = "from")]
    skill: Option<PathBuf>,
    /// Compare with this older version, a skill's folder or a .skill file, instead of with no skill
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    /// Compare with the skill as it was at this git revision
    #[arg(long, value_name = "REVISION", conflicts_with = "baseline")]
    rev: Option<String>,
    /// Also have a judge compare each pair of results without knowing which is which
    #[arg(long)]
    blind: bool,
    /// The folder in which the next iteration-N is made [default: NAME-workspace beside the skill]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Report on a saved iteration, ours or skill-creator's, and run nothing
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["skill", "baseline", "rev", "blind", "out", "CallArguments", "TaskArguments"])]
    from: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    calls: CallArguments,
    #[command(flatten)]
    tasks: TaskArguments,
    #[command(flatten)]
    limits: LimitArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Some(path) = &arguments.skill else {
        let benchmark = tasks::read_iteration(&arguments.from.clone().unwrap_or_default())?;
        return show(&benchmark, &benchmark.summary()?, arguments.format).map(|()| ExitCode::SUCCESS);
    };
    let skill = load_skill(path)?;
    let mut plan = arguments.tasks.plan(&skill, path.display().to_string(), &arguments.calls)?;
    plan.baseline = Version::older(path, arguments.baseline.as_deref(), arguments.rev.as_deref(), &plan.task_file)?;
    plan.settings.is_blind_judged = arguments.blind;
    plan.other_answers = arguments.out.iter().chain(&arguments.baseline).map(|path| absolute(path)).collect();
    ensure!(plan.can_be_graded(), "no task has `expectations` or an `expected_output`. Add some, or pass --blind");
    let installation = Installation::find(None)?;
    let (task_count, runs, calls) = (plan.task_file.tasks.len(), plan.settings.runs, plan.calls());
    let size =
        format!("{calls} calls, retries aside (tasks: {task_count}, runs of each in each configuration: {runs})");
    if arguments.calls.dry_run {
        let counts = [("tasks", task_count), ("runs_per_configuration", runs)];
        print_dry_run(&format!("The benchmark would make {size}."), &counts, calls, arguments.format)?;
        return Ok(ExitCode::SUCCESS);
    }
    // Now, so that a bad path costs no calls.
    let folder = tasks::create_iteration(skill.location().directory(), arguments.out.as_deref())?;
    let benchmark = run_job(installation, &arguments.limits, async |runner, console| {
        console.say(&format!("Making {size}."));
        Ok(tasks::benchmark(runner, &plan).await)
    });
    let outcome = benchmark.and_then(|benchmark| finish(&benchmark, &folder, arguments.format));
    // These go only if they are empty.
    if std::fs::remove_dir(&folder).is_ok() && arguments.out.is_none() {
        folder.parent().map(std::fs::remove_dir);
    }
    outcome
}

fn finish(benchmark: &Benchmark, folder: &Path, format: Format) -> Result<ExitCode> {
    let summary = benchmark.summary();
    // The report is shown even if the files cannot be saved, and the files are saved even if it cannot be shown.
    let saved = save_benchmark(benchmark, summary.as_ref().ok(), folder);
    summary.iter().try_for_each(|summary| show(benchmark, summary, format))?;
    saved?;
    if benchmark.runs.iter().any(|run| run.execution.is_some()) {
        note(&format!("Saved in {}", folder.display()));
    }
    match (&benchmark.stop, summary) {
        (Some(Stop::Cancelled), _) => Ok(INTERRUPTED.into()),
        (_, Err(nothing)) => Err(nothing.into()),
        (Some(stop), Ok(_)) => bail!("{stop}; the report covers only the runs that completed"),
        (None, Ok(_)) => Ok(ExitCode::SUCCESS),
    }
}

fn show(benchmark: &Benchmark, summary: &Summary, format: Format) -> Result<()> {
    match format {
        Format::Json => super::print_report(benchmark_json(benchmark, summary), format),
        _ => print_page(&benchmark_page(benchmark, summary), format),
    }
}
