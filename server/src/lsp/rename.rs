//! Renames a skill or a bundled file, with its mentions, as one edit.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lsp_types::{
    DocumentChangeOperation, DocumentChanges, PrepareRenameResponse, RenameFile, RenameFileOptions, ResourceOp,
    WorkspaceEdit,
};
use ropey::Rope;

use super::code_actions::{document_edit, text_edits, with_operations};
use super::documents::{Document, OpenFiles, path_of};
use super::navigation::{self, Uses};
use super::session::Session;
use crate::ide::{self, Named};
use crate::skill::{Location, Skill};
use crate::syntax::{Edit, Source};
use crate::workspace::Loader;

pub(super) fn prepare(
    session: &Session,
    document: &Document,
    skill: Skill,
    offset: usize,
) -> Option<PrepareRenameResponse> {
    let (_, span) = ide::named_at(&skill, offset)?;
    Some(PrepareRenameResponse::Range(session.setup().encoding.range(document.buffer.rope(), span)))
}

/// The texts are edited first, and only then does anything move.
pub(super) fn edit(
    session: &Session,
    open: &OpenFiles,
    skill: &Skill,
    offset: usize,
    name: &str,
) -> Result<WorkspaceEdit> {
    let (named, _) = ide::named_at(skill, offset).context("Only a skill's name or a bundled file can be renamed")?;
    named.check_new_name(name)?;
    let (setup, loader) = (session.setup(), session.setup().fresh_loader());
    let (from, to) = (named.home(), named.home().with_file_name(name));
    ensure!(from == to || to.symlink_metadata().is_err(), "The name is taken: {} exists", setup.shown(&to));
    let mut uses = navigation::uses(&loader, open, skill.location(), &named);
    let mut declaration = None;
    if let Named::Skill(location) = &named {
        check_skill(session, &loader, location, &to, name)?;
        let text = open.text(&location.path).context("The skill's file cannot be read")?;
        declaration = Some(Source::parse(text.clone())?.set_text("name", name));
        if uses.iter().all(|uses| uses.path != location.path) {
            uses.push(Uses { path: location.path.clone(), text, spans: Vec::new() });
        }
    }
    let uri = |path: &Path| open.uri(path).context("A path has no URI");
    let mut operations = Vec::new();
    for Uses { path, text, spans } in uses {
        let own = declaration.clone().filter(|_| path == named.file());
        let spans = spans.into_iter().filter(|span| own.as_ref().is_none_or(|own| !own.span.touches(*span)));
        let edits: Vec<_> = spans.map(|span| Edit::replace(span, name)).chain(own.clone()).collect();
        let version = open.skills.get(&path).map(|document| document.version);
        let edits = text_edits(setup, &Rope::from_str(&text), &edits);
        operations.push(DocumentChangeOperation::Edit(document_edit(uri(&path)?, version, edits)));
    }
    if from != to {
        let options = Some(RenameFileOptions { overwrite: Some(false), ignore_if_exists: None });
        let rename = RenameFile { old_uri: uri(from)?, new_uri: uri(&to)?, options, annotation_id: None };
        operations.push(DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
    }
    with_operations(setup, operations).context("This editor cannot move files for a language server")
}

/// A client that watches no files never says that it has made the move, which would leave false findings until a save.
pub(super) fn reread_once_moved(session: &Arc<Session>, edit: &WorkspaceEdit) {
    const PAUSE: Duration = Duration::from_millis(100);
    const MOST_LOOKS: usize = 100;
    let Some(DocumentChanges::Operations(operations)) = &edit.document_changes else { return };
    let Some(DocumentChangeOperation::Op(ResourceOp::Rename(rename))) = operations.last() else { return };
    let Some(destination) = path_of(&rename.new_uri) else { return };
    let session = Arc::clone(session);
    tokio::spawn(async move {
        for _ in 0..MOST_LOOKS {
            tokio::time::sleep(PAUSE).await;
            if destination.exists() {
                return session.reread(session.documents.all());
            }
        }
    });
}

fn check_skill(session: &Session, loader: &Loader, location: &Location, to: &Path, name: &str) -> Result<()> {
    let surroundings = loader.surroundings(location.clone());
    ensure!(
        surroundings.siblings().all(|sibling| sibling.name != name),
        "The name is taken: another skill is called {name}"
    );
    let folder = location.directory();
    if folder != to {
        ensure!(
            !folder.is_symlink() && !location.is_symlink,
            "This skill is a symbolic link: rename it where it really lies"
        );
        let is_top = folder == location.root || session.folders.borrow().iter().any(|open| open.starts_with(folder));
        ensure!(!is_top, "The skill's folder is the top of the workspace or repository: rename it outside the editor");
    }
    Ok(())
}
