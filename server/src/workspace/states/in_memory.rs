//! The bundled files of a snapshot, as rules see them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::is_dropped;
use crate::scoring::compare::StateFiles;
use crate::skill::{Bundle, Files};
use crate::syntax::MAX_FILE_BYTES;

pub(super) fn bundle(files: StateFiles, home: &Path) -> Bundle {
    let is_own = |path: &&String| {
        let mut folders = path.match_indices('/').map(|(end, _)| format!("{}/SKILL.md", &path[..end]));
        !path.eq_ignore_ascii_case("SKILL.md")
            && folders.find(|nested| files.contains_key(nested)).is_none_or(|nested| nested == **path)
    };
    Bundle::new(files.keys().filter(is_own).cloned().collect(), Arc::new(InMemory { files, home: home.to_owned() }))
}

struct InMemory {
    files: StateFiles,
    /// Where paths that a snapshot never holds are looked up.
    home: PathBuf,
}

impl Files for InMemory {
    fn read(&self, path: &str) -> Option<String> {
        String::from_utf8(self.files.get(path).filter(|bytes| bytes.len() <= MAX_FILE_BYTES)?.to_vec()).ok()
    }

    fn size(&self, path: &str) -> u64 {
        self.files.get(path).map_or(0, |bytes| bytes.len() as u64)
    }

    fn exists(&self, path: &str) -> bool {
        if path.starts_with("..") || is_dropped(path) {
            return Path::new(path).is_relative() && self.home.join(path).exists();
        }
        let folder = format!("{path}/");
        self.files.contains_key(path)
            || self.files.range(folder.clone()..).next().is_some_and(|(next, _)| next.starts_with(&folder))
    }
}
