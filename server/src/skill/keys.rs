//! The frontmatter keys of skills and of subagent files.

use serde_yaml::Value;

use super::Kind;
use crate::syntax::{prose, yaml};

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub meaning: &'static str,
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

const fn specified(name: &'static str, shape: Shape, meaning: &'static str) -> Key {
    Key { name, shape, meaning, is_specified: true }
}

const fn claude(name: &'static str, shape: Shape, meaning: &'static str) -> Key {
    Key { name, shape, meaning, is_specified: false }
}

const SKILL_KEYS: &[Key] = &[
    specified("name", Shape::Text, "The skill's name: lower-case letters, digits and hyphens, the same as its folder."),
    specified(
        "description",
        Shape::Text,
        "What the skill does and when to use it. A model chooses the skill from this.",
    ),
    specified("license", Shape::Text, "The name of the skill's licence, or of a bundled licence file."),
    specified("compatibility", Shape::Text, "What the skill needs to run, such as an agent, a program or the network."),
    specified("metadata", Shape::Map, "Your own keys with text values, such as `version` and `author`."),
    specified("allowed-tools", Shape::Items, "Tools that may run without asking while the skill is active."),
    claude("when_to_use", Shape::Text, "More triggers, listed after the description."),
    claude("argument-hint", Shape::Text, "The arguments to show beside the slash command, such as `[file]`."),
    claude("arguments", Shape::Items, "Names for the arguments, in order. The body reads each as `$name`."),
    claude(
        "disable-model-invocation",
        Shape::Flag,
        "If true, the model is not told of the skill, and only its slash command starts it.",
    ),
    claude("user-invocable", Shape::Flag, "If false, the skill is left out of the slash menu."),
    claude("disallowed-tools", Shape::Items, "Tools that are taken away while the skill is active."),
    claude("model", Shape::Model, "The model to use when the skill is started by its slash command."),
    claude("effort", Shape::Effort, "How hard the model thinks while the skill is active."),
    claude(
        "context",
        Shape::Choice(&["fork", "inline"]),
        "`fork` runs the skill in a subagent, which does not see the conversation.",
    ),
    claude("agent", Shape::Text, "The type of subagent that `context: fork` starts."),
    claude("background", Shape::Flag, "Whether a forked skill runs while the conversation goes on."),
    claude("hooks", Shape::Any, "Commands to run at events, such as before a tool is used."),
    claude("paths", Shape::Items, "Globs that keep the skill unlisted until a matching file is read."),
    claude("shell", Shape::Choice(&["bash", "powershell"]), "The shell that runs the body's inline commands."),
];

const SUBAGENT_KEYS: &[Key] = &[
    claude("name", Shape::Text, "The subagent's name: lower-case letters and hyphens."),
    claude("description", Shape::Text, "When to hand work to this subagent. A model chooses it from this."),
    claude("tools", Shape::Items, "The only tools that the subagent has. Without this key it inherits them all."),
    claude("disallowedTools", Shape::Items, "Tools that are taken away from the subagent."),
    claude("model", Shape::Model, "The model that the subagent uses."),
    claude("effort", Shape::Effort, "How hard the subagent thinks."),
    claude(
        "permissionMode",
        Shape::Choice(&["default", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan", "manual"]),
        "How the subagent's requests for permission are handled.",
    ),
    claude("maxTurns", Shape::Count, "The most turns that the subagent may take."),
    claude("skills", Shape::Items, "Skills whose whole text the subagent starts with."),
    claude("mcpServers", Shape::Any, "MCP servers for the subagent, by name or defined in place."),
    claude("hooks", Shape::Any, "Commands to run at events while the subagent works."),
    claude(
        "memory",
        Shape::Choice(&["user", "project", "local"]),
        "Where the subagent keeps notes between conversations.",
    ),
    claude("background", Shape::Flag, "If true, the subagent runs while the conversation goes on."),
    claude(
        "isolation",
        Shape::Choice(&["worktree", "remote"]),
        "`worktree` gives the subagent its own copy of the repository.",
    ),
    claude("color", Shape::Text, "The colour that marks the subagent in the interface."),
    claude("initialPrompt", Shape::Text, "The first message, when this is the conversation's main agent."),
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
