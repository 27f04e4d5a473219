//! Finds the skills and subagent files under the paths that a user gives.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, Result, anyhow};
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::FxHashSet;

use super::{absolute, locate};
use crate::skill::Location;

/// Folders that hold other people's files.
pub(super) const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", "__pycache__", ".venv", "venv"];

/// The files found, sorted, and what went wrong on the way. One bad path does not stop the others.
pub fn discover(paths: &[PathBuf]) -> (Vec<Location>, Vec<anyhow::Error>) {
    let (sender, receiver) = mpsc::channel();
    for path in paths {
        let found = match path.metadata().with_context(|| path.display().to_string()) {
            Ok(metadata) if metadata.is_dir() => {
                walk(&absolute(path), &sender);
                continue;
            }
            Ok(_) => file(path).map(Found::Direct),
            Err(error) => Err(error),
        };
        sender.send(found).expect("the receiver is still here");
    }
    drop(sender);
    let (mut locations, mut linked, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for found in receiver {
        match found {
            Ok(Found::Direct(location)) => locations.push(location),
            Ok(Found::ThroughLink(location)) => linked.push(location),
            Err(error) => errors.push(error),
        }
    }
    if !linked.is_empty() {
        // A folder that is linked from several agents' homes is still one skill.
        let real = |location: &Location| dunce::canonicalize(location.directory()).ok();
        let mut seen: FxHashSet<_> = locations.iter().map(real).collect();
        linked.sort_by(|a, b| a.path.cmp(&b.path));
        locations.extend(linked.into_iter().filter(|location| seen.insert(real(location))));
    }
    locations.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    locations.dedup_by(|a, b| a.path == b.path);
    (locations, errors)
}

enum Found {
    Direct(Location),
    ThroughLink(Location),
}

fn file(path: &Path) -> Result<Location> {
    locate(&absolute(path)).ok_or_else(|| anyhow!("{} is neither a SKILL.md nor a subagent file", path.display()))
}

/// Links are followed one step, to a skill's folder, so a loop of them does no harm.
fn walk(folder: &Path, sender: &mpsc::Sender<Result<Found>>) {
    let is_wanted = |entry: &DirEntry| !SKIPPED_FOLDERS.iter().any(|skipped| entry.file_name() == *skipped);
    let mut builder = WalkBuilder::new(folder);
    builder.hidden(false).ignore(false).git_global(false).git_exclude(false).filter_entry(is_wanted);
    builder.build_parallel().run(|| {
        Box::new(|entry| {
            let found = match entry {
                Ok(entry) if entry.path_is_symlink() && entry.depth() > 0 && entry.path().is_dir() => {
                    skill_file_in(entry.path()).and_then(|path| locate(&path)).map(Found::ThroughLink).map(Ok)
                }
                Ok(entry) if entry.file_type().is_some_and(|kind| !kind.is_dir()) => {
                    locate(entry.path()).map(Found::Direct).map(Ok)
                }
                Ok(_) => None,
                Err(error) => Some(Err(error.into())),
            };
            if found.is_none_or(|found| sender.send(found).is_ok()) { WalkState::Continue } else { WalkState::Quit }
        })
    });
}

/// The skill file of a folder, in any letter case.
pub(super) fn skill_file_in(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten();
    entries
        .map(|entry| entry.file_name())
        .filter(|name| name.eq_ignore_ascii_case("SKILL.md"))
        .min()
        .map(|name| folder.join(name))
}
