//! Watches the folders that the client does not. Each is watched by itself, because a skills root may be a home folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use notify::{Config, Event, EventKindMask, PathOp, RecommendedWatcher, Watcher as _};
use rustc_hash::FxHashSet;
use tokio::sync::mpsc;
use walkdir::WalkDir;

use super::changes::files_changed;
use super::session::Session;
use crate::skill::Location;

/// The system's watches are shared with the user's other programs. Past this, opening and saving still read the disk.
const MAX_FOLDERS: usize = 4096;

/// Empty until it is started, and where the system has no watcher to spare.
#[derive(Default)]
pub(super) struct Watcher(Mutex<Option<(RecommendedWatcher, FxHashSet<PathBuf>)>>);

pub(super) fn start(session: &Arc<Session>) {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let owner = Arc::clone(session);
    let forward = move |event: notify::Result<Event>| {
        let paths = event.map(|event| event.paths).unwrap_or_default();
        // At once, so that the very next request waits for the change.
        owner.index.note(paths.clone());
        paths.into_iter().for_each(|path| drop(sender.send(path)));
    };
    let watcher = RecommendedWatcher::new(forward, Config::default().with_event_kinds(EventKindMask::CORE));
    *session.watcher.0.lock().unwrap_or_else(PoisonError::into_inner) = watcher.ok().zip(Some(FxHashSet::default()));
    let session = Arc::clone(session);
    tokio::spawn(async move {
        let mut batch = Vec::new();
        while receiver.recv_many(&mut batch, usize::MAX).await > 0 {
            let paths = std::mem::take(&mut batch);
            let paths = session.work(move |session| follow_folders(session, paths)).await;
            files_changed(&session, paths.unwrap_or_default());
        }
    });
}

/// A skill's folder is made before its files are, and the watch on a folder ends with the folder.
fn follow_folders(session: &Session, mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    const DEPTH: usize = 3;
    paths.dedup();
    let mut was_watched = Vec::new();
    if let Some((_, watched)) = &mut *session.watcher.0.lock().unwrap_or_else(PoisonError::into_inner) {
        was_watched.extend(paths.iter().filter(|path| watched.contains(*path)));
        watched.retain(|folder| !was_watched.iter().any(|path| folder.starts_with(path)));
    }
    let is_for_skills = |path: &&PathBuf| {
        path.iter().filter_map(|part| part.to_str()).any(|part| part == "skills" || Location::is_home(part))
    };
    let inside = paths.iter().filter(is_for_skills).chain(was_watched).flat_map(|it| WalkDir::new(it).max_depth(DEPTH));
    let folders: Vec<_> = inside.flatten().filter(|entry| entry.file_type().is_dir()).collect();
    session.watch(folders.iter().map(|folder| folder.path()));
    paths
}

impl Watcher {
    pub fn add<'a>(&self, folders: impl Iterator<Item = &'a Path>) {
        let Some((watcher, watched)) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) else { return };
        let room = MAX_FOLDERS.saturating_sub(watched.len());
        let new =
            folders.filter(|folder| !watched.contains(*folder) && folder.is_dir() && watched.insert(folder.into()));
        let mut operations: Vec<_> = new.take(room).map(PathOp::watch_non_recursive).collect();
        while !operations.is_empty() {
            // A folder that cannot be watched stops the batch.
            operations = watcher.update_paths(operations).err().map(|error| error.remaining).unwrap_or_default();
        }
    }
}
