//! Decides from a path whether a file is a skill or a subagent, and which root it belongs to.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use super::folders::Folders;
use crate::skill::{Kind, Location};
use crate::syntax::frontmatter::Frontmatter;

/// `path` must be absolute. The file need not exist.
pub fn locate(path: &Path) -> Option<Location> {
    locate_among(&Folders::default(), path, || path.is_symlink())
}

/// Rules out nearly every file of a repository before a path is built for it.
pub(super) fn may_be_located(folder: &Path, name: &OsStr) -> bool {
    name.eq_ignore_ascii_case("SKILL.md")
        || name == "agent.md"
        || name.as_encoded_bytes().ends_with(b".md") && folder.iter().any(|part| part == "agents")
}

pub(super) fn locate_among(folders: &Folders, path: &Path, is_symlink: impl Fn() -> bool) -> Option<Location> {
    let name = path.file_name()?.to_str()?;
    let folder = path.parent()?;
    let (kind, root) = match () {
        () if name.eq_ignore_ascii_case("SKILL.md") => (Kind::Skill, skills_root(folders, folder)),
        () if name == "agent.md" => (Kind::Subagent, agents_root(folder).unwrap_or(folder)),
        () if name.ends_with(".md") && !name.eq_ignore_ascii_case("README.md") => {
            (Kind::Subagent, agents_root(folder)?)
        }
        () => return None,
    };
    Some(Location { is_symlink: is_symlink(), ..Location::new(path.to_owned(), kind, root.to_owned()) })
}

/// A `skill.md` or an `agent.md` outside the usual folders may be an ordinary page about skills or agents.
pub fn is_claimed(location: &Location, text: &str) -> bool {
    let is_usual = match location.kind {
        Kind::Skill => location.file_name() == "SKILL.md" || location.root.ends_with("skills"),
        Kind::Subagent => agents_root(location.directory()).is_some(),
    };
    is_usual || Frontmatter::parse(text).is_ok_and(|frontmatter| frontmatter.get("name").is_some())
}

/// The folder whose skills are listed together with the one in `folder`.
pub(super) fn skills_root<'a>(folders: &Folders, folder: &'a Path) -> &'a Path {
    let Some(parent) = folder.parent() else { return folder };
    let is_in_home = |root: &&Path| {
        root.ends_with("skills")
            && root.parent().and_then(Path::file_name).and_then(|name| name.to_str()).is_some_and(Location::is_home)
    };
    if parent.ends_with("skills") {
        return parent;
    }
    if let Some(root) = parent.ancestors().find(is_in_home) {
        return root;
    }
    // A repository that is one skill has no siblings among the folders beside it.
    if folders.has(folder, ".git") {
        return folder;
    }
    let is_project = || [".git", ".claude-plugin", "LICENSE"].iter().any(|mark| folders.has(parent, mark));
    parent.parent().filter(|root| root.ends_with("skills") && !is_project()).unwrap_or(parent)
}

/// `.claude/agents`, or the `agents` folder of a plugin that is not itself a skill.
fn agents_root(folder: &Path) -> Option<&Path> {
    let root = folder.ancestors().find(|root| root.ends_with("agents"))?;
    let owner = root.parent()?;
    let is_plugin = || root == folder && owner.join(".claude-plugin").is_dir() && !owner.join("SKILL.md").exists();
    (owner.ends_with(".claude") || is_plugin()).then_some(root)
}

/// An absolute path without `.` or `..`. Symlinks stay, because a skill is named after the folder that an agent sees.
pub fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match component {
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}

/// A path from a folder above it, `/`-separated on every system.
pub(super) fn slashed(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}
