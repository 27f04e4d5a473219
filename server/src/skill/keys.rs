//! The frontmatter keys of skills and of subagent files.

use serde_yaml::Value;

use super::Kind;
use crate::syntax::{prose, yaml};

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// Whether the Agent Skills specification has it. The others are Claude Code's own.
    pub is_specified: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Text,
    Flag,
    Choice(&'static [&'static str]),
    /// An alias, `inherit` or a full model id.
    Model,
    /// A number, or one of [`EFFORTS`].
    Effort,
    Count,
    /// Separated text, or a list.
    Items,
    Map,
    Any,
}

pub const MODELS: [&str; 7] = ["inherit", "sonnet", "opus", "haiku", "opusplan", "default", "best"];
pub const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];
/// The rubric wants these under `metadata`.
pub const METADATA_KEYS: [&str; 4] = ["version", "author", "tags", "category"];

const fn specified(name: &'static str, shape: Shape) -> Key {
    Key { name, shape, is_specified: true }
}

const fn claude(name: &'static str, shape: Shape) -> Key {
    Key { name, shape, is_specified: false }
}

const SKILL_KEYS: &[Key] = &[
    specified("name", Shape::Text),
    specified("description", Shape::Text),
    specified("license", Shape::Text),
    specified("compatibility", Shape::Text),
    specified("metadata", Shape::Map),
    specified("allowed-tools", Shape::Items),
    claude("when_to_use", Shape::Text),
    claude("argument-hint", Shape::Text),
    claude("arguments", Shape::Items),
    claude("disable-model-invocation", Shape::Flag),
    claude("user-invocable", Shape::Flag),
    claude("disallowed-tools", Shape::Items),
    claude("model", Shape::Model),
    claude("effort", Shape::Effort),
    claude("context", Shape::Choice(&["fork", "inline"])),
    claude("agent", Shape::Text),
    claude("background", Shape::Flag),
    claude("hooks", Shape::Any),
    claude("paths", Shape::Items),
    claude("shell", Shape::Choice(&["bash", "powershell"])),
];

const SUBAGENT_KEYS: &[Key] = &[
    claude("name", Shape::Text),
    claude("description", Shape::Text),
    claude("tools", Shape::Items),
    claude("disallowedTools", Shape::Items),
    claude("model", Shape::Model),
    claude("effort", Shape::Effort),
    claude(
        "permissionMode",
        Shape::Choice(&["default", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan", "manual"]),
    ),
    claude("maxTurns", Shape::Count),
    claude("skills", Shape::Items),
    claude("mcpServers", Shape::Any),
    claude("hooks", Shape::Any),
    claude("memory", Shape::Choice(&["user", "project", "local"])),
    claude("background", Shape::Flag),
    claude("isolation", Shape::Choice(&["worktree", "remote"])),
    claude("color", Shape::Text),
    claude("initialPrompt", Shape::Text),
];

impl Kind {
    pub fn keys(self) -> &'static [Key] {
        match self {
            Self::Skill => SKILL_KEYS,
            Self::Subagent => SUBAGENT_KEYS,
        }
    }

    pub fn key(self, name: &str) -> Option<&'static Key> {
        self.keys().iter().find(|key| key.name == name)
    }

    /// The key that an unknown one was meant to be.
    pub fn intended_key(self, written: &str) -> Option<&'static str> {
        if self.key(written).is_some() {
            return None;
        }
        match (self, written) {
            (Self::Subagent, "allowed-tools" | "allowedTools") => Some("tools"),
            (_, "desc") => Some("description"),
            // These are words in their own right, and common house keys.
            (_, "agents" | "models" | "path" | "mode" | "contexts" | "content" | "skill" | "names" | "modes") => None,
            _ => nearest(written, self.keys().iter().map(|key| key.name)),
        }
    }
}

/// A boolean as Claude Code reads it.
pub fn flag(value: &Value) -> Option<bool> {
    let text = yaml::scalar_text(value)?;
    let is_true = prose::is_one_of(text.trim(), &["true", "yes", "on", "1"]);
    (is_true || prose::is_one_of(text.trim(), &["false", "no", "off", "0"])).then_some(is_true)
}

/// The choice that differs from a word only by case, separators or a slip of the keyboard.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let squeezed = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let word = squeezed(word);
    let allowed = match word.len() {
        0..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    // People seldom slip on the first letter, and this spares most comparisons.
    let first = word.bytes().next();
    let is_candidate = |choice: &&str| {
        choice.len().abs_diff(word.len()) <= 4 && choice.bytes().next().map(|byte| byte.to_ascii_lowercase()) == first
    };
    let similar = choices.into_iter().filter(is_candidate).filter_map(|choice| {
        let other = squeezed(choice);
        // In a short word, one other letter makes another word: `game` is no misspelt `name`.
        let is_other_word = word.len() <= 5 && strsim::hamming(&word, &other) == Ok(1);
        Some((strsim::osa_distance(&word, &other), choice))
            .filter(|(distance, _)| *distance <= allowed && !is_other_word)
    });
    similar.min().map(|(_, choice)| choice)
}
