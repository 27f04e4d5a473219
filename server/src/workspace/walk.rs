//! Searches a folder for skills: into hidden folders, and past what `.gitignore` names.

use std::io::ErrorKind;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use ignore::gitignore::Gitignore;
use rayon::prelude::*;

use super::folders::{Folders, Listing};
use super::locate::may_be_located;

#[derive(Default)]
pub(super) struct Walk {
    /// Files with a name that a skill or a subagent may have, and whether each is a link.
    pub files: Vec<(PathBuf, bool)>,
    /// Links to folders. They are not entered, so a loop of them does no harm.
    pub links: Vec<PathBuf>,
    /// The listings in and above skills. The rest of a large repository is not held.
    pub folders: Folders,
    pub errors: Vec<anyhow::Error>,
}

struct Folder {
    path: PathBuf,
    listing: Arc<Listing>,
    parent: Option<Arc<Folder>>,
    /// Outermost first.
    ignores: Vec<Arc<Gitignore>>,
    is_in_skill: bool,
}

struct Visit {
    folder: Arc<Folder>,
    files: Vec<(PathBuf, bool)>,
    links: Vec<PathBuf>,
    subfolders: Vec<PathBuf>,
}

impl Walk {
    /// A level at a time, so that a deep tree takes no stack.
    pub fn search(&mut self, top: PathBuf) {
        let mut level = vec![(top, None)];
        while !level.is_empty() {
            let visits: Vec<_> = level.into_par_iter().filter_map(|(path, parent)| visit(path, parent)).collect();
            level = Vec::new();
            for visit in visits {
                match visit {
                    Ok(Visit { folder, files, links, subfolders }) => {
                        self.keep_listings(&folder);
                        self.files.extend(files);
                        self.links.extend(links);
                        level.extend(subfolders.into_iter().map(|path| (path, Some(Arc::clone(&folder)))));
                    }
                    Err(error) => self.errors.push(error),
                }
            }
        }
    }

    fn keep_listings(&mut self, folder: &Folder) {
        for folder in successors(Some(folder).filter(|folder| folder.is_in_skill), |folder| folder.parent.as_deref()) {
            if !self.folders.keep(&folder.path, &folder.listing) {
                break;
            }
        }
    }
}

/// Nothing, for a folder that was deleted after its parent was listed.
fn visit(path: PathBuf, parent: Option<Arc<Folder>>) -> Option<Result<Visit>> {
    let listing = match Listing::read(&path) {
        Ok(listing) => Arc::new(listing),
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        Err(error) => return Some(Err(error).with_context(|| format!("cannot list {}", path.display()))),
    };
    let mut ignores = match &parent {
        _ if listing.has(".git") => Vec::new(),
        Some(parent) => parent.ignores.clone(),
        None => ignores_above(&path),
    };
    ignores.extend(listing.has(".gitignore").then(|| gitignore_in(&path)).flatten());
    let (mut files, mut links, mut subfolders) = (Vec::new(), Vec::new(), Vec::new());
    for item in listing.items().filter(|item| !item.kind.is_file() || may_be_located(&path, &item.name)) {
        let child = path.join(&item.name);
        match () {
            () if is_ignored(&ignores, &child, item.kind.is_dir()) => {}
            () if item.kind.is_dir() => subfolders.push(child),
            () if item.kind.is_symlink() && child.is_dir() => links.push(child),
            () => files.push((child, item.kind.is_symlink())),
        }
    }
    let is_in_skill = parent.as_ref().is_some_and(|it| it.is_in_skill) || listing.in_any_case("SKILL.md").is_some();
    let folder = Arc::new(Folder { path, listing, parent, ignores, is_in_skill });
    Some(Ok(Visit { folder, files, links, subfolders }))
}

/// Those of the repository around a folder. A user who names an ignored folder wants it searched, so then none.
fn ignores_above(folder: &Path) -> Vec<Arc<Gitignore>> {
    let mut above: Vec<_> = folder.ancestors().collect();
    above.truncate(above.iter().position(|folder| folder.join(".git").exists()).map_or(0, |top| top + 1));
    let mut ignores = Vec::new();
    for pair in above.windows(2).rev() {
        ignores.extend(gitignore_in(pair[1]));
        if is_ignored(&ignores, pair[0], true) {
            return Vec::new();
        }
    }
    ignores
}

/// As in git, a bad pattern is passed over, and so is a file that is a link.
fn gitignore_in(folder: &Path) -> Option<Arc<Gitignore>> {
    let file = folder.join(".gitignore");
    file.symlink_metadata().ok()?.is_file().then(|| Arc::new(Gitignore::new(file).0))
}

fn is_ignored(ignores: &[Arc<Gitignore>], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = ignores.iter().rev().map(|ignore| ignore.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}
