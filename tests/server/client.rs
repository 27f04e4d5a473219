//! A small LSP client. It does its own position arithmetic, so that it checks the server's.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_types::Url;
use serde_json::{Value, json};

use crate::support::{BINARY, Project};

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub server: Child,
    pub input: Option<ChildStdin>,
    pub capabilities: Value,
    inbox: Receiver<Value>,
    /// Messages that nobody has asked for yet.
    pub unread: Vec<Value>,
    last_id: u64,
}

pub fn uri(project: &Project, path: &str) -> String {
    Url::from_file_path(project.path(path)).unwrap().into()
}

impl Client {
    /// A client that can do what editors can.
    pub fn start() -> Self {
        let edits = json!({"documentChanges": true, "resourceOperations": ["create", "rename"]});
        Self::with(json!({"capabilities": {"workspace": {"workspaceEdit": edits}}}))
    }

    pub fn with(parameters: Value) -> Self {
        Self::spawn(Command::new(BINARY).args(["server", "--stdio"]), parameters)
    }

    pub fn spawn(command: &mut Command, parameters: Value) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, inbox) = channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 && output.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let mut client = Self {
            input: server.stdin.take(),
            server,
            capabilities: Value::Null,
            inbox,
            unread: Vec::new(),
            last_id: 0,
        };
        client.capabilities = client.request("initialize", parameters)["result"]["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.input
            .as_mut()
            .unwrap()
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(json!({"method": method, "params": parameters}));
    }

    /// The whole reply, with `result` or `error`.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"id": id, "method": method, "params": parameters}));
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn wait(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            self.unread.push(
                self.inbox.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error}; unread: {:?}", self.unread)),
            );
        }
    }

    pub fn open_quietly(&mut self, uri: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "skill", "version": 1, "text": text}}),
        );
    }

    pub fn open(&mut self, uri: &str, text: &str) -> Vec<Value> {
        self.open_quietly(uri, text);
        self.diagnostics(uri, json!(1))
    }

    pub fn change(&mut self, uri: &str, version: usize, changes: Value) {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": changes}),
        );
    }

    pub fn diagnostics(&mut self, uri: &str, version: Value) -> Vec<Value> {
        let is_wanted = |message: &Value| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["uri"] == uri
                && message["params"]["version"] == version
        };
        self.wait(is_wanted)["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn actions(&mut self, uri: &str, range: &Value, kind: &str) -> Vec<Value> {
        let parameters =
            json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": [], "only": [kind]}});
        self.request("textDocument/codeAction", parameters)["result"].as_array().unwrap().clone()
    }

    pub fn command(&mut self, name: &str, arguments: Value) -> Value {
        self.request(
            "workspace/executeCommand",
            json!({"command": format!("skill-lsp.{name}"), "arguments": arguments}),
        )
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

/// The UTF-16 position of an offset, in text whose lines end in LF or CRLF.
pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

pub fn offset(text: &str, wanted: &Value) -> usize {
    let start: usize = text.split_inclusive('\n').take(wanted["line"].as_u64().unwrap() as usize).map(str::len).sum();
    (start..=text.len()).filter(|at| text.is_char_boundary(*at)).find(|at| position(text, *at) == *wanted).unwrap()
}

pub fn applied(text: &str, edits: &Value) -> String {
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}
