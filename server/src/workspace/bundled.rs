//! Lists and reads the files in a skill's folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::discover::SKIPPED_FOLDERS;
use crate::skill::{Bundle, Files, Kind, Location};

/// A skill at the top of a large repository is not worth listing whole. Files past this are still found by path.
const MAX_FILES: usize = 5000;

pub(super) fn bundle(location: &Location) -> Bundle {
    let mut paths = Vec::new();
    let mut folders = std::collections::VecDeque::from_iter((location.kind == Kind::Skill).then(String::new));
    while let Some(prefix) = folders.pop_front().filter(|_| paths.len() < MAX_FILES) {
        let entries = location.directory().join(&prefix).read_dir().into_iter().flatten().flatten();
        let entries =
            entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?)));
        let entries: Vec<_> = entries.filter(|(name, _)| !SKIPPED_FOLDERS.contains(&&**name)).collect();
        let is_skill_file = |name: &str| name.eq_ignore_ascii_case("SKILL.md");
        // A skill inside a skill has its own files.
        if !prefix.is_empty() && entries.iter().any(|(name, _)| name == "SKILL.md") {
            paths.push(format!("{prefix}SKILL.md"));
            continue;
        }
        for (name, kind) in entries.into_iter().filter(|(name, _)| !prefix.is_empty() || !is_skill_file(name)) {
            match kind.is_dir() {
                true => folders.push_back(format!("{prefix}{name}/")),
                false => paths.push(format!("{prefix}{name}")),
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
