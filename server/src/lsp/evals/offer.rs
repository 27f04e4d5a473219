//! What a job has written reaches the author's files only as an edit, which the editor can undo.

use anyhow::{Result, bail};
use lsp_types::request::ApplyWorkspaceEdit;
use lsp_types::{ApplyWorkspaceEditParams, WorkspaceEdit};
use ropey::Rope;
use serde_json::json;

use super::Live;
use crate::lsp::code_actions::file_edit;
use crate::lsp::documents::uri_of;
use crate::lsp::jobs::{Job, plain};
use crate::skill::Skill;

/// Returns whether the skill now has this description. The author is asked again if theirs changes meanwhile.
pub(super) async fn offer_description(job: &Job, live: &Live, description: &str, verdict: &str) -> Result<bool> {
    let mut agreed_to_replace = None;
    loop {
        let (current, edit) = replacement(job, live, description).await?;
        if current == description {
            return Ok(true);
        }
        if agreed_to_replace.as_ref() == Some(&current) {
            return apply(job, edit).await.map(|()| true);
        }
        let (warning, yes) = match current == description_of(&live.inputs.skill) {
            true => ("", "Apply"),
            false => ("You have changed the description since this run began, and would lose that. ", "Replace mine"),
        };
        // The text comes last, because editors cut a long message short.
        let question =
            format!("{warning}{verdict} Give {} this description? “{description}”", live.inputs.skill.name());
        let title = format!("New description for {}", live.inputs.skill.name());
        let proposal = json!({"title": title, "before": current, "after": description});
        if !job.ask_about(&question, [yes, "Keep mine"], proposal).await? {
            return Ok(false);
        }
        agreed_to_replace = Some(current);
    }
}

/// The description as it is now, and the edit that replaces it in this version of the file.
async fn replacement(job: &Job, live: &Live, description: &str) -> Result<(String, WorkspaceEdit)> {
    let (path, description) = (live.inputs.skill.location().path.clone(), description.to_owned());
    let document = job.session.documents.snapshot_all().skills.remove(&path);
    let work = job.session.work(move |session| {
        let skill = session.skill(document.as_ref(), &path)?;
        let (uri, version) = match document {
            Some(document) => (document.uri, Some(document.version)),
            None => (uri_of(&path)?, None),
        };
        let edits = [skill.source.set_text("description", &description)];
        let edit = file_edit(session.setup(), (uri, version), &Rope::from_str(skill.text()), &edits);
        Ok((description_of(&skill).to_owned(), edit))
    });
    work.await?
}

fn description_of(skill: &Skill) -> &str {
    skill.source.frontmatter.text("description").unwrap_or_default()
}

pub(super) async fn apply(job: &Job, edit: WorkspaceEdit) -> Result<()> {
    let parameters = ApplyWorkspaceEditParams { label: Some(plain(&job.title)), edit };
    let reason = match job.request::<ApplyWorkspaceEdit>(parameters).await? {
        Ok(reply) if reply.applied => return Ok(()),
        Ok(reply) => reply.failure_reason,
        Err(error) => Some(error.message.into_owned()),
    };
    let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
    bail!("the editor did not apply the edit{reason}; the text is in the report")
}
