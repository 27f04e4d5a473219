//! Where `improve` keeps edits: on a branch of its own, or outside git in the file itself after a backup.
//!
//! Its log, drafted prompts and worktree lie in `skill-lsp/` in git's common folder, so they alter neither a score nor
//! the working tree.

mod branch;
mod log;
mod repository;

use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

use self::branch::Branch;
pub use self::log::{Entry, Log, Status};
use self::repository::Repository;
use crate::skill::Skill;
use crate::syntax::prose;

const WORKTREE: &str = "worktree";

/// A skill's file, checked and found fit to be improved. Making one writes nothing.
pub struct Origin {
    /// With no link in it.
    file: PathBuf,
    text: String,
    slug: String,
    repository: Option<Repository>,
}

/// One run's hold on a skill. Dropping it removes the worktree and leaves the branch.
pub struct Ratchet<'a> {
    origin: &'a Origin,
    folder: PathBuf,
    /// Held while the run lasts. It names the branch, and is emptied at an orderly end.
    lock: File,
    branch: Option<Branch<'a>>,
    backup: Option<PathBuf>,
    /// Outside git, what the file should hold now.
    saved_text: String,
}

/// Where the kept edits are.
#[derive(Clone, Debug)]
pub enum Destination {
    Branch(String),
    /// In the file itself. This is the copy of what it held.
    Backup(PathBuf),
}

impl Origin {
    /// Fails if the skill has changes that a branch from `HEAD` would not hold.
    pub fn of(skill: &Skill) -> Result<Self> {
        let file = dunce::canonicalize(&skill.location().path).context("save the file first")?;
        let text = super::read(&file)?;
        if text.trim_start_matches('\u{feff}') != skill.text().trim_start_matches('\u{feff}') {
            bail!("{} has unsaved changes. Save and commit them first", skill.location().file_name());
        }
        let repository = Repository::holding(&file, &text, skill)?;
        let slug: String = prose::slug(skill.name()).chars().take(48).collect();
        let slug = if slug.is_empty() { "skill".to_owned() } else { slug };
        Ok(Self { text, file, slug, repository })
    }

    /// As it is saved. An editor's text may lack its byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_in_git(&self) -> bool {
        self.repository.is_some()
    }

    /// From the top of the repository, and outside one, absolute.
    pub fn path(&self) -> String {
        self.repository.as_ref().map_or_else(|| self.file.display().to_string(), |repository| repository.path.clone())
    }

    pub fn log(&self, cache: &Path) -> Log {
        Log::new(self.home(cache).join("results.tsv"), self.path())
    }

    /// The folder for this skill's own files, which may not exist yet.
    pub fn folder(&self, cache: &Path) -> PathBuf {
        self.home(cache).join(format!("{}-{:.8x}", self.slug, Sha256::digest(self.path())))
    }

    fn home(&self, cache: &Path) -> PathBuf {
        self.repository.as_ref().map_or_else(|| cache.join("improve"), |repository| repository.common.join("skill-lsp"))
    }
}

impl<'a> Ratchet<'a> {
    /// Also clears up after a run that was killed, and returns what the user should know of it.
    pub fn begin(origin: &'a Origin, cache: &Path) -> Result<(Self, Option<String>)> {
        origin.repository.iter().try_for_each(Repository::check_identity)?;
        let folder = origin.folder(cache);
        let open = || {
            fs::create_dir_all(&folder)?;
            File::options().read(true).write(true).create(true).truncate(false).open(folder.join("lock"))
        };
        let mut lock = open().with_context(|| format!("cannot write to {}", folder.display()))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another run is improving this skill now"),
            other => other?,
        }
        let mut left = String::new();
        lock.read_to_string(&mut left)?;
        let warning = left.lines().last().map(|line| format!("the last run was killed before it finished; {line}"));
        if let Some(repository) = &origin.repository {
            branch::remove_worktree(repository, &folder.join(WORKTREE))?;
        }
        let mut ratchet = Self { origin, folder, lock, branch: None, backup: None, saved_text: origin.text.clone() };
        writeln!(ratchet.lock, "it had kept no edit")?;
        Ok((ratchet, warning))
    }

    /// Returns the short id of the commit, in git.
    pub fn keep(&mut self, text: &str, message: &str) -> Result<Option<String>> {
        let Some(repository) = &self.origin.repository else {
            return self.overwrite(text).map(|()| None);
        };
        let branch = match &mut self.branch {
            Some(branch) => branch,
            none => none.insert(Branch::create(repository, &self.origin.slug, self.folder.join(WORKTREE))?),
        };
        writeln!(self.lock, "what it kept is on the branch {}", branch.name)?;
        branch.commit(text, message).map(Some)
    }

    pub fn destination(&self) -> Option<Destination> {
        let branch = self.branch.as_ref().map(|branch| Destination::Branch(branch.name.clone()));
        branch.or(self.backup.clone().map(Destination::Backup))
    }

    fn overwrite(&mut self, text: &str) -> Result<()> {
        if self.backup.is_none() {
            let backup = back_up(&self.origin.file, self.origin.text.as_bytes())?;
            writeln!(self.lock, "what it kept is in the file, and the original in {}", backup.display())?;
            self.backup = Some(backup);
        }
        super::replace(&self.origin.file, Some(&self.saved_text), text)?;
        self.saved_text = text.to_owned();
        Ok(())
    }
}

impl Drop for Ratchet<'_> {
    /// Whatever cannot be cleared up now, the next run will, or will report.
    fn drop(&mut self) {
        if let Some(repository) = &self.origin.repository {
            let _ = branch::remove_worktree(repository, &self.folder.join(WORKTREE));
        }
        let _ = self.lock.set_len(0);
    }
}

/// Writes `FILE.bak.YYYYMMDD-HHMM` with the file's permissions, and never over an earlier backup.
fn back_up(file: &Path, content: &[u8]) -> Result<PathBuf> {
    let stem = format!("{}.bak.{}", file.display(), jiff::Zoned::now().strftime("%Y%m%d-%H%M"));
    let path = PathBuf::from(first_free(&stem, |name| Path::new(name).symlink_metadata().is_ok()));
    let write = || {
        let mut backup = File::create_new(&path)?;
        backup.set_permissions(file.metadata()?.permissions())?;
        backup.write_all(content)
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// The name itself, or else with `-2`, `-3` and so on.
fn first_free(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number: u64| format!("{name}-{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
