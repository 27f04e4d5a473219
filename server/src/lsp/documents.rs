//! The open skills and eval files. The maps are private and hand out copies, so no guard is ever held across an `await`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use dashmap::DashMap;
use lsp_types::Url;
use tokio::sync::watch;

use super::evals::LiveResult;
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
    /// The skill's last live eval. It is here so that a keystroke need not look for one.
    pub live_result: Option<Arc<LiveResult>>,
    /// What is wrong with the saved file's encoding, which an editor hides from its buffer.
    pub encoding_fault: Option<&'static str>,
}

/// One version of a JSON or YAML file, which may be an eval set.
#[derive(Clone)]
pub(super) struct SetDocument {
    pub uri: Url,
    pub version: i32,
    pub buffer: Buffer,
}

/// Every open file at one moment, by path.
pub(super) struct OpenFiles {
    pub skills: BTreeMap<PathBuf, Document>,
    pub sets: BTreeMap<PathBuf, SetDocument>,
}

impl OpenFiles {
    /// A file as an editor has it: the open buffer, or else the saved text without a byte order mark.
    pub fn text(&self, path: &Path) -> Option<String> {
        if let Some(document) = self.skills.get(path) {
            return Some(String::from(document.buffer.rope()));
        }
        // A link to another kind of file could bring any of the user's files into an answer.
        if path.is_symlink() && dunce::canonicalize(path).ok()?.file_name() != path.file_name() {
            return None;
        }
        saved_text(path).ok()
    }

    /// The same for an eval file, with its URI, and its version if it is open.
    pub fn set_text(&self, path: &Path) -> Result<(Url, Option<i32>, String)> {
        match self.sets.get(path) {
            Some(set) => Ok((set.uri.clone(), Some(set.version), String::from(set.buffer.rope()))),
            None => Ok((uri_of(path)?, None, saved_text(path)?)),
        }
    }

    /// As the client spells it, if it has.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.skills.get(path).map(|document| document.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }
}

/// Each document sits in a channel, so that whoever waits on it sees only the newest version.
pub(super) type Slot = watch::Sender<Document>;

#[derive(Default)]
pub(super) struct Documents {
    by_path: DashMap<PathBuf, Arc<Slot>>,
    sets: DashMap<PathBuf, SetDocument>,
}

impl Documents {
    pub fn open(&self, document: Document) -> Arc<Slot> {
        let slot = Arc::new(watch::Sender::new(document));
        self.by_path.insert(slot.borrow().location.path.clone(), Arc::clone(&slot));
        slot
    }

    pub fn get(&self, uri: &Url) -> Option<Arc<Slot>> {
        self.at(&path_of(uri)?)
    }

    pub fn at(&self, path: &Path) -> Option<Arc<Slot>> {
        self.by_path.get(path).map(|slot| Arc::clone(&slot))
    }

    pub fn open_set(&self, path: PathBuf, set: SetDocument) {
        self.sets.insert(path, set);
    }

    pub fn change_set(&self, uri: &Url, change: impl FnOnce(&mut SetDocument)) {
        if let Some(mut set) = path_of(uri).and_then(|path| self.sets.get_mut(&path)) {
            change(&mut set);
        }
    }

    pub fn snapshot_all(&self) -> OpenFiles {
        OpenFiles {
            skills: self.by_path.iter().map(|slot| (slot.key().clone(), slot.value().borrow().clone())).collect(),
            sets: self.sets.iter().map(|set| (set.key().clone(), set.value().clone())).collect(),
        }
    }

    pub fn close(&self, uri: &Url) {
        if let Some(path) = path_of(uri) {
            self.by_path.remove(&path);
            self.sets.remove(&path);
        }
    }
}

fn saved_text(path: &Path) -> Result<String> {
    Ok(as_in_a_buffer(&workspace::read(path)?).to_owned())
}

/// An editor shows no byte order mark, so columns do not count it.
pub(super) fn as_in_a_buffer(saved: &str) -> &str {
    saved.strip_prefix('\u{feff}').unwrap_or(saved)
}

pub(super) fn uri_of(path: &Path) -> Result<Url> {
    Url::from_file_path(path).map_err(|()| anyhow!("{} has no URI", path.display()))
}

pub(super) fn is_data_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["json", "yaml", "yml"].iter().any(|data| extension.eq_ignore_ascii_case(data)))
}

/// One file has several URIs, so documents are kept by path.
pub(super) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file").map(|path| workspace::absolute(&path))
}
