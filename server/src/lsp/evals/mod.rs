//! Trigger evals in the editor: the estimate, the live jobs, and the diagnostics that those leave.

mod actions;
mod benchmark;
mod drafts;
mod inputs;
mod measurements;
mod offer;
mod options;
mod results;
mod set_diagnostics;

use std::sync::Arc;

use anyhow::{Result, bail};
use lsp_types::{MessageType, Url};
use serde_json::{Value, json};

pub(super) use self::actions::on_description;
use self::inputs::Inputs;
pub(super) use self::options::Options;
pub(super) use self::results::{LiveResult, LiveResults};
pub(super) use self::set_diagnostics::follow_sets;
use super::commands::report;
use super::jobs::{self, Job};
use super::session::Session;
use crate::evals::claude::{Installation, Limits, Runner, Stop};
use crate::evals::trigger::{self, Subject};
use crate::report::Format;
use crate::report::evals::EvalReport;

/// What a live command has checked before its job starts.
pub(super) struct Live {
    inputs: Inputs,
    options: Options,
    subject: Subject,
    claude: (Installation, Limits),
}

/// `runTriggerEval`.
pub(super) async fn run_trigger_eval(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    if options.live {
        let live = Live::new(session, uri, options).await?;
        let (live, (set, queries)) = live.with(session, |live| live.inputs.queries(&live.options)).await?;
        return Ok(live.start(session, "Live eval of", |live, job| measurements::evaluate(job, live, set, queries)));
    }
    let open = session.documents.snapshot_all();
    let work = session.work(move |session| {
        let inputs = Inputs::new(session, open, &uri)?;
        // First, because a skill that nothing can trigger has no use for an eval set.
        Subject::new(Arc::clone(&inputs.skill))?;
        let (_, queries) = inputs.queries(&options)?;
        Ok(eval_report(&EvalReport::of_estimate(&trigger::estimate(&inputs.skill, &queries)?)))
    });
    work.await?
}

pub(super) async fn optimize_description(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let (live, (set, plan)) = Live::new(session, uri, options).await?.with(session, measurements::plan).await?;
    Ok(live.start(session, "Optimizing", |live, job| measurements::optimize(job, live, set, plan)))
}

pub(super) async fn rewrite_description(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let live = Live::new(session, uri, options).await?;
    Ok(live.start(session, "Rewriting the description of", |live, job| drafts::rewrite(job, live)))
}

pub(super) async fn draft_eval_set(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let live = Live::new(session, uri, options).await?;
    Ok(live.start(session, "Drafting an eval set for", |live, job| drafts::draft_set(job, live)))
}

pub(super) async fn benchmark_skill(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let (live, plan) = Live::new(session, uri, options).await?.with(session, benchmark::plan).await?;
    Ok(live.start(session, "Benchmarking", |live, job| benchmark::run(job, live, plan)))
}

/// Cancels one job, or without an id every job of the document's skill.
pub(super) async fn cancel_job(session: &Arc<Session>, uri: Url, id: Option<String>) -> Result<Value> {
    let cancelled = match id {
        Some(id) => session.jobs.cancel(|job, _| job == id),
        None => {
            let open = session.documents.snapshot_all();
            let skill = session.work(move |_| inputs::skill_path(&open, &uri)).await??;
            session.jobs.cancel(|_, path| path == skill)
        }
    };
    if cancelled.is_empty() {
        session.client.show_message(MessageType::INFO, "There is no such job running for this skill.").await;
    }
    Ok(json!({"cancelled": cancelled}))
}

impl Live {
    async fn new(session: &Arc<Session>, uri: Url, options: Options) -> Result<Self> {
        if let Some(reason) = &session.setup().live_refusal {
            bail!("Live commands are off: {reason}");
        }
        let open = session.documents.snapshot_all();
        let work = session.work(move |session| {
            let inputs = Inputs::new(session, open, &uri)?;
            let subject = Subject::new(Arc::clone(&inputs.skill))?;
            let subject = if options.siblings { subject.with_siblings() } else { subject };
            let claude = (Installation::find(session.setup().claude_path.as_deref())?, options.limits());
            Ok(Self { inputs, options, subject, claude })
        });
        work.await?
    }

    /// Reads more of the disk, off the main task.
    async fn with<T: Send + 'static>(self, session: &Arc<Session>, read: fn(&Self) -> Result<T>) -> Result<(Self, T)> {
        session.work(move |_| read(&self).map(|value| (self, value))).await?
    }

    fn start<F: Future<Output = Result<()>> + Send + 'static>(
        self,
        session: &Arc<Session>,
        doing: &str,
        work: impl FnOnce(Self, Job) -> F,
    ) -> Value {
        let (path, title) = (self.inputs.skill.location().path.clone(), format!("{doing} {}", self.subject.name()));
        json!({"jobId": jobs::start(session, path, title, |job| work(self, job))})
    }

    /// The only way to a model from the editor. A no counts as cancelling.
    async fn call_if_allowed<T: Send + 'static>(
        &self,
        job: &Job,
        question: String,
        most_calls: usize,
        calls: impl AsyncFnOnce(&Runner, &Subject) -> Result<T, Stop> + Send + 'static,
    ) -> Result<T> {
        let count = match self.claude.1.max_calls.filter(|cap| *cap <= most_calls) {
            Some(cap) => format!("{cap} calls"),
            None => format!("{most_calls} calls, retries aside,"),
        };
        let question = format!("{question} This makes at most {count} on your Claude login.");
        if !job.ask(&question, ["Run", "Cancel"]).await? {
            bail!(Stop::Cancelled);
        }
        let subject = self.subject.clone();
        job.call(self.claude.clone(), async move |runner: &Runner| calls(runner, &subject).await).await
    }
}

fn eval_report(eval: &EvalReport) -> Value {
    report(eval.title(), eval.to_format(Format::Markdown), eval.json().clone())
}
