//! Puts a skill together with its surroundings. The command line and the server share this, so they agree.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow};
use rustc_hash::FxHashMap;

use super::awaited::Awaited;
use super::folders::{Folders, skill_file_in};
use super::settings::{Honoured, SettingsFiles};
use super::text::read_located;
use super::{absolute, bundled, libraries, locate};
use crate::agents::Target;
use crate::skill::{Kind, Library, Location, Settings, Skill, Surroundings};
use crate::syntax::frontmatter::Frontmatter;

/// Reads each skills root and each configuration once, however many of its skills are loaded.
#[derive(Default)]
pub struct Loader {
    /// Empty to let each skill's configuration or location decide.
    targets: Vec<Target>,
    honoured: Honoured,
    settings_files: SettingsFiles,
    /// This and the next are empty unless this loader made the search.
    pub(super) folders: Folders,
    pub(super) awaited: Awaited,
    libraries: Mutex<FxHashMap<PathBuf, LibrarySlot>>,
}

type LibrarySlot = Arc<OnceLock<Arc<Library>>>;

/// Loads the one skill that a path names: its file, or its folder.
pub fn load_skill(path: &Path) -> Result<Skill> {
    Loader::default().load_path(path)
}

impl Loader {
    pub fn new(targets: Vec<Target>) -> Self {
        Self { targets, ..Self::default() }
    }

    pub fn honouring(self, honoured: Honoured) -> Self {
        Self { honoured, ..self }
    }

    /// A mistake in the skill's configuration is an error here.
    pub fn load_path(&self, path: &Path) -> Result<Skill> {
        let file = if path.is_dir() { skill_file_in(path) } else { Some(path.to_owned()) };
        let location = file
            .and_then(|file| locate(&absolute(&file)))
            .ok_or_else(|| anyhow!("no SKILL.md at {}", path.display()))?;
        let skill = self.load(location).with_context(|| path.display().to_string())?;
        skill.settings().fault.clone().map_or(Ok(skill), |fault| Err(fault.into()))
    }

    /// A mistake in the skill's configuration is left in its settings, for the caller to show.
    pub fn load(&self, location: Location) -> Result<Skill> {
        // First, because reading the library may bring the text.
        let surroundings = self.surroundings(location);
        let location = &surroundings.location;
        let text = self.awaited.take(&location.path).map_or_else(|| read_located(location), Ok)?;
        Ok(Skill::parse(text, surroundings)?)
    }

    /// Text that lies nowhere is taken to be in a folder of the right name, with no siblings and every file it links to.
    pub fn parse_unplaced(&self, text: String) -> Result<Skill> {
        let frontmatter = Frontmatter::parse(&text)?;
        let name = frontmatter.text("name").filter(|name| Path::new(name).file_name() == Some(name.as_ref()));
        let root = absolute(Path::new("."));
        let location = Location::new(root.join(name.unwrap_or("skill")).join("SKILL.md"), Kind::Skill, root);
        let (settings, targets) = self.settings(&location);
        let (bundle, library) = (bundled::unknown(), Arc::new(Library::new(Vec::new(), Vec::new())));
        Ok(Skill::parse(text, Arc::new(Surroundings { location, bundle, library, targets, settings }))?)
    }

    pub fn surroundings(&self, location: Location) -> Arc<Surroundings> {
        let (settings, targets) = self.settings(&location);
        Arc::new(Surroundings {
            targets,
            settings,
            bundle: bundled::bundle(&self.folders, &location),
            library: match location.kind {
                Kind::Skill => self.library(&location.root),
                Kind::Subagent => Arc::new(Library::new(Vec::new(), Vec::new())),
            },
            location,
        })
    }

    /// A skill's settings and targets, without reading the skill.
    pub fn settings(&self, location: &Location) -> (Settings, Vec<Target>) {
        let (settings, configured) = self.settings_files.settings_of(location, &self.folders, self.honoured);
        let mut targets = if self.targets.is_empty() { configured } else { self.targets.clone() };
        targets.sort_unstable();
        targets.dedup();
        let is_configured = !targets.is_empty() && location.kind == Kind::Skill;
        (settings, if is_configured { targets } else { location.default_targets() })
    }

    /// Where a skill's accepted findings are kept, or would be.
    pub fn baseline_for(&self, location: &Location) -> PathBuf {
        self.settings_files.baseline_for(location, &self.folders, &absolute(Path::new(".")))
    }

    /// Has every configuration and baseline looked for and read afresh, when next needed.
    pub fn forget_settings(&self) {
        self.settings_files.forget();
    }

    /// Reads a root again. An unchanged library is kept, with the indexes built for it.
    pub fn reread(&self, root: &Path) {
        let fresh = libraries::read_library(&Folders::default(), root, |_, _| {});
        let mut libraries = self.libraries.lock().unwrap_or_else(PoisonError::into_inner);
        if libraries.get(root).and_then(|slot| slot.get()).is_none_or(|kept| **kept != fresh) {
            libraries.insert(root.to_owned(), Arc::new(OnceLock::from(Arc::new(fresh))));
        }
    }

    fn library(&self, root: &Path) -> Arc<Library> {
        let slot = Arc::clone(
            self.libraries.lock().unwrap_or_else(PoisonError::into_inner).entry(root.to_owned()).or_default(),
        );
        let read = || libraries::read_library(&self.folders, root, |path, text| self.awaited.offer(path, text));
        Arc::clone(slot.get_or_init(|| Arc::new(read())))
    }
}
