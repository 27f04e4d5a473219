//! Renames a skill or a bundled file, with its mentions, as one edit.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use lsp_types::{
    DocumentChangeOperation, PrepareRenameResponse, RenameFile, RenameFileOptions, ResourceOp, WorkspaceEdit,
};
use ropey::Rope;

use super::code_actions::{document_edit, text_edits, with_operations};
use super::documents::Document;
use super::navigation::{self, Search, Uses};
use super::session::Session;
use crate::ide::{self, Named};
use crate::skill::{Location, Skill};
use crate::syntax::{Edit, Source};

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
pub(super) fn edit(search: Search<'_>, offset: usize, name: &str) -> Result<WorkspaceEdit> {
    let Search { session, open, origin: skill, .. } = search;
    let (named, _) = ide::named_at(skill, offset).context("Only a skill's name or a bundled file can be renamed")?;
    named.check_new_name(name)?;
    let setup = session.setup();
    let (from, to) = (named.home(), named.home().with_file_name(name));
    ensure!(from == to || !is_taken(from, &to), "The name is taken: {} exists", setup.shown(&to));
    let mut uses = navigation::uses(search, &named);
    let mut declaration = None;
    if let Named::Skill(location) = &named {
        check_skill(session, location, &to, name)?;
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

fn check_skill(session: &Session, location: &Location, to: &Path, name: &str) -> Result<()> {
    let surroundings = session.settings().loader.surroundings(location.clone());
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

/// Where letter case does not count, a file is found under its new name too, and is not in its own way.
fn is_taken(from: &Path, to: &Path) -> bool {
    let mut entries = to.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    match from.as_os_str().eq_ignore_ascii_case(to) {
        true => entries.any(|entry| entry.path() == to),
        false => to.symlink_metadata().is_ok(),
    }
}
