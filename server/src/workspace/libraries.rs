//! Reads the sibling skills under a root.

use std::path::{Path, PathBuf};

use super::discover::{SKIPPED_FOLDERS, skill_file_in};
use super::loader::read_located;
use super::locate::skills_root;
use crate::agents::Target;
use crate::skill::{Kind, Library, Location, Member, Namesake};

/// Codex, which looks furthest with a limit, stops here.
const MAX_DEPTH: usize = 6;

pub(super) fn read_library(root: &Path) -> Library {
    let mut members = Vec::new();
    let mut namesakes = Vec::new();
    for (path, is_symlink) in skill_files(root) {
        let location = Location { is_symlink, ..Location::new(path, Kind::Skill, root.to_owned()) };
        let Ok(text) = read_located(&location) else { continue };
        namesakes.extend(namesake(&location, &text));
        members.push(Member::new(location, &text));
    }
    Library::new(members, namesakes)
}

/// Each file, and whether it is a link.
fn skill_files(root: &Path) -> Vec<(PathBuf, bool)> {
    let mut files = Vec::new();
    let mut folders = vec![(root.to_owned(), 1)];
    while let Some((folder, depth)) = folders.pop() {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !SKIPPED_FOLDERS.iter().any(|skipped| entry.file_name() == *skipped)) {
            let Some(kind) = entry.file_type().ok().filter(|kind| !kind.is_file()) else { continue };
            let path = entry.path();
            let probe = |file: PathBuf| file.symlink_metadata().ok().map(|metadata| (file, metadata.is_symlink()));
            match probe(path.join("SKILL.md")).or_else(|| probe(skill_file_in(&path)?)) {
                Some(file) => files.extend((skills_root(&path) == root).then_some(file)),
                None if kind.is_dir() && depth < MAX_DEPTH && skills_root(&path.join("any")) == root => {
                    folders.push((path, depth + 1))
                }
                None => {}
            }
        }
    }
    files
}

/// A different skill in the same folder under another of the project's homes that one agent reads too.
fn namesake(location: &Location, text: &str) -> Option<Namesake> {
    let home = location.home()?;
    let project = location.root.parent()?.parent()?;
    let shared = Target::AGENTS.iter().map(|agent| agent.profile().homes).filter(|homes| homes.contains(&home));
    let mut others = shared.flatten().filter(|other| **other != home).map(|other| {
        let root = project.join(other).join("skills");
        Location::new(root.join(&location.folder).join("SKILL.md"), Kind::Skill, root)
    });
    let different = others.find(|other| super::read(&other.path).is_ok_and(|other| other != text))?;
    Some(Namesake { of: location.path.clone(), location: different })
}
