//! `improveSkill`: the dry run at once, or the gated loop as a job.

use std::sync::Arc;

use anyhow::Result;
use lsp_types::{MessageType, Url};
use serde_json::Value;

use super::inputs::Inputs;
use super::{Live, Options, benchmark};
use crate::evals::claude::Runner;
use crate::evals::improve::{self, Checkpoint, Checkpoints, Ending, Improvement, Plan, Round, Settings};
use crate::lsp::commands::page_report;
use crate::lsp::jobs::{Job, plain};
use crate::lsp::session::Session;
use crate::report::evals::{improvement_json, improvement_page, question_at, round_line};

/// Shows each checkpoint as a report, and then asks with a message.
struct Editor {
    job: Arc<Job>,
    path: String,
}

pub(in crate::lsp) async fn improve_skill(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    if options.live {
        let (live, plan) = Live::new(session, uri, options).await?.with(session, plan).await?;
        return Ok(live.start(session, "Improving", |live, job| run(job, live, plan)));
    }
    let open = session.documents.snapshot_all();
    let work = session.work(move |session| {
        let skill = Inputs::new(session, open, &uri)?.skill;
        let improvement = improve::dry_run(&skill, Settings::default().most_rounds)?;
        Ok(report(&improvement, &session.setup().shown(&skill.location().path)))
    });
    work.await?
}

fn plan(live: &Live) -> Result<Plan> {
    let (tasks, probes, siblings_compete) = (live.options.tasks(), live.options.probes(), live.options.siblings);
    let settings = Settings { may_keep: true, tasks, probes, siblings_compete, ..Settings::default() };
    Plan::new(&live.inputs.skill, settings, &live.claude.0)
}

async fn run(job: Job, live: Live, plan: Plan) -> Result<()> {
    let (skill, Settings { most_rounds, writer, tasks, .. }) = (&live.inputs.skill, &plan.settings);
    let question = format!(
        "Have {} edit {} for up to {most_rounds} rounds, and test each edit on {}?{}",
        writer.model,
        skill.name(),
        tasks.model,
        benchmark::grants(tasks),
    );
    let (path, job, most_calls) = (job.session.setup().shown(&skill.location().path), Arc::new(job), plan.most_calls());
    let editor = Editor { job: Arc::clone(&job), path: path.clone() };
    let calls = async move |runner: &Runner| Ok(improve::improve(runner, &plan, &editor).await);
    let improvement = live.call_if_allowed(&job, question, most_calls, calls).await??;
    job.report(report(&improvement, &path)).await;
    match improvement.ending {
        Ending::Stopped(stop) if !stop.is_requested() => Err(stop.into()),
        _ => Ok(()),
    }
}

fn report(improvement: &Improvement, path: &str) -> Value {
    page_report(&improvement_page(improvement, path), improvement_json(improvement, path))
}

impl Checkpoints for Editor {
    async fn approve(&self, improvement: &Improvement, checkpoint: &Checkpoint<'_>) -> Result<bool> {
        let question = question_at(checkpoint, improvement, &self.path);
        self.job.report(page_report(&question.page, question.json)).await;
        self.job.ask(&question.text, question.choices).await
    }

    async fn announce(&self, round: &Round) {
        self.job.session.client.log_message(MessageType::INFO, plain(&round_line(round))).await;
    }
}
