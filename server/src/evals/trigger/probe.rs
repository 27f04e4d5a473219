//! One probe: a query is sent, and the model's first reply shows whether it reached for the skill.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{ProbeSettings, Subject};
use crate::evals::claude::{Call, Failure, Fault, Key, Runner, Stop, ToolCall, Transcript};

const ARGUMENTS: [&str; 7] =
    ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--max-turns", "1"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    /// `skills` are any others that the same reply loaded.
    ThisSkill {
        skills: Vec<String>,
    },
    OtherSkill {
        skills: Vec<String>,
    },
    OtherTool {
        tool: String,
    },
    Answered,
    Unjudged {
        cause: String,
    },
}

/// Probes of one description on one model.
pub(super) struct Prober<'a> {
    runner: &'a Runner,
    subject: &'a Subject,
    settings: &'a ProbeSettings,
    model: &'a str,
    pub key: Key,
}

impl<'a> Prober<'a> {
    pub fn new(runner: &'a Runner, subject: &'a Subject, settings: &'a ProbeSettings, model: &'a str) -> Self {
        let key = Key::new("probe").with(model).with(settings.disabled_plugins.join("\n"));
        let key = subject.files().iter().fold(key, |key, (path, text)| key.with(&*path.to_string_lossy()).with(text));
        Self { runner, subject, settings, model, key }
    }

    /// `sample` tells apart the runs of one query, and the copies of a query that a set holds twice.
    pub async fn recall_or_probe(&self, query: &str, sample: (usize, usize)) -> Result<Outcome, Stop> {
        let key = self.key.clone().with(query).with(format!("{sample:?}"));
        if let Some(outcome) = self.runner.recall(&key) {
            return Ok(outcome);
        }
        let outcome = self.probe(query).await?;
        match &outcome {
            Outcome::Unjudged { cause } => self.runner.notice(format!("a run is unjudged: {cause}")),
            _ => self.runner.keep(&key, &outcome),
        }
        Ok(outcome)
    }

    /// A fault gets one more try, and then leaves the run unjudged.
    pub async fn probe(&self, query: &str) -> Result<Outcome, Stop> {
        let mut result = self.attempt(query).await;
        if let Err(Failure::Fault(fault)) = &result {
            // Other faults repeat within a moment, but a second time-out is a long silence.
            if matches!(fault, Fault::TimedOut(_)) {
                self.runner.notice(format!("{fault}; trying once more"));
            }
            result = self.attempt(query).await;
        }
        match result {
            Ok(outcome) => Ok(outcome),
            Err(Failure::Fault(fault)) => Ok(Outcome::Unjudged { cause: fault.to_string() }),
            Err(Failure::Stop(stop)) => Err(stop),
        }
    }

    async fn attempt(&self, query: &str) -> Result<Outcome, Failure> {
        let subject = self.subject;
        // Every tool must ask first, and the call's permission mode refuses whatever asks.
        let mut settings = Map::from_iter([("permissions".to_owned(), json!({"ask": ["*"]}))]);
        if !self.settings.disabled_plugins.is_empty() {
            let plugins = self.settings.disabled_plugins.iter().map(|id| (id.clone(), json!(false)));
            settings.insert("enabledPlugins".to_owned(), Value::Object(plugins.collect()));
        }
        // `client_composed` stops a leading `/` from running a command, and `@path` from attaching a file.
        let message = json!({"type": "user", "message": {"role": "user", "content": query}, "client_composed": true});
        let has_fired = |transcript: &Transcript| matches!(Outcome::of(transcript, subject), Outcome::ThisSkill { .. });
        let call = Call {
            model: self.model,
            arguments: ARGUMENTS.to_vec(),
            settings,
            environment: &[],
            input: format!("{message}\n"),
            files: subject.files(),
            is_confined: false,
            timeout: self.settings.timeout,
            is_enough: &has_fired,
        };
        let transcript = self.runner.call(&call).await?.transcript;
        let is_missing =
            transcript.loaded.as_ref().is_some_and(|names| !names.iter().any(|name| subject.is_called(name)));
        if is_missing && subject.is_reported_when_loaded() && !has_fired(&transcript) {
            let cause = format!("Claude Code did not list `{}`, so no query could trigger it", subject.folder_name);
            return Err(self.runner.halt(Stop::Unusable(cause)).into());
        }
        if !transcript.is_finished() && transcript.tool_calls.is_empty() {
            return Err(Fault::Ended("its output stops before the result".to_owned()).into());
        }
        Ok(Outcome::of(&transcript, subject))
    }
}

impl Outcome {
    /// Every block of the first reply counts. Later replies answer a refused tool call, so they are not natural.
    fn of(transcript: &Transcript, subject: &Subject) -> Self {
        let calls = transcript.tool_calls.iter().filter(|call| call.reply == 0);
        let chosen_by = if subject.original().is_subagent() { subagent_started_by } else { skill_loaded_by };
        let (own, skills): (Vec<_>, Vec<_>) =
            calls.clone().filter_map(chosen_by).partition(|name| subject.is_called(name));
        match calls.clone().next() {
            _ if !own.is_empty() => Self::ThisSkill { skills },
            _ if !skills.is_empty() => Self::OtherSkill { skills },
            Some(call) => Self::OtherTool { tool: call.name.clone() },
            None => Self::Answered,
        }
    }

    /// Nothing for a run that was not judged.
    pub fn is_trigger(&self) -> Option<bool> {
        match self {
            Self::Unjudged { .. } => None,
            _ => Some(matches!(self, Self::ThisSkill { .. })),
        }
    }
}

fn skill_loaded_by(call: &ToolCall) -> Option<String> {
    match call.name.as_str() {
        "Skill" => Some(call.input["skill"].as_str()?.trim().trim_start_matches('/').to_owned()),
        "Read" => match call.input["file_path"].as_str()?.rsplit(['/', '\\']).collect::<Vec<_>>()[..] {
            ["SKILL.md", folder, "skills", ..] => Some(folder.to_owned()),
            _ => None,
        },
        _ => None,
    }
}

/// The tool was called `Task` before it was called `Agent`.
fn subagent_started_by(call: &ToolCall) -> Option<String> {
    call.input["subagent_type"].as_str().filter(|_| ["Agent", "Task"].contains(&&*call.name)).map(str::to_owned)
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ThisSkill { skills } if skills.is_empty() => write!(formatter, "this skill"),
            Self::ThisSkill { skills } => write!(formatter, "this skill, with {}", skills.join(" and ")),
            Self::OtherSkill { skills } => write!(formatter, "another skill ({})", skills.join(", ")),
            Self::OtherTool { tool } => write!(formatter, "another tool first ({tool})"),
            Self::Answered => write!(formatter, "answered directly"),
            Self::Unjudged { cause } => write!(formatter, "unjudged: {cause}"),
        }
    }
}
