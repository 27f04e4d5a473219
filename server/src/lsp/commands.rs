//! `workspace/executeCommand`. The first argument is always the document's URI.

use std::sync::Arc;

use lsp_types::{ExecuteCommandParams, MessageType, Url};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use super::documents::path_of;
use super::session::{Session, failure};
use crate::report::{Page, preview, rating};
use crate::scoring::Analysis;
use crate::workspace;

const RATE_SKILL: &str = "skill-lsp.rateSkill";
const PREVIEW_SKILL: &str = "skill-lsp.previewSkill";
/// Shows the command of a fix that no edit can make.
pub(super) const SHOW_PATCH: &str = "skill-lsp.showPatch";
pub(super) const ALL: [&str; 3] = [RATE_SKILL, PREVIEW_SKILL, SHOW_PATCH];

pub(super) async fn execute(session: &Arc<Session>, parameters: ExecuteCommandParams) -> Result<Value> {
    let uri = parameters.arguments.first().and_then(Value::as_str).and_then(|uri| Url::parse(uri).ok());
    let uri = uri.ok_or_else(|| Error::invalid_params("the first argument must be the document's URI"))?;
    match parameters.command.as_str() {
        RATE_SKILL => with_analysis(session, uri, rate).await,
        PREVIEW_SKILL => with_analysis(session, uri, preview).await,
        SHOW_PATCH => {
            let command = parameters.arguments.get(1).and_then(Value::as_str).unwrap_or_default();
            session.client.show_message(MessageType::INFO, format!("Run this in the skill's folder: {command}")).await;
            Ok(Value::Null)
        }
        other => Err(Error::invalid_params(format!("there is no command {other}"))),
    }
}

/// Runs a job on the unsaved buffer, or on the file if it is not open. The job also gets a short path to show.
async fn with_analysis(session: &Arc<Session>, uri: Url, job: fn(&Analysis, &str) -> Value) -> Result<Value> {
    let document = session.snapshot(&uri);
    let work = session.work(move |session| {
        let path = path_of(&uri).ok_or_else(|| failure("This command needs a SKILL.md that has a path on disk"))?;
        let analysis = match document {
            Some(document) => {
                session.analyse(&document).map_err(failure)?.ok_or_else(|| failure("This file is not a skill"))?
            }
            None => Analysis::new(workspace::load_skill(&path).map_err(|error| failure(format!("{error:#}")))?),
        };
        let shown = session.setup().root.as_ref().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(&path);
        Ok(job(&analysis, &shown.to_string_lossy()))
    });
    work.await?
}

fn rate(analysis: &Analysis, path: &str) -> Value {
    report(&rating::page(analysis, path), json!({"skills": [rating::json(analysis, path)]}))
}

fn preview(analysis: &Analysis, _: &str) -> Value {
    let (skill, targets) = (&analysis.skill, preview::default_targets(&analysis.skill));
    report(&preview::page(skill, &targets), preview::json(skill, &targets))
}

/// `json` is what the command line prints with `--format json`.
fn report(page: &Page, json: Value) -> Value {
    json!({"title": page.title, "markdown": page.markdown(), "json": json})
}
