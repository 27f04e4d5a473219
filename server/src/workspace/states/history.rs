//! The commits that a user may want to compare with.

use std::path::Path;

use serde::Serialize;

use crate::workspace::git::line;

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
    let log = line(file.parent().unwrap_or(file), &arguments).unwrap_or_default();
    let revision = |entry: &str| {
        let mut parts = entry.splitn(3, ' ').map(str::to_owned);
        Some(Revision { rev: parts.next()?, date: parts.next()?, subject: parts.next()? })
    };
    log.lines().filter_map(revision).collect()
}
