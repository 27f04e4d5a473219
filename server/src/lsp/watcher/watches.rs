//! The system's watches. They are shared with the user's other programs, so their number is bounded.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use notify::{PathOp, RecommendedWatcher, Watcher as _};
use rustc_hash::FxHashSet;

/// Past this, opening and saving still read the disk.
const MAX_NEEDED: usize = 4096;
pub(super) const MAX_GUESSED: usize = 256;

pub(super) struct Watches {
    watcher: RecommendedWatcher,
    /// The folders that known skills depend on.
    needed: FxHashSet<PathBuf>,
    /// New folders that may yet get a skill's files, oldest first. Builds make such folders without end.
    guessed: VecDeque<PathBuf>,
}

impl Watches {
    pub fn new(watcher: RecommendedWatcher) -> Self {
        Self { watcher, needed: FxHashSet::default(), guessed: VecDeque::new() }
    }

    pub fn add_needed(&mut self, folders: Vec<PathBuf>) {
        let room = MAX_NEEDED - self.needed.len();
        let is_new =
            |folder: &PathBuf| !self.needed.contains(folder) && folder.is_dir() && self.needed.insert(folder.clone());
        let operations: Vec<_> =
            folders.into_iter().filter(is_new).take(room).map(PathOp::watch_non_recursive).collect();
        if !operations.is_empty() {
            self.guessed.retain(|folder| !self.needed.contains(folder));
            self.apply(operations);
        }
    }

    /// The oldest guesses make way.
    pub fn add_guessed(&mut self, folders: Vec<PathBuf>) {
        let mut operations = Vec::new();
        for folder in folders {
            if !self.has(&folder) {
                self.guessed.push_back(folder.clone());
                operations.push(PathOp::watch_non_recursive(folder));
            }
        }
        operations.extend(self.guessed.drain(..self.guessed.len().saturating_sub(MAX_GUESSED)).map(PathOp::unwatch));
        self.apply(operations);
    }

    pub fn has(&self, folder: &PathBuf) -> bool {
        self.needed.contains(folder) || self.guessed.contains(folder)
    }

    /// Ends the watches in and below these folders.
    pub fn remove_under(&mut self, tops: &FxHashSet<&Path>) {
        if tops.is_empty() {
            return;
        }
        let is_under = |folder: &PathBuf| folder.ancestors().any(|above| tops.contains(above));
        let guessed = self.guessed.iter().filter(|folder| is_under(folder)).cloned();
        let operations = self.needed.extract_if(is_under).chain(guessed).map(PathOp::unwatch).collect();
        self.guessed.retain(|folder| !is_under(folder));
        self.apply(operations);
    }

    fn apply(&mut self, mut operations: Vec<PathOp>) {
        while !operations.is_empty() {
            // A folder that cannot be watched stops the batch.
            operations = self.watcher.update_paths(operations).err().map(|error| error.remaining).unwrap_or_default();
        }
    }
}
