//! `skill-lsp-baseline.json`: the findings that a repository has accepted for now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

use super::file::SettingsFile;
use crate::skill::{Fingerprint, SettingsFault};
use crate::syntax::Position;
use crate::workspace::locate::slashed;

pub const BASELINE_FILE: &str = "skill-lsp-baseline.json";
const VERSION: i64 = 1;

#[derive(Default, Deserialize)]
pub(super) struct Baseline {
    #[serde(skip)]
    folder: PathBuf,
    files: BTreeMap<String, Vec<Fingerprint>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: i64,
}

/// Replaces what a baseline holds for these files. Other files keep their entries for as long as they exist.
pub fn write_baseline(path: &Path, checked: Vec<(PathBuf, Vec<Fingerprint>)>) -> Result<()> {
    let empty = || Baseline { folder: path.parent().unwrap_or(path).to_owned(), ..Baseline::default() };
    let mut baseline = if path.symlink_metadata().is_ok() { Baseline::read(path)? } else { empty() };
    baseline.files.retain(|file, _| baseline.folder.join(file).exists());
    for (file, mut fingerprints) in checked {
        // Not in file order, so that moving a paragraph changes nothing here.
        fingerprints.sort_unstable();
        baseline.files.insert(baseline.key(&file), fingerprints);
    }
    let entries = baseline.files.into_iter().filter(|(_, fingerprints)| !fingerprints.is_empty());
    let files: serde_json::Map<_, _> =
        entries.map(|(file, fingerprints)| (file, fingerprints.iter().map(ToString::to_string).collect())).collect();
    crate::workspace::write(path, &format!("{:#}\n", json!({"version": VERSION, "files": files})))
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, SettingsFault> {
        let file = SettingsFile::read(path)?;
        let Versioned { version } = parsed(&file)?;
        file.check_version(file.text.find("\"version\"").unwrap_or(0), version, VERSION)?;
        Ok(Self { folder: file.folder().to_owned(), ..parsed(&file)? })
    }

    pub fn accepted_in(&self, file: &Path) -> Vec<Fingerprint> {
        self.files.get(&self.key(file)).cloned().unwrap_or_default()
    }

    /// The same in every checkout and on every system.
    fn key(&self, file: &Path) -> String {
        slashed(file, &self.folder).nfc().collect()
    }
}

fn parsed<T: DeserializeOwned>(file: &SettingsFile<'_>) -> Result<T, SettingsFault> {
    serde_json::from_str(&file.text).map_err(|error| {
        let message = error.to_string();
        let cause = match file.text.contains("\n<<<<<<<") {
            true => "it holds a merge conflict",
            false => message.split(" at line ").next().unwrap_or_default(),
        };
        file.fault_at(
            Position { line: error.line().max(1), column: error.column().max(1) },
            format!("the baseline cannot be read: {cause}; mend it, or delete it and run `check --write-baseline`"),
        )
    })
}
