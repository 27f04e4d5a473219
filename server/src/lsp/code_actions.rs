//! Quick fixes and fix-all, as workspace edits.

use std::path::Path;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command, CreateFile, CreateFileOptions,
    DocumentChangeOperation, DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, RenameFile, ResourceOp,
    TextDocumentEdit, TextEdit, Url, WorkspaceEdit,
};
use ropey::Rope;
use serde_json::json;

use super::commands::SHOW_PATCH;
use super::diagnostics::diagnostic;
use super::documents::{Document, as_in_a_buffer};
use super::evals;
use super::session::{Session, Setup};
use crate::ide::{self, Action};
use crate::rules::{Fix, FixLevel};
use crate::skill::{FileChange, Skill};
use crate::syntax::Edit;
use crate::workspace;

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.skill-lsp");

pub(super) fn at(session: &Session, document: &Document, parameters: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let Ok(Some(analysis)) = session.analyse(document) else { return Vec::new() };
    let setup = session.setup();
    let is_wanted = |kind: &CodeActionKind| {
        parameters
            .context
            .only
            .as_ref()
            .is_none_or(|only| only.iter().any(|wanted| kind.as_str().starts_with(wanted.as_str())))
    };
    let range = setup.encoding.span(document.buffer.rope(), parameters.range);
    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        let fixes = ide::quick_fixes(&analysis, range).into_iter().chain(ide::suppressions(&analysis, range));
        actions.extend(fixes.map(|action| quick_fix(setup, document, &analysis.skill, action)));
    }
    if is_wanted(&CodeActionKind::REFACTOR_REWRITE) {
        let offered = evals::on_description(session, &document.uri, &analysis.skill, range);
        actions.extend(offered.into_iter().filter(|action| action.kind.as_ref().is_some_and(is_wanted)));
    }
    if is_wanted(&FIX_ALL) {
        actions.extend(ide::fix_all(analysis).map(|edit| CodeAction {
            title: "Apply all safe fixes".to_owned(),
            kind: Some(FIX_ALL),
            edit: Some(own_edit(setup, document, &[edit])),
            ..CodeAction::default()
        }));
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

fn quick_fix(setup: &Setup, document: &Document, skill: &Skill, action: Action<'_>) -> CodeAction {
    let Action { findings, fix, is_preferred } = action;
    let edit = match (fix.file_changes.is_empty(), fix.edits.is_empty()) {
        (true, true) => None,
        (true, false) => Some(own_edit(setup, document, &fix.edits)),
        (false, _) => edit_with_files(setup, document, skill, &fix),
    };
    // Where no edit can do it, the action says what to run.
    let command = edit.is_none().then(|| {
        let command = fix.command.as_deref().unwrap_or("skill-lsp check --fix --unsafe-fixes .");
        Command::new(fix.title.clone(), SHOW_PATCH.to_owned(), Some(vec![document.uri.as_str().into(), command.into()]))
    });
    let description = skill.entry("description").map(|entry| entry.lines);
    let rewrites_description = fix.level != FixLevel::Safe
        && fix
            .edits
            .iter()
            .any(|edit| description.is_some_and(|lines| lines.contains(edit.span.start) && !edit.span.is_empty()));
    CodeAction {
        data: rewrites_description.then(|| json!({"rewritesDescription": true})),
        diagnostics: Some(
            findings.iter().map(|finding| diagnostic(finding, document.buffer.rope(), setup.encoding)).collect(),
        ),
        kind: Some(CodeActionKind::QUICKFIX),
        is_preferred: Some(is_preferred),
        title: fix.title,
        edit,
        command,
        ..CodeAction::default()
    }
}

pub(super) fn own_edit(setup: &Setup, document: &Document, edits: &[Edit]) -> WorkspaceEdit {
    file_edit(setup, (document.uri.clone(), Some(document.version)), document.buffer.rope(), edits)
}

/// An edit to one file. Where the client allows, it names the version that it is for.
pub(super) fn file_edit(
    setup: &Setup,
    (uri, version): (Url, Option<i32>),
    rope: &Rope,
    edits: &[Edit],
) -> WorkspaceEdit {
    let edits = text_edits(setup, rope, edits);
    if !setup.has_document_changes {
        return WorkspaceEdit::new([(uri, edits)].into());
    }
    let edit = document_edit(uri, version, edits);
    WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(vec![edit])), ..WorkspaceEdit::default() }
}

/// An edit that creates a file, if the client can.
pub(super) fn creation(setup: &Setup, path: &Path, text: &str) -> Option<WorkspaceEdit> {
    let uri = Url::from_file_path(path).ok()?;
    let edits = text_edits(setup, &Rope::new(), &[Edit::insert(0, text)]);
    with_operations(setup, vec![create(uri.clone()), DocumentChangeOperation::Edit(document_edit(uri, None, edits))])
}

/// One undoable edit: other files are written, then the document is edited, and only then does anything move.
fn edit_with_files(setup: &Setup, document: &Document, skill: &Skill, fix: &Fix) -> Option<WorkspaceEdit> {
    let uri = |path: &str| Url::from_file_path(workspace::absolute(&skill.location().directory().join(path))).ok();
    let (mut operations, mut moves) = (Vec::new(), Vec::new());
    for change in &fix.file_changes {
        match change {
            FileChange::Write { path, text } => {
                let before = skill.bundle().get(path).and_then(|file| skill.bundle().text(file));
                if before.is_none() {
                    operations.push(create(uri(path)?));
                }
                let [before, after] = [before.unwrap_or_default(), text].map(as_in_a_buffer);
                let edits = text_edits(setup, &Rope::from_str(before), &[Edit::between(before, after)]);
                operations.push(DocumentChangeOperation::Edit(document_edit(uri(path)?, None, edits)));
            }
            FileChange::Move { from, to } => {
                let rename = RenameFile { old_uri: uri(from)?, new_uri: uri(to)?, options: None, annotation_id: None };
                moves.push(DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
            }
        }
    }
    if !fix.edits.is_empty() {
        let edits = text_edits(setup, document.buffer.rope(), &fix.edits);
        operations.push(DocumentChangeOperation::Edit(document_edit(
            document.uri.clone(),
            Some(document.version),
            edits,
        )));
    }
    operations.extend(moves);
    with_operations(setup, operations)
}

fn create(uri: Url) -> DocumentChangeOperation {
    // Without this, Neovim empties a file that has appeared meanwhile.
    let options = Some(CreateFileOptions { overwrite: None, ignore_if_exists: Some(true) });
    DocumentChangeOperation::Op(ResourceOp::Create(CreateFile { uri, options, annotation_id: None }))
}

pub(super) fn with_operations(setup: &Setup, operations: Vec<DocumentChangeOperation>) -> Option<WorkspaceEdit> {
    setup.has_file_operations.then(|| WorkspaceEdit {
        document_changes: Some(DocumentChanges::Operations(operations)),
        ..WorkspaceEdit::default()
    })
}

pub(super) fn text_edits(setup: &Setup, rope: &Rope, edits: &[Edit]) -> Vec<TextEdit> {
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span);
    edits.into_iter().map(|edit| setup.encoding.text_edit(rope, edit)).collect()
}

pub(super) fn document_edit(uri: Url, version: Option<i32>, edits: Vec<TextEdit>) -> TextDocumentEdit {
    TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    }
}
