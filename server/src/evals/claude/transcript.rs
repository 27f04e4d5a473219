//! Reads the JSON events that `claude -p` prints.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::failure::excerpt;
use super::{Failure, Fault, Stop};

#[derive(Debug, Default)]
pub struct Transcript {
    /// The skills, commands and subagents that the program says it loaded, if it said.
    pub loaded: Option<Vec<String>>,
    pub tool_calls: Vec<ToolCall>,
    /// Everything said and done, by subagents too.
    pub steps: Vec<Step>,
    /// The closing `result` event.
    result: Option<Value>,
    /// The kind of API error, which only the event before the result names.
    error_kind: Option<String>,
    message_ids: Vec<Value>,
    /// Lines that are not events.
    plain_text: String,
}

#[derive(Debug)]
pub struct ToolCall {
    pub name: String,
    pub input: Value,
    /// Which of the model's replies holds the call, from 0.
    pub reply: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Said(String),
    Called { tool: String, input: Value },
    Returned { text: String, is_error: bool },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Cached input is included.
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// At list prices, as the program reports it. A subscription is not billed this.
    pub cost_usd: f64,
}

impl Transcript {
    pub fn read_line(&mut self, line: &str) {
        match serde_json::from_str::<Value>(line) {
            Ok(event) if event["type"].is_string() => self.read_event(event),
            // `--output-format json` prints every event, as one list, for a user whose default is verbose.
            Ok(Value::Array(events)) => events.into_iter().for_each(|event| self.read_event(event)),
            _ => self.plain_text.extend([line, "\n"]),
        }
    }

    fn read_event(&mut self, event: Value) {
        self.steps.extend(items(&event["message"]["content"]).filter_map(|block| Step::of(&event["type"], block)));
        match event["type"].as_str() {
            _ if self.is_finished() => {}
            Some("system") if event["subtype"] == "init" && event["skills"].is_array() => {
                let names = ["skills", "slash_commands", "agents"].into_iter().flat_map(|key| items(&event[key]));
                self.loaded = Some(names.filter_map(Value::as_str).map(str::to_owned).collect());
            }
            Some("assistant") if event["error"].is_string() => {
                self.error_kind = event["error"].as_str().map(Into::into)
            }
            Some("assistant") if event["parent_tool_use_id"].is_null() => self.read_message(&event["message"]),
            Some("result") => self.result = Some(event),
            _ => {}
        }
    }

    /// One reply arrives as several events with one id, a block each.
    fn read_message(&mut self, message: &Value) {
        if self.message_ids.last() != Some(&message["id"]) {
            self.message_ids.push(message["id"].clone());
        }
        let reply = self.message_ids.len() - 1;
        let calls = items(&message["content"]).filter(|block| block["type"] == "tool_use");
        self.tool_calls.extend(calls.map(|block| ToolCall {
            name: block["name"].as_str().unwrap_or_default().to_owned(),
            input: block["input"].clone(),
            reply,
        }));
    }

    pub fn is_finished(&self) -> bool {
        self.result.is_some()
    }

    /// The model's closing text.
    pub fn text(&self) -> &str {
        self.result.as_ref().map_or(&self.plain_text, |result| result["result"].as_str().unwrap_or_default())
    }

    pub fn usage(&self) -> Usage {
        let Some(result) = &self.result else { return Usage::default() };
        let tokens = |key: &str| result["usage"][key].as_u64().unwrap_or(0);
        Usage {
            input_tokens: ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]
                .map(tokens)
                .iter()
                .sum(),
            output_tokens: tokens("output_tokens"),
            cost_usd: result["total_cost_usd"].as_f64().unwrap_or(0.0),
        }
    }

    /// Every model's input and output. `usage` leaves out subagents.
    pub fn total_tokens(&self) -> u64 {
        const KEYS: [&str; 4] = ["inputTokens", "cacheCreationInputTokens", "cacheReadInputTokens", "outputTokens"];
        let models = self.field("modelUsage").as_object().into_iter().flat_map(|models| models.values());
        let by_model: u64 = models.flat_map(|model| KEYS.map(|key| model[key].as_u64().unwrap_or(0))).sum();
        by_model.max(self.usage().input_tokens + self.usage().output_tokens)
    }

    /// Without the program's start-up, or any wait for a free worker.
    pub fn milliseconds(&self) -> Option<u64> {
        self.field("duration_ms").as_u64()
    }

    pub fn refused_tools(&self) -> impl Iterator<Item = &str> {
        items(self.field("permission_denials")).filter_map(|denial| denial["tool_name"].as_str())
    }

    pub fn has_used_its_turns(&self) -> bool {
        self.field("subtype") == "error_max_turns" && self.steps.iter().any(|step| matches!(step, Step::Called { .. }))
    }

    fn field(&self, key: &str) -> &Value {
        self.result.as_ref().map_or(&Value::Null, |result| &result[key])
    }

    /// The error that the result reports. Its `subtype` says "success" even then.
    pub(super) fn failure(&self, model: &str) -> Option<Failure> {
        let result = self.result.as_ref()?;
        if result["is_error"] != true || self.has_used_its_turns() {
            return None;
        }
        let message = [&result["result"], &result["errors"][0], &result["subtype"]].into_iter().find_map(Value::as_str);
        let message = excerpt(message.unwrap_or("no reason given"));
        Some(match (result["api_error_status"].as_u64(), self.error_kind.as_deref()) {
            (Some(status @ (401 | 403)), _) => Stop::LoginRefused(status).into(),
            (Some(404), _) | (_, Some("model_not_found")) => Stop::UnknownModel(model.to_owned()).into(),
            (Some(429), _) | (_, Some("rate_limit")) => Stop::RateLimited.into(),
            (_, Some("billing_error")) => Stop::Billing(message).into(),
            (_, Some("authentication_failed")) => Stop::LoggedOut.into(),
            _ if result["api_error"] == "no_credential" => Stop::LoggedOut.into(),
            _ => Fault::Reported(message).into(),
        })
    }
}

impl Step {
    fn of(speaker: &Value, block: &Value) -> Option<Self> {
        match block["type"].as_str()? {
            "text" if speaker == "assistant" => Some(Self::Said(block["text"].as_str()?.to_owned())),
            "tool_use" => {
                Some(Self::Called { tool: block["name"].as_str()?.to_owned(), input: block["input"].clone() })
            }
            "tool_result" => {
                let parts = items(&block["content"]).filter_map(|part| part["text"].as_str());
                let text = block["content"].as_str().into_iter().chain(parts).collect::<Vec<_>>().join("\n");
                Some(Self::Returned { text, is_error: block["is_error"] == true })
            }
            _ => None,
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.cost_usd += other.cost_usd;
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
