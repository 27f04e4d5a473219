use std::time::Duration;

use serde_json::{Deserializer, Map, Value};
use sha2::{Digest, Sha256};

use super::{Call, Failure, Fault, Key, Runner};
use crate::syntax::secrets;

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
            is_confined: false,
            timeout: self.timeout,
            is_enough: &|_| false,
        };
        Ok(runner.call(&call).await?.transcript.text().to_owned())
    }

    /// Asks until `read` accepts one of the answer's JSON objects, at most twice. The last object is tried first,
    /// because a model may quote others on its way to its own.
    pub async fn ask_for<T>(self, runner: &Runner, read: impl Fn(&Value) -> Option<T>) -> Result<T, Failure> {
        let attempt = async || {
            let answer = self.ask(runner).await?;
            let value = Self::objects_in(&answer).iter().rev().find_map(&read);
            value.ok_or(Failure::Fault(Fault::Malformed))
        };
        match attempt().await {
            Err(Failure::Fault(_)) => attempt().await,
            result => result,
        }
    }

    /// Sets untrusted text apart in a prompt. The tag holds the text's hash, so the text cannot close it.
    pub fn data(label: &str, text: &str) -> String {
        let tag = format!("{label}-{:.12x}", Sha256::digest(text));
        format!("<{tag}>\n{}\n</{tag}>\n", secrets::masked(text))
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
