use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::live::{Console, INTERRUPTED, LimitArguments, count, model_name, print_dry_run, run_job};
use super::task_arguments::{CallArguments, TaskArguments};
use super::{FINDINGS, batch, note, print_page};
use crate::evals::claude::{Installation, Stop};
use crate::evals::drafts::Writer;
use crate::evals::improve::{self, Checkpoint, Checkpoints, Ending, Improvement, Mode, Plan, Round, Settings};
use crate::evals::trigger::ProbeSettings;
use crate::report::evals::{improvement_json, improvement_page, question_at, round_line};
use crate::report::{Format, terminal_line};
use crate::workspace::load_skill;

#[derive(Args, Debug)]
#[command(mut_group("CallArguments", |group| group.requires("live")))]
#[command(mut_group("TaskArguments", |group| group.requires("live")))]
#[command(mut_group("LimitArguments", |group| group.requires("live")))]
#[command(mut_arg("tasks", |argument| argument.help("The regression evals [default: evals/evals.json in the skill's folder]")))]
#[command(mut_arg("model", |argument| argument.help("The model that runs the tasks and the trigger probes")))]
#[command(mut_arg("grader_model", |argument| argument.help("The model that judges and grades [default: --model]")))]
pub(super) struct Arguments {
    /// A SKILL.md, its folder, or a subagent's file
    skill: PathBuf,
    /// The most rounds of edits
    #[arg(long, value_name = "N", default_value_t = Settings::default().most_rounds, value_parser = count())]
    rounds: usize,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Have Claude write edits, test each, and commit those that pass on a new branch. Without it, no model is called
    #[arg(long)]
    live: bool,
    /// Say yes to the diagnosis and to each edit that passes. With neither this nor a terminal, nothing is written
    #[arg(long, short, requires = "live")]
    yes: bool,
    /// Allow a full rewrite, if the scores are low enough for one
    #[arg(long, requires = "live")]
    allow_rewrite: bool,
    /// The held-out prompts [default: test-prompts.json in the skill's folder, or else a model's draft]
    #[arg(long, value_name = "FILE", requires = "live")]
    test_prompts: Option<PathBuf>,
    /// The model that edits and that drafts prompts
    #[arg(long, value_name = "MODEL", default_value_t = Writer::default().model, value_parser = model_name, requires = "live")]
    improver_model: String,
    /// The most trigger probes for each prompt
    #[arg(long, value_name = "N", default_value_t = ProbeSettings::default().repeats, value_parser = count(), requires = "live")]
    repeats: usize,
    /// Let the skills beside this one compete in trigger probes
    #[arg(long, requires = "live")]
    siblings: bool,
    #[command(flatten)]
    calls: CallArguments,
    #[command(flatten)]
    tasks: TaskArguments,
    #[command(flatten)]
    limits: LimitArguments,
}

/// Asks on stderr, and reads the answer from stdin.
struct Terminal<'a> {
    arguments: &'a Arguments,
    console: &'a Console,
    path: &'a str,
    is_attended: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let skill = load_skill(&arguments.skill)?;
    let path = batch::shown(&skill.location().path);
    if !arguments.live {
        return finish(&improve::dry_run(&skill, arguments.rounds)?, &path, arguments.format);
    }
    let is_attended = !arguments.yes && std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    let installation = Installation::find(None)?;
    let plan = Plan::new(&skill, arguments.settings(arguments.yes || is_attended), &installation)?;
    let size = format!("at most {} calls, retries aside", plan.most_calls());
    if arguments.calls.dry_run {
        let counts = [("rounds", arguments.rounds)];
        print_dry_run(&format!("The run would make {size}."), &counts, plan.most_calls(), arguments.format)?;
        return Ok(ExitCode::SUCCESS);
    }
    let improvement = run_job(installation, &arguments.limits, async |runner, console| {
        console.say(&format!("Making {size}."));
        match plan.mode() {
            Mode::Propose => console.say("There is no terminal to ask in and no --yes, so edits are only proposed."),
            Mode::InPlace => {
                console.say("warning: it is in no git repository, so kept edits go into the file, after a backup")
            }
            Mode::Commit | Mode::DryRun => {}
        }
        Ok(improve::improve(runner, &plan, &Terminal { arguments, console, path: &path, is_attended }).await)
    });
    if is_attended {
        // Ctrl-C may have left a question's line open.
        note("");
    }
    match improvement.flatten() {
        Err(error) if error.downcast_ref() == Some(&Stop::Cancelled) => Ok(INTERRUPTED.into()),
        improvement => finish(&improvement?, &path, arguments.format),
    }
}

fn finish(improvement: &Improvement, path: &str, format: Format) -> Result<ExitCode> {
    match format {
        Format::Json => super::print_json(&improvement_json(improvement, path))?,
        _ => print_page(&improvement_page(improvement, path), format)?,
    }
    match &improvement.ending {
        Ending::Stopped(Stop::Cancelled) => Ok(INTERRUPTED.into()),
        Ending::Stopped(stop) => Err(stop.clone().into()),
        _ => Ok(if improvement.has_regressed() { FINDINGS.into() } else { ExitCode::SUCCESS }),
    }
}

impl Arguments {
    fn settings(&self, may_keep: bool) -> Settings {
        let models = vec![self.calls.model.clone()];
        Settings {
            most_rounds: self.rounds,
            may_keep,
            writer: Writer { model: self.improver_model.clone(), timeout: self.calls.timeout(), ..Writer::default() },
            tasks: self.tasks.settings(&self.calls),
            probes: ProbeSettings { models, repeats: self.repeats, ..ProbeSettings::default() },
            siblings_compete: self.siblings,
            test_prompts: self.test_prompts.clone(),
            regression_tasks: self.tasks.tasks.clone(),
            chosen_regression_tasks: self.tasks.task.clone(),
        }
    }
}

impl Checkpoints for Terminal<'_> {
    async fn approve(&self, improvement: &Improvement, checkpoint: &Checkpoint<'_>) -> Result<bool> {
        let is_rewrite = matches!(checkpoint, Checkpoint::Rewrite);
        if is_rewrite && self.arguments.allow_rewrite {
            return Ok(true);
        }
        if !self.is_attended {
            if is_rewrite {
                self.console.say("The scores are low enough for a full rewrite, which --allow-rewrite would try.");
            }
            // Either --yes was given, or a yes writes nothing.
            return Ok(!is_rewrite);
        }
        let question = question_at(checkpoint, improvement, self.path);
        let asking = async {
            write!(anstream::stderr(), "\n{}\n", question.page.text())?;
            ask(&terminal_line(&question.text)).await
        };
        self.console.without_bar(asking).await
    }

    async fn announce(&self, round: &Round) {
        self.console.say(&round_line(round));
    }
}

/// There is no default, since Enter may have been pressed while the calls ran. The end of input stops the run.
async fn ask(question: &str) -> Result<bool> {
    let mut prompt = format!("{question} [y/n] ");
    loop {
        write!(std::io::stderr(), "{prompt}")?;
        // On a thread that nothing waits for, so that Ctrl-C still ends the run.
        let (sender, answer) = tokio::sync::oneshot::channel();
        std::thread::spawn(|| sender.send(std::io::stdin().lines().next()));
        match &*answer.await?.ok_or(Stop::Cancelled)??.trim().to_lowercase() {
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => prompt = "Answer y or n: ".to_owned(),
        }
    }
}
