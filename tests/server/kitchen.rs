//! A small project of skills that mention each other, with one of them open.

use serde_json::{Value, json};

use crate::client::*;
use crate::support::Project;

pub const BAKE: &str = ".claude/skills/bake/SKILL.md";
pub const KNEAD: &str = ".claude/skills/knead/SKILL.md";
pub const OVENS: &str = ".claude/skills/bake/references/ovens.md";
pub const HEAD: &str = "---\nname: bake\ndescription: Bakes bread. Use when the user wants a loaf.\n";

pub struct Kitchen {
    pub project: Project,
    pub client: Client,
    text: String,
}

impl Kitchen {
    pub fn new() -> Self {
        let edits = json!({"documentChanges": true, "resourceOperations": ["create", "rename"]});
        let documents = json!({"hover": {"contentFormat": ["markdown"]}});
        Self::with(json!({"workspace": {"workspaceEdit": edits}, "textDocument": documents}))
    }

    pub fn with(capabilities: Value) -> Self {
        let project = Project::new();
        project.write(BAKE, format!("{HEAD}---\n"));
        project.write(OVENS, "# Ovens\n\n## Gas & fan\n\nPreheat.\n");
        project.write(KNEAD, "---\nname: knead\ndescription: Kneads <b>dough</b> ``` [x](command:y).\n---\n");
        let client = Client::with(json!({"capabilities": capabilities, "rootUri": uri(&project, "")}));
        Self { project, client, text: String::new() }
    }

    /// Opens `bake` with this text, and asks about the place marked `‸`.
    pub fn ask(&mut self, method: &str, marked: &str, mut parameters: Value) -> Value {
        self.text = marked.replace('‸', "");
        self.client.open_quietly(&uri(&self.project, BAKE), &self.text);
        parameters["textDocument"] = json!({"uri": uri(&self.project, BAKE)});
        parameters["position"] = position(&self.text, marked.find('‸').unwrap_or_default());
        self.client.request(&format!("textDocument/{method}"), parameters)
    }

    pub fn result(&mut self, method: &str, marked: &str) -> Value {
        let mut reply = self.ask(method, marked, json!({}));
        assert!(reply["error"].is_null(), "{method} on {marked:?}: {reply}");
        reply["result"].take()
    }

    /// The text of a range of the open skill.
    pub fn at(&self, range: &Value) -> &str {
        &self.text[offset(&self.text, &range["start"])..offset(&self.text, &range["end"])]
    }

    pub fn relative<'a>(&self, full: &'a Value) -> &'a str {
        full.as_str().unwrap().strip_prefix(&uri(&self.project, "")).unwrap().trim_start_matches('/')
    }
}

pub fn with_body(body: &str) -> String {
    format!("{HEAD}---\n\n# Bake\n\n{body}\n")
}

pub fn with_keys(keys: &str) -> String {
    format!("{HEAD}{keys}\n---\n\n# Bake\n")
}

pub fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap()).collect()
}
