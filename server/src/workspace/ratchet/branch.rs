//! The `optimize/…` branch, in a worktree of its own.
//!
//! The worktree has an index and a `HEAD` but no files, and commits are made by plumbing. So no hook, filter or signing
//! program runs. While it exists, git refuses to check the branch out elsewhere, so the user's `HEAD` is never moved.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::first_free;
use super::repository::Repository;
use crate::workspace::git::{git, line};

pub(super) struct Branch<'a> {
    pub name: String,
    repository: &'a Repository,
    worktree: PathBuf,
    tip: String,
}

impl<'a> Branch<'a> {
    pub fn create(repository: &'a Repository, slug: &str, worktree: PathBuf) -> Result<Self> {
        let taken = line(&repository.top, &["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/optimize/"])?;
        let wanted = format!("optimize/{slug}-{}", jiff::Zoned::now().strftime("%Y%m%d"));
        let name = first_free(&wanted, |name| taken.lines().any(|taken| taken == name));
        let (folder, head) = (worktree.to_string_lossy(), &repository.head);
        line(&repository.top, &["worktree", "add", "--quiet", "--no-checkout", "-b", &name, &folder, head])
            .with_context(|| format!("cannot create the branch {name}"))?;
        Ok(Self { name, repository, tip: head.clone(), worktree })
    }

    /// Returns the commit's short id. The branch moves in one step at the end, so a kill leaves it whole.
    pub fn commit(&mut self, text: &str, message: &str) -> Result<String> {
        let Repository { path, mode, converts_line_endings, .. } = self.repository;
        let text = if *converts_line_endings { &text.replace("\r\n", "\n") } else { text };
        let blob = self.fed(&["hash-object", "-w", "--no-filters", "--stdin"], text)?;
        line(&self.worktree, &["read-tree", &self.tip])?;
        line(&self.worktree, &["update-index", "--cacheinfo", mode, &blob, path])?;
        let tree = line(&self.worktree, &["write-tree", "--missing-ok"])?;
        let commit = self.fed(&["commit-tree", "--no-gpg-sign", "-p", &self.tip, &tree], message)?;
        line(&self.worktree, &["update-ref", "-m", "skill-lsp improve", "HEAD", &commit, &self.tip])?;
        self.tip = commit;
        line(&self.worktree, &["rev-parse", "--short", "HEAD"])
    }

    fn fed(&self, arguments: &[&str], input: &str) -> Result<String> {
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        Ok(String::from_utf8(git(&self.worktree, arguments, file.into())?)?.trim().to_owned())
    }
}

/// Only ours: `git worktree prune` would also forget the user's worktrees on a drive that is not mounted.
pub(super) fn remove_worktree(repository: &Repository, worktree: &Path) -> Result<()> {
    let remove = || {
        // First, because git refuses to remove a worktree that a kill left half made.
        if worktree.exists() {
            fs::remove_dir_all(worktree)?;
        }
        let listing = line(&repository.top, &["worktree", "list", "--porcelain"])?;
        if listing.lines().filter_map(|line| line.strip_prefix("worktree ")).any(|path| Path::new(path) == worktree) {
            line(&repository.top, &["worktree", "remove", "--force", "--force", &worktree.to_string_lossy()])?;
        }
        anyhow::Ok(())
    };
    remove().with_context(|| format!("cannot remove the worktree {}", worktree.display()))
}
