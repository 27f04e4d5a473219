//! Schedules calls: how many run at once, when to wait, when to stop, and what they have cost.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::process::Command;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::failure::excerpt;
use super::kept::Kept;
use super::process::{self, End};
use super::{Call, Failure, Fault, Installation, Key, Project, Stop, Transcript, Usage};

/// Seconds to wait after each rate limit that one call meets.
const BACK_OFF: [u64; 5] = [1, 2, 4, 8, 16];
const VERSION_TIMEOUT: Duration = Duration::from_secs(10);

/// One run's calls. Share it by reference among the run's futures.
pub struct Runner {
    installation: Installation,
    limits: Limits,
    /// Missing if the program does not tell its version.
    kept: Option<Kept>,
    slots: Semaphore,
    /// The caller's token cancels this one, and so does an error that every call would meet.
    abort: CancellationToken,
    on_progress: Box<dyn Fn(Progress) + Send + Sync>,
    state: Mutex<State>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub workers: usize,
    pub max_calls: Option<usize>,
    pub max_cost_usd: Option<f64>,
    /// Ask again even where a result is kept. New results are kept either way.
    pub ignore_kept: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// What the run is doing now.
    Stage(String),
    /// Planned calls that are made, reused or no longer needed.
    Step { done: usize, total: usize },
    /// A fault that the run survives. Each text is sent once.
    Notice(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spending {
    pub calls: usize,
    pub reused_results: usize,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Debug)]
pub struct Reply {
    pub transcript: Transcript,
    /// The folder as the call left it.
    pub project: Project,
}

#[derive(Default)]
struct State {
    spending: Spending,
    running: usize,
    answered: usize,
    withheld_slots: usize,
    paused_until: Option<Instant>,
    stop: Option<Stop>,
    notices: FxHashSet<String>,
    done: usize,
    total: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { workers: 10, max_calls: None, max_cost_usd: None, ignore_kept: false }
    }
}

impl Runner {
    /// Asks the program for its version, and makes no model call.
    pub async fn start(
        installation: Installation,
        limits: Limits,
        cancel: &CancellationToken,
        on_progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Result<Self, Stop> {
        let mut command = Command::new(&installation.program);
        command.arg("--version");
        let mut version = String::new();
        let read_line = |line: &str| {
            version.push_str(line);
            true
        };
        let kept = match process::run(command, "", VERSION_TIMEOUT, cancel, read_line).await.map_err(cannot_start)? {
            End::Exited { status, .. } if status.success() => {
                Some(Kept { folder: installation.kept_folder.clone(), origin: version + &installation.routing() })
            }
            End::Cancelled => return Err(Stop::Cancelled),
            _ => None,
        };
        let limits = Limits { workers: limits.workers.clamp(1, Semaphore::MAX_PERMITS), ..limits };
        let (slots, abort) = (Semaphore::new(limits.workers), cancel.child_token());
        Ok(Self {
            installation,
            limits,
            kept,
            slots,
            abort,
            on_progress: Box::new(on_progress),
            state: Mutex::default(),
        })
    }

    /// Waits out rate limits. Whether to try again after any other fault is the caller's choice.
    pub async fn call(&self, call: &Call<'_>) -> Result<Reply, Failure> {
        let mut waits = BACK_OFF.iter().enumerate();
        loop {
            let slot = self.abort.run_until_cancelled(self.slots.acquire()).await.and_then(Result::ok);
            self.admit().await?;
            let result = self.attempt(call).await;
            let mut state = self.state();
            state.running -= 1;
            let stop = match result {
                Ok(reply) => {
                    state.answered += 1;
                    self.slots.add_permits(state.withheld_slots.min(1));
                    state.withheld_slots = state.withheld_slots.saturating_sub(1);
                    return Ok(reply);
                }
                Err(Failure::Fault(fault)) => return Err(fault.into()),
                Err(Failure::Stop(stop)) => stop,
            };
            // A limit met before any answer is a spent quota, not our own haste, so it gets one short wait.
            let wait =
                waits.next().filter(|(waited, _)| stop == Stop::RateLimited && (state.answered > 0 || *waited == 0));
            let Some((_, &seconds)) = wait else {
                self.abort.cancel();
                return Err(state.stop.get_or_insert(stop).clone().into());
            };
            state.paused_until = state.paused_until.max(Some(Instant::now() + Duration::from_secs(seconds)));
            if let Some(slot) = slot.filter(|_| state.withheld_slots + 1 < self.limits.workers) {
                slot.forget();
                state.withheld_slots += 1;
            }
            let is_under_way = state.answered > 0;
            drop(state);
            if is_under_way {
                self.notice("claude is rate limited (HTTP 429); waiting, and making fewer calls at once");
            }
        }
    }

    /// Counts a call as started, unless the run is over.
    async fn admit(&self) -> Result<(), Stop> {
        let paused_until = self.state().paused_until;
        if let Some(instant) = paused_until {
            self.abort.run_until_cancelled(sleep_until(instant)).await;
        }
        let mut state = self.state();
        let Spending { calls, usage, .. } = state.spending;
        // Calls under way will cost about what the answered ones did.
        let committed = usage.cost_usd * (1.0 + state.running as f64 / state.answered.max(1) as f64);
        state.stop = (state.stop.take())
            .or(self.abort.is_cancelled().then_some(Stop::Cancelled))
            .or(self.limits.max_calls.filter(|&cap| calls >= cap).map(Stop::CallCap))
            .or(self.limits.max_cost_usd.filter(|&cap| committed >= cap).map(Stop::CostCap));
        if let Some(stop) = &state.stop {
            return Err(stop.clone());
        }
        state.spending.calls += 1;
        state.running += 1;
        Ok(())
    }

    async fn attempt(&self, call: &Call<'_>) -> Result<Reply, Failure> {
        let no_project = |error| Stop::CannotStart(format!("no temporary project: {error}"));
        let project = Project::create(&call.files).map_err(no_project)?;
        let mut transcript = Transcript::default();
        let read_line = |line: &str| {
            transcript.read_line(line);
            transcript.is_finished() || (call.is_enough)(&transcript)
        };
        let command = call.command(&self.installation, &project).map_err(no_project)?;
        let end =
            process::run(command, &call.input, call.timeout, &self.abort, read_line).await.map_err(cannot_start)?;
        self.state().spending.usage += transcript.usage();
        if let Some(failure) = transcript.failure(call.model) {
            return Err(failure);
        }
        match end {
            _ if transcript.is_finished() || (call.is_enough)(&transcript) => Ok(Reply { transcript, project }),
            End::Exited { status, .. } if status.success() => Ok(Reply { transcript, project }),
            End::Exited { status, stderr } if stderr.trim().is_empty() => Err(Fault::Ended(status.to_string()).into()),
            End::Exited { status, stderr } => Err(Fault::Ended(format!("{status}: {}", excerpt(&stderr))).into()),
            End::OutOfTime => Err(Fault::TimedOut(call.timeout).into()),
            End::Cancelled => Err(Stop::Cancelled.into()),
        }
    }

    /// Ends the run, and the calls under way. Returns the first reason given, which may be an earlier one.
    pub fn halt(&self, reason: Stop) -> Stop {
        self.abort.cancel();
        self.state().stop.get_or_insert(reason).clone()
    }

    pub fn stop(&self) -> Option<Stop> {
        self.state().stop.clone()
    }

    /// Waits for something other than a call, such as the user's answer, unless the run is cancelled first.
    pub async fn wait_for<T>(&self, future: impl Future<Output = T>) -> Result<T, Stop> {
        self.abort.run_until_cancelled(future).await.ok_or_else(|| self.halt(Stop::Cancelled))
    }

    pub fn workers(&self) -> usize {
        self.limits.workers
    }

    pub fn spending(&self) -> Spending {
        self.state().spending
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        let value = self.kept.as_ref().filter(|_| !self.limits.ignore_kept)?.get(key)?;
        self.state().spending.reused_results += 1;
        Some(value)
    }

    pub fn keep(&self, key: &Key, value: &impl Serialize) {
        match self.kept.as_ref().map(|kept| (kept, kept.put(key, value))) {
            Some((_, Ok(()))) => {}
            Some((kept, Err(error))) => {
                self.notice(format!("cannot keep results in {}: {error}", kept.folder.display()))
            }
            None => self.notice("`claude --version` failed, so results are not kept"),
        }
    }

    /// Adds to the number of calls that progress is measured against.
    pub fn plan(&self, calls: usize) {
        self.state().total += calls;
        self.advance(0);
    }

    pub fn advance(&self, calls: usize) {
        let mut state = self.state();
        state.done += calls;
        let step = Progress::Step { done: state.done.min(state.total), total: state.total };
        drop(state);
        (self.on_progress)(step);
    }

    pub fn stage(&self, text: impl Into<String>) {
        (self.on_progress)(Progress::Stage(text.into()));
    }

    pub fn notice(&self, text: impl Into<String>) {
        let text = text.into();
        let is_new = self.state().notices.insert(text.clone());
        if is_new {
            (self.on_progress)(Progress::Notice(text));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn cannot_start(error: std::io::Error) -> Stop {
    Stop::CannotStart(error.to_string())
}
