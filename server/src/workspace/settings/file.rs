//! The text of a configuration or a baseline, and the place of a mistake in it.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::skill::SettingsFault;
use crate::syntax::{LineIndex, Position, secrets};
use crate::workspace::text::ensure_link_stays_near;

/// Room for the baseline of some 100,000 skills.
const MAX_BYTES: u64 = 64 * 1024 * 1024;

pub(super) struct SettingsFile<'a> {
    pub path: &'a Path,
    pub text: String,
}

impl<'a> SettingsFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self, SettingsFault> {
        let bytes = bytes_of(path).map_err(|error| Self { path, text: String::new() }.fault(0, error))?;
        // A byte order mark settles the encoding, so the UTF-16 that Windows PowerShell writes is read too.
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let file = Self { path, text: text.into_owned() };
        match file.text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER) {
            Some(offset) => Err(file.fault(offset, "the file is not UTF-8; save it as UTF-8")),
            None => Ok(file),
        }
    }

    pub fn folder(&self) -> &'a Path {
        self.path.parent().unwrap_or(self.path)
    }

    pub fn fault(&self, offset: usize, cause: impl ToString) -> SettingsFault {
        self.fault_at(LineIndex::new(&self.text).position(&self.text, self.text.floor_char_boundary(offset)), cause)
    }

    pub fn fault_at(&self, position: Position, cause: impl ToString) -> SettingsFault {
        SettingsFault { path: self.path.to_owned(), position, cause: secrets::masked(&cause.to_string()).into_owned() }
    }

    /// Call this before looking at the rest, which a newer format may have changed.
    pub fn check_version(&self, offset: usize, version: i64, known: i64) -> Result<(), SettingsFault> {
        let cause = match version {
            _ if version == known => return Ok(()),
            ..=0 => format!("there is no version {version} of this format; write {known}"),
            _ => {
                format!("the format is version {version}, and this skill-lsp reads version {known}: upgrade skill-lsp")
            }
        };
        Err(self.fault(offset, cause))
    }
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    if path.is_symlink() {
        ensure_link_stays_near(path, path.parent().unwrap_or(path))?;
    }
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= MAX_BYTES, "the file is over the 64 MiB limit");
    Ok(std::fs::read(path)?)
}
