//! The offline side of evals: the estimate, finding its set, and starting one.

use std::fs;

use serde_json::{Value, json};

use crate::client::applied;
use crate::editor::{Editor, assert_refused};
use crate::sandbox::{SET, Sandbox, column};

const DESCRIPTION: &str = "Fills PDF forms. Use when the user wants to fill a tax form, or asks to flatten PDF fields.";
const STARTER: &str = "Start an eval set in evals/triggers.json";

fn queries(reply: &Value) -> Value {
    column(&reply["result"]["json"]["queries"], "/query")
}

#[test]
fn the_estimate_is_the_command_lines_and_reads_the_unsaved_skill() {
    let mut editor = Editor::new(DESCRIPTION, 2, json!({}));
    let report = editor.run("runTriggerEval", Value::Null)["result"].take();
    assert_eq!(report["json"], editor.sandbox.run("eval skills/pdf-tool --format json").json(0));
    assert_eq!(report["markdown"], editor.sandbox.run("eval skills/pdf-tool --format markdown").stdout);
    assert_eq!(report["title"], "Trigger estimate for pdf-tool");

    let fires = |editor: &mut Editor| {
        let options = json!({"query": "Proof my sourdough loaf", "live": false});
        editor.run("runTriggerEval", options)["result"]["json"]["queries"][0]["triggered"].take()
    };
    assert_eq!(fires(&mut editor), false);
    editor.replace(DESCRIPTION, "Proofs sourdough. Use when a sourdough loaf needs to proof.");
    assert_eq!(fires(&mut editor), true);
    assert_eq!(editor.sandbox.calls().len(), 0);
}

#[test]
fn a_command_reads_the_unsaved_eval_file_and_can_be_run_on_it() {
    let mut editor = Editor::new(DESCRIPTION, 1, json!({}));
    let set = editor.uri(SET);
    editor.open_quietly(&set, r#"[{"query": "Unsaved", "should_trigger": true}]"#);
    assert_eq!(queries(&editor.run("runTriggerEval", Value::Null)), json!(["Unsaved"]));
    editor.change(&set, 2, json!([{"text": r#"[{"query": "a", "should_trigger": 1}]"#}]));
    assert_refused(&editor.run("runTriggerEval", Value::Null), "item 0: `should_trigger` must be true or false");

    for path in ["skills/pdf-tool/evals/b.yml", "skills/pdf-tool-workspace/evals/b.yml", "evals/pdf-tool/b.yml"] {
        let uri = editor.uri(path);
        editor.open_quietly(&uri, &format!("should_trigger: [{path}]"));
        assert_eq!(queries(&editor.command("runTriggerEval", json!([uri]))), json!([path]));
    }
    let stray = editor.uri("evals/other/b.yml");
    assert_refused(&editor.command("runTriggerEval", json!([stray])), "No skill was found");
}

#[test]
fn bad_options_and_a_skill_that_cannot_trigger_are_refused() {
    let mut editor = Editor::new(DESCRIPTION, 1, json!({}));
    let cases = [
        (json!({"query": " "}), "`query` is empty"),
        (json!({"live": true, "maxcalls": 1}), "unknown field `maxcalls`"),
        (json!({"live": true, "models": ["--help"]}), "not a model name"),
        (json!({"live": true, "repeats": 0}), "nonzero"),
        (json!("Fill it"), "expected an object"),
    ];
    for (options, cause) in cases {
        assert_refused(&editor.run("runTriggerEval", options), cause);
    }
    editor.replace("license: MIT", "disable-model-invocation: true");
    assert_refused(&editor.run("runTriggerEval", Value::Null), "does not show it to the model");
    assert!(editor.actions_on_line(2).iter().all(|action| !action["kind"].to_string().contains("refactor")));
}

#[test]
fn a_skill_without_a_set_is_offered_a_starter_whose_placeholders_are_not_run() {
    let sandbox = Sandbox::new(DESCRIPTION, 1, json!({}));
    fs::remove_file(sandbox.path(SET)).unwrap();
    let mut editor = Editor::with(sandbox, json!({"allowLive": false}));
    let starter = |editor: &mut Editor| editor.actions_on_line(2).into_iter().find(|action| action["title"] == STARTER);
    assert_refused(&editor.run("runTriggerEval", Value::Null), "has no eval set");

    let (changes, set) = (starter(&mut editor).unwrap()["edit"]["documentChanges"].take(), editor.uri(SET));
    assert_eq!(changes[0], json!({"kind": "create", "uri": set, "options": {"ignoreIfExists": true}}));
    let text = applied("", &changes[1]["edits"]);
    assert_eq!(text.matches("[TODO: a near miss").count(), 3);
    editor.open_quietly(&set, &text);
    assert_eq!(queries(&editor.run("runTriggerEval", Value::Null)), json!(["Fill a tax form", "Flatten PDF fields"]));
    assert_eq!(starter(&mut editor), None);

    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": set}}));
    assert!(starter(&mut editor).is_some());
    editor.sandbox.write("skills/pdf-tool/evals/other.json", &text);
    assert_eq!(starter(&mut editor), None);
}
