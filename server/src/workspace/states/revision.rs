//! Reads a commit through the `git` program's plumbing, which runs no hook or filter and touches no index.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};

use super::{MAX_STATE_BYTES, TOO_LARGE, is_dropped};
use crate::scoring::compare::StateFiles;
use crate::workspace::git::{command, line, stdout_of};

const LINK_MODE: &str = "120000";
const SHORT_ID_LENGTH: usize = 7;

struct Blob {
    path: String,
    id: String,
    size: usize,
}

/// The commit's short id, and the files that it holds under a folder.
pub(super) fn read(folder: &Path, revision: &str) -> Result<(String, StateFiles)> {
    let existing = folder.ancestors().find(|folder| folder.is_dir()).context("no such folder")?;
    let below: String = folder.strip_prefix(existing)?.iter().map(|part| format!("{}/", part.display())).collect();
    let wanted = format!("{revision}^{{commit}}");
    // Starting git is most of the time that a comparison takes, so the reader starts while the files are listed.
    let mut reader = command(existing);
    reader.args(["cat-file", "--batch=%(objectname) %(objectsize)"]);
    reader.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut reader = reader.spawn().context("cannot run git")?;
    let blobs = blobs(existing, &below, &wanted);
    let ids = blobs.iter().flat_map(|blobs| blobs.iter().map(|blob| &blob.id).chain([&wanted]));
    let (requests, input) = (ids.map(|id| format!("{id}\n")).collect::<String>(), reader.stdin.take());
    let output = std::thread::scope(|scope| {
        scope.spawn(|| input.map(|mut input| input.write_all(requests.as_bytes())));
        reader.wait_with_output()
    });
    let contents = stdout_of(output?)?;
    if blobs.is_err() && line(existing, &["rev-parse", "--verify", "--end-of-options", &wanted]).is_err() {
        bail!("unknown revision: the repository has no commit called {revision}");
    }

    let (mut files, mut end) = (StateFiles::new(), 0);
    for Blob { path, id, size } in blobs? {
        let start = end + format!("{id} {size}\n").len();
        files.insert(path, contents.get(start..start + size).context("git gave less than it listed")?.into());
        end = start + size + 1;
    }
    let commit = contents.get(end..end + SHORT_ID_LENGTH).context("git did not name the commit")?;
    Ok((String::from_utf8_lossy(commit).into_owned(), files))
}

fn blobs(existing: &Path, below: &str, commit: &str) -> Result<Vec<Blob>> {
    let listing = line(existing, &["ls-tree", "-r", "-l", "-z", "--end-of-options", commit, &format!("./{below}")])?;
    let (mut blobs, mut total) = (Vec::new(), 0);
    for entry in listing.split_terminator('\0') {
        let (facts, path) = entry.split_once('\t').context("git listed a file without a path")?;
        let path = path.strip_prefix(below).unwrap_or(path);
        let [mode, "blob", id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else { continue };
        ensure!(
            mode != LINK_MODE || !path.eq_ignore_ascii_case("SKILL.md"),
            "its SKILL.md is a link; name the folder that it leads to"
        );
        if !is_dropped(path) {
            let size: usize = size.parse().with_context(|| format!("the repository lacks the contents of {path}"))?;
            total += size as u64;
            ensure!(total <= MAX_STATE_BYTES, TOO_LARGE);
            blobs.push(Blob { path: path.to_owned(), id: id.to_owned(), size });
        }
    }
    Ok(blobs)
}

/// The untracked files under a folder that git ignores.
pub(super) fn ignored(folder: &Path) -> Result<Vec<String>> {
    let listing = line(folder, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard"])?;
    Ok(listing.split_terminator('\0').map(str::to_owned).collect())
}
