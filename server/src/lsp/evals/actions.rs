//! The code actions on a description that lead to an eval or to a model. None is a quick fix, or preferred.

use std::sync::Arc;

use lsp_types::{CodeAction, CodeActionKind, Command, Url};

use super::inputs::{FIRST_SET, is_free, set_path};
use crate::evals::trigger::Subject;
use crate::ide;
use crate::lsp::code_actions::creation;
use crate::lsp::commands::{DRAFT_EVAL_SET, REWRITE_DESCRIPTION};
use crate::lsp::session::Session;
use crate::skill::Skill;
use crate::syntax::Span;

pub(in crate::lsp) fn on_description(session: &Session, uri: &Url, skill: &Skill, range: Span) -> Vec<CodeAction> {
    let is_on_description =
        skill.entry("description").is_some_and(|entry| entry.lines.trimmed(skill.text()).touches(range));
    let can_trigger = || skill.with_text(skill.text().into()).is_ok_and(|skill| Subject::new(Arc::new(skill)).is_ok());
    if !is_on_description || !can_trigger() {
        return Vec::new();
    }
    let live = |(title, command, kind): (&str, &str, CodeActionKind)| CodeAction {
        title: title.to_owned(),
        kind: Some(kind),
        command: Some(Command::new(title.to_owned(), command.to_owned(), Some(vec![uri.as_str().into()]))),
        ..CodeAction::default()
    };
    let commands = [
        ("Rewrite this description with Claude", REWRITE_DESCRIPTION, CodeActionKind::REFACTOR_REWRITE),
        ("Draft an eval set with near misses", DRAFT_EVAL_SET, CodeActionKind::REFACTOR),
    ];
    let commands = commands.into_iter().filter(|_| session.settings().live_refusal.is_none()).map(live);
    start_set(session, skill).into_iter().chain(commands).collect()
}

fn start_set(session: &Session, skill: &Skill) -> Option<CodeAction> {
    let (open, folder) = (session.documents.snapshot_all(), skill.location().directory());
    let path = Some(folder.join(FIRST_SET)).filter(|path| is_free(&open, path) && set_path(&open, folder).is_none())?;
    Some(CodeAction {
        title: format!("Start an eval set in {FIRST_SET}"),
        kind: Some(CodeActionKind::REFACTOR),
        edit: Some(creation(session.setup(), &path, &ide::starter_eval_set(skill))?),
        ..CodeAction::default()
    })
}
