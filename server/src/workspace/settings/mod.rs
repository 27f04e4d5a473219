//! Finds the `skill-lsp.toml` and the baseline that govern a skill, and reads each of them once.

mod baseline;
mod configuration;
mod file;
mod rule_levels;
#[cfg(test)]
mod schema;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

pub use self::baseline::{BASELINE_FILE, write_baseline};
pub use self::configuration::CONFIGURATION_FILE;

use self::baseline::Baseline;
use self::configuration::Configuration;
use super::folders::Folders;
use crate::agents::Target;
use crate::skill::{Location, Settings, SettingsFault};

/// How much of what a repository says about its own findings is followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Honoured {
    #[default]
    Everything,
    AllButBaseline,
    /// No configuration, baseline or suppression comment.
    Nothing,
}

/// By folder, the nearest files at or above it.
#[derive(Default)]
pub(super) struct SettingsFiles(Mutex<FxHashMap<PathBuf, Nearest>>);

#[derive(Clone, Default)]
struct Nearest {
    configuration: Option<Arc<Found<Configuration>>>,
    baseline: Option<Arc<Found<Baseline>>>,
    repository: Option<Arc<Path>>,
}

struct Found<T> {
    path: PathBuf,
    content: OnceLock<Result<T, SettingsFault>>,
}

impl SettingsFiles {
    /// With the configured targets, which are none if the skill's location is to decide.
    pub fn settings_of(&self, location: &Location, folders: &Folders, honoured: Honoured) -> (Settings, Vec<Target>) {
        let (mut settings, mut targets) = (Settings::default(), Vec::new());
        if honoured == Honoured::Nothing {
            return (Settings { ignores_comments: true, ..settings }, targets);
        }
        let Nearest { configuration, baseline, .. } = self.nearest(location.directory(), folders);
        if let Some(found) = baseline.filter(|_| honoured == Honoured::Everything) {
            match found.content.get_or_init(|| Baseline::read(&found.path)) {
                Ok(baseline) => settings.accepted = baseline.accepted_in(&location.path),
                Err(fault) => settings.fault = Some(fault.clone()),
            }
        }
        if let Some(found) = configuration {
            match found.content.get_or_init(|| Configuration::read(&found.path)) {
                Ok(configuration) => configuration.apply(&location.path, &mut settings, &mut targets),
                Err(fault) => settings.fault = Some(fault.clone()),
            }
        }
        (settings, targets)
    }

    /// The baseline that governs a skill, or where one should be made: as high up as is known to be the project.
    pub fn baseline_for(&self, location: &Location, folders: &Folders, working_folder: &Path) -> PathBuf {
        let Nearest { configuration, baseline, repository } = self.nearest(location.directory(), folders);
        let configured = configuration.as_ref().and_then(|found| found.path.parent());
        let above = if location.path.starts_with(working_folder) { working_folder } else { &location.root };
        let home = repository.as_deref().or(configured).unwrap_or(above);
        baseline.map_or_else(|| home.join(BASELINE_FILE), |found| found.path.clone())
    }

    pub fn forget(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    fn nearest(&self, folder: &Path, folders: &Folders) -> Nearest {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut nearest, mut unknown) = (Nearest::default(), Vec::new());
        for folder in folder.ancestors() {
            if let Some(above) = known.get(folder) {
                nearest = above.clone();
                break;
            }
            unknown.push(folder);
            if folders.has(folder, ".git") {
                nearest.repository = Some(folder.into());
                break;
            }
        }
        for folder in unknown.into_iter().rev() {
            nearest.configuration = Found::in_folder(folder, CONFIGURATION_FILE, folders).or(nearest.configuration);
            nearest.baseline = Found::in_folder(folder, BASELINE_FILE, folders).or(nearest.baseline);
            known.insert(folder.to_owned(), nearest.clone());
        }
        nearest
    }
}

impl<T> Found<T> {
    fn in_folder(folder: &Path, name: &str, folders: &Folders) -> Option<Arc<Self>> {
        let path = folder.join(&folders.list(folder)?.in_any_case(name)?.name);
        Some(Arc::new(Self { path, content: OnceLock::new() }))
    }
}
