//! What happens when the disk or the settings change.

mod pending;
mod touched;

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::MessageType;
use rustc_hash::FxHashSet;
use serde_json::Value;

pub(super) use self::pending::{Changes, Pending};
pub(super) use self::touched::Touched;
use super::documents::{Document, Slot};
use super::session::Session;
use super::settings::Settings;
use crate::skill::Kind;
use crate::workspace::{self, BASELINE_FILE, CONFIGURATION_FILE, Loader};

/// Checks again the skills that a change to these files can affect.
pub(super) fn files_changed(session: &Arc<Session>, mut paths: Vec<PathBuf>) {
    paths.retain(|path| !path.iter().any(|part| part == ".git"));
    if paths.is_empty() {
        return;
    }
    session.live_results.refresh();
    if paths.iter().filter_map(|path| path.file_name()).any(is_settings) {
        return settings_changed(session, session.settings().options.clone());
    }
    session.around_open_skills.note(paths.clone());
    session.index.note(paths);
}

/// Forgets everything that has been read.
pub(super) fn settings_changed(session: &Arc<Session>, options: Value) {
    let before = session.settings.send_replace(Arc::new(Settings::new(options)));
    if before.error != session.settings().error {
        let session = Arc::clone(session);
        tokio::spawn(async move { tell_of_bad_options(&session).await });
    }
    session.around_open_skills.note_everything();
    session.index.note_everything();
}

pub(super) async fn tell_of_bad_options(session: &Session) {
    if let Some(error) = &session.settings().error {
        session.client.show_message(MessageType::ERROR, format!("skill-lsp ignores its options: {error}")).await;
    }
}

/// Reads the folders and libraries of open skills in the background. Keystrokes meanwhile use the old reading. One task
/// does it for all, so that an older reading never replaces a newer one.
pub(super) fn follow(session: &Arc<Session>) {
    let session = Arc::clone(session);
    tokio::spawn(async move {
        let mut count = 0;
        loop {
            session.around_open_skills.wait_beyond(count).await;
            let changes = session.around_open_skills.take();
            count = changes.count;
            if session.work(move |session| reread_affected(session, &changes)).await != Ok(0) {
                session.refresh_views();
            }
        }
    });
}

/// Returns how many there were. A skill that has just been opened is one.
fn reread_affected(session: &Session, changes: &Changes) -> usize {
    let mut open = session.documents.snapshot_all().skills;
    if open.is_empty() {
        return 0;
    }
    let (loader, touched) = (&session.settings().loader, Touched::new(session, changes));
    touched.forget_replaced_settings(loader, open.values().map(|document| &document.location));
    open.retain(|_, Document { location, surroundings, .. }| {
        let Some(surroundings) = surroundings else { return true };
        touched.reaches_folder(location)
            || touched.reaches_siblings(location)
            || touched.names.iter().any(|name| surroundings.bundle.has_looked_for(name))
    });
    let mut roots = FxHashSet::default();
    for (path, Document { location, .. }) in &open {
        if location.kind == Kind::Skill && roots.insert(&location.root) {
            loader.reread(&location.root);
        }
        if let Some(slot) = session.documents.at(path) {
            reread(session, loader, &slot);
        }
    }
    open.len()
}

fn reread(session: &Session, loader: &Loader, slot: &Slot) {
    let mut document = slot.borrow().clone();
    session.watch_above([&document.location]);
    let surroundings = loader.surroundings(document.location.clone());
    session.watch_bundle(&surroundings);
    document.surroundings = Some(surroundings);
    // This fills the lazy indexes and file caches, so that no keystroke has to.
    let _ = session.analyse(&document);
    let encoding_fault = workspace::encoding_fault(&document.location.path, document.buffer.rope().get_char(0));
    slot.send_modify(|current| {
        (current.surroundings, current.encoding_fault) = (document.surroundings, encoding_fault)
    });
}

fn is_settings(name: &std::ffi::OsStr) -> bool {
    [CONFIGURATION_FILE, BASELINE_FILE].iter().any(|file| name.eq_ignore_ascii_case(file))
}
