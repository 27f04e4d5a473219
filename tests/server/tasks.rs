//! Benchmarks and judged ratings in the editor.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::sandbox::flag;
use crate::support::git;

/// Only a run with the skill fills the form, and nothing can trigger this skill.
fn editor_with_a_task() -> Editor {
    let verdict = |passed| {
        format!(
            "say:{}",
            json!({"expectations": [{"number": 1, "passed": passed, "evidence": "Seen."}], "winner": "A"})
        )
    };
    let script = json!({
        "listed": ["local:pdf-tool"],
        "with_skill": ["write:out/form.txt=FILLED"],
        "without_skill": ["say:I cannot."],
        "questions": {"FILLED": [verdict(true)], "": [verdict(false)]},
    });
    let mut editor = Editor::new("Fills forms", 1, script);
    let tasks = json!({"evals": [{"id": 1, "prompt": "Fill the form", "expectations": ["The form is complete"]}]});
    editor.sandbox.write("skills/pdf-tool/evals/evals.json", &tasks.to_string());
    editor.replace("name: pdf-tool", "name: pdf-tool\ndisable-model-invocation: true");
    editor
}

/// The question that was asked first, and the report's JSON.
fn finish(editor: &mut Editor, command: &str, options: Value) -> (String, Value) {
    editor.run(command, options);
    let question = editor.answer("Run");
    let creation = editor.next("window/workDoneProgress/create");
    editor.reply(&creation, Value::Null);
    (question, editor.report()["json"].take())
}

fn was_given(editor: &Editor, tool: &str) -> bool {
    editor.sandbox.calls().iter().any(|call| flag(call, "--tools").is_some_and(|tools| tools.contains(tool)))
}

#[test]
fn a_benchmark_asks_first_reports_and_saves_its_runs() {
    let mut editor = editor_with_a_task();
    let (question, report) = finish(&mut editor, "benchmarkSkill", json!({"repeats": 1}));
    assert!(question.contains("at most 4 calls"), "{question}");
    assert_eq!(report["run_summary"]["delta"]["pass_rate"], "+1.00");
    assert_eq!(editor.sandbox.list("skills/pdf-tool-workspace"), ["iteration-1"]);
    assert!(!was_given(&editor, "Bash") && !was_given(&editor, "WebFetch"));
}

#[test]
fn a_benchmark_takes_an_older_version_a_blind_judge_and_the_grants_that_it_names() {
    let mut editor = editor_with_a_task();
    for arguments in ["init", "add skills", "commit -m first"] {
        git(&editor.sandbox.path(""), arguments);
    }
    let options = json!({"repeats": 1, "rev": "HEAD", "blind": true, "allowBash": true});
    let (question, report) = finish(&mut editor, "benchmarkSkill", options);
    assert!(question.contains("with its older version") && question.contains("may use Bash"), "{question}");
    assert!(report["run_summary"]["old_skill"].is_object(), "{report}");
    assert_eq!(report["blind"]["won"].as_u64().unwrap() + report["blind"]["lost"].as_u64().unwrap(), 1);
    assert!(was_given(&editor, "Bash") && !was_given(&editor, "WebFetch"));
}

#[test]
fn a_live_rating_scores_what_needs_a_run() {
    let options = json!({"repeats": 1, "live": true, "scorecard": "darwin"});
    let (question, report) = finish(&mut editor_with_a_task(), "rateSkill", options);
    assert!(question.starts_with("Run the tasks of pdf-tool"), "{question}");
    assert_eq!(report["skills"][0]["live"]["run_summary"]["delta"]["pass_rate"], "+1.00");
}

#[test]
fn judges_rate_the_unsaved_text() {
    let vote = json!({"id": "darwin.workflow", "score": 9, "evidence": [{"line": 3, "quote": "Fills any form", "note": "Seen."}]});
    let mut editor = Editor::new("Fills forms", 1, json!({"answers": [format!("say:{}", json!({"items": [vote]}))]}));
    editor.replace("Fills forms", "Fills any form");
    let (question, report) = finish(&mut editor, "rateSkill", json!({"judge": true, "scorecard": "darwin"}));
    assert!(question.starts_with("Have 3 judges rate pdf-tool, on sonnet? This makes at most 3 calls"), "{question}");
    let items = report["skills"][0]["items"].as_array().unwrap();
    let workflow = items.iter().find(|item| item["id"] == "darwin.workflow").unwrap();
    assert_eq!((&workflow["score"], &workflow["source"]), (&json!(9), &json!("judge")));
}
