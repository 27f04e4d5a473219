//! Reads the sibling skills under a root.

use std::path::{Path, PathBuf};

use super::folders::Folders;
use super::locate::skills_root;
use super::text::read_located;
use crate::agents::Target;
use crate::skill::{Kind, Library, Location, Member, Namesake};

/// Codex, which looks furthest with a limit, stops here.
const MAX_DEPTH: usize = 6;

/// A library keeps no bodies, so `spare` is given each member's path and text.
pub(super) fn read_library(folders: &Folders, root: &Path, spare: impl Fn(&Path, String)) -> Library {
    let mut members = Vec::new();
    let mut namesakes = Vec::new();
    for (path, is_symlink) in skill_files(folders, root) {
        let location = Location { is_symlink, ..Location::new(path, Kind::Skill, root.to_owned()) };
        let Ok(text) = read_located(&location) else { continue };
        namesakes.extend(namesake(&location, &text));
        let member = Member::new(location, &text);
        spare(&member.location.path, text);
        members.push(member);
    }
    Library::new(members, namesakes)
}

/// Each file, and whether it is a link.
fn skill_files(folders: &Folders, root: &Path) -> Vec<(PathBuf, bool)> {
    let mut files = Vec::new();
    let mut waiting = vec![(root.to_owned(), 1)];
    while let Some((folder, depth)) = waiting.pop() {
        let Some(listing) = folders.list(&folder) else { continue };
        for item in listing.items().filter(|item| !item.kind.is_file()) {
            let path = folder.join(&item.name);
            match folders.skill_file_in(&path) {
                Some(file) => files.extend((skills_root(folders, &path) == root).then_some(file)),
                None if item.kind.is_dir() && depth < MAX_DEPTH && skills_root(folders, &path.join("any")) == root => {
                    waiting.push((path, depth + 1))
                }
                None => {}
            }
        }
    }
    files
}

/// A different skill in one of the places of [`twins`].
fn namesake(location: &Location, text: &str) -> Option<Namesake> {
    let different = twins(location).find(|other| super::read(&other.path).is_ok_and(|other| other != text))?;
    Some(Namesake { of: location.path.clone(), location: different })
}

/// The same folder under each other home of the project that one agent reads too, whether or not a skill is there.
pub fn twins(location: &Location) -> impl Iterator<Item = Location> {
    let project = location.root.parent().and_then(Path::parent);
    location.home().zip(project).into_iter().flat_map(move |(home, project)| {
        let shared =
            Target::AGENTS.iter().map(|agent| agent.profile().homes).filter(move |homes| homes.contains(&home));
        shared.flatten().filter(move |other| **other != home).map(move |other| {
            let root = project.join(other).join("skills");
            Location::new(root.join(&location.folder).join("SKILL.md"), Kind::Skill, root)
        })
    })
}
