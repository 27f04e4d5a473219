//! An editor with a skill open, whose server has a fake `claude`.

use std::ops::{Deref, DerefMut};

use lsp_types::Url;
use serde_json::{Value, json};

use crate::client::{Client, offset};
use crate::sandbox::{SKILL, Sandbox};

pub struct Editor {
    client: Client,
    pub sandbox: Sandbox,
    /// The skill's URI.
    pub skill: String,
    pub text: String,
    pub version: usize,
}

impl Editor {
    pub fn new(description: &str, each_kind: usize, script: Value) -> Self {
        Self::with(Sandbox::new(description, each_kind, script), json!({}))
    }

    /// The fake is named by `claudePath`, unless the options say otherwise.
    pub fn with(sandbox: Sandbox, mut options: Value) -> Self {
        options.as_object_mut().unwrap().entry("claudePath").or_insert(json!(sandbox.fake()));
        let edits = json!({"documentChanges": true, "resourceOperations": ["create", "rename"]});
        let capabilities = json!({"workspace": {"workspaceEdit": edits}, "window": {"workDoneProgress": true}});
        let root = Url::from_file_path(sandbox.path("")).unwrap();
        let parameters = json!({"capabilities": capabilities, "initializationOptions": options, "rootUri": root});
        let mut client = Client::spawn(sandbox.command("server").env_remove("SKILL_OPTIMIZER_CLAUDE_BIN"), parameters);
        let (skill, text) = (String::from(Url::from_file_path(sandbox.path(SKILL)).unwrap()), sandbox.read(SKILL));
        client.open(&skill, &text);
        Self { client, sandbox, skill, text, version: 1 }
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.sandbox.path(path)).unwrap().into()
    }

    /// Changes the skill without saving it, and returns its diagnostics.
    pub fn replace(&mut self, before: &str, after: &str) -> Vec<Value> {
        assert!(self.text.contains(before), "{}", self.text);
        self.text = self.text.replace(before, after);
        self.version += 1;
        self.client.change(&self.skill, self.version, json!([{"text": self.text}]));
        self.client.diagnostics(&self.skill, json!(self.version))
    }

    /// The whole reply to a command on the skill.
    pub fn run(&mut self, name: &str, second: Value) -> Value {
        self.client.command(name, json!([self.skill, second]))
    }

    /// Starts a job, says yes to it, and returns its id.
    pub fn start(&mut self, name: &str, options: Value) -> Value {
        let id = self.run(name, options)["result"]["jobId"].take();
        assert!(id.is_string());
        self.answer("Run");
        let creation = self.next("window/workDoneProgress/create");
        assert_eq!(creation["params"]["token"], id);
        self.reply(&creation, Value::Null);
        id
    }

    pub fn evaluate(&mut self) -> Value {
        self.start("runTriggerEval", json!({"live": true, "repeats": 1}));
        self.report()
    }

    pub fn next(&mut self, method: &str) -> Value {
        self.wait(|message| message["method"] == method)
    }

    pub fn reply(&mut self, request: &Value, result: Value) {
        self.send(json!({"id": request["id"], "result": result}));
    }

    /// Presses a button of the next question, and returns the question.
    pub fn answer(&mut self, button: &str) -> String {
        let (request, button) = (self.next("window/showMessageRequest"), json!({"title": button}));
        assert!(request["params"]["actions"].as_array().unwrap().contains(&button), "{request}");
        self.reply(&request, button);
        request["params"]["message"].as_str().unwrap().to_owned()
    }

    pub fn report(&mut self) -> Value {
        self.next("skill-lsp/report")["params"].take()
    }

    pub fn message(&mut self) -> String {
        self.next("window/showMessage")["params"]["message"].as_str().unwrap().to_owned()
    }

    /// Accepts the next edit, and returns its changes.
    pub fn accept_edit(&mut self) -> Value {
        let mut request = self.next("workspace/applyEdit");
        self.reply(&request, json!({"applied": true}));
        request["params"]["edit"]["documentChanges"].take()
    }

    /// Waits until the skill has no job, and checks that nothing was sent with any of these methods.
    pub fn assert_ends_without(&mut self, methods: &[&str]) {
        while self.run("cancelJob", Value::Null)["result"]["cancelled"] != json!([]) {}
        assert!(self.message().contains("no such job"));
        let sent = self.unread.iter().find(|message| methods.iter().any(|method| message["method"] == *method));
        assert_eq!(sent, None);
    }

    /// The skill's code actions of any kind, with the cursor at the start of a line.
    pub fn actions_on_line(&mut self, line: usize) -> Vec<Value> {
        let cursor = json!({"line": line, "character": 0});
        let range = json!({"start": cursor, "end": cursor});
        let parameters = json!({"textDocument": {"uri": self.skill}, "range": range, "context": {"diagnostics": []}});
        self.request("textDocument/codeAction", parameters)["result"].as_array().unwrap().clone()
    }
}

impl Deref for Editor {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Editor {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}

/// Each diagnostic of a live eval, as its code, its severity and the text that it underlines.
pub fn underlined(diagnostics: &[Value], text: &str) -> Vec<String> {
    let describe = |found: &Value| {
        let words = &text[offset(text, &found["range"]["start"])..offset(text, &found["range"]["end"])];
        format!("{} {} {words}", found["code"].as_str().unwrap(), found["severity"])
    };
    diagnostics.iter().filter(|found| found["source"] == "skill-lsp live eval").map(describe).collect()
}

#[track_caller]
pub fn assert_refused(reply: &Value, cause: &str) {
    assert!(reply["error"]["message"].as_str().is_some_and(|message| message.contains(cause)), "{reply}");
}
