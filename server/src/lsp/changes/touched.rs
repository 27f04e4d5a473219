//! Which skills a batch of changes can affect. Open and saved skills are judged alike.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Changes;
use crate::lsp::session::Session;
use crate::skill::{Kind, Location};
use crate::workspace::{self, Loader};

/// A folder that comes, goes or moves is reported without the files in it.
pub(in crate::lsp) struct Touched {
    is_everything: bool,
    /// The changed paths, also as they are seen through links.
    paths: FxHashSet<PathBuf>,
    /// Those with their folders.
    above: FxHashSet<PathBuf>,
    /// The same for those that may be, hold or have held a skill.
    above_skills: FxHashSet<PathBuf>,
    /// Their last parts.
    pub names: FxHashSet<String>,
}

impl Touched {
    /// It reads the disk.
    pub fn new(session: &Session, changes: &Changes) -> Self {
        let mut paths = changes.paths.clone();
        paths.extend(session.watcher.through_links(&changes.paths));
        let may_be_skill = |path: &&PathBuf| {
            path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md")) || !path.is_file()
        };
        Self {
            is_everything: changes.is_everything,
            above: with_folders(paths.iter()),
            above_skills: with_folders(paths.iter().filter(may_be_skill)),
            names: paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect(),
            paths,
        }
    }

    /// Whether anything in the file's folder may have changed.
    pub fn reaches_folder(&self, location: &Location) -> bool {
        self.above.contains(location.directory()) || self.replaces(location.directory())
    }

    /// Whether a skill under the same root may have changed, or one under another home that an agent reads with it.
    pub fn reaches_siblings(&self, location: &Location) -> bool {
        let mut roots = workspace::twins(location).map(|twin| twin.root).chain([location.root.clone()]);
        location.kind == Kind::Skill && roots.any(|root| self.above_skills.contains(&root) || self.replaces(&root))
    }

    /// A folder that takes another's place may bring a configuration of its own.
    pub fn forget_replaced_settings<'a>(&self, loader: &Loader, mut locations: impl Iterator<Item = &'a Location>) {
        if locations.any(|location| self.replaces(location.directory())) {
            loader.forget_settings();
        }
    }

    /// Whether this folder may have come, gone or moved.
    pub fn replaces(&self, folder: &Path) -> bool {
        self.is_everything || !self.paths.is_empty() && folder.ancestors().any(|above| self.paths.contains(above))
    }
}

fn with_folders<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> FxHashSet<PathBuf> {
    let distinct: FxHashSet<_> = paths.flat_map(|path| path.ancestors()).collect();
    distinct.into_iter().map(Path::to_owned).collect()
}
