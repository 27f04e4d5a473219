//! One file a loader, and the steps that come before and after all of them.

mod claude_code;
mod claude_code_20;
mod claude_sanitize;
mod claude_text;
mod claude_upload;
mod codex;
mod gemini;
mod opencode;
mod spec;
#[cfg(test)]
mod tests;

use serde_yaml::Value;

use super::{Listing, Loaded, Loss, SkillFile, Target};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::without_byte_order_mark;

impl Target {
    /// What this target makes of a skill.
    pub fn load(self, file: &SkillFile) -> Loaded {
        self.load_parsed(file, &Frontmatter::parse(file.text).unwrap_or_default())
    }

    /// [`Target::load`] for a caller that has already parsed the file's frontmatter.
    pub fn load_parsed(self, file: &SkillFile, frontmatter: &Frontmatter) -> Loaded {
        if let Some(reason) = self.overlooks(file) {
            return Loaded::Dropped { reason };
        }
        let reading = match self {
            Self::Spec => spec::read(file),
            Self::ClaudeCode => claude_code::read(file),
            Self::Codex => codex::read(file),
            Self::Gemini => gemini::read(file),
            Self::Opencode => opencode::read(file),
            Self::ClaudeUpload => claude_upload::read(file),
            Self::ClaudeCode20 => claude_code_20::read(file),
        };
        match reading {
            Ok(reading) => Loaded::Listed(reading.into_listing(frontmatter)),
            Err(Unlisted::Hidden(reason)) => Loaded::Hidden { reason: reason.to_owned() },
            Err(Unlisted::Dropped(reason)) => Loaded::Dropped { reason },
        }
    }

    /// Why this target never opens the file, whatever its text.
    pub fn overlooks(self, file: &SkillFile) -> Option<String> {
        let profile = self.profile();
        let folders = || file.folder.split('/');
        let max_depth = if profile.reads_nested_folders { profile.max_folder_depth } else { Some(1) };
        if !profile.file_names.contains(&file.file_name) {
            Some(format!("the file is named {}, not SKILL.md", file.file_name))
        } else if let Some(depth) = max_depth.filter(|&depth| folders().count() > depth) {
            Some(match depth {
                1 => "its folder is not directly inside the skills folder".to_owned(),
                _ => format!("it is more than {depth} folders below the skills folder"),
            })
        } else if !profile.reads_hidden_folders && folders().any(|folder| folder.starts_with('.')) {
            Some("it is in a hidden folder".to_owned())
        } else if let Some(folder) = folders().find(|folder| profile.skipped_folders.contains(folder)) {
            Some(format!("a folder named {folder} is skipped"))
        } else {
            (file.is_symlink && !profile.reads_symlinked_file).then(|| "SKILL.md is a symbolic link".to_owned())
        }
    }
}

/// What a loader got from a file that it lists.
#[derive(Default)]
struct Reading {
    name: String,
    /// The description as parsed.
    description: String,
    /// The description as listed, where that differs.
    shown: Option<String>,
    /// The description comes from somewhere other than its value.
    is_stand_in: bool,
    is_truncated: bool,
    notes: Vec<String>,
}

impl Reading {
    fn into_listing(self, frontmatter: &Frontmatter) -> Listing {
        let entry = frontmatter.get("description");
        let entry = entry.or_else(|| frontmatter.entries.iter().find(|it| it.key.eq_ignore_ascii_case("description")));
        let loss = match entry.map(|entry| &entry.value) {
            None | Some(Value::Null) => None,
            Some(Value::String(meant)) if meant.trim().is_empty() => None,
            Some(_) if self.is_stand_in => Some(Loss::Replaced),
            Some(Value::String(meant)) if !keeps_words(&self.description, meant) => Some(Loss::Cut),
            Some(_) => None,
        };
        Listing {
            name: self.name,
            description: self.shown.unwrap_or(self.description),
            loss: loss.or(self.is_truncated.then_some(Loss::Truncated)),
            notes: self.notes,
        }
    }
}

/// Whether every letter and digit arrives, in order. Loaders differ harmlessly in spacing and quotes.
fn keeps_words(read: &str, meant: &str) -> bool {
    let mut read = read.chars();
    meant.chars().filter(|character| character.is_alphanumeric()).all(|wanted| read.any(|next| next == wanted))
}

enum Unlisted {
    Hidden(&'static str),
    Dropped(String),
}

impl<Reason: Into<String>> From<Reason> for Unlisted {
    fn from(reason: Reason) -> Self {
        Self::Dropped(reason.into())
    }
}

const EMPTY: &str = "its frontmatter is empty";
const NOT_CLOSED: &str = "its frontmatter has no closing `---` line";

fn not_opened(text: &str) -> &'static str {
    if text.starts_with("\u{feff}---") {
        "the file starts with a byte order mark"
    } else {
        "the file does not start with a `---` line"
    }
}

fn missing(key: &str) -> String {
    format!("it has no {key}")
}

fn not_text(key: &str) -> String {
    format!("YAML does not read its {key} as text")
}

fn check_length(key: &str, text: &str, limit: Option<usize>) -> Result<(), String> {
    match limit {
        Some(limit) if text.chars().count() > limit => Err(format!("its {key} is over {limit} characters")),
        _ => Ok(()),
    }
}

/// The text, of one line or more, between a first line that is a fence and the next such line.
fn between_fences(text: &str, is_fence: impl Fn(&str) -> bool) -> Result<&str, &'static str> {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|line| is_fence(line)).ok_or(not_opened(text))?.len();
    let mut end = start;
    for line in lines {
        if is_fence(line) {
            let block = text[start..end].strip_suffix('\n').ok_or(EMPTY)?;
            return Ok(block.strip_suffix('\r').unwrap_or(block));
        }
        end += line.len();
    }
    Err(NOT_CLOSED)
}
