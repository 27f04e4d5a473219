//! Puts a skill together with its surroundings. The command line and the server share this, so they agree.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use rustc_hash::FxHashMap;

use super::discover::skill_file_in;
use super::{absolute, bundled, libraries, locate};
use crate::agents::Target;
use crate::skill::{Kind, Library, Location, Skill, Surroundings};

/// Reads each skills root once, however many of its skills are loaded.
#[derive(Default)]
pub struct Loader {
    /// Empty to let each skill's location decide.
    targets: Vec<Target>,
    libraries: Mutex<FxHashMap<PathBuf, LibrarySlot>>,
}

type LibrarySlot = Arc<OnceLock<Arc<Library>>>;

/// Loads the one skill that a path names: its file, or its folder.
pub fn load_skill(path: &Path) -> Result<Skill> {
    Loader::default().load_path(path)
}

impl Loader {
    pub fn new(mut targets: Vec<Target>) -> Self {
        targets.sort_unstable();
        targets.dedup();
        Self { targets, ..Self::default() }
    }

    pub fn load_path(&self, path: &Path) -> Result<Skill> {
        let file = if path.is_dir() { skill_file_in(path) } else { Some(path.to_owned()) };
        let location = file
            .and_then(|file| locate(&absolute(&file)))
            .ok_or_else(|| anyhow!("no SKILL.md at {}", path.display()))?;
        self.load(location).with_context(|| path.display().to_string())
    }

    pub fn load(&self, location: Location) -> Result<Skill> {
        let text = read_located(&location)?;
        Ok(Skill::parse(text, self.surroundings(location))?)
    }

    pub fn surroundings(&self, location: Location) -> Arc<Surroundings> {
        let is_configured = !self.targets.is_empty() && location.kind == Kind::Skill;
        Arc::new(Surroundings {
            targets: if is_configured { self.targets.clone() } else { location.default_targets() },
            bundle: bundled::bundle(&location),
            library: match location.kind {
                Kind::Skill => self.library(&location.root),
                Kind::Subagent => Arc::new(Library::new(Vec::new(), Vec::new())),
            },
            location,
        })
    }

    /// Reads a root again. An unchanged library is kept, with the indexes built for it.
    pub fn reread(&self, root: &Path) {
        let fresh = libraries::read_library(root);
        let mut libraries = self.libraries.lock().unwrap_or_else(PoisonError::into_inner);
        if libraries.get(root).and_then(|slot| slot.get()).is_none_or(|kept| **kept != fresh) {
            libraries.insert(root.to_owned(), Arc::new(OnceLock::from(Arc::new(fresh))));
        }
    }

    fn library(&self, root: &Path) -> Arc<Library> {
        let slot = Arc::clone(
            self.libraries.lock().unwrap_or_else(PoisonError::into_inner).entry(root.to_owned()).or_default(),
        );
        Arc::clone(slot.get_or_init(|| Arc::new(libraries::read_library(root))))
    }
}

/// A link from an untrusted repository must not bring the user's other files into a report.
pub(super) fn read_located(location: &Location) -> Result<String> {
    if location.is_symlink {
        let target = dunce::canonicalize(&location.path)?;
        let repository = location.path.ancestors().find(|folder| folder.join(".git").exists());
        let is_near =
            dunce::canonicalize(repository.unwrap_or(&location.root)).is_ok_and(|near| target.starts_with(near));
        let is_same_kind = target.file_name().is_some_and(|name| name.eq_ignore_ascii_case(location.file_name()));
        ensure!(is_near || is_same_kind, "it links to another kind of file outside the project, which is not read");
    }
    super::read(&location.path)
}
