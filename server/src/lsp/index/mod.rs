//! Every saved skill and subagent that the editor may ask about, kept up to date in the background.

mod entry;
mod update;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, watch};

pub(super) use self::entry::{Entry, Standing};
use self::update::Changes;
use super::session::Session;
use super::{extensions, unopened};

/// Changes come in bursts, and the file that was just opened or saved comes first.
const PAUSE: Duration = Duration::from_millis(150);

/// By path.
pub(super) type Entries = BTreeMap<PathBuf, Arc<Entry>>;

#[derive(Default)]
pub(super) struct Index {
    pending: watch::Sender<Changes>,
    /// With the number of changes that they take in.
    entries: watch::Sender<(usize, Arc<Entries>)>,
    is_awaited: Notify,
}

impl Index {
    /// Waits for every change noted so far, so that no answer comes from half an index.
    pub async fn current(&self) -> Arc<Entries> {
        let (wanted, mut entries) = (self.pending.borrow().count, self.entries.subscribe());
        if entries.borrow().0 < wanted {
            self.is_awaited.notify_one();
        }
        let current = entries.wait_for(|(count, _)| *count >= wanted).await;
        Arc::clone(&current.expect("the index holds the sender").1)
    }

    pub fn note(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.pending.send_modify(|changes| {
            changes.count += 1;
            changes.paths.extend(paths);
        });
    }

    pub fn note_everything(&self) {
        self.pending.send_modify(|changes| {
            changes.count += 1;
            changes.is_everything = true;
        });
    }
}

/// Builds the index, and follows the changes to it.
pub(super) fn follow(session: &Arc<Session>) {
    let (session, mut pending) = (Arc::clone(session), session.index.pending.subscribe());
    session.index.note_everything();
    tokio::spawn(async move {
        let (index, mut pushed) = (&session.index, unopened::Pushed::default());
        while pending.changed().await.is_ok() {
            let _ = tokio::time::timeout(PAUSE, index.is_awaited.notified()).await;
            let mut changes = Changes::default();
            index.pending.send_if_modified(|pending| {
                changes = std::mem::replace(pending, Changes { count: pending.count, ..Changes::default() });
                false
            });
            pending.mark_unchanged();
            let (count, before) = (changes.count, Arc::clone(&index.entries.borrow().1));
            let (open, known) = (session.documents.snapshot_all(), Arc::clone(&before));
            let entries = session.work(move |session| update::updated(session, &known, &changes, &open)).await;
            let entries = entries.map_or_else(|_| Arc::clone(&before), Arc::new);
            index.entries.send_replace((count, Arc::clone(&entries)));
            pushed.update(&session, &entries).await;
            if !entries.values().map(Arc::as_ptr).eq(before.values().map(Arc::as_ptr)) {
                unopened::ask_to_pull(&session);
                extensions::announce_skills(&session).await;
            }
        }
    });
}
