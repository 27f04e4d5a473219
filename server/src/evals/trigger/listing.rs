use crate::agents::{Listing, Loaded, SkillFile, Target};
use crate::skill::Skill;

/// No query can trigger a skill that the model is never shown.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotListed {
    #[error("`{0}` is a subagent, and trigger evals are for skills")]
    Subagent(String),
    #[error("no query can trigger `{name}`, because Claude Code does not show it to the model: {reason}")]
    Hidden { name: String, reason: String },
}

/// What Claude Code makes of a skill once it is installed, wherever it lies now.
pub(super) fn listing_of(skill: &Skill) -> Result<Listing, NotListed> {
    let name = skill.name().to_owned();
    if skill.is_subagent() {
        return Err(NotListed::Subagent(name));
    }
    let folder = installed_name(skill.location().implied_name());
    let file = SkillFile { text: skill.text(), file_name: "SKILL.md", folder, is_symlink: false, openai_yaml: None };
    match Target::ClaudeCode.load(&file) {
        Loaded::Listed(listing) => Ok(listing),
        Loaded::Hidden { reason } | Loaded::Dropped { reason } => Err(NotListed::Hidden { name, reason }),
    }
}

/// A folder name that Claude Code will look in.
pub(super) fn installed_name(folder: &str) -> &str {
    Some(folder.trim_start_matches('.')).filter(|name| !name.is_empty()).unwrap_or("skill")
}
