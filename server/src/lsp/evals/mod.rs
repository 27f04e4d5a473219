//! Evals in the editor: the estimate, the live jobs, and the diagnostics that those leave.

mod actions;
mod benchmark;
mod drafts;
mod improve;
mod inputs;
mod measurements;
mod offer;
mod options;
mod results;
mod review;
mod set_diagnostics;

use std::sync::Arc;

use anyhow::{Result, bail};
use lsp_types::{MessageType, Url};
use ropey::Rope;
use serde_json::{Value, json};

pub(super) use self::actions::on_description;
pub(super) use self::improve::improve_skill;
use self::inputs::Inputs;
pub(super) use self::options::Options;
pub(super) use self::results::{LiveResult, LiveResults};
pub(super) use self::set_diagnostics::follow_sets;
use super::commands::report;
use super::documents::OpenFiles;
use super::jobs::{self, Job};
use super::session::Session;
use crate::evals::claude::{Installation, Limits, Runner, Stop};
use crate::evals::set::{EvalSet, Query};
use crate::evals::trigger::{self, Subject};
use crate::report::Format;
use crate::report::evals::EvalReport;

/// What a live command has checked before its job starts.
pub(super) struct Live {
    inputs: Inputs,
    options: Options,
    claude: (Installation, Limits),
}

/// `runTriggerEval`.
pub(super) async fn run_trigger_eval(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    if options.live {
        let live = Live::new(session, uri, options).await?;
        let (live, trial) =
            live.with(session, |live| Ok((live.subject()?, live.inputs.queries(&live.options)?))).await?;
        return Ok(live.start(session, "Live eval of", |live, job| measurements::evaluate(job, live, trial)));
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
    let (live, plan) = Live::new(session, uri, options).await?.with(session, measurements::plan).await?;
    Ok(live.start(session, "Optimizing", |live, job| measurements::optimize(job, live, plan)))
}

pub(super) async fn rewrite_description(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let (live, subject) = Live::new(session, uri, options).await?.with(session, Live::subject).await?;
    Ok(live.start(session, "Rewriting the description of", |live, job| drafts::rewrite(job, live, subject)))
}

pub(super) async fn draft_eval_set(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let (live, subject) = Live::new(session, uri, options).await?.with(session, Live::subject).await?;
    Ok(live.start(session, "Drafting an eval set for", |live, job| drafts::draft_set(job, live, subject)))
}

pub(super) async fn benchmark_skill(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let (live, plan) = Live::new(session, uri, options).await?.with(session, benchmark::plan).await?;
    Ok(live.start(session, "Benchmarking", |live, job| benchmark::run(job, live, plan)))
}

/// `rateSkill` with judges or runs.
pub(super) async fn review_skill(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let (live, review) = Live::new(session, uri, options).await?.with(session, review::plan).await?;
    Ok(live.start(session, "Rating", |live, job| review::run(job, live, review)))
}

/// `skill-lsp/queries`.
pub(super) fn queries(session: &Session, open: OpenFiles, uri: &Url) -> Result<Value> {
    let path = inputs::skill_path(&open, uri)?;
    let Some(path) = path.parent().and_then(|folder| inputs::set_path(&open, folder)) else { return Ok(Value::Null) };
    let (uri, _, text) = open.set_text(&path)?;
    let rope = Rope::from_str(&text);
    let row = |query: Query| {
        let range = session.setup().encoding.range(&rope, query.span);
        json!({"query": query.text, "shouldTrigger": query.should_trigger, "range": range})
    };
    let queries = EvalSet::parse(&path, &text)?.queries;
    Ok(json!({"uri": uri, "queries": queries.into_iter().map(row).collect::<Vec<_>>()}))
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
        if let Some(reason) = &session.settings().live_refusal {
            bail!("Live commands are off: {reason}");
        }
        let open = session.documents.snapshot_all();
        let work = session.work(move |session| {
            let inputs = Inputs::new(session, open, &uri)?;
            let claude = (Installation::find(session.settings().claude_path.as_deref())?, options.limits());
            Ok(Self { inputs, options, claude })
        });
        work.await?
    }

    /// The skill as a trigger eval sees it. Tasks and judges also take one that nothing can trigger.
    fn subject(&self) -> Result<Subject> {
        let subject = Subject::new(Arc::clone(&self.inputs.skill))?;
        Ok(if self.options.siblings { subject.with_siblings() } else { subject })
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
        let (path, title) =
            (self.inputs.skill.location().path.clone(), format!("{doing} {}", self.inputs.skill.name()));
        json!({"jobId": jobs::start(session, path, title, |job| work(self, job))})
    }

    /// The only way to a model from the editor. A no counts as cancelling.
    async fn call_if_allowed<T: Send + 'static>(
        &self,
        job: &Job,
        question: String,
        most_calls: usize,
        calls: impl AsyncFnOnce(&Runner) -> Result<T, Stop> + Send + 'static,
    ) -> Result<T> {
        let count = match self.claude.1.max_calls.filter(|cap| *cap <= most_calls) {
            Some(cap) => format!("{cap} calls"),
            None => format!("{most_calls} calls, retries aside,"),
        };
        let question = format!("{question} This makes at most {count} on your Claude login.");
        if !job.ask(&question, ["Run", "Cancel"]).await? {
            bail!(Stop::Cancelled);
        }
        job.call(self.claude.clone(), calls).await
    }
}

fn eval_report(eval: &EvalReport) -> Value {
    report(eval.title(), eval.to_format(Format::Markdown), eval.json().clone())
}
