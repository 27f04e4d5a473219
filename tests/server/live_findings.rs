//! Failing queries, as diagnostics in the eval file and on the description.

use serde_json::{Value, json};

use crate::editor::{Editor, underlined};
use crate::sandbox::{SET, SKILL, Sandbox};

const FAILURES: [&str; 2] = ["missed-query 2 \"Help with p1\"", "unwanted-trigger 2 \"Help with n0\""];
const STALE: [&str; 2] = ["missed-query 4 \"Help with p1\"", "unwanted-trigger 4 \"Help with n0\""];

/// After a live eval in which p1 is missed, n0 fires and p2 cannot be judged. Also the set's URI and text.
fn evaluated() -> (Editor, String, String) {
    let mut editor = Editor::new("Does p0 n0", 3, json!({"probes": {"p2": ["mute"]}}));
    assert_eq!(editor.evaluate()["json"]["summary"]["unjudged"], 1);
    let (set, text) = (editor.uri(SET), editor.sandbox.read(SET));
    assert_eq!(underlined(&editor.diagnostics(&set, Value::Null), &text), FAILURES);
    (editor, set, text)
}

#[test]
fn failures_show_in_both_files_and_are_stale_while_the_description_differs() {
    let (mut editor, set, text) = evaluated();
    let skill = editor.skill.clone();
    let diagnostics = editor.diagnostics(&skill, json!(1));
    assert_eq!(underlined(&diagnostics, &editor.text), ["failing-queries 2 Does p0 n0"]);
    assert_eq!(
        diagnostics.last().unwrap()["message"],
        "Failed 2 of 5 judged queries in a live eval. It missed “Help with p1”. It wrongly triggered on “Help with n0”."
    );
    let diagnostics = editor.replace("description: Does p0 n0", "# Note\ndescription: \"Does p0 n0\"");
    assert_eq!(underlined(&diagnostics, &editor.text), ["failing-queries 2 Does p0 n0"]);

    let diagnostics = editor.replace("p0 n0", "p0 p1");
    assert_eq!(underlined(&diagnostics, &editor.text), ["failing-queries 4 Does p0 p1"]);
    let diagnostics = editor.diagnostics(&set, Value::Null);
    assert_eq!(underlined(&diagnostics, &text), STALE);
    assert!(diagnostics[0]["message"].as_str().unwrap().starts_with("Stale"));
    editor.replace("p0 p1", "p0 n0");
    assert_eq!(underlined(&editor.diagnostics(&set, Value::Null), &text), FAILURES);

    editor.replace("p0 n0", "p0 p1");
    assert_eq!(underlined(&editor.diagnostics(&set, Value::Null), &text), STALE);
    editor.evaluate();
    assert_eq!(editor.diagnostics(&set, Value::Null), [Value::Null; 0]);
    assert_eq!(underlined(&editor.replace("Fill", "Sign"), &editor.text), [""; 0]);
}

#[test]
fn ranges_follow_edits_in_the_eval_file_even_while_it_is_malformed() {
    let (mut editor, set, mut text) = evaluated();
    assert_eq!(underlined(&editor.open(&set, &text), &text), FAILURES);
    let edits = [
        ("[", "[\r\n{\"query\": \"😀", &FAILURES[..]),
        ("😀", "😀\", \"should_trigger\": true},", &FAILURES),
        ("n0\",\"should_trigger\":false", "n0\",\"should_trigger\":true", &FAILURES[..1]),
        ("with p1", "me with p1", &[]),
        ("me with p1", "with p1", &FAILURES[..1]),
    ];
    for (version, (before, after, expected)) in (2..).zip(edits) {
        let start = text.find(before).unwrap();
        let [from, to] = [start, start + before.len()].map(|offset| crate::client::position(&text, offset));
        editor.change(&set, version, json!([{"range": {"start": from, "end": to}, "text": after}]));
        text = text.replacen(before, after, 1);
        assert_eq!(underlined(&editor.diagnostics(&set, json!(version)), &text), expected, "{text}");
    }
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": set}}));
    assert_eq!(underlined(&editor.diagnostics(&set, Value::Null), &editor.sandbox.read(SET)), FAILURES);
}

#[test]
fn results_outlast_the_buffer_and_follow_the_disk() {
    let (mut editor, set, text) = evaluated();
    let (skill, saved) = (editor.skill.clone(), editor.text.clone());
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": skill}}));
    editor.diagnostics(&skill, Value::Null);
    editor.sandbox.write(SKILL, &saved.replace("license: MIT", "when_to_use: For p1"));
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": skill, "type": 2}]}));
    assert_eq!(underlined(&editor.diagnostics(&set, Value::Null), &text), STALE);

    editor.unread.clear();
    assert_eq!(underlined(&editor.open(&skill, &saved), &saved), ["failing-queries 2 Does p0 n0"]);
    assert_eq!(underlined(&editor.diagnostics(&set, Value::Null), &text), FAILURES);
    std::fs::remove_file(editor.sandbox.path(SET)).unwrap();
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": set, "type": 3}]}));
    assert_eq!(editor.diagnostics(&set, Value::Null), [Value::Null; 0]);
}

#[test]
fn one_query_tried_by_itself_leaves_the_last_results_alone() {
    let (mut editor, ..) = evaluated();
    editor.start("runTriggerEval", json!({"live": true, "query": "Try p0"}));
    assert_eq!(editor.report()["json"]["queries"][0]["triggered"], true);
    assert_eq!(underlined(&editor.replace("Fill", "Sign"), &editor.text), ["failing-queries 2 Does p0 n0"]);
}

#[test]
fn a_yaml_set_with_a_byte_order_mark_is_marked_where_an_editor_shows_it() {
    let (sandbox, path) = (Sandbox::new("Does p0", 1, json!({})), "skills/pdf-tool/evals/triggers.yml");
    let text = "should_trigger: [技 p1, Do p0]\r\n";
    sandbox.write(path, &format!("\u{feff}{text}"));
    let mut editor = Editor::with(sandbox, json!({}));
    editor.evaluate();
    let set = editor.uri(path);
    assert_eq!(underlined(&editor.diagnostics(&set, Value::Null), text), ["missed-query 2 技 p1"]);
}
