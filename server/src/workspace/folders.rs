//! What folders hold. A search keeps the listings that it made, so that loading what it found lists nothing again.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// Folders that hold other people's files.
pub(super) const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", "__pycache__", ".venv", "venv"];

/// The disk answers for a folder that has no listing here, so the default is simply the disk.
#[derive(Default)]
pub(super) struct Folders(FxHashMap<OsString, Arc<Listing>>);

/// Sorted by name, with the letter cases of one name together and capitals first.
pub(super) struct Listing(Vec<Item>);

pub(super) struct Item {
    pub name: OsString,
    pub kind: FileType,
}

impl Folders {
    /// Whether the listing is new.
    pub fn keep(&mut self, folder: &Path, listing: &Arc<Listing>) -> bool {
        self.0.insert(folder.into(), Arc::clone(listing)).is_none()
    }

    pub fn list(&self, folder: &Path) -> Option<Arc<Listing>> {
        self.0.get(folder.as_os_str()).cloned().or_else(|| Listing::read(folder).ok().map(Arc::new))
    }

    /// A listing can only rule a name out: whether another letter case or a link counts is for the disk to say.
    pub fn has(&self, folder: &Path, name: &str) -> bool {
        self.0.get(folder.as_os_str()).is_none_or(|listing| listing.in_any_case(name).is_some())
            && folder.join(name).symlink_metadata().is_ok()
    }

    /// A folder's skill file, in any letter case, and whether it is a link.
    pub fn skill_file_in(&self, folder: &Path) -> Option<(PathBuf, bool)> {
        // One look at the usual name costs less than a listing.
        let usual = (!self.0.contains_key(folder.as_os_str())).then(|| folder.join("SKILL.md"));
        let usual = usual.and_then(|file| file.symlink_metadata().ok().map(|metadata| (file, metadata.is_symlink())));
        usual.or_else(|| self.list(folder)?.skill_file_in(folder))
    }
}

impl Listing {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let entries = folder.read_dir()?.flatten();
        let mut items: Vec<_> =
            entries.filter_map(|entry| Some(Item { kind: entry.file_type().ok()?, name: entry.file_name() })).collect();
        items.sort_unstable_by(|a, b| caseless(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
        Ok(Self(items))
    }

    /// Without the folders that hold other people's files.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.0.iter().filter(|item| !SKIPPED_FOLDERS.iter().any(|skipped| item.name == *skipped))
    }

    pub fn in_any_case(&self, name: &str) -> Option<&Item> {
        let first = self.0.partition_point(|item| caseless(&item.name, name.as_ref()).is_lt());
        self.0.get(first).filter(|item| item.name.eq_ignore_ascii_case(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.in_any_case(name).is_some_and(|item| item.name == name)
    }

    pub fn skill_file_in(&self, folder: &Path) -> Option<(PathBuf, bool)> {
        self.in_any_case("SKILL.md").map(|item| (folder.join(&item.name), item.kind.is_symlink()))
    }
}

/// The skill file of a folder, in any letter case.
pub(super) fn skill_file_in(folder: &Path) -> Option<PathBuf> {
    Listing::read(folder).ok()?.skill_file_in(folder).map(|(file, _)| file)
}

fn caseless(a: &OsStr, b: &OsStr) -> Ordering {
    let (a, b) = (a.as_encoded_bytes().iter(), b.as_encoded_bytes().iter());
    a.map(u8::to_ascii_lowercase).cmp(b.map(u8::to_ascii_lowercase))
}
