use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::agents::{SkillFile, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Skill,
    Subagent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's absolute path.
    pub path: PathBuf,
    pub kind: Kind,
    /// The folder whose skills an agent lists together.
    pub root: PathBuf,
    /// The skill's folder below the root, `/`-separated.
    pub folder: String,
    pub is_symlink: bool,
}

impl Location {
    pub fn new(path: PathBuf, kind: Kind, root: PathBuf) -> Self {
        let below = path.parent().and_then(|folder| folder.strip_prefix(&root).ok()).unwrap_or(Path::new(""));
        let folder = below.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/");
        Self { path, kind, root, folder, is_symlink: false }
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn file_name(&self) -> &str {
        name_of(&self.path)
    }

    /// A skill is named after its folder, and a subagent after its file.
    pub fn implied_name(&self) -> &str {
        let stem = self.path.file_stem().and_then(OsStr::to_str).unwrap_or_default();
        if self.kind == Kind::Subagent && !stem.eq_ignore_ascii_case("agent") {
            stem
        } else {
            name_of(self.directory())
        }
    }

    /// The agent's own folder that holds the root, such as `.claude`.
    pub fn home(&self) -> Option<&str> {
        let home = name_of(self.root.parent()?);
        (name_of(&self.root) == "skills" && Self::is_home(home)).then_some(home)
    }

    pub fn is_home(folder_name: &str) -> bool {
        Target::AGENTS.iter().any(|agent| agent.profile().homes.contains(&folder_name))
    }

    /// The targets that apply when none are configured.
    pub fn default_targets(&self) -> Vec<Target> {
        match (self.kind, self.home()) {
            (Kind::Subagent, _) => vec![Target::ClaudeCode],
            (Kind::Skill, Some(home)) => {
                Target::AGENTS.into_iter().filter(|agent| agent.profile().homes.contains(&home)).collect()
            }
            (Kind::Skill, None) => Target::DEFAULT.to_vec(),
        }
    }

    /// Outside an agent's own folder a skill is still to be installed, so the folders above it do not matter.
    pub fn skill_file<'a>(&'a self, text: &'a str) -> SkillFile<'a> {
        let folder = if self.home().is_some() { &self.folder } else { self.implied_name() };
        SkillFile { text, file_name: self.file_name(), folder, is_symlink: self.is_symlink, openai_yaml: None }
    }
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}
