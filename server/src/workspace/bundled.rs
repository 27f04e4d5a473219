//! Lists and reads the files in a skill's folder.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders::Folders;
use crate::skill::{Bundle, Files, Kind, Location};

/// A skill at the top of a large repository is not worth listing whole. Files past this are still found by path.
const MAX_FILES: usize = 5000;

pub(super) fn bundle(folders: &Folders, location: &Location) -> Bundle {
    let mut paths = Vec::new();
    let top = (location.kind == Kind::Skill).then(|| (location.directory().to_owned(), String::new()));
    let mut waiting = VecDeque::from_iter(top);
    while let Some((folder, prefix)) = waiting.pop_front().filter(|_| paths.len() < MAX_FILES) {
        let Some(listing) = folders.list(&folder) else { continue };
        // A skill inside a skill has its own files.
        if !prefix.is_empty() && listing.has("SKILL.md") {
            paths.push(format!("{prefix}SKILL.md"));
            continue;
        }
        for item in listing.items().filter(|item| !prefix.is_empty() || !item.name.eq_ignore_ascii_case("SKILL.md")) {
            match item.name.to_str() {
                Some(name) if item.kind.is_dir() => waiting.push_back((folder.join(name), format!("{prefix}{name}/"))),
                Some(name) => paths.push(format!("{prefix}{name}")),
                None => {}
            }
        }
    }
    Bundle::new(paths, Arc::new(Folder(location.directory().to_owned())))
}

struct Folder(PathBuf);

impl Files for Folder {
    fn read(&self, path: &str) -> Option<String> {
        super::text::read_unlinked(&self.0.join(path)).ok()
    }

    fn size(&self, path: &str) -> u64 {
        self.0.join(path).metadata().map_or(0, |metadata| metadata.len())
    }

    fn exists(&self, path: &str) -> bool {
        Path::new(path).is_relative() && self.0.join(path).exists()
    }
}

/// Of a skill whose folder is not known. No link can then be called dead.
pub(super) fn unknown() -> Bundle {
    Bundle::new(Vec::new(), Arc::new(Unknown))
}

struct Unknown;

impl Files for Unknown {
    fn read(&self, _: &str) -> Option<String> {
        None
    }

    fn size(&self, _: &str) -> u64 {
        0
    }

    fn exists(&self, _: &str) -> bool {
        true
    }
}
