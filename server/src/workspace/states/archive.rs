//! A `.skill` file is a ZIP. It is unpacked into memory only, so no entry can touch the disk.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::{MAX_STATE_BYTES, TOO_LARGE};
use crate::scoring::compare::StateFiles;

const CORRUPT: &str = "the archive is corrupt, or is not a ZIP file";

/// The name of the skill's folder, and its files.
pub(super) fn read(path: &Path) -> Result<(String, StateFiles)> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?)).context(CORRUPT)?;
    let mut files = StateFiles::new();
    let mut room = MAX_STATE_BYTES;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).context(CORRUPT)?;
        let name = entry.name().context(CORRUPT)?.replace('\\', "/");
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let escapes = name.starts_with('/') || parts.contains(&"..") || name.get(1..2) == Some(":");
        ensure!(!escapes, "the entry {name} has a path that escapes the archive");
        ensure!(!entry.is_symlink(), "the entry {name} is a link, which a .skill file may not hold");
        // The Finder adds a folder of its own to what it compresses.
        if entry.is_dir() || parts.first() == Some(&"__MACOSX") {
            continue;
        }
        ensure!(entry.size() <= room, TOO_LARGE);
        // The declared size may be a lie.
        let mut bytes = Vec::new();
        entry.by_ref().take(room + 1).read_to_end(&mut bytes).context(CORRUPT)?;
        room = room.checked_sub(bytes.len() as u64).context(TOO_LARGE)?;
        ensure!(files.insert(parts.join("/"), bytes.into()).is_none(), "the entry {name} is there twice");
    }
    let top = files.keys().next().and_then(|path| path.split_once('/')).map(|(top, _)| format!("{top}/"));
    Ok(match top.filter(|top| files.keys().all(|path| path.starts_with(top))) {
        Some(top) => {
            let inner = files.into_iter().map(|(path, bytes)| (path[top.len()..].to_owned(), bytes)).collect();
            (top.trim_end_matches('/').to_owned(), inner)
        }
        None => (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), files),
    })
}
