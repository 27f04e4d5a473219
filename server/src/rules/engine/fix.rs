use std::sync::Arc;

use crate::skill::{FileChange, Skill, Surroundings};
use crate::syntax::{Edit, LimitExceeded, apply_edits, secrets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FixLevel {
    /// The author's words and meaning are kept.
    Safe,
    /// Complete text that changes what a model reads, or a change to another file.
    Unsafe,
    /// Needs the author: text with a placeholder, a move or a command. Never applied in bulk.
    Template,
}

impl FixLevel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
            Self::Template => "template",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub level: FixLevel,
    pub title: String,
    /// Edits to the skill's own text. They do not overlap.
    pub edits: Vec<Edit>,
    pub file_changes: Vec<FileChange>,
    /// A shell command for the author to run from the skill's folder, where no edit can mend the problem.
    pub command: Option<String>,
}

impl Fix {
    pub fn new(level: FixLevel, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        let title = secrets::masked(&title.into()).into_owned();
        Self { level, title, edits: edits.into_iter().collect(), file_changes: Vec::new(), command: None }
    }

    pub fn safe(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(FixLevel::Safe, title, edits)
    }

    /// A fix at the `unsafe` level.
    pub fn rewrite(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(FixLevel::Unsafe, title, edits)
    }

    pub fn template(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(FixLevel::Template, title, edits)
    }

    pub fn command(title: impl Into<String>, words: &[&str]) -> Self {
        // Only a NUL cannot be quoted, and no path holds one.
        Self { command: shlex::try_join(words.iter().copied()).ok(), ..Self::template(title, []) }
    }

    /// Moves a file or folder: a code action does it, and a report shows the command.
    pub fn moving(title: impl Into<String>, from: &str, to: &str) -> Self {
        Self::command(title, &["mv", "--", from, to])
            .with(FileChange::Move { from: from.to_owned(), to: to.to_owned() })
    }

    pub fn with(mut self, change: FileChange) -> Self {
        self.file_changes.push(change);
        self
    }

    /// The skill as it will be after this fix, moves aside.
    pub fn applied_to(&self, skill: &Skill) -> Result<Skill, LimitExceeded> {
        let text = apply_edits(skill.text(), &self.edits);
        if self.file_changes.is_empty() {
            return skill.with_text(text);
        }
        let bundle = skill.bundle().after(&self.file_changes);
        Skill::parse(text, Arc::new(Surroundings { bundle, ..Surroundings::clone(&skill.surroundings) }))
    }

    /// The literal text to paste, or else the command to run.
    pub fn patch(&self) -> String {
        let written = self.file_changes.iter().filter_map(|change| match change {
            FileChange::Write { text, .. } if self.edits.is_empty() => Some(text.as_str()),
            _ => None,
        });
        let edits = self.edits.iter().map(|edit| edit.text.as_str()).filter(|text| !text.is_empty());
        self.command.clone().unwrap_or_else(|| edits.chain(written).collect::<Vec<_>>().join("\n"))
    }
}

impl From<Fix> for Vec<Fix> {
    fn from(fix: Fix) -> Self {
        vec![fix]
    }
}
