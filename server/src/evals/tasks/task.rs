use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use regex::Regex;
use walkdir::WalkDir;

use super::Files;

const MAX_FOLDER_BYTES: u64 = 100 << 20;
const SKIPPED: [&str; 6] = [".git", ".claude", ".venv", ".DS_Store", "node_modules", "__pycache__"];

#[derive(Clone, Debug)]
pub struct Task {
    pub id: u64,
    pub name: String,
    /// As the agent gets it, with the names of its input files.
    pub prompt: String,
    pub written_prompt: String,
    pub expected_output: String,
    pub expectations: Vec<Expectation>,
    pub inputs: Files,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    pub text: String,
    pub check: Check,
}

#[derive(Clone, Debug)]
pub enum Check {
    /// A model reads the run and decides.
    Model,
    FileExists(String),
    /// Searches the file, or with no path, the reply and every file written.
    Pattern {
        pattern: Regex,
        path: Option<String>,
        is_wanted: bool,
    },
}

impl Task {
    pub(super) fn asked_of_a_model(&self) -> impl Iterator<Item = &Expectation> {
        self.expectations.iter().filter(|expectation| matches!(expectation.check, Check::Model))
    }
}

/// The regular files below a folder. A link may lead anywhere, so none is followed.
pub(super) fn read_folder(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Files> {
    let (mut files, mut bytes) = (Files::new(), 0);
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| !is_skipped(entry.file_name()) && is_wanted(entry.path())) {
        let entry = entry?;
        if entry.file_type().is_file() {
            bytes += entry.metadata()?.len();
            ensure!(bytes <= MAX_FOLDER_BYTES, "{} holds more than {} MiB", folder.display(), MAX_FOLDER_BYTES >> 20);
            let parts: Vec<_> = entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
            files.insert(parts.join("/"), fs::read(entry.path())?);
        }
    }
    Ok(files)
}

/// Git's and Claude Code's folders are among these, because a setting in either can name a program to run.
pub(super) fn is_skipped(name: &std::ffi::OsStr) -> bool {
    SKIPPED.iter().any(|skipped| name.eq_ignore_ascii_case(skipped))
}
