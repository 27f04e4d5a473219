//! What every command that calls a model shares: its limits, the progress bar, and Ctrl-C.

use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{note, print, print_json};
use crate::evals::claude::{Installation, Limits, Progress, Runner, Stop, cancel_on_signals};
use crate::evals::trigger::{ProbeSettings, Subject};
use crate::report::Format;

/// The shell's convention for a command ended by Ctrl-C.
pub(super) const INTERRUPTED: u8 = 130;

#[derive(Args, Debug)]
pub(super) struct LimitArguments {
    /// Calls to run at once
    #[arg(long, visible_alias = "num-workers", value_name = "N", default_value_t = Limits::default().workers, value_parser = count())]
    workers: usize,
    /// Stop after this many calls, with the results so far
    #[arg(long, value_name = "N", value_parser = count())]
    max_calls: Option<usize>,
    /// Stop at this cost in US dollars, as claude reports it, with the results so far
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,
    /// Ignore results kept from earlier runs
    #[arg(long)]
    no_cache: bool,
}

#[derive(Args, Debug)]
pub(super) struct ProbeArguments {
    /// Models to evaluate on, separated by commas [default: sonnet]
    #[arg(long, value_name = "MODELS", value_delimiter = ',', action = clap::ArgAction::Set, value_parser = model_name)]
    models: Vec<String>,
    /// One model for everything. A more specific flag overrides it
    #[arg(long, value_parser = model_name)]
    pub model: Option<String>,
    /// The most runs for each query and model
    #[arg(long, visible_alias = "runs-per-query", value_name = "N", default_value_t = ProbeSettings::default().repeats, value_parser = count())]
    repeats: usize,
    /// Seconds allowed for one run
    #[arg(long, value_name = "SECONDS", default_value_t = ProbeSettings::default().timeout.as_secs() as usize, value_parser = count())]
    timeout: usize,
    /// The share of runs that counts as triggered
    #[arg(long, visible_alias = "trigger-threshold", value_name = "RATE", default_value_t = ProbeSettings::default().threshold, value_parser = share)]
    threshold: f64,
    /// Let the skills beside this one compete for each query
    #[arg(long)]
    siblings: bool,
    /// Turn off a plugin that your organisation installs; your own never load. Repeatable
    #[arg(long, value_name = "ID")]
    disable_plugin: Vec<String>,
    /// Make every planned call, even those that cannot change the answer
    #[arg(long)]
    exhaustive: bool,
    /// Check the inputs and print the number of calls, without making any
    #[arg(long)]
    pub dry_run: bool,
}

impl ProbeArguments {
    pub fn add_competitors(&self, subject: Subject) -> Subject {
        if self.siblings { subject.with_siblings() } else { subject }
    }

    pub fn settings(&self) -> ProbeSettings {
        let named = if self.models.is_empty() { self.model.as_slice() } else { &self.models };
        let first_mentions = named.iter().enumerate().filter(|(index, model)| !named[..*index].contains(model));
        let models: Vec<_> = first_mentions.map(|(_, model)| model.clone()).collect();
        ProbeSettings {
            models: if models.is_empty() { ProbeSettings::default().models } else { models },
            repeats: self.repeats,
            threshold: self.threshold,
            timeout: Duration::from_secs(self.timeout as u64),
            disabled_plugins: self.disable_plugin.clone(),
            is_exhaustive: self.exhaustive,
        }
    }
}

/// What `--dry-run` prints. `counts` are what the calls follow from, by their keys in JSON.
pub(super) fn print_dry_run(
    sentence: &str,
    counts: &[(&str, usize)],
    calls: usize,
    format: Format,
) -> anyhow::Result<()> {
    if format != Format::Json {
        return print(&format!("{sentence}\n"));
    }
    let mut json = json!({"dry_run": true});
    for &(key, count) in counts {
        json[key] = count.into();
    }
    json["estimated_claude_calls"] = calls.into();
    print_json(&json)
}

/// Runs a job to its end or until a signal. When this returns, no child or temporary project is left.
pub(super) fn run_job<T>(
    installation: Installation,
    limits: &LimitArguments,
    job: impl AsyncFnOnce(&Runner, &Console) -> Result<T, Stop>,
) -> anyhow::Result<T> {
    let limits = Limits {
        workers: limits.workers,
        max_calls: limits.max_calls,
        max_cost_usd: limits.max_cost,
        ignore_kept: limits.no_cache,
    };
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {elapsed:>3} {wide_msg}")?;
    let console = Console { bar: ProgressBar::no_length().with_style(style) };
    console.bar.enable_steady_tick(Duration::from_millis(500));
    let result = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (cancel, shown) = (CancellationToken::new(), console.clone());
        cancel_on_signals(&cancel)?;
        let runner = Runner::start(installation, limits, &cancel, move |progress| shown.show(progress)).await?;
        Ok(job(&runner, &console).await?)
    });
    console.bar.finish_and_clear();
    result
}

/// Lines on stderr, above a bar that only a terminal shows.
#[derive(Clone)]
pub(super) struct Console {
    bar: ProgressBar,
}

impl Console {
    pub fn say(&self, line: &str) {
        self.bar.suspend(|| note(line));
    }

    /// Takes the bar off the screen while the user is asked something.
    pub async fn without_bar<T>(&self, asking: impl Future<Output = T>) -> T {
        let style = self.bar.style();
        // A hidden bar would leave its last line behind, so that is drawn empty first.
        self.bar.set_style(style.clone().template("").unwrap_or_else(|_| style.clone()));
        self.bar.force_draw();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
        let answer = asking.await;
        self.bar.set_style(style);
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        answer
    }

    fn show(&self, progress: Progress) {
        match progress {
            Progress::Stage(stage) => self.bar.set_message(stage),
            Progress::Notice(notice) => self.say(&format!("warning: {notice}")),
            Progress::Step { done, total } => {
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
            }
        }
    }
}

pub(super) fn count() -> RangedU64ValueParser<usize> {
    (1..=1_000_000).into()
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|dollars| *dollars > 0.0).ok_or("expected a number above 0")
}

pub(super) fn model_name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned())
        .filter(|name| !name.is_empty() && !name.starts_with('-'))
        .ok_or("expected a model name")
}
