use std::fmt;

use serde::{Deserialize, Serialize};

/// A program that reads skills, or the specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Spec,
    ClaudeCode,
    Codex,
    Gemini,
    Opencode,
    ClaudeUpload,
    #[serde(rename = "claude-code-2.0")]
    #[value(name = "claude-code-2.0")]
    ClaudeCode20,
}

impl Target {
    /// The targets of a skill that lies in no agent's own folder.
    pub const DEFAULT: [Self; 5] = [Self::Spec, Self::ClaudeCode, Self::Codex, Self::Gemini, Self::Opencode];
    pub const AGENTS: [Self; 4] = [Self::ClaudeCode, Self::Codex, Self::Gemini, Self::Opencode];

    /// The name used on the command line, in configuration and in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Opencode => "opencode",
            Self::ClaudeUpload => "claude-upload",
            Self::ClaudeCode20 => "claude-code-2.0",
        }
    }
}

/// The name used in messages.
impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Spec => "the specification's validator",
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Opencode => "opencode",
            Self::ClaudeUpload => "claude.ai",
            Self::ClaudeCode20 => "Claude Code 2.0",
        })
    }
}
