//! Reads again only what a change can have touched.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entries, Entry};
use crate::lsp::changes::{Changes, Touched};
use crate::lsp::documents::OpenFiles;
use crate::lsp::session::Session;
use crate::skill::{Kind, Library, Location};
use crate::workspace::{self, Loader};

/// One core is left for keystrokes.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new().num_threads(cores.max(2) - 1).build().expect("threads can be started")
});

/// Each file, and whether it is in the workspace.
type Places = BTreeMap<PathBuf, (Location, bool)>;

pub(super) fn updated(session: &Session, before: &Entries, changes: &Changes, open: &OpenFiles) -> Entries {
    let (settings, folders) = (session.settings(), session.folders.borrow().clone());
    let touched = Touched::new(session, changes);
    if folders.iter().any(|folder| touched.replaces(folder)) {
        session.watch_tops(&folders);
    }
    let mut inside = changes.paths.iter().filter(|path| folders.iter().any(|folder| path.starts_with(folder)));
    let found = match changes.is_everything || inside.any(|path| may_add_or_hide(path, before)) {
        true => workspace::discover(&folders).0,
        false => before.values().filter(|entry| entry.is_in_workspace).map(|entry| entry.location.clone()).collect(),
    };
    touched.forget_replaced_settings(&settings.loader, found.iter());
    let found = found.into_iter().filter(|place| !settings.loader.settings(place).0.is_excluded);
    let mut places: Places = found.map(|place| (place.path.clone(), (place, true))).collect();
    let opened: Vec<_> = open.skills.values().map(|document| &document.location).collect();
    let all = places.values().map(|(place, _)| place).chain(opened.iter().copied());
    let libraries = libraries(session, &settings.loader, all, before, &touched);
    for place in neighbours(&opened, &libraries) {
        places.entry(place.path.clone()).or_insert((place, false));
    }

    let is_current = |entry: &Entry, is_in_workspace: bool| {
        let has_same_siblings = (entry.library.as_ref().zip(libraries.get(&entry.location.root)))
            .is_none_or(|(then, now)| entry.location.kind == Kind::Subagent || Arc::ptr_eq(then, now));
        let is_touched =
            touched.reaches_folder(&entry.location) || entry.sought.iter().any(|name| touched.names.contains(name));
        !is_touched && has_same_siblings && entry.is_in_workspace == is_in_workspace
    };
    let mut entries = Entries::new();
    places.retain(|path, (_, is_in_workspace)| {
        let current = before.get(path).filter(|known| is_current(known, *is_in_workspace));
        current.inspect(|known| drop(entries.insert(path.clone(), Arc::clone(known)))).is_none()
    });
    // First, so that no change falls between the reading and the watch.
    session.watch_above(places.values().map(|(place, _)| place));
    let read = |(path, (place, is_in_workspace)): (PathBuf, (Location, bool))| {
        let mut entry = Entry::read(session, &settings.loader, place, is_in_workspace, changes.count)?;
        // Closing a file is noted as a change to it, and clears what the client was shown.
        let is_same = |known: &&Arc<Entry>| known.diagnostics == entry.diagnostics && !changes.paths.contains(&path);
        if let Some(same) = before.get(&path).filter(is_same) {
            entry.revision = same.revision;
        }
        Some((path, Arc::new(entry)))
    };
    entries.extend(POOL.install(|| places.into_par_iter().filter_map(read).collect::<Vec<_>>()));
    entries
}

/// Only a walk from the top knows what the ignore files leave out, and most changes need none.
fn may_add_or_hide(path: &PathBuf, before: &Entries) -> bool {
    let is_new = |place: &Location| {
        before.get(&place.path).is_none_or(|known| !known.is_in_workspace || known.location != *place)
    };
    path.ends_with(".gitignore") || workspace::discover(std::slice::from_ref(path)).0.iter().any(is_new)
}

/// The skills under each root, as they are now. Changes to a root that was not in the index have not been followed.
fn libraries<'a>(
    session: &Session,
    loader: &Loader,
    places: impl Iterator<Item = &'a Location>,
    before: &Entries,
    touched: &Touched,
) -> FxHashMap<PathBuf, Arc<Library>> {
    let followed: FxHashSet<_> = before.values().map(|entry| entry.location.root.as_os_str()).collect();
    let mut libraries = FxHashMap::default();
    for place in places.filter(|place| place.kind == Kind::Skill) {
        if libraries.contains_key(&place.root) {
            continue;
        }
        let is_stale = !followed.contains(place.root.as_os_str()) || touched.reaches_siblings(place);
        if is_stale {
            loader.reread(&place.root);
        }
        let library = Arc::clone(&loader.surroundings(place.clone()).library);
        if is_stale {
            // A sibling that is ignored, or a link to a skill elsewhere, has no entry of its own.
            session.watch_above(library.members().iter().map(|member| &member.location));
        }
        libraries.insert(place.root.clone(), library);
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
