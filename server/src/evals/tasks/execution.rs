//! One run of one task, in a fresh context and a throwaway folder.

use std::path::PathBuf;

use serde_json::json;

use super::task::read_folder;
use super::version::PLUGIN_FOLDER;
use super::{Files, Plan, Task, Version};
use crate::evals::claude::{Call, Failure, Fault, Reply, Runner, Step, Stop, Transcript};

/// How much of a step, of a file and of all files a grader or judge is shown, in characters.
const STEP_LIMIT: usize = 1500;
const FILE_LIMIT: usize = 30_000;
const TOTAL_LIMIT: usize = 120_000;

#[derive(Clone, Debug)]
pub struct Execution {
    pub reply: String,
    pub steps: Vec<Step>,
    /// The files that the run created or changed.
    pub outputs: Files,
    /// The inputs that it deleted.
    pub deleted: Vec<String>,
    pub refused_tools: Vec<String>,
    pub has_used_its_turns: bool,
    pub tokens: u64,
    pub milliseconds: Option<u64>,
}

/// A fault gets one more try. A time-out does not, because it has cost a whole run already.
pub(super) async fn execute(
    runner: &Runner,
    plan: &Plan,
    task: &Task,
    version: Option<&Version>,
) -> Result<Execution, Failure> {
    match attempt(runner, plan, task, version).await {
        Err(Failure::Fault(Fault::Reported(cause))) if cause.starts_with("Sandbox required") => {
            let advice = "Claude Code's sandbox is not available here. On Linux, install bubblewrap and socat; \
                          or pass --no-sandbox to give Bash all of your rights";
            Err(runner.halt(Stop::Unusable(advice.to_owned())).into())
        }
        Err(Failure::Fault(fault)) if !matches!(fault, Fault::TimedOut(_)) => {
            attempt(runner, plan, task, version).await
        }
        result => result,
    }
}

async fn attempt(runner: &Runner, plan: &Plan, task: &Task, version: Option<&Version>) -> Result<Execution, Failure> {
    let settings = &plan.settings;
    let (tools, turns) = (settings.access.tools().join(","), settings.max_turns.to_string());
    let command = version.map(Version::command).unwrap_or_default();
    let mut arguments = vec!["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
    arguments.extend(["--max-turns", &turns, "--tools", &tools]);
    arguments.extend(version.into_iter().flat_map(|_| ["--plugin-dir", PLUGIN_FOLDER]));
    arguments.extend(version.filter(|version| version.is_subagent).into_iter().flat_map(|_| ["--agent", &command]));
    let files = task.inputs.iter().chain(version.into_iter().flat_map(Version::files));
    let call = Call {
        model: &settings.model,
        arguments,
        settings: settings.access.settings(&plan.answer_paths()),
        environment: &[],
        input: message(&task.prompt, &plan.candidate.name, version),
        files: files.map(|(path, content)| (PathBuf::from(path), content.as_slice())).collect(),
        is_confined: true,
        timeout: settings.timeout,
        is_enough: &|_| false,
    };
    let Reply { transcript, project } = runner.call(&call).await?;
    if !transcript.is_finished() {
        return Err(Fault::Ended("its output stops before the result".to_owned()).into());
    }
    if let Some(version) = version {
        confirm_loading(runner, version, &transcript)?;
    }
    let mut outputs = read_folder(&project.path(), |_| true).map_err(|error| Fault::Ended(format!("{error:#}")))?;
    let deleted = task.inputs.keys().filter(|path| !outputs.contains_key(*path)).cloned().collect();
    outputs.retain(|path, content| task.inputs.get(path) != Some(content));
    Ok(Execution {
        reply: transcript.text().to_owned(),
        outputs,
        deleted,
        refused_tools: transcript.refused_tools().map(str::to_owned).collect(),
        has_used_its_turns: transcript.has_used_its_turns(),
        tokens: transcript.total_tokens(),
        milliseconds: transcript.milliseconds(),
        steps: transcript.steps,
    })
}

/// Without this, a skill that failed to load would be reported as one that makes no difference.
fn confirm_loading(runner: &Runner, version: &Version, transcript: &Transcript) -> Result<(), Failure> {
    let command = version.command();
    if !version.is_invocable && !version.is_subagent {
        // The program's list leaves such a skill out, so only the model's own call shows it.
        let mut names = transcript.tool_calls.iter().filter_map(|call| call.input["skill"].as_str());
        let is_loaded = names.any(|name| name.ends_with(&command) || name == version.name);
        return is_loaded.then_some(()).ok_or(Fault::Ended("the model never loaded the skill".to_owned()).into());
    }
    if transcript.loaded.as_ref().is_some_and(|names| names.contains(&command)) {
        return Ok(());
    }
    let cause = format!("Claude Code did not list `{}`, so its runs would measure nothing", version.name);
    Err(runner.halt(Stop::Unusable(cause)).into())
}

/// The skill is loaded by name. Whether a request would trigger it is a question for `eval`.
fn message(prompt: &str, skill_name: &str, version: Option<&Version>) -> String {
    let after_command = prompt.strip_prefix('/').and_then(|rest| rest.strip_prefix(skill_name));
    let prompt = after_command.filter(|rest| rest.starts_with(char::is_whitespace)).unwrap_or(prompt).trim();
    let (text, is_plain) = match version.filter(|version| !version.is_subagent) {
        Some(version) if version.is_invocable => (format!("/{} {prompt}", version.command()), false),
        Some(version) => (format!("Use the {} skill for this.\n\n{prompt}", version.command()), false),
        None => (prompt.to_owned(), prompt.starts_with('/')),
    };
    format!("{}\n", json!({"type": "user", "message": {"role": "user", "content": text}, "client_composed": is_plain}))
}

impl Execution {
    pub fn tools_called(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| if let Step::Called { tool, .. } = step { Some(&**tool) } else { None })
    }

    pub fn errors(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Returned { is_error: true, .. })).count()
    }

    /// What was said and done, a paragraph a step.
    pub fn log(&self) -> String {
        let steps = self.steps.iter().map(|step| match step {
            Step::Said(text) => format!("Agent: {text}"),
            Step::Called { tool, input } => format!("Tool call: {tool} {input}"),
            Step::Returned { text, is_error: false } => format!("Result: {text}"),
            Step::Returned { text, is_error: true } => format!("Error: {text}"),
        });
        shortened(&steps.map(|step| shortened(&step, STEP_LIMIT)).collect::<Vec<_>>().join("\n\n"), TOTAL_LIMIT)
    }

    /// What the user is left with: the reply and the files.
    pub(super) fn result(&self) -> String {
        let limit = FILE_LIMIT.min(TOTAL_LIMIT / self.outputs.len().max(1));
        let files = self.outputs.iter().map(|(path, content)| match str::from_utf8(content) {
            Ok(text) => format!("File {path}:\n{}", shortened(text, limit)),
            Err(_) => format!("File {path}: {} bytes of binary data", content.len()),
        });
        let deleted = self.deleted.iter().map(|path| format!("File {path} was deleted."));
        let reply = format!("Final reply:\n{}", shortened(&self.reply, FILE_LIMIT));
        shortened(&[reply].into_iter().chain(files).chain(deleted).collect::<Vec<_>>().join("\n\n"), 2 * TOTAL_LIMIT)
    }
}

/// Keeps both ends.
pub(super) fn shortened(text: &str, limit: usize) -> String {
    let mut offsets = text.char_indices().map(|(offset, _)| offset);
    match (offsets.nth(limit / 2), offsets.nth_back(limit / 2)) {
        (Some(head), Some(tail)) => format!("{}\n[{} bytes left out]\n{}", &text[..head], tail - head, &text[tail..]),
        _ => text.to_owned(),
    }
}
