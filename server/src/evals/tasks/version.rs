//! The copy of a skill that a run gets: all of it but the answers.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memchr::memmem;

use super::task::read_folder;
use super::{Files, Task, TaskFile};
use crate::skill::{Skill, keys};

/// A confined call loads skills only from a plugin. This one is under `.claude`, where no tool may write. The skill
/// lies below its top, so none of the skill's files is taken for a plugin's hooks, servers or settings.
pub(super) const PLUGIN_FOLDER: &str = ".claude/local";

#[derive(Clone, Debug)]
pub struct Version {
    pub name: String,
    /// Where it came from, for reports.
    pub label: String,
    pub is_subagent: bool,
    /// Whether a slash command can load it.
    pub(super) is_invocable: bool,
    /// The model that its frontmatter asks for.
    pub(super) model: Option<String>,
    /// Files left out because they quote a task and its answer.
    pub(super) withheld: Vec<String>,
    /// Its name as one word of a slash command.
    slug: String,
    /// By their paths in the project.
    files: Files,
    pub(super) folder: PathBuf,
}

impl Version {
    pub fn read(skill: &Skill, label: String, task_file: &TaskFile) -> Result<Self> {
        let folder = dunce::canonicalize(skill.location().directory())?;
        let plain = |character: char| if character.is_alphanumeric() || character == '_' { character } else { '-' };
        let slug: String = skill.name().chars().take(64).map(plain).collect();
        let slug = if slug.is_empty() { "skill".to_owned() } else { slug };
        let (mut files, mut withheld) = (Files::new(), Vec::new());
        if skill.is_subagent() {
            // A subagent is called by the name in its frontmatter.
            let text = crate::syntax::apply_edits(skill.text(), [&skill.source.set_text("name", &slug)]);
            files.insert(format!("{PLUGIN_FOLDER}/agents/{slug}.md"), text.into());
        } else {
            let is_wanted = |path: &Path| path != task_file.path && !is_kept_out(path);
            for (path, content) in read_folder(&folder, is_wanted)? {
                if path.eq_ignore_ascii_case("SKILL.md") {
                    continue;
                } else if task_file.tasks.iter().any(|task| gives_away(&content, task)) {
                    withheld.push(path);
                } else {
                    files.insert(format!("{PLUGIN_FOLDER}/skills/{slug}/{path}"), content);
                }
            }
            files.insert(format!("{PLUGIN_FOLDER}/skills/{slug}/SKILL.md"), skill.text().into());
        }
        Ok(Self {
            name: skill.name().to_owned(),
            label,
            is_subagent: skill.is_subagent(),
            is_invocable: skill.entry("user-invocable").is_none_or(|entry| keys::flag(&entry.value) == Some(true)),
            model: skill.source.frontmatter.text("model").filter(|model| *model != "inherit").map(str::to_owned),
            withheld,
            slug,
            files,
            folder,
        })
    }

    /// What Claude Code calls it.
    pub(super) fn command(&self) -> String {
        format!("local:{}", self.slug)
    }

    pub(super) fn files(&self) -> &Files {
        &self.files
    }
}

/// Evals, the results of earlier benchmarks, and local secrets.
fn is_kept_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_result = path.join("iteration-1").is_dir() || name.starts_with("iteration-") && path.is_dir();
    ["evals", "evals.json", "test-prompts.json", ".env"].contains(&&*name) || is_result
}

/// A backup of the task file, or a write-up of an earlier run.
fn gives_away(content: &[u8], task: &Task) -> bool {
    // Up to the first character that JSON would escape. A shorter text could be there by chance.
    let quotes = |text: &str| {
        let start = text.split(['\n', '"', '\\']).next().unwrap_or_default();
        start.len() >= 16 && memmem::find(content, start.as_bytes()).is_some()
    };
    let mut answers = task.expectations.iter().map(|expectation| &expectation.text).chain([&task.expected_output]);
    quotes(&task.written_prompt) && answers.any(|answer| quotes(answer))
}
