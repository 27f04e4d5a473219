//! The copy of a skill that a run gets: all of it but the answers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use memchr::memmem;

use super::task::{is_skipped, read_folder};
use super::{Files, Task, TaskFile};
use crate::scoring::compare::State;
use crate::skill::{Skill, keys};
use crate::syntax::apply_edits;
use crate::workspace::{Loader, Snapshot, load_skill};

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
    /// Files that the author would expect a run to get, each with why it does not.
    pub(super) withheld: Vec<String>,
    /// Its name as one word of a slash command.
    slug: String,
    /// By their paths in the project.
    files: Files,
    pub(super) folder: PathBuf,
}

impl Version {
    /// From the skill's folder. The skill's own text is taken as it is, saved or not.
    pub fn read(skill: &Skill, label: String, task_file: &TaskFile) -> Result<Self> {
        let folder = skill.location().directory();
        let is_wanted = |path: &Path| !is_kept_out(path.file_name().unwrap_or_default(), task_file);
        let bundled = if skill.is_subagent() { Files::new() } else { read_folder(folder, is_wanted)? };
        let mut version = Self::new(skill, label, bundled, task_file);
        let links = skill
            .bundle()
            .files()
            .iter()
            .filter(|file| !file.is_housekeeping() && folder.join(&file.path).is_symlink());
        version.withheld.extend(links.map(|file| format!("{}, which is a link", file.path)));
        Ok(version)
    }

    /// An earlier version of a skill: a folder or archive, or else what a git revision holds, or else none.
    pub fn older(
        skill: &Path,
        path: Option<&Path>,
        revision: Option<&str>,
        task_file: &TaskFile,
    ) -> Result<Option<Self>> {
        let snapshot = match (path, revision) {
            (Some(old), _) if old.is_dir() || old.extension().is_some_and(|extension| extension == "md") => {
                return Self::read(&load_skill(old)?, old.display().to_string(), task_file).map(Some);
            }
            (Some(archive), _) => Snapshot::of_path(archive)?,
            (None, Some(revision)) => Snapshot::of_revision(skill, revision)?,
            (None, None) => return Ok(None),
        };
        Ok(Some(Self::of_state(&snapshot.into_state(&Loader::default())?, task_file)))
    }

    /// From a git revision or an archive.
    pub fn of_state(state: &State, task_file: &TaskFile) -> Self {
        let is_wanted =
            |path: &str| !Path::new(path).iter().any(|part| is_skipped(part) || is_kept_out(part, task_file));
        let bundled = state.files.iter().filter(|(path, _)| is_wanted(path));
        let bundled = bundled.map(|(path, content)| (path.clone(), content.to_vec())).collect();
        Self::new(&state.analysis.skill, state.label.clone(), bundled, task_file)
    }

    fn new(skill: &Skill, label: String, bundled: Files, task_file: &TaskFile) -> Self {
        let plain = |character: char| if character.is_alphanumeric() || character == '_' { character } else { '-' };
        let slug: String = skill.name().chars().take(64).map(plain).collect();
        let slug = if slug.is_empty() { "skill".to_owned() } else { slug };
        let (mut files, mut withheld) = (Files::new(), Vec::new());
        for (path, content) in bundled.into_iter().filter(|(path, _)| !path.eq_ignore_ascii_case("SKILL.md")) {
            if task_file.tasks.iter().any(|task| gives_away(&content, task)) {
                withheld.push(format!("{path}, which quotes a task and its answer"));
            } else {
                files.insert(format!("{PLUGIN_FOLDER}/skills/{slug}/{path}"), content);
            }
        }
        if skill.is_subagent() {
            // A subagent is called by the name in its frontmatter.
            let text = apply_edits(skill.text(), [&skill.source.set_text("name", &slug)]);
            files.insert(format!("{PLUGIN_FOLDER}/agents/{slug}.md"), text.into());
        } else {
            files.insert(format!("{PLUGIN_FOLDER}/skills/{slug}/SKILL.md"), skill.text().into());
        }
        let folder = skill.location().directory();
        Self {
            name: skill.name().to_owned(),
            label,
            is_subagent: skill.is_subagent(),
            is_invocable: skill.entry("user-invocable").is_none_or(|entry| keys::flag(&entry.value) == Some(true)),
            model: skill.source.frontmatter.text("model").filter(|model| *model != "inherit").map(str::to_owned),
            withheld,
            slug,
            files,
            folder: dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned()),
        }
    }

    /// What Claude Code calls it.
    pub(super) fn command(&self) -> String {
        format!("local:{}", self.slug)
    }

    pub(super) fn files(&self) -> &Files {
        &self.files
    }
}

/// Evals, the results of earlier benchmarks, earlier versions, and local secrets.
fn is_kept_out(name: &OsStr, task_file: &TaskFile) -> bool {
    let number = name.to_str().and_then(|name| name.strip_prefix("iteration-"));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
        || name.as_encoded_bytes().starts_with(b"SKILL.md.bak")
        || task_file.path.file_name() == Some(name)
        || ["evals", "evals.json", "test-prompts.json", ".env"].iter().any(|kept| name.eq_ignore_ascii_case(kept))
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
