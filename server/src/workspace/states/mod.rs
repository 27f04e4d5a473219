//! Reads a version of a skill into memory, from a folder, a git revision or a `.skill` archive. Nothing is written.

mod archive;
mod folder;
mod history;
mod in_memory;
mod revision;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use self::history::revisions;
use self::in_memory::bundle;
use super::folders::SKIPPED_FOLDERS;
use super::{Loader, absolute, locate};
use crate::scoring::Analysis;
use crate::scoring::compare::{State, StateFiles};
use crate::skill::{Kind, Library, Location, Skill, Surroundings};
use crate::syntax::frontmatter::Frontmatter;

const MAX_STATE_BYTES: u64 = 100_000_000;
const TOO_LARGE: &str = "its files add up to more than the limit of 100 MB";

/// The files of one version, not yet analysed.
pub struct Snapshot {
    /// The path as reports show it.
    shown: String,
    /// The revision and its commit, if it came from git.
    commit: String,
    pub files: StateFiles,
    /// The folder that it is in, or would be in if it were unpacked or checked out.
    folder: PathBuf,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Folder,
    Revision,
    Archive,
}

impl Snapshot {
    /// From a skill's folder, its `SKILL.md` or an archive.
    pub fn of_path(path: &Path) -> Result<Self> {
        let label = path.display().to_string();
        let read = || {
            let is_file = path.metadata().map_err(|error| anyhow!("{error}; {OTHER_SOURCES}"))?.is_file();
            if is_file && path.extension().is_some_and(|extension| extension == "skill" || extension == "zip") {
                let (name, files) = archive::read(path)?;
                return Self::new(&label, files, absolute(path).with_file_name(name), Origin::Archive);
            }
            let folder = skill_folder(path)?;
            Self::new(&label, folder::read(&folder)?, folder, Origin::Folder)
        };
        read().with_context(|| label.clone())
    }

    /// From what a commit holds at a skill's path, which need not exist any more.
    pub fn of_revision(path: &Path, revision: &str) -> Result<Self> {
        let read = || {
            let folder = skill_folder(path)?;
            let (commit, files) = revision::read(&folder, revision)?;
            let snapshot = Self::new(&path.display().to_string(), files, folder, Origin::Revision)?;
            let commit = if revision.starts_with(&commit) { commit } else { format!("{revision} ({commit})") };
            anyhow::Ok(Self { commit: format!(" at {commit}"), ..snapshot })
        };
        read().with_context(|| format!("{} at {revision}", path.display()))
    }

    /// Takes an editor's text in place of the saved `SKILL.md`.
    pub fn with_text(mut self, text: &str) -> Self {
        if let Some(name) = self.skill_file().map(str::to_owned) {
            self.files.insert(name, text.as_bytes().into());
        }
        self
    }

    /// Gives it a shorter path for reports.
    pub fn shown_as(self, path: &str) -> Self {
        Self { shown: path.to_owned(), ..self }
    }

    fn new(label: &str, mut files: StateFiles, folder: PathBuf, origin: Origin) -> Result<Self> {
        files.retain(|path, _| !is_dropped(path));
        let snapshot = Self { shown: label.to_owned(), commit: String::new(), files, folder, origin };
        snapshot.text()?;
        Ok(snapshot)
    }

    fn skill_file(&self) -> Option<&str> {
        self.files.keys().find(|path| path.eq_ignore_ascii_case("SKILL.md")).map(String::as_str)
    }

    fn text(&self) -> Result<&str> {
        let name = self.skill_file().ok_or_else(no_skill_file)?;
        str::from_utf8(&self.files[name])
            .map_err(|_| anyhow!("{name} is not UTF-8; save it as UTF-8, which is what agents read"))
    }

    fn declared_name(&self) -> Option<String> {
        Some(Frontmatter::parse(self.text().ok()?).ok()?.text("name")?.to_owned())
    }

    /// Analyses it on its own.
    pub fn into_state(self, loader: &Loader) -> Result<State> {
        let surroundings = self.surroundings(loader)?;
        self.analysed(&surroundings, StateFiles::new())
    }

    fn surroundings(&self, loader: &Loader) -> Result<Arc<Surroundings>> {
        let path = self.folder.join(self.skill_file().unwrap_or_default());
        if self.origin != Origin::Archive {
            let surroundings = loader.surroundings(locate(&path).context("the path cannot hold a skill")?);
            return surroundings.settings.fault.clone().map_or(Ok(surroundings), |fault| Err(fault.into()));
        }
        // Whatever lies beside an archive is no sibling of the skill inside it.
        let location = Location::new(path, Kind::Skill, self.folder.clone());
        let (bundle, library) = (bundle(StateFiles::new(), &self.folder), Library::new(Vec::new(), Vec::new()));
        let (targets, settings) = (location.default_targets(), Default::default());
        Ok(Arc::new(Surroundings { targets, settings, location, bundle, library: Arc::new(library) }))
    }

    fn has_unknown_evals(&self) -> bool {
        self.origin == Origin::Archive && !self.files.keys().any(|path| is_eval(path))
    }

    /// The other state's evals stand in for those that packaging dropped.
    fn evals_from(&self, other: &Self) -> StateFiles {
        let evals = other.files.iter().filter(|(path, _)| self.has_unknown_evals() && is_eval(path));
        evals.map(|(path, bytes)| (path.clone(), Arc::clone(bytes))).collect()
    }

    fn analysed(self, around: &Surroundings, mut files: StateFiles) -> Result<State> {
        let label = format!("{}{}", self.shown, self.commit);
        files.extend(self.files.clone());
        let mut surroundings = Surroundings { bundle: bundle(files, around.location.directory()), ..around.clone() };
        surroundings.location.path.set_file_name(self.skill_file().unwrap_or_default());
        let skill = Skill::parse(self.text()?.to_owned(), Arc::new(surroundings)).with_context(|| label.clone())?;
        let analysis = Analysis::new(skill);
        if let Some(rule) = analysis.failed_rules.first() {
            bail!("{label}: the rule {rule} failed, so its scores would be wrong");
        }
        let (has_unknown_evals, is_revision) = (self.has_unknown_evals(), self.origin == Origin::Revision);
        Ok(State { label, files: self.files, analysis, has_unknown_evals, is_revision })
    }
}

/// Analyses two versions as if each in turn lay in the same folder, so that only their files can differ.
pub fn pair_of_states(a: Snapshot, mut b: Snapshot, loader: &Loader) -> Result<[State; 2]> {
    let has_new_files = b.files.keys().any(|path| !a.files.contains_key(path));
    if (a.origin, b.origin) == (Origin::Revision, Origin::Folder) && has_new_files {
        // No commit can hold what git ignores, so it is no change.
        for path in revision::ignored(&b.folder)? {
            if !a.files.contains_key(&path) && b.skill_file() != Some(&path) {
                b.files.remove(&path);
            }
        }
    }
    let names = [&a, &b].map(Snapshot::declared_name);
    if a.folder != b.folder && names.iter().all(Option::is_some) && names[0] != names[1] {
        return Ok([a.into_state(loader)?, b.into_state(loader)?]);
    }
    // The skill's real home is a folder that bears its name, where the other may be a copy called `old`.
    let is_home = |snapshot: &Snapshot| {
        (names.iter().flatten().any(|name| snapshot.folder.ends_with(name)), snapshot.origin != Origin::Archive)
    };
    let surroundings = if is_home(&a) > is_home(&b) { &a } else { &b }.surroundings(loader)?;
    let (evals_for_a, evals_for_b) = (a.evals_from(&b), b.evals_from(&a));
    let (a, b) = rayon::join(|| a.analysed(&surroundings, evals_for_a), || b.analysed(&surroundings, evals_for_b));
    Ok([a?, b?])
}

const OTHER_SOURCES: &str = "an earlier version may be in git history (--rev) or in a .skill file";

fn no_skill_file() -> anyhow::Error {
    anyhow!("it holds no SKILL.md; {OTHER_SOURCES}")
}

fn skill_folder(path: &Path) -> Result<PathBuf> {
    let path = absolute(path);
    if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md")) && !path.is_dir() {
        return Ok(path.parent().unwrap_or(&path).to_owned());
    }
    ensure!(
        !path.is_file(),
        "it is neither a SKILL.md nor a skill's folder, and an archive takes no revision and must end in .skill"
    );
    Ok(path)
}

/// What packaging drops at any depth.
fn is_dropped(path: &str) -> bool {
    path.ends_with(".pyc") || path.split('/').any(|part| SKIPPED_FOLDERS.contains(&part) || part == ".DS_Store")
}

fn is_eval(path: &str) -> bool {
    path.starts_with("evals/")
}
