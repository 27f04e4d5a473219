//! Reads a commit through the `git` program's plumbing, which runs no hook or filter and touches no index.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::{MAX_STATE_BYTES, TOO_LARGE, is_dropped};
use crate::scoring::compare::StateFiles;

const LINK_MODE: &str = "120000";

/// The commit's short id, and the files that it holds under a folder.
pub(super) fn read(folder: &Path, revision: &str) -> Result<(String, StateFiles)> {
    let existing = folder.ancestors().find(|folder| folder.is_dir()).context("no such folder")?;
    let below: String = folder.strip_prefix(existing)?.iter().map(|part| format!("{}/", part.display())).collect();
    let (wanted, path) = (format!("{revision}^{{commit}}"), format!("./{below}"));
    // Starting git is most of the time that a comparison takes.
    let (commit, listing) = rayon::join(
        || git(existing, &["rev-parse", "--verify", "--short", "--end-of-options", &wanted], Stdio::null()),
        || git(existing, &["ls-tree", "-r", "-l", "-z", "--end-of-options", &wanted, &path], Stdio::null()),
    );
    let Ok(commit) = commit else {
        git(existing, &["rev-parse", "--git-dir"], Stdio::null())?;
        bail!("unknown revision: the repository has no commit called {revision}");
    };
    let (commit, listing) = (String::from_utf8(commit)?.trim().to_owned(), listing?);

    // A file as input spares a second thread, which two full pipes would need.
    let mut requests = tempfile::tempfile()?;
    let (mut entries, mut total) = (Vec::new(), 0);
    for entry in String::from_utf8_lossy(&listing).split_terminator('\0') {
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
    let listing = git(folder, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard"], Stdio::null())?;
    Ok(String::from_utf8_lossy(&listing).split_terminator('\0').map(str::to_owned).collect())
}

pub(in crate::workspace) fn git(folder: &Path, arguments: &[&str], input: Stdio) -> Result<Vec<u8>> {
    output(command(folder).args(arguments).stdin(input))
}

/// A repository's own settings may name hooks and a file monitor to run, and a partial clone may reach for the network.
pub(in crate::workspace) fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
    command.args(["--literal-pathspecs", "--no-optional-locks"]).current_dir(folder);
    // In a hook these point at the repository's top, and would be read as relative to the skill's folder.
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    command
}

pub(in crate::workspace) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git, which reading a revision needs")?;
    let message = String::from_utf8_lossy(&output.stderr);
    let cause = message.lines().find_map(|line| line.strip_prefix("fatal: ")).or(message.lines().next());
    ensure!(output.status.success(), "git: {}", cause.unwrap_or_default());
    Ok(output.stdout)
}
