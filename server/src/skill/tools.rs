//! Claude Code's tool names, and the lists of them in frontmatter.

use std::sync::LazyLock;

use serde_yaml::Value;

use crate::syntax::Span;
use crate::syntax::frontmatter::Entry;

/// The keys, of skills or of subagents, whose value is a list of tools.
pub const TOOL_KEYS: [&str; 4] = ["allowed-tools", "disallowed-tools", "tools", "disallowedTools"];

/// Today's tools and their earlier names.
pub static TOOLS: LazyLock<Vec<&str>> =
    LazyLock::new(|| CURRENT_TOOLS.iter().chain(EARLIER_TOOLS).map(|(name, _)| *name).collect());

/// Each with what it does.
pub const CURRENT_TOOLS: &[(&str, &str)] = &[
    ("Agent", "Starts a subagent."),
    ("AskUserQuestion", "Asks the user to choose among answers."),
    ("Bash", "Runs a shell command. `Bash(git diff:*)` names only the commands that start so."),
    ("CronCreate", "Schedules a prompt."),
    ("CronDelete", "Cancels a scheduled prompt."),
    ("CronList", "Lists the scheduled prompts."),
    ("Edit", "Replaces text in a file."),
    ("EnterPlanMode", "Switches to planning."),
    ("EnterWorktree", "Moves into a new git worktree."),
    ("ExitPlanMode", "Presents a plan for approval."),
    ("ExitWorktree", "Leaves a git worktree."),
    ("Glob", "Finds files by name."),
    ("Grep", "Searches the text of files."),
    ("LSP", "Asks a language server about code."),
    ("ListMcpResourcesTool", "Lists the resources of MCP servers."),
    ("Monitor", "Follows the output of a background command."),
    ("NotebookEdit", "Changes a cell of a Jupyter notebook."),
    ("PowerShell", "Runs a PowerShell command."),
    ("PushNotification", "Sends the user a notification."),
    ("Read", "Reads a file."),
    ("ReadMcpResourceTool", "Reads a resource of an MCP server."),
    ("RemoteTrigger", "Manages remote scheduled runs."),
    ("ScheduleWakeup", "Sets when a loop next runs."),
    ("SendMessage", "Sends a message to another agent."),
    ("Skill", "Loads a skill."),
    ("TaskCreate", "Adds to the task list."),
    ("TaskGet", "Reads one task."),
    ("TaskList", "Lists the tasks."),
    ("TaskOutput", "Reads the output of background work."),
    ("TaskStop", "Stops background work."),
    ("TaskUpdate", "Changes a task."),
    ("TeamCreate", "Starts a team of agents."),
    ("TeamDelete", "Ends a team of agents."),
    ("TodoWrite", "Writes the to-do list."),
    ("ToolSearch", "Finds and loads deferred tools."),
    ("WaitForMcpServers", "Waits for MCP servers to connect."),
    ("WebFetch", "Fetches a web page."),
    ("WebSearch", "Searches the web."),
    ("Workflow", "Runs a scripted workflow of subagents."),
    ("Write", "Creates or overwrites a file."),
];

/// Each with the tool that does its job today.
pub const EARLIER_TOOLS: &[(&str, &str)] = &[
    ("BashOutput", "TaskOutput"),
    ("KillBash", "TaskStop"),
    ("KillShell", "TaskStop"),
    ("LS", "Glob"),
    ("MultiEdit", "Edit"),
    ("NotebookRead", "Read"),
    ("SlashCommand", "Skill"),
    ("Task", "Agent"),
    ("TodoRead", "TaskList"),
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
