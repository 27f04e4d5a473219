//! `optimize` has the flags, output and exit statuses of agent-skill-description-optimizer.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::Args;

use super::live::{Console, INTERRUPTED, LimitArguments, ProbeArguments, model_name, run_job, share};
use super::optimize_files::{FileArguments, Files};
use super::{note, print_json, print_report};
use crate::evals::claude::{Installation, Stop};
use crate::evals::optimizer::{Ending, MAX_ITERATIONS, Optimization, OptimizerSettings, Plan, optimize};
use crate::evals::set::{EvalSet, find_eval_set};
use crate::evals::trigger::Subject;
use crate::report::Format;
use crate::report::evals::{OptimizationReport, optimization_json, plan_json, round_lines};
use crate::workspace::{self, load_skill};

#[derive(Args, Debug)]
#[command(version, args_override_self = true, allow_negative_numbers = true)]
pub(super) struct Arguments {
    /// The skill's folder, or its SKILL.md
    #[arg(long, value_name = "PATH")]
    skill_path: PathBuf,
    /// Queries in JSON or YAML [default: the set found in the skill's folder]
    #[arg(long, value_name = "FILE")]
    eval_set: Option<PathBuf>,
    /// Start from this description instead of the file's
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// The model that rewrites [default: opus]
    #[arg(long, value_name = "MODEL", value_parser = model_name)]
    improver_model: Option<String>,
    /// Its effort; `none` leaves that to claude
    #[arg(long, value_name = "LEVEL", default_value = "high")]
    improver_effort: String,
    /// Rounds of rewriting, up to 50; 0 measures the baseline only
    #[arg(long, visible_alias = "max-iterations", value_name = "N", default_value_t = OptimizerSettings::default().iterations as i64)]
    iterations: i64,
    /// The share of queries held out to choose the winner; 0 turns the split off
    #[arg(long, visible_alias = "holdout", value_name = "SHARE", default_value_t = OptimizerSettings::default().holdout)]
    test_frac: f64,
    /// The seed of the split
    #[arg(long, default_value_t = OptimizerSettings::default().seed)]
    seed: i64,
    /// Accuracies this close are a tie
    #[arg(long, value_name = "SHARE", default_value_t = OptimizerSettings::default().epsilon, value_parser = share)]
    select_epsilon: f64,
    /// The longest description that may win
    #[arg(long, value_name = "N", default_value_t = OptimizerSettings::default().max_characters)]
    max_desc_chars: usize,
    /// Save the winner into SKILL.md, and the old file as SKILL.md.bak
    #[arg(long)]
    write: bool,
    /// Show each round by model and by query
    #[arg(long)]
    verbose: bool,
    /// What to print on stdout
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
    #[command(flatten, next_help_heading = "Files")]
    files: FileArguments,
    #[command(flatten, next_help_heading = "Calls")]
    probes: ProbeArguments,
    #[command(flatten)]
    limits: LimitArguments,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    try_run(arguments).unwrap_or_else(|error| {
        note(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn try_run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (subject, plan) = prepare(arguments)?;
    let installation = Installation::find(None)?;
    if arguments.probes.dry_run {
        note(&plan_line(&plan));
        print_json(&plan_json(subject.name(), &plan))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut files = Files::create(&arguments.files)?;
    let mut rounds_shown = 0;
    let mut show = |run: &Optimization, console: &Console| {
        let has_begun = run.baseline.outcomes().next().is_some();
        if !has_begun {
            console.say(&plan_line(&run.plan));
        }
        for iteration in (rounds_shown..=run.rounds.len()).filter(|_| has_begun) {
            let (headline, details) = round_lines(run, iteration);
            console.say(&headline);
            details.iter().filter(|_| arguments.verbose).for_each(|line| console.say(line));
            rounds_shown += 1;
        }
        files.update(run).unwrap_or_else(|error| console.say(&format!("warning: {error:#}")));
    };
    let result = run_job(installation, &arguments.limits, async |runner, console| {
        optimize(runner, &subject, plan, |run| show(run, console)).await.inspect(|run| show(run, console))
    });
    let run = result.inspect_err(|error| files.record_failure(&error.to_string()))?;

    let report = OptimizationReport::new(&run, None);
    let json = format!("{:#}\n", optimization_json(&run, &arguments.skill_path.to_string_lossy()));
    if arguments.format != Format::Text {
        report.text().lines().for_each(note);
    }
    // The run is paid for, so nothing from here on may keep its result from stdout.
    let is_cancelled = run.ending == Some(Ending::Stopped(Stop::Cancelled));
    let written = (arguments.write && !is_cancelled).then(|| write_winner(&subject, &run));
    for outcome in [files.finish(&json)].into_iter().chain(written) {
        note(&outcome.unwrap_or_else(|error| format!("warning: {error:#}")));
    }
    let shown = match arguments.format {
        Format::Json => json,
        Format::Text => report.text(),
        Format::Markdown => report.markdown(),
        Format::Html => report.html(),
    };
    print_report(shown, arguments.format)?;
    Ok(ExitCode::from(if is_cancelled { INTERRUPTED } else { 0 }))
}

/// The checks are in upstream's order.
fn prepare(arguments: &Arguments) -> anyhow::Result<(Subject, Plan)> {
    let path = &arguments.skill_path;
    let file = if path.is_file() { path.clone() } else { path.join("SKILL.md") };
    ensure!(file.is_file(), "No SKILL.md at {}", file.display());
    let skill = load_skill(&file)?;
    let iterations = usize::try_from(arguments.iterations).ok().filter(|&count| count <= MAX_ITERATIONS);
    let iterations = iterations.with_context(|| format!("--iterations must be between 0 and {MAX_ITERATIONS}"))?;
    let set = match &arguments.eval_set {
        Some(path) => EvalSet::read(path)?,
        None => find_eval_set(skill.location().directory())?
            .with_context(|| format!("Invalid eval set: none found in {}; name one with --eval-set", path.display()))?,
    };
    arguments.files.check()?;
    let improver_model = arguments.improver_model.as_ref().or(arguments.probes.model.as_ref());
    let settings = OptimizerSettings {
        probes: arguments.probes.settings(),
        improver_model: improver_model.cloned().unwrap_or(OptimizerSettings::default().improver_model),
        improver_effort: Some(arguments.improver_effort.clone()).filter(|effort| !effort.eq_ignore_ascii_case("none")),
        iterations,
        holdout: arguments.test_frac,
        seed: arguments.seed,
        epsilon: arguments.select_epsilon,
        max_characters: arguments.max_desc_chars,
    };
    let plan = Plan::new(set.queries, settings)?;
    let subject = arguments.probes.add_competitors(Subject::new(Arc::new(skill))?);
    let start = arguments.description.as_deref().filter(|text| !text.trim().is_empty());
    Ok((start.map(|text| subject.with_description(text)).unwrap_or(subject), plan))
}

fn plan_line(plan: &Plan) -> String {
    let (train, test, calls) = (plan.split.train.len(), plan.split.test.len(), plan.most_calls());
    let models = plan.settings.probes.models.join(", ");
    format!("{train} training and {test} held-out queries on {models}: at most {calls} calls, retries aside.")
}

/// Returns what was done. A winner is never over the budget.
fn write_winner(subject: &Subject, run: &Optimization) -> anyhow::Result<String> {
    let Some((_, winner)) = run.winner() else { return Ok("Nothing to write: no rewrite won.".to_owned()) };
    let (path, original) = (&subject.original().location().path, subject.original().text());
    let is_unchanged = fs::read(path).is_ok_and(|bytes| bytes == original.as_bytes());
    ensure!(is_unchanged, "{} changed during the run, so the winner was not written", path.display());
    let mut backup = path.clone().into_os_string();
    backup.push(".bak");
    let backup = Path::new(&backup);
    // Removed first, because a copy would write through a link left at that name.
    fs::remove_file(backup).ok();
    fs::copy(path, backup).with_context(|| format!("cannot write {}", backup.display()))?;
    workspace::write(path, subject.with_description(&winner.proposal.description).text())?;
    Ok(format!("Wrote the winner into {}, and the old file into {}.", path.display(), backup.display()))
}
