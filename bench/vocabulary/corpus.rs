//! The public skills, and the split of their owners into a tuning half and a held-out half.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use skill_lsp::syntax::Source;
use skill_lsp::vocabulary::Topic;
use walkdir::WalkDir;

pub struct Skill {
    /// From the repository's folder, `owner--name`, down to the `SKILL.md`.
    pub path: PathBuf,
    pub repository: String,
    pub name: String,
    pub description: String,
    pub body: String,
}

impl Skill {
    pub fn owner(&self) -> &str {
        self.repository.split("--").next().unwrap_or_default()
    }

    pub fn topic(&self) -> Topic {
        Topic::new(&self.name, &self.description)
    }

    /// The folder that holds this skill and its siblings.
    pub fn root(&self) -> Option<&Path> {
        self.path.ancestors().nth(2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Tuning,
    HeldOut,
}

impl Half {
    pub fn of(owner: &str) -> Self {
        if Sha256::digest(format!("1:{owner}"))[0] % 2 == 0 { Self::Tuning } else { Self::HeldOut }
    }
}

/// The skills of the shared folder's archive.
pub fn load(shared: &Path) -> Result<Vec<Skill>> {
    let folder = tempfile::tempdir()?;
    let archive = shared.join("data/skills.tar.xz");
    let status = Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(folder.path()).status()?;
    ensure!(status.success(), "cannot unpack {}", archive.display());
    read(&folder.path().join("skills"))
}

/// Every skill that has a description, under a folder of `owner--repository` folders.
pub fn read(root: &Path) -> Result<Vec<Skill>> {
    let mut skills = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let entry = entry?;
        if entry.file_name() != "SKILL.md" {
            continue;
        }
        let path = entry.path().strip_prefix(root)?.to_owned();
        let source = Source::parse(std::fs::read_to_string(entry.path())?)?;
        let Some(description) = source.frontmatter.text("description") else { continue };
        skills.push(Skill {
            repository: path.iter().next().context("a skill outside a repository")?.display().to_string(),
            path,
            name: source.frontmatter.text("name").unwrap_or_default().to_owned(),
            description: description.trim().to_owned(),
            body: source.text[source.body].to_owned(),
        });
    }
    Ok(skills)
}
