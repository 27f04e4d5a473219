//! What a model writes arrives as an edit, and replaces nothing unannounced.

use serde_json::{Value, json};

use crate::client::applied;
use crate::editor::{Editor, underlined};
use crate::sandbox::{SET, SKILL, proposal};

/// An editor whose rewrite has ended, and is about to be offered.
fn rewritten(description: &str) -> Editor {
    let mut editor = Editor::new("Does p0", 1, json!({"answers": [proposal(description)]}));
    editor.start("rewriteDescription", Value::Null);
    assert_eq!(editor.report()["json"]["description"], description);
    editor
}

#[test]
fn the_winner_is_offered_with_its_noise_and_applied_to_the_buffer_as_it_is_then() {
    let better = "Does p0 p1 p2 p3 p4 p5 p6 p7 p9";
    let mut editor = Editor::new("Does p7", 10, json!({"answers": [proposal(better)]}));
    editor.start("optimizeDescription", json!({"repeats": 1}));
    assert_eq!(editor.report()["json"]["best_description"], better);
    let (set, set_text) = (editor.uri(SET), editor.sandbox.read(SET));
    assert_eq!(editor.diagnostics(&set, Value::Null).len(), 9);

    editor.replace("name: pdf-tool\n", "name: pdf-tool\n# 😀\n");
    let question = editor.answer("Apply");
    assert!(["7/8", "within noise", better].iter().all(|part| question.contains(part)), "{question}");
    let change = editor.accept_edit()[0].take();
    assert_eq!(change["textDocument"], json!({"uri": editor.skill, "version": 2}));
    assert_eq!(applied(&editor.text, &change["edits"]), editor.text.replace("Does p7", better));
    assert!(editor.sandbox.read(SKILL).contains("Does p7\n"));

    editor.replace("Does p7", better);
    let is_the_winners = |message: &Value| {
        let diagnostics = message["params"]["diagnostics"].as_array().filter(|_| message["params"]["uri"] == set);
        diagnostics.is_some_and(|found| underlined(found, &set_text) == ["missed-query 2 \"Help with p8\""])
    };
    editor.wait(is_the_winners);
}

#[test]
fn nothing_is_offered_when_no_rewrite_wins() {
    let mut editor = Editor::new("Does p0", 3, json!({"answers": [proposal("Does n0 n1 n2")]}));
    editor.start("optimizeDescription", json!({"repeats": 1, "iterations": 1}));
    assert!(editor.report()["markdown"].as_str().unwrap().contains("No rewrite has beaten the baseline"));
    editor.assert_ends_without(&["window/showMessageRequest", "workspace/applyEdit"]);
}

#[test]
fn a_description_that_changed_meanwhile_is_replaced_only_after_saying_so() {
    let mut editor = rewritten("Does: p1");
    let first = editor.next("window/showMessageRequest");
    editor.replace("Does p0", "Mine");
    editor.reply(&first, json!({"title": "Apply"}));
    assert!(editor.answer("Replace mine").starts_with("You have changed the description"));
    let edits = editor.accept_edit()[0]["edits"].take();
    assert_eq!(applied(&editor.text, &edits), editor.text.replace("Mine", "\"Does: p1\""));
}

#[test]
fn a_declined_rewrite_changes_nothing_and_its_text_is_no_link() {
    let mut editor = rewritten("See [this](command:quit)");
    assert!(editor.answer("Keep mine").ends_with("“See [this] (command:quit)”"));
    editor.replace("Fill", "Sign");
    editor.assert_ends_without(&["workspace/applyEdit"]);
}

#[test]
fn a_closed_skill_is_edited_as_it_is_on_disk_and_a_refused_edit_is_reported() {
    let mut editor = rewritten("Does p1");
    let (skill, text) = (editor.skill.clone(), editor.text.replace("name:", "# Note\nname:"));
    editor.sandbox.write(SKILL, &text);
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": skill}}));
    editor.diagnostics(&skill, Value::Null);
    editor.answer("Apply");
    let request = editor.next("workspace/applyEdit");
    let change = &request["params"]["edit"]["documentChanges"][0];
    assert_eq!(change["textDocument"]["version"], Value::Null);
    assert_eq!(applied(&text, &change["edits"]), text.replace("p0", "p1"));
    editor.reply(&request, json!({"applied": false, "failureReason": "read-only"}));
    assert!(editor.message().ends_with("did not apply the edit (read-only); the text is in the report"));
}

#[test]
fn a_rewrite_is_told_of_findings_and_failing_queries() {
    let mut editor = Editor::new("I do p0", 2, json!({"answers": [proposal("Does p1")]}));
    editor.evaluate();
    editor.start("rewriteDescription", Value::Null);
    editor.report();
    let prompt = editor.sandbox.questions()[0]["input"].take();
    let finding =
        editor.replace("Fill", "Sign").into_iter().find(|found| found["range"]["start"]["line"] == 2).unwrap();
    for part in [finding["message"].as_str().unwrap(), "\"Help with p1\": Should trigger"] {
        assert!(prompt.as_str().unwrap().contains(part), "{part} in {prompt}");
    }
}

#[test]
fn a_drafted_set_is_a_new_file_and_never_takes_the_place_of_one() {
    let queries = (0..8).map(|index| json!({"query": format!("Task {index}"), "should_trigger": index < 4}));
    let queries = Value::from_iter(queries);
    let mut editor = Editor::new("Does p0", 1, json!({"answers": [format!("say:{}", json!({"queries": queries}))]}));
    let draft = |editor: &mut Editor, path: &str| {
        editor.start("draftEvalSet", Value::Null);
        let (report, changes) = (editor.report(), editor.accept_edit());
        assert_eq!((&changes[0]["kind"], &changes[0]["uri"]), (&json!("create"), &json!(editor.uri(path))));
        let text = applied("", &changes[1]["edits"]);
        assert_eq!([&serde_json::from_str::<Value>(&text).unwrap(), &report["json"]["queries"]], [&queries; 2]);
        assert!(editor.message().starts_with("Created"));
        text
    };
    let beside = "skills/pdf-tool/evals/drafted-near-misses-1.json";
    let text = draft(&mut editor, beside);
    editor.sandbox.write(beside, &text);
    assert_eq!(editor.run("runTriggerEval", Value::Null)["result"]["json"]["queries"][0]["query"], "Help with p0");
    draft(&mut editor, &beside.replace('1', "2"));

    std::fs::remove_dir_all(editor.sandbox.path("skills/pdf-tool/evals")).unwrap();
    draft(&mut editor, SET);
    let unsaved = editor.uri(SET);
    editor.open_quietly(&unsaved, "[");
    draft(&mut editor, beside);
}
