//! Reads a commit through the `git` program's plumbing, which runs no hook or filter and touches no index.

use std::io::{Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{MAX_STATE_BYTES, TOO_LARGE, is_dropped};
use crate::scoring::compare::StateFiles;
use crate::workspace::git::{git, line};

const LINK_MODE: &str = "120000";

/// The commit's short id, and the files that it holds under a folder.
pub(super) fn read(folder: &Path, revision: &str) -> Result<(String, StateFiles)> {
    let existing = folder.ancestors().find(|folder| folder.is_dir()).context("no such folder")?;
    let below: String = folder.strip_prefix(existing)?.iter().map(|part| format!("{}/", part.display())).collect();
    let (wanted, path) = (format!("{revision}^{{commit}}"), format!("./{below}"));
    // Starting git is most of the time that a comparison takes.
    let (commit, listing) = rayon::join(
        || line(existing, &["rev-parse", "--verify", "--short", "--end-of-options", &wanted]),
        || line(existing, &["ls-tree", "-r", "-l", "-z", "--end-of-options", &wanted, &path]),
    );
    let Ok(commit) = commit else {
        line(existing, &["rev-parse", "--git-dir"])?;
        bail!("unknown revision: the repository has no commit called {revision}");
    };
    let listing = listing?;

    // A file as input spares a second thread, which two full pipes would need.
    let mut requests = tempfile::tempfile()?;
    let (mut entries, mut total) = (Vec::new(), 0);
    for entry in listing.split_terminator('\0') {
        let (facts, path) = entry.split_once('\t').context("git listed a file without a path")?;
        let path = path.strip_prefix(&below).unwrap_or(path);
        let [mode, "blob", id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else { continue };
        ensure!(
            mode != LINK_MODE || !path.eq_ignore_ascii_case("SKILL.md"),
            "its SKILL.md is a link; name the folder that it leads to"
        );
        if !is_dropped(path) {
            let size: usize = size.parse().with_context(|| format!("the repository lacks the contents of {path}"))?;
            total += size as u64;
            ensure!(total <= MAX_STATE_BYTES, TOO_LARGE);
            writeln!(requests, "{id}")?;
            entries.push((path.to_owned(), size));
        }
    }
    requests.rewind()?;
    // With an empty format, each object comes between two line feeds.
    let contents = git(existing, &["cat-file", "--batch="], requests.into())?;
    let mut start = 1;
    let files = entries.into_iter().map(|(path, size)| {
        let bytes = contents.get(start..start + size).context("git gave less than it listed")?;
        start += size + 2;
        Ok((path, bytes.into()))
    });
    Ok((commit, files.collect::<Result<_>>()?))
}

/// The untracked files under a folder that git ignores.
pub(super) fn ignored(folder: &Path) -> Result<Vec<String>> {
    let listing = line(folder, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard"])?;
    Ok(listing.split_terminator('\0').map(str::to_owned).collect())
}
