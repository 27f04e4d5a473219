//! Every saved skill and subagent that the editor may ask about, kept up to date in the background.

mod entry;
mod update;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, watch};

pub(super) use self::entry::{Entry, Standing};
use super::changes::Pending;
use super::session::Session;
use super::{extensions, unopened};

/// Changes come in bursts, and the file that was just opened or saved comes first.
const PAUSE: Duration = Duration::from_millis(150);

/// By path.
pub(super) type Entries = BTreeMap<PathBuf, Arc<Entry>>;

#[derive(Default)]
pub(super) struct Index {
    pending: Pending,
    /// With the number of changes that they take in.
    entries: watch::Sender<(usize, Arc<Entries>)>,
    is_awaited: Notify,
}

impl Index {
    /// Waits for every change noted so far, so that no answer comes from half an index.
    pub async fn current(&self) -> Arc<Entries> {
        let (wanted, mut entries) = (self.pending.count(), self.entries.subscribe());
        if entries.borrow().0 < wanted {
            self.is_awaited.notify_one();
        }
        let current = entries.wait_for(|(count, _)| *count >= wanted).await;
        Arc::clone(&current.expect("the index holds the sender").1)
    }

    pub fn note(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.pending.note(paths);
    }

    pub fn note_everything(&self) {
        self.pending.note_everything();
    }
}

/// Builds the index, and follows the changes to it.
pub(super) fn follow(session: &Arc<Session>) {
    let session = Arc::clone(session);
    session.index.note_everything();
    tokio::spawn(async move {
        let (index, mut pushed) = (&session.index, unopened::Pushed::default());
        loop {
            let (taken, before) = index.entries.borrow().clone();
            index.pending.wait_beyond(taken).await;
            let _ = tokio::time::timeout(PAUSE, index.is_awaited.notified()).await;
            let changes = index.pending.take();
            let count = changes.count;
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
