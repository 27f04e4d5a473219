//! The jobs in which a model writes something: a description, or an eval set.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;

use super::Live;
use super::inputs::{FIRST_SET, is_free, set_path};
use super::offer::{apply, offer_description};
use crate::evals::claude::Runner;
use crate::evals::drafts::{MOST_DRAFT_CALLS, MOST_REWRITE_CALLS, Writer, draft_eval_set, rewrite_description};
use crate::evals::trigger::Subject;
use crate::lsp::code_actions::creation;
use crate::lsp::commands::page_report;
use crate::lsp::documents::OpenFiles;
use crate::lsp::jobs::Job;
use crate::lsp::session::Session;
use crate::report::evals::{UNTESTED_REWRITE, drafted_set_report, rewrite_report};
use crate::rules;
use crate::skill::Skill;

pub(super) async fn rewrite(job: Job, live: Live, subject: Subject) -> Result<()> {
    let (writer, session) = (Writer::default(), Arc::clone(&job.session));
    let question = format!("Have {} rewrite the description of {}?", writer.model, subject.name());
    let calls = async move |runner: &Runner| {
        let proposal = rewrite_description(runner, &subject, &advice(&session, subject.original()), &writer).await?;
        Ok((rewrite_report(&subject, &proposal, runner.spending()), proposal))
    };
    let ((page, json), proposal) = live.call_if_allowed(&job, question, MOST_REWRITE_CALLS, calls).await?;

    job.report(page_report(&page, json)).await;
    offer_description(&job, &live, &proposal.description, UNTESTED_REWRITE).await.map(drop)
}

/// What is known to be wrong with the description: its findings, and the queries that it failed.
fn advice(session: &Session, skill: &Skill) -> String {
    let lines = skill.entry("description").map(|entry| entry.lines);
    let findings = rules::check(skill).findings.into_iter();
    let findings = findings.filter(|finding| lines.is_some_and(|lines| lines.contains(finding.span.start)));
    let result = session.live_results.of(&skill.location().path);
    let result = result.filter(|result| !result.is_stale(&skill.source.frontmatter));
    let failures = result.iter().flat_map(|result| &result.failures);
    let failures = failures.map(|failure| format!("{}: {}", json!(failure.query.text), failure.message));
    findings.map(|finding| finding.message).chain(failures).map(|line| format!("- {line}\n")).collect()
}

pub(super) async fn draft_set(job: Job, live: Live, subject: Subject) -> Result<()> {
    let writer = Writer::default();
    let question = format!("Have {} draft an eval set for {}?", writer.model, subject.name());
    let calls = async move |runner: &Runner| Ok((draft_eval_set(runner, &subject, &writer).await?, runner.spending()));
    let (text, spending) = live.call_if_allowed(&job, question, MOST_DRAFT_CALLS, calls).await?;

    let (open, folder) = (job.session.documents.snapshot_all(), live.inputs.skill.location().directory().to_owned());
    let (path, existing) = job.session.work(move |_| place_for_draft(&open, &folder)).await?;
    let setup = job.session.setup();
    let (shown, existing) = (setup.shown(&path), existing.map(|path| setup.shown(&path)));
    let (page, json) = drafted_set_report(live.inputs.skill.name(), &text, &shown, existing.as_deref(), spending);
    job.report(page_report(&page, json)).await;
    let edit = creation(setup, &path, &text).context("this editor cannot create files; the draft is in the report")?;
    apply(&job, edit).await?;
    job.say(&format!("Created {shown}. Check its labels, then save it.")).await;
    Ok(())
}

/// A free path, and the skill's present set. Beside that, a draft has a name that the search for a set ranks low.
fn place_for_draft(open: &OpenFiles, folder: &Path) -> (PathBuf, Option<PathBuf>) {
    let existing = set_path(open, folder);
    let first = existing.is_none().then(|| FIRST_SET.to_owned());
    let names = first.into_iter().chain((1..).map(|number| format!("evals/drafted-near-misses-{number}.json")));
    let path = names.map(|name| folder.join(name)).find(|path| is_free(open, path));
    (path.expect("the numbers do not run out"), existing)
}
