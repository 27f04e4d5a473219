//! Reads again only what a change can have touched.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entries, Entry};
use crate::lsp::changes::may_be_sibling;
use crate::lsp::documents::OpenFiles;
use crate::lsp::session::Session;
use crate::skill::{Kind, Library, Location};
use crate::workspace::{self, Loader};

/// One core is left for keystrokes.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new().num_threads(cores.max(2) - 1).build().expect("threads can be started")
});

#[derive(Default)]
pub(super) struct Changes {
    /// How many have been noted since the start.
    pub count: usize,
    pub paths: FxHashSet<PathBuf>,
    pub is_everything: bool,
}

/// Each file, and whether it is in the workspace.
type Places = BTreeMap<PathBuf, (Location, bool)>;

pub(super) fn updated(session: &Session, before: &Entries, changes: &Changes, open: &OpenFiles) -> Entries {
    let (settings, folders) = (session.settings(), session.folders.borrow().clone());
    let mut inside = changes.paths.iter().filter(|path| folders.iter().any(|folder| path.starts_with(folder)));
    let found = match changes.is_everything || inside.any(|path| may_add_or_hide(path, before)) {
        true => workspace::discover(&folders).0,
        false => before.values().filter(|entry| entry.is_in_workspace).map(|entry| entry.location.clone()).collect(),
    };
    let found = found.into_iter().filter(|place| !settings.loader.settings(place).0.is_excluded);
    let mut places: Places = found.map(|place| (place.path.clone(), (place, true))).collect();
    let opened: Vec<_> = open.skills.values().map(|document| &document.location).collect();
    let libraries = libraries(&settings.loader, places.values().map(|(place, _)| place).chain(opened.clone()), changes);
    for place in neighbours(&opened, &libraries) {
        places.entry(place.path.clone()).or_insert((place, false));
    }
    session.watch(places.values().flat_map(|(place, _)| session.folders_above(place)));

    let above_changes: FxHashSet<&Path> = changes.paths.iter().flat_map(|path| path.ancestors()).collect();
    let is_current = |entry: &Entry, is_in_workspace: bool| {
        let Location { path, root, .. } = &entry.location;
        let has_same_siblings = (entry.library.as_ref().zip(libraries.get(root)))
            .is_none_or(|(then, now)| entry.location.kind == Kind::Subagent || Arc::ptr_eq(then, now));
        let is_touched = above_changes.contains(entry.location.directory())
            || path.ancestors().any(|above| changes.paths.contains(above));
        !changes.is_everything && !is_touched && has_same_siblings && entry.is_in_workspace == is_in_workspace
    };
    let entry = |(path, (place, is_in_workspace)): (PathBuf, (Location, bool))| {
        let known = before.get(&path);
        if let Some(known) = known.filter(|known| is_current(known, is_in_workspace)) {
            return Some((path, Arc::clone(known)));
        }
        let mut entry = Entry::read(session.setup(), &settings.loader, place, is_in_workspace, changes.count)?;
        // Closing a file is noted as a change to it, and clears what the client was shown.
        if let Some(same) =
            known.filter(|known| known.diagnostics == entry.diagnostics && !changes.paths.contains(&path))
        {
            entry.revision = same.revision;
        }
        Some((path, Arc::new(entry)))
    };
    let entries: Entries = POOL.install(|| places.into_par_iter().filter_map(entry).collect());
    session.watch(entries.values().flat_map(|entry| &entry.documents).filter_map(|(path, _)| path.parent()));
    entries
}

/// Only a walk from the top knows what the ignore files leave out, and most changes need none.
fn may_add_or_hide(path: &PathBuf, before: &Entries) -> bool {
    let is_new = |place: &Location| {
        before.get(&place.path).is_none_or(|known| !known.is_in_workspace || known.location != *place)
    };
    path.ends_with(".gitignore") || workspace::discover(std::slice::from_ref(path)).0.iter().any(is_new)
}

/// The skills under each root, as they are now.
fn libraries<'a>(
    loader: &Loader,
    places: impl Iterator<Item = &'a Location>,
    changes: &Changes,
) -> FxHashMap<PathBuf, Arc<Library>> {
    let siblings = changes.paths.iter().filter(|path| may_be_sibling(path));
    let above_siblings: FxHashSet<&Path> = siblings.flat_map(|path| path.ancestors()).collect();
    let mut libraries = FxHashMap::default();
    for place in places.filter(|place| place.kind == Kind::Skill) {
        if !libraries.contains_key(&place.root) {
            if above_siblings.contains(&*place.root) || place.root.ancestors().any(|it| changes.paths.contains(it)) {
                loader.reread(&place.root);
            }
            libraries.insert(place.root.clone(), Arc::clone(&loader.surroundings(place.clone()).library));
        }
    }
    libraries
}

/// The open files, their siblings and the subagents beside them, which may be ignored or outside the workspace.
fn neighbours(opened: &[&Location], libraries: &FxHashMap<PathBuf, Arc<Library>>) -> Vec<Location> {
    let roots: FxHashSet<_> = opened.iter().map(|place| &place.root).collect();
    let agents: Vec<_> = roots.iter().map(|root| root.with_file_name("agents")).collect();
    let subagents = workspace::discover(&agents).0.into_iter().filter(|place| place.kind == Kind::Subagent);
    let members = roots.iter().filter_map(|root| libraries.get(*root)).flat_map(|library| library.members());
    members.map(|member| &member.location).chain(opened.iter().copied()).cloned().chain(subagents).collect()
}
