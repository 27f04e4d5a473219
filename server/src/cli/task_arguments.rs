//! The flags that `bench`, `rate` and `improve` share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::live::{count, model_name};
use crate::evals::tasks::{Access, Plan, Settings, Shell, TaskFile, Version};
use crate::skill::Skill;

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
