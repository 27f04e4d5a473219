//! Changes that wait for the one task that deals with them. It takes them all at once, so a burst costs a few readings.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use tokio::sync::watch;

#[derive(Default)]
pub(in crate::lsp) struct Pending(watch::Sender<Changes>);

#[derive(Default)]
pub(in crate::lsp) struct Changes {
    /// How many have been noted since the start.
    pub count: usize,
    pub paths: FxHashSet<PathBuf>,
    pub is_everything: bool,
}

impl Pending {
    pub fn note(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.0.send_modify(|changes| {
            changes.count += 1;
            changes.paths.extend(paths);
        });
    }

    pub fn note_everything(&self) {
        self.0.send_modify(|changes| {
            changes.count += 1;
            changes.is_everything = true;
        });
    }

    pub fn count(&self) -> usize {
        self.0.borrow().count
    }

    /// Waits until more than `count` changes have been noted.
    pub async fn wait_beyond(&self, count: usize) {
        self.0.subscribe().wait_for(|changes| changes.count > count).await.expect("this holds the sender");
    }

    pub fn take(&self) -> Changes {
        let mut changes = Changes::default();
        self.0.send_if_modified(|pending| {
            changes = std::mem::replace(pending, Changes { count: pending.count, ..Changes::default() });
            false
        });
        changes
    }
}
