//! `workspace/executeCommand`. The first argument is always the document's URI.

use std::sync::Arc;

use lsp_types::{ExecuteCommandParams, MessageType, Url};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use super::documents::path_of;
use super::evals::{self, Options};
use super::session::{Session, failure, refusal};
use crate::report::{self, Page, preview, rating, scorecards};
use crate::scoring::Analysis;
use crate::scoring::compare::Comparison;
use crate::scoring::scorecards::{Scorecard, ScorecardKind};
use crate::workspace::{Snapshot, pair_of_states};

pub(super) const RATE_SKILL: &str = "skill-lsp.rateSkill";
pub(super) const COMPARE_SKILL: &str = "skill-lsp.compareSkill";
pub(super) const PREVIEW_SKILL: &str = "skill-lsp.previewSkill";
/// Shows the command of a fix that no edit can make.
pub(super) const SHOW_PATCH: &str = "skill-lsp.showPatch";
pub(super) const RUN_TRIGGER_EVAL: &str = "skill-lsp.runTriggerEval";
const OPTIMIZE_DESCRIPTION: &str = "skill-lsp.optimizeDescription";
pub(super) const REWRITE_DESCRIPTION: &str = "skill-lsp.rewriteDescription";
pub(super) const DRAFT_EVAL_SET: &str = "skill-lsp.draftEvalSet";
const BENCHMARK_SKILL: &str = "skill-lsp.benchmarkSkill";
const IMPROVE_SKILL: &str = "skill-lsp.improveSkill";
const CANCEL_JOB: &str = "skill-lsp.cancelJob";
pub(super) const ALL: &[&str] = &[
    RATE_SKILL,
    COMPARE_SKILL,
    PREVIEW_SKILL,
    SHOW_PATCH,
    RUN_TRIGGER_EVAL,
    OPTIMIZE_DESCRIPTION,
    REWRITE_DESCRIPTION,
    DRAFT_EVAL_SET,
    BENCHMARK_SKILL,
    IMPROVE_SKILL,
    CANCEL_JOB,
];

pub(super) async fn execute(session: &Arc<Session>, parameters: ExecuteCommandParams) -> Result<Value> {
    let uri = parameters.arguments.first().and_then(Value::as_str).and_then(|uri| Url::parse(uri).ok());
    let uri = uri.ok_or_else(|| Error::invalid_params("the first argument must be the document's URI"))?;
    let second = parameters.arguments.get(1).cloned().unwrap_or_default();
    let options =
        || Options::parse(second.clone()).map_err(|error| Error::invalid_params(format!("bad options: {error}")));
    match parameters.command.as_str() {
        RATE_SKILL => match options()? {
            options if options.judge || options.live => {
                evals::review_skill(session, uri, options).await.map_err(refusal)
            }
            options => {
                with_analysis(session, uri, move |analysis, path| rate(analysis, path, options.scorecard())).await
            }
        },
        COMPARE_SKILL => compare(session, uri, options()?).await,
        PREVIEW_SKILL => with_analysis(session, uri, preview).await,
        RUN_TRIGGER_EVAL => evals::run_trigger_eval(session, uri, options()?).await.map_err(refusal),
        OPTIMIZE_DESCRIPTION => evals::optimize_description(session, uri, options()?).await.map_err(refusal),
        REWRITE_DESCRIPTION => evals::rewrite_description(session, uri, options()?).await.map_err(refusal),
        DRAFT_EVAL_SET => evals::draft_eval_set(session, uri, options()?).await.map_err(refusal),
        BENCHMARK_SKILL => evals::benchmark_skill(session, uri, options()?).await.map_err(refusal),
        IMPROVE_SKILL => evals::improve_skill(session, uri, options()?).await.map_err(refusal),
        CANCEL_JOB => {
            let id = serde_json::from_value(second).map_err(|_| Error::invalid_params("a job's id is a string"))?;
            evals::cancel_job(session, uri, id).await.map_err(refusal)
        }
        SHOW_PATCH => {
            let command = second.as_str().unwrap_or_default();
            session.client.show_message(MessageType::INFO, format!("Run this in the skill's folder: {command}")).await;
            Ok(Value::Null)
        }
        other => Err(Error::invalid_params(format!("there is no command {other}"))),
    }
}

/// Runs a job on the unsaved buffer, or on the file if it is not open. The job also gets a short path to show.
async fn with_analysis(
    session: &Arc<Session>,
    uri: Url,
    job: impl FnOnce(&Analysis, &str) -> Value + Send + 'static,
) -> Result<Value> {
    let document = session.snapshot(&uri);
    let work = session.work(move |session| {
        let path = path_of(&uri).ok_or_else(|| failure("This command needs a SKILL.md that has a path on disk"))?;
        let skill = session.skill(document.as_ref(), &path).map_err(refusal)?;
        Ok(job(&Analysis::new(skill), &session.setup().shown(&path)))
    });
    work.await?
}

fn rate(analysis: &Analysis, path: &str, kind: ScorecardKind) -> Value {
    let (page, json) = match Scorecard::new(kind, analysis) {
        Some(card) => (scorecards::page(&card, analysis, path), scorecards::json(&card, &analysis.skill, path)),
        None => (rating::page(analysis, path), json!(rating::json(analysis, path))),
    };
    page_report(&page, json!({"skills": [json]}))
}

/// The buffer against HEAD, another revision, another copy or the standard.
async fn compare(session: &Arc<Session>, uri: Url, options: Options) -> Result<Value> {
    let document = session.snapshot(&uri);
    let work = session.work(move |session| {
        let path = path_of(&uri).ok_or_else(|| failure("This command needs a SKILL.md that has a path on disk"))?;
        let (loader, shown) = (&session.settings().loader, session.setup().shown(&path));
        let reply = |found: &Comparison| page_report(&report::compare::page(found), report::compare::json(found));
        let buffer = || {
            let text = session.skill(document.as_ref(), &path)?.source.text;
            anyhow::Ok(Snapshot::of_path(&path)?.with_text(&text).shown_as(&shown))
        };
        if options.against_standard {
            return Ok(reply(&Comparison::against_standard(&buffer()?.into_state(loader)?)));
        }
        let earlier = || match &options.path {
            Some(other) => anyhow::Ok(Snapshot::of_path(other)?.shown_as(&session.setup().shown(other))),
            None => Ok(Snapshot::of_revision(&path, options.rev.as_deref().unwrap_or("HEAD"))?.shown_as(&shown)),
        };
        let (earlier, buffer) = rayon::join(earlier, buffer);
        let (buffer, earlier) = (buffer?, earlier?);
        let [a, b] = pair_of_states(earlier, buffer, loader)?;
        Ok(reply(&Comparison::new(&a, &b)))
    });
    work.await?.map_err(refusal)
}

fn preview(analysis: &Analysis, _: &str) -> Value {
    let (skill, targets) = (&analysis.skill, preview::default_targets(&analysis.skill));
    page_report(&preview::page(skill, &targets), preview::json(skill, &targets))
}

pub(super) fn page_report(page: &Page, json: Value) -> Value {
    report(&page.title, page.markdown(), json)
}

/// `json` is what the command line prints with `--format json`.
pub(super) fn report(title: &str, markdown: String, json: Value) -> Value {
    json!({"title": title, "markdown": markdown, "json": json})
}
