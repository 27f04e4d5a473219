//! Code lenses and inlay hints.

use lsp_types::{CodeLens, Command, ExecuteCommandParams, InlayHint, Range};
use serde_json::{Value, json};

use super::commands::{COMPARE_SKILL, PREVIEW_SKILL, RATE_SKILL, RUN_TRIGGER_EVAL};
use super::documents::Document;
use super::extensions::ReportNotification;
use super::session::Session;
use crate::ide;
use crate::scoring::Analysis;
use crate::skill::Skill;
use crate::syntax::Span;

/// As a command's third argument, this has its report sent as a notification: editors ignore what a lens returns.
const NOTIFY: &str = "notify";

pub(super) fn lenses(session: &Session, document: &Document, skill: Skill) -> Option<Vec<CodeLens>> {
    let analysis = Analysis::new(skill);
    let skill = &analysis.skill;
    let lens = |title: String, command: &str, options: Value| {
        let command = Command::new(title, command.to_owned(), Some(vec![json!(document.uri), options, json!(NOTIFY)]));
        CodeLens { range: Range::default(), command: Some(command), data: None }
    };
    let grade = match analysis.score()? {
        _ if skill.text().trim().is_empty() => return None,
        score if analysis.hidden.is_empty() => format!("Grade {score}"),
        score => format!("Grade {score}, with {} hidden", analysis.hidden.len()),
    };
    let mut lenses =
        vec![lens(grade, RATE_SKILL, json!({})), lens("What agents see".to_owned(), PREVIEW_SKILL, json!({}))];
    if skill.description.is_some() && !skill.is_manual_only() {
        lenses.push(lens("Estimate triggers".to_owned(), RUN_TRIGGER_EVAL, json!({})));
        let title = match &document.live_result {
            Some(result) => format!("Live eval: {} (run again)", result.summary(skill)),
            None => "Run live eval".to_owned(),
        };
        lenses.extend(
            session.settings().live_refusal.is_none().then(|| lens(title, RUN_TRIGGER_EVAL, json!({"live": true}))),
        );
    }
    if skill.bundle().is_in_repository() {
        lenses.push(lens("Compare with HEAD".to_owned(), COMPARE_SKILL, json!({})));
    }
    Some(lenses)
}

pub(super) fn is_from_lens(parameters: &ExecuteCommandParams) -> bool {
    parameters.arguments.get(2).is_some_and(|argument| argument == NOTIFY)
}

/// A report is not returned as well, or a client that shows both would show it twice. A job reports when it ends.
pub(super) async fn deliver(session: &Session, result: Value) -> Option<Value> {
    if result.get("markdown").is_none() {
        return Some(result);
    }
    session.client.send_notification::<ReportNotification>(result).await;
    None
}

pub(super) fn hints(session: &Session, document: &Document, skill: &Skill, range: Range) -> Vec<InlayHint> {
    let (encoding, rope) = (session.setup().encoding, document.buffer.rope());
    let hint = |(offset, label): (usize, String)| InlayHint {
        position: encoding.position(rope, offset),
        label: label.into(),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    let shown = encoding.span(rope, range);
    ide::hints(skill).into_iter().filter(|(offset, _)| shown.touches(Span::at(*offset))).map(hint).collect()
}
