//! The commits that a user may want to compare with.

use std::path::Path;
use std::process::Stdio;

use serde::Serialize;

use super::git::git;

#[derive(Serialize)]
pub struct Revision {
    rev: String,
    date: String,
    subject: String,
}

/// The latest commits that touch a file's folder. There are none outside a repository.
pub fn revisions(file: &Path) -> Vec<Revision> {
    // A repository's settings could otherwise have a program run to check signatures.
    let arguments = ["log", "--max-count=30", "--no-show-signature", "--format=%h %cs %s", "--", "."];
    let log = git(file.parent().unwrap_or(file), &arguments, Stdio::null()).unwrap_or_default();
    let revision = |line: &str| {
        let mut parts = line.splitn(3, ' ').map(str::to_owned);
        Some(Revision { rev: parts.next()?, date: parts.next()?, subject: parts.next()? })
    };
    String::from_utf8_lossy(&log).lines().filter_map(revision).collect()
}
