//! What happens when the disk or the settings change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::MessageType;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::documents::{Document, Slot};
use super::session::Session;
use super::settings::Settings;
use crate::skill::Kind;
use crate::workspace::{self, BASELINE_FILE, CONFIGURATION_FILE};

/// Checks again the skills that a change to these files can affect.
pub(super) fn files_changed(session: &Arc<Session>, mut paths: Vec<PathBuf>) {
    paths.retain(|path| !path.iter().any(|part| part == ".git"));
    if paths.is_empty() {
        return;
    }
    session.live_results.refresh();
    if paths.iter().any(|path| path.ends_with(CONFIGURATION_FILE) || path.ends_with(BASELINE_FILE)) {
        return settings_changed(session, session.settings().options.clone());
    }
    let is_affected = |Document { location, surroundings, .. }: &Document, path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.starts_with(location.directory())
            || path.starts_with(&location.root) && may_be_sibling(path)
            || surroundings.as_ref().is_some_and(|surroundings| surroundings.bundle.has_looked_for(&name))
    };
    let mut open = session.documents.snapshot_all().skills;
    open.retain(|_, document| paths.iter().any(|path| is_affected(document, path)));
    reread(session, open.into_keys().collect());
    session.index.note(paths);
}

/// A deleted or moved folder is reported without the files in it, so a name with no extension counts too.
pub(super) fn may_be_sibling(path: &Path) -> bool {
    path.extension().is_none() || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
}

/// Forgets everything that has been read.
pub(super) fn settings_changed(session: &Arc<Session>, options: Value) {
    let before = session.settings.send_replace(Arc::new(Settings::new(options)));
    if before.error != session.settings().error {
        let session = Arc::clone(session);
        tokio::spawn(async move { tell_of_bad_options(&session).await });
    }
    reread(session, session.documents.snapshot_all().skills.into_keys().collect());
    session.index.note_everything();
}

pub(super) async fn tell_of_bad_options(session: &Session) {
    if let Some(error) = &session.settings().error {
        session.client.show_message(MessageType::ERROR, format!("skill-lsp ignores its options: {error}")).await;
    }
}

/// Reads these documents' folders and libraries again, in the background. Keystrokes meanwhile use the old reading.
pub(super) fn reread(session: &Arc<Session>, paths: Vec<PathBuf>) {
    if paths.is_empty() {
        return;
    }
    session.stale.send_modify(|stale| stale.extend(paths));
    let session = Arc::clone(session);
    tokio::spawn(async move {
        let _turn = session.rereading.lock().await;
        // One turn takes all that has piled up, so that a checkout of many files costs a few readings.
        let stale = session.stale.send_replace(FxHashSet::default());
        let slots: Vec<_> = stale.iter().filter_map(|path| session.documents.at(path)).collect();
        if !slots.is_empty() {
            let _ = session.work(move |session| reread_now(session, &slots)).await;
            session.refresh_views();
        }
    });
}

fn reread_now(session: &Session, slots: &[Arc<Slot>]) {
    let (loader, mut roots) = (&session.settings().loader, FxHashSet::default());
    for slot in slots {
        let mut document = slot.borrow().clone();
        let location = &document.location;
        if location.kind == Kind::Skill && roots.insert(location.root.clone()) {
            loader.reread(&location.root);
        }
        let surroundings = loader.surroundings(location.clone());
        let bundled: Vec<_> =
            surroundings.bundle.files().iter().map(|it| location.directory().join(&it.path)).collect();
        session.watch(session.folders_above(location).chain(bundled.iter().filter_map(|path| path.parent())));
        document.surroundings = Some(surroundings);
        // This fills the lazy indexes and file caches, so that no keystroke has to.
        let _ = session.analyse(&document);
        let encoding_fault = workspace::encoding_fault(&document.location.path, document.buffer.rope().get_char(0));
        slot.send_modify(|current| {
            (current.surroundings, current.encoding_fault) = (document.surroundings, encoding_fault)
        });
    }
}
