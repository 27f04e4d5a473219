//! Runs the `git` program in a repository that is not trusted.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

/// What a git command prints, without its last line ending.
pub(super) fn line(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments, Stdio::null())?).trim_end_matches('\n').to_owned())
}

pub(super) fn git(folder: &Path, arguments: &[&str], input: Stdio) -> Result<Vec<u8>> {
    output(command(folder).args(arguments).stdin(input))
}

/// A repository's own settings may name hooks and a file monitor to run, and a partial clone may reach for the network.
pub(super) fn command(folder: &Path) -> Command {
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

pub(super) fn output(command: &mut Command) -> Result<Vec<u8>> {
    stdout_of(command.output().context("cannot run git")?)
}

pub(super) fn stdout_of(output: Output) -> Result<Vec<u8>> {
    let message = String::from_utf8_lossy(&output.stderr);
    let cause = message.lines().find_map(|line| line.strip_prefix("fatal: ")).or(message.lines().next());
    ensure!(output.status.success(), "git: {}", cause.unwrap_or_default());
    Ok(output.stdout)
}

/// The top of the repository that holds a path. This needs no `git` program.
pub(super) fn repository_top(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
