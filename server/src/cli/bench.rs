use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::live::{INTERRUPTED, LimitArguments, count, model_name, run_job};
use super::{note, print, print_page};
use crate::evals::claude::{Installation, Stop};
use crate::evals::tasks::{self, Access, Benchmark, Plan, Settings, Shell, Summary, TaskFile, Version};
use crate::report::Format;
use crate::report::evals::{benchmark_json, benchmark_page, save_benchmark};
use crate::skill::Skill;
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

// This and the next are shared with `rate`.
#[derive(Args, Debug)]
pub(super) struct CallArguments {
    /// Check the inputs and print the number of calls, without making any
    #[arg(long)]
    pub dry_run: bool,
    /// The model to ask
    #[arg(long, default_value_t = Settings::default().model, value_parser = model_name)]
    pub model: String,
    /// Seconds allowed for one call
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().timeout.as_secs() as usize, value_parser = count())]
    timeout: usize,
}

#[derive(Args, Debug)]
pub(super) struct TaskArguments {
    /// The tasks, in JSON or YAML [default: evals/evals.json or test-prompts.json in the skill's folder]
    #[arg(long, value_name = "FILE")]
    pub tasks: Option<PathBuf>,
    /// Run only this task, by id or name. Repeatable
    #[arg(long, value_name = "ID")]
    pub task: Vec<String>,
    /// Runs for each task and configuration
    #[arg(long, value_name = "N", default_value_t = Settings::default().runs, value_parser = count())]
    runs: usize,
    /// The model that grades and compares the results [default: --model]
    #[arg(long, value_name = "MODEL", value_parser = model_name)]
    grader_model: Option<String>,
    /// The model's turns in one run
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_turns, value_parser = count())]
    max_turns: usize,
    /// Let runs use Bash, inside Claude Code's sandbox
    #[arg(long)]
    allow_bash: bool,
    /// Let runs search and fetch from the web, and let Bash reach the network
    #[arg(long)]
    allow_network: bool,
    /// Give Bash all of your rights: every file, the expected answers and the network
    #[arg(long, requires = "allow_bash")]
    no_sandbox: bool,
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
        let json = json!({"dry_run": true, "tasks": task_count, "runs_per_configuration": runs, "estimated_claude_calls": calls});
        print(&if arguments.format == Format::Json {
            format!("{json:#}\n")
        } else {
            format!("The benchmark would make {size}.\n")
        })?;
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

impl CallArguments {
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout as u64)
    }
}

impl TaskArguments {
    /// The skill against no skill.
    pub fn plan(&self, skill: &Skill, label: String, calls: &CallArguments) -> Result<Plan> {
        let task_file = TaskFile::read(skill, self.tasks.as_deref(), &self.task)?;
        let candidate = Version::read(skill, label, &task_file)?;
        Ok(Plan { task_file, candidate, baseline: None, settings: self.settings(calls), other_answers: Vec::new() })
    }

    pub fn settings(&self, calls: &CallArguments) -> Settings {
        let shell = match (self.allow_bash, self.no_sandbox) {
            (false, _) => Shell::None,
            (true, false) => Shell::Sandboxed,
            (true, true) => Shell::Unconfined,
        };
        Settings {
            model: calls.model.clone(),
            grader_model: self.grader_model.as_deref().unwrap_or(&calls.model).to_owned(),
            runs: self.runs,
            max_turns: self.max_turns,
            timeout: calls.timeout(),
            access: Access { shell, has_network: self.allow_network },
            is_blind_judged: false,
        }
    }
}
