//! The links among the folders of skills. A change is reported where it really lies, and a skill knows only the link.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

/// Each link's target.
#[derive(Default)]
pub(super) struct Links(FxHashMap<PathBuf, PathBuf>);

impl Links {
    /// A link that leads nowhere keeps its old target, which may come back.
    pub fn look_at(&mut self, folder: &Path) {
        if !folder.is_symlink() {
            self.0.remove(folder);
        } else if let Ok(target) = dunce::canonicalize(folder) {
            self.0.insert(folder.to_owned(), target);
        }
    }

    pub fn resolved(&self, path: &Path) -> PathBuf {
        let through = |link| Some(self.0.get(link)?.join(path.strip_prefix(link).ok()?).components().collect());
        path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned())
    }

    /// The other ways to these paths.
    pub fn leading_to(&self, paths: &FxHashSet<PathBuf>) -> Vec<PathBuf> {
        let mut by_target: FxHashMap<&Path, Vec<&Path>> = FxHashMap::default();
        let mut found = Vec::new();
        for (link, target) in &self.0 {
            by_target.entry(target).or_default().push(link);
            if target.ancestors().any(|above| paths.contains(above)) {
                found.push(link.clone());
            }
        }
        for path in paths {
            for target in path.ancestors().skip(1) {
                let links = by_target.get(target).into_iter().flatten();
                found.extend(links.filter_map(|link| Some(link.join(path.strip_prefix(target).ok()?))));
            }
        }
        found
    }
}
