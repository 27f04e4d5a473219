//! The repository that holds a skill, and the check that the skill is committed. Nothing here writes.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};

use crate::skill::Skill;
use crate::syntax::prose;
use crate::workspace::git::{command, git, line, output, repository_top};
use crate::workspace::locate::slashed;

pub(super) struct Repository {
    pub top: PathBuf,
    /// The `.git` folder that all its worktrees share.
    pub common: PathBuf,
    /// The commit that the run starts from.
    pub head: String,
    /// The skill's file, from the top, and its mode.
    pub path: String,
    pub mode: String,
    /// Whether git turns the file's LF into CRLF when it checks it out.
    pub converts_line_endings: bool,
}

impl Repository {
    /// Nothing outside git. `file` has no link in it, and `saved` is its text.
    pub fn holding(file: &Path, saved: &str, skill: &Skill) -> Result<Option<Self>> {
        let Some(top) = repository_top(file) else { return Ok(None) };
        let common = dunce::canonicalize(top.join(line(top, &["rev-parse", "--git-common-dir"])?))?;
        let path = slashed(file, top);
        let never_committed =
            || format!("{path} has never been committed. Commit it first, so that a branch can start from it");
        let head = line(top, &["rev-parse", "--verify", "HEAD^{commit}"]).ok().with_context(never_committed)?;
        let listed = line(top, &["ls-tree", &head, "--", &path])?;
        let [mode, "blob", id, ..] = listed.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!(never_committed())
        };

        let own = if skill.is_subagent() {
            path.clone()
        } else {
            format!("./{}", slashed(file.parent().unwrap_or(top), top))
        };
        let mut changed = changed_files(top, &own)?;
        let committed = git(top, &["cat-file", "blob", id], Stdio::null())?;
        let converts_line_endings = committed != saved.as_bytes();
        // Git can be told to overlook a file.
        if converts_line_endings && committed != saved.replace("\r\n", "\n").as_bytes() && !changed.contains(&path) {
            changed.insert(0, path.clone());
        }
        if changed.len() > 4 {
            let more = changed.drain(3..).count();
            changed.push(format!("{more} more"));
        }
        ensure!(
            changed.is_empty(),
            "there are uncommitted changes to {}. Commit or stash them first: the branch starts from HEAD, and would not hold them",
            prose::listed(changed, "and")
        );
        Ok(Some(Self { top: top.to_owned(), common, head, path, mode: mode.to_owned(), converts_line_endings }))
    }

    /// Checked before any call is paid for.
    pub fn check_identity(&self) -> Result<()> {
        let known = ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]
            .iter()
            .try_for_each(|role| line(&self.top, &["var", role]).map(drop));
        known.context("kept edits are committed, so set git's user.name and user.email")
    }
}

/// The tracked files under a path that differ from `HEAD`, staged or not.
fn changed_files(top: &Path, path: &str) -> Result<Vec<String>> {
    // To compare a file, git would run the filter that the repository names for it.
    let keys = line(top, &["config", "--list", "--name-only", "-z"])?;
    let filters: Vec<_> = keys.split('\0').filter(|key| key.starts_with("filter.")).collect();
    let mut status = command(top);
    status.env("GIT_CONFIG_COUNT", filters.len().to_string());
    for (index, key) in filters.iter().enumerate() {
        status.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), "");
    }
    status.args([
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=no",
        "--ignore-submodules",
        "--",
        path,
    ]);
    let listing = output(status.stdin(Stdio::null()))?;
    let listing = String::from_utf8_lossy(&listing);
    Ok(listing.split_terminator('\0').filter_map(|entry| Some(entry.get(3..)?.to_owned())).collect())
}
