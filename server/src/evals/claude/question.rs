use std::time::Duration;

use serde_json::{Deserializer, Map, Value};

use super::{Call, Failure, Key, Runner};

/// A prompt answered in text, with no tools, skills or attachments.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    pub model: &'a str,
    pub effort: Option<&'a str>,
    pub prompt: &'a str,
    pub timeout: Duration,
}

impl Question<'_> {
    pub async fn ask(self, runner: &Runner) -> Result<String, Failure> {
        // JSON, because plain text output does not report the cost.
        let mut arguments = vec!["--output-format", "json", "--tools", "", "--disable-slash-commands"];
        arguments.extend(self.effort.into_iter().flat_map(|effort| ["--effort", effort]));
        let call = Call {
            model: self.model,
            arguments,
            settings: Map::new(),
            // Otherwise an `@path` in a quoted skill would send that file to the model.
            environment: &[("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")],
            input: self.prompt.to_owned(),
            files: Vec::new(),
            timeout: self.timeout,
            is_enough: &|_| false,
        };
        Ok(runner.call(&call).await?.transcript.text().to_owned())
    }

    pub fn key(self) -> Key {
        Key::new("question").with(self.model).with(self.effort.unwrap_or_default()).with(self.prompt)
    }

    /// The top-level JSON objects of an answer, whatever prose or code fences surround them.
    pub fn objects_in(answer: &str) -> Vec<Value> {
        let mut objects = Vec::new();
        let mut rest = answer;
        while let Some(start) = rest.find('{') {
            let mut values = Deserializer::from_str(&rest[start..]).into_iter();
            let object = values.next().and_then(Result::ok);
            rest = &rest[start + if object.is_some() { values.byte_offset() } else { 1 }..];
            objects.extend(object);
        }
        objects
    }
}
