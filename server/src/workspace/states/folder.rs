use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{MAX_STATE_BYTES, TOO_LARGE, is_dropped, no_skill_file};
use crate::scoring::compare::StateFiles;
use crate::workspace::folders::skill_file_in;
use crate::workspace::locate::{locate, slashed};
use crate::workspace::text::read_located;

/// A link may lead anywhere, so it stands for its target's path, as it does in git.
pub(super) fn read(folder: &Path) -> Result<StateFiles> {
    let location = skill_file_in(folder).and_then(|file| locate(&file)).ok_or_else(no_skill_file)?;
    let mut files = StateFiles::from([(location.file_name().to_owned(), read_located(&location)?.as_bytes().into())]);
    let mut total = 0;
    for entry in WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| !is_dropped(&entry.file_name().to_string_lossy()))
    {
        let entry = entry?;
        let path = slashed(entry.path(), folder);
        if entry.path_is_symlink() {
            let target = fs::read_link(entry.path())?;
            files.entry(path).or_insert(target.as_os_str().as_encoded_bytes().into());
        } else if entry.file_type().is_file() && !files.contains_key(&path) {
            total += entry.metadata()?.len();
            ensure!(total <= MAX_STATE_BYTES, TOO_LARGE);
            let bytes = fs::read(entry.path()).with_context(|| format!("cannot read {path}"))?;
            files.insert(path, bytes.into());
        }
    }
    Ok(files)
}
