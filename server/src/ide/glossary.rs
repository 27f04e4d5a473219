//! The short explanations that completion and hover share.

use crate::agents::Target;
use crate::skill::keys::{self, Key, Shape};
use crate::skill::{Kind, Skill, tools};
use crate::syntax::prose;

const VARIABLES: [(&str, &str); 7] = [
    ("$ARGUMENTS", "everything typed after the skill's name"),
    ("$ARGUMENTS[0]", "the first argument"),
    ("$ARGUMENTS[1]", "the second argument"),
    ("${CLAUDE_SKILL_DIR}", "the skill's folder"),
    ("${CLAUDE_PROJECT_DIR}", "the project's folder"),
    ("${CLAUDE_SESSION_ID}", "the conversation's id"),
    ("${CLAUDE_EFFORT}", "the current level of effort"),
];

/// Which agents honour a key.
pub(super) fn support(kind: Kind, key: &Key) -> String {
    let others = prose::listed(Target::AGENTS.into_iter().filter(|agent| *agent != Target::ClaudeCode), "and");
    match key.name {
        _ if kind == Kind::Subagent => "Honoured by Claude Code.".to_owned(),
        "name" | "description" => format!("Required by the specification. Read by Claude Code, {others}."),
        "allowed-tools" => format!(
            "In the specification. Honoured by Claude Code; {others} accept it, but are not known to act on it."
        ),
        _ if key.is_specified => {
            format!("In the specification, for people and tools. Accepted by Claude Code, {others}.")
        }
        _ => format!("Honoured by Claude Code only. {others} ignore it, and claude.ai refuses an upload with it."),
    }
}

/// The usual values of a key.
pub(super) fn values(key: &Key) -> &'static [&'static str] {
    match key.shape {
        Shape::Flag => &["true", "false"],
        Shape::Choice(choices) => choices,
        Shape::Model => &keys::MODELS,
        Shape::Effort => &keys::EFFORTS,
        _ if key.name == "agent" => &["general-purpose", "Explore", "Plan"],
        _ => &[],
    }
}

pub(super) fn tool(name: &str) -> Option<String> {
    let find = |table: &[(&str, &'static str)]| table.iter().find(|(tool, _)| *tool == name).map(|(_, text)| *text);
    let earlier = || find(tools::EARLIER_TOOLS).map(|today| format!("An earlier tool. `{today}` does its job today."));
    let served = || name.starts_with("mcp__").then(|| "A tool of an MCP server, as `mcp__server__tool`.".to_owned());
    find(tools::CURRENT_TOOLS).map(str::to_owned).or_else(earlier).or_else(served)
}

/// What Claude Code replaces in this skill's body, each with its explanation.
pub(super) fn variables(skill: &Skill) -> Vec<(String, String)> {
    if skill.is_subagent() {
        return Vec::new();
    }
    let declared = skill.entry("arguments").map(|entry| tools::grants(entry, skill.text())).unwrap_or_default();
    let declared =
        declared.iter().zip(1..).map(|(name, place)| (format!("${}", name.text), format!("argument {place}")));
    let all = VARIABLES.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).chain(declared);
    all.map(|(name, value)| (name, format!("Claude Code replaces this with {value}. Codex leaves it as written.")))
        .collect()
}
