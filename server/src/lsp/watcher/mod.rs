//! Watches the folders that the client does not. Each is watched by itself, because a skills root may be a home folder.

mod links;
mod watches;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, Watcher as _};
use rustc_hash::FxHashSet;
use tokio::sync::mpsc;
use walkdir::{DirEntry, WalkDir};

use self::links::Links;
use self::watches::{MAX_GUESSED, Watches};
use super::changes::files_changed;
use super::session::Session;
use crate::skill::{Location, Surroundings};

/// How far into a new folder a skill's files are expected.
const DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct Watcher {
    /// Missing until it is started, and where the system has no watcher to spare.
    watches: Mutex<Option<Watches>>,
    links: Mutex<Links>,
}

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
    *locked(&session.watcher.watches) = watcher.ok().map(Watches::new);
    let session = Arc::clone(session);
    tokio::spawn(async move {
        let mut batch = Vec::new();
        while receiver.recv_many(&mut batch, usize::MAX).await > 0 {
            let paths = std::mem::take(&mut batch);
            let paths = session.work(move |session| session.watcher.follow_folders(paths)).await;
            files_changed(&session, paths.unwrap_or_default());
        }
    });
}

impl Watcher {
    /// The paths under which skills see these changes, where those differ.
    pub fn through_links(&self, paths: &FxHashSet<PathBuf>) -> Vec<PathBuf> {
        locked(&self.links).leading_to(paths)
    }

    /// A skill's folder is made before its files are, and the watch on a folder ends with the folder. The skills that
    /// a change touches are read again, and then ask for the watches that they need.
    fn follow_folders(&self, mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
        paths.sort_unstable();
        paths.dedup();
        let Some(watches) = &mut *locked(&self.watches) else { return paths };
        let was_watched: FxHashSet<_> = paths.iter().filter(|path| watches.has(path)).map(PathBuf::as_path).collect();
        watches.remove_under(&was_watched);
        let may_get_files = |folder: &&PathBuf| {
            was_watched.contains(folder.as_path())
                || folder.iter().any(is_for_skills)
                || folder.ancestors().any(|above| above.join("SKILL.md").is_file())
        };
        let walk = |top| WalkDir::new(top).max_depth(DEPTH).into_iter().filter_entry(|it| it.file_name() != ".git");
        let inside = paths.iter().filter(|path| path.is_dir()).filter(may_get_files).flat_map(walk).flatten();
        let mut folders: Vec<_> = inside.filter(|it| it.file_type().is_dir()).collect();
        // The changed folders themselves come first, or what one of them holds could crowd out another.
        folders.sort_by_key(DirEntry::depth);
        watches.add_guessed(folders.into_iter().take(MAX_GUESSED).map(DirEntry::into_path).collect());
        paths
    }
}

impl Session {
    /// Where a workspace's first skill would appear.
    pub fn watch_tops(&self, tops: &[PathBuf]) {
        let is_wanted = |entry: &DirEntry| entry.depth() == 0 || is_for_skills(entry.file_name());
        let entries = tops.iter().flat_map(|top| WalkDir::new(top).max_depth(2).into_iter().filter_entry(is_wanted));
        let folders: Vec<_> = entries.flatten().collect();
        self.watch(folders.iter().map(DirEntry::path));
    }

    /// Where these files, their siblings and their configuration lie: their folders up to the root or the workspace's top.
    pub fn watch_above<'a>(&self, locations: impl IntoIterator<Item = &'a Location>) {
        let tops = self.folders.borrow().clone();
        self.watch(locations.into_iter().flat_map(|location| {
            let is_near = |folder: &&Path| tops.iter().chain([&location.root]).any(|top| folder.starts_with(top));
            location.directory().ancestors().take_while(is_near)
        }));
    }

    pub fn watch_bundle(&self, Surroundings { location, bundle, .. }: &Surroundings) {
        let folders = bundle.files().iter().flat_map(|file| Path::new(&file.path).ancestors().skip(1));
        let folders: FxHashSet<_> = folders.filter(|folder| !folder.as_os_str().is_empty()).collect();
        let folders: Vec<_> = folders.into_iter().map(|folder| location.directory().join(folder)).collect();
        self.watch(folders.iter().map(PathBuf::as_path));
    }

    /// Notices changes in these folders, unless the client reports them. No client reports them through a link.
    fn watch<'a>(&self, folders: impl Iterator<Item = &'a Path>) {
        let (tops, mut seen) = (self.folders.borrow().clone(), FxHashSet::default());
        let folders: Vec<_> = folders.filter(|folder| seen.insert(*folder)).collect();
        let mut links = locked(&self.watcher.links);
        folders.iter().filter(|folder| tops.iter().all(|top| top != *folder)).for_each(|folder| links.look_at(folder));
        let is_reported =
            |folder: &Path| self.setup().can_watch_files && tops.iter().any(|top| folder.starts_with(top));
        let folders = folders.iter().map(|folder| links.resolved(folder)).filter(|it| !is_reported(it)).collect();
        drop(links);
        if let Some(watches) = &mut *locked(&self.watcher.watches) {
            watches.add_needed(folders);
        }
    }
}

fn is_for_skills(folder_name: &OsStr) -> bool {
    folder_name.to_str().is_some_and(|name| name == "skills" || Location::is_home(name))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
