//! Finds the skills and subagent files under the paths that a user gives.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use rustc_hash::FxHashSet;

use super::awaited::Awaited;
use super::locate::locate_among;
use super::walk::Walk;
use super::{Loader, absolute};
use crate::skill::Location;

/// The files found, sorted, and what went wrong on the way. One bad path does not stop the others.
pub fn discover(paths: &[PathBuf]) -> (Vec<Location>, Vec<anyhow::Error>) {
    Loader::default().discover(paths)
}

impl Loader {
    /// As [`discover`]. The loader then knows folders as they are now, so this is not for one that lives on.
    pub fn discover(&mut self, paths: &[PathBuf]) -> (Vec<Location>, Vec<anyhow::Error>) {
        let (mut walk, mut locations) = (Walk::default(), Vec::new());
        for path in paths {
            let (shown, path) = (path.display(), absolute(path));
            match path.metadata().with_context(|| shown.to_string()) {
                Ok(metadata) if metadata.is_dir() => walk.search(path),
                Ok(_) => match super::locate(&path) {
                    Some(location) => locations.push(location),
                    None => walk.errors.push(anyhow!("{shown} is neither a SKILL.md nor a subagent file")),
                },
                Err(error) => walk.errors.push(error),
            }
        }
        let Walk { files, mut links, folders, errors } = walk;
        let located = |(path, is_symlink): (PathBuf, bool)| locate_among(&folders, &path, || is_symlink);
        locations.extend(files.into_iter().filter_map(located));
        links.sort_unstable();
        let linked: Vec<_> = links.iter().filter_map(|link| folders.skill_file_in(link)).filter_map(located).collect();
        if !linked.is_empty() {
            // A folder that is linked from several agents' homes is still one skill.
            let real = |location: &Location| dunce::canonicalize(location.directory()).ok();
            let mut seen: FxHashSet<_> = locations.iter().map(real).collect();
            locations.extend(linked.into_iter().filter(|location| seen.insert(real(location))));
        }
        locations.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        locations.dedup_by(|a, b| a.path == b.path);
        self.folders = folders;
        self.awaited = Awaited::new(&locations);
        (locations, errors)
    }
}
