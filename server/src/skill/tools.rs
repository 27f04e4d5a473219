//! Claude Code's tool names, and the lists of them in frontmatter.

use serde_yaml::Value;

use crate::syntax::Span;
use crate::syntax::frontmatter::Entry;

/// Today's tools and their earlier names.
pub const TOOLS: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "Bash",
    "BashOutput",
    "CronCreate",
    "CronDelete",
    "CronList",
    "Edit",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "KillBash",
    "KillShell",
    "LS",
    "LSP",
    "ListMcpResourcesTool",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "NotebookRead",
    "PowerShell",
    "PushNotification",
    "Read",
    "ReadMcpResourceTool",
    "RemoteTrigger",
    "ScheduleWakeup",
    "SendMessage",
    "Skill",
    "SlashCommand",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TeamCreate",
    "TeamDelete",
    "TodoRead",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
];

/// One item of a tool list, such as `Bash(git diff:*)`.
pub struct Grant<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl Grant<'_> {
    pub fn tool(&self) -> &str {
        self.text.split('(').next().unwrap_or_default()
    }
}

/// The items of a tool list, whether it is text or a YAML list.
pub fn grants<'a>(entry: &'a Entry, text: &str) -> Vec<Grant<'a>> {
    let lists: Vec<&str> = match &entry.value {
        Value::Sequence(items) => items.iter().filter_map(Value::as_str).collect(),
        value => value.as_str().into_iter().collect(),
    };
    let mut cursor = entry.value_span.start;
    let locate = |item: &'a str| {
        let found = text[cursor..entry.value_span.end].find(item).map(|at| Span::sized(cursor + at, item.len()));
        cursor = found.map_or(cursor, |span| span.end);
        Grant { text: item, span: found.unwrap_or(entry.value_span) }
    };
    lists.into_iter().flat_map(split_outside_brackets).map(locate).collect()
}

fn split_outside_brackets(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (character == ',' || character.is_whitespace())
    };
    list.split(is_separator).filter(|item| !item.is_empty())
}
