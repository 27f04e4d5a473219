//! The open skills. The map is private and hands out copies, so no guard is ever held across an `await`.

use std::path::PathBuf;
use std::sync::Arc;

use dashmap::DashMap;
use lsp_types::Url;
use tokio::sync::watch;

use crate::ide::Buffer;
use crate::skill::{Location, Surroundings};
use crate::workspace;

/// One version of a document. Clones are cheap.
#[derive(Clone)]
pub(super) struct Document {
    /// As the client spells it.
    pub uri: Url,
    pub version: i32,
    pub buffer: Buffer,
    pub location: Location,
    /// Absent until the disk has first been read.
    pub surroundings: Option<Arc<Surroundings>>,
}

/// Each document sits in a channel, so that whoever waits on it sees only the newest version.
pub(super) type Slot = watch::Sender<Document>;

#[derive(Default)]
pub(super) struct Documents {
    by_path: DashMap<PathBuf, Arc<Slot>>,
}

impl Documents {
    pub fn open(&self, document: Document) -> Arc<Slot> {
        let slot = Arc::new(watch::Sender::new(document));
        self.by_path.insert(slot.borrow().location.path.clone(), Arc::clone(&slot));
        slot
    }

    pub fn get(&self, uri: &Url) -> Option<Arc<Slot>> {
        self.by_path.get(&path_of(uri)?).map(|slot| Arc::clone(&slot))
    }

    pub fn close(&self, uri: &Url) {
        if let Some(path) = path_of(uri) {
            self.by_path.remove(&path);
        }
    }

    pub fn all(&self) -> Vec<Arc<Slot>> {
        self.by_path.iter().map(|slot| Arc::clone(&slot)).collect()
    }
}

/// One file has several URIs, so documents are kept by path.
pub(super) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file").map(|path| workspace::absolute(&path))
}
