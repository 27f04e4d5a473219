//! `improveSkill`: the dry run, and the loop's checkpoints as reports and messages.

use serde_json::{Value, json};

use crate::editor::{Editor, assert_refused};
use crate::sandbox::column;
use crate::workshop::{branches, checkout, git, good, logged, prompts_with, replace, workshop};

/// An editor whose job has sent its diagnosis and waits for an answer, and the job's id.
fn at_the_diagnosis(answers: &[String]) -> (Editor, Value) {
    let mut editor = Editor::with(workshop(answers, json!({})), json!({}));
    let id = editor.start("improveSkill", json!({"live": true, "repeats": 1}));
    let diagnosis = editor.report();
    assert_eq!(diagnosis["json"]["checkpoint"]["kind"], "diagnosis");
    assert!(diagnosis["markdown"].as_str().unwrap().contains("Should not trigger: “HIDDEN task on n0”"), "{diagnosis}");
    (editor, id)
}

#[test]
fn without_live_it_answers_at_once_from_the_buffer_and_with_live_it_wants_it_saved() {
    let mut editor = Editor::with(workshop(&[], json!({})), json!({}));
    editor.replace("Names keep", "In Claude Code, names keep");
    let report = editor.run("improveSkill", Value::Null)["result"].take();
    assert_eq!(report["title"], "Improve pdf-tool (dry run)");
    assert_eq!(report["json"]["diagnosis"]["neutrality"]["runtime_warn"], 1);
    assert_refused(&editor.run("improveSkill", json!({"live": true})), "SKILL.md has unsaved changes");
    assert_eq!(editor.sandbox.calls().len(), 0);
}

#[test]
fn a_change_of_trigger_words_is_shown_and_kept_only_with_a_yes() {
    let answers = [good("Dates"), replace("p0 p1", "p0 p1 GOOD fields"), replace("p0 p1", "p0 p1 GOOD receipts")];
    let (mut editor, _) = at_the_diagnosis(&answers);
    let before = checkout(&editor.sandbox);
    assert!(editor.answer("Continue").ends_with("Kept edits go on a new branch."));
    for (word, button) in [("fields", "Reject"), ("receipts", "Keep")] {
        let diff = editor.report()["markdown"].take();
        assert!(diff.as_str().unwrap().contains(&format!("+description: Fills forms p0 p1 GOOD {word}")), "{diff}");
        assert!(editor.answer(button).contains("changes its trigger words"));
    }
    let report = editor.report()["json"].take();
    assert_eq!(column(&report["rounds"], "/status"), json!(["kept", "rolled_back", "kept"]));
    assert_eq!(
        (&report["change"], &report["rounds"][1]["reason"]),
        (&json!("breaking"), &json!("the user declined it"))
    );
    assert_eq!(git(&editor.sandbox, &format!("rev-list --count main..{}", report["branch"].as_str().unwrap())), "2\n");
    assert_eq!((checkout(&editor.sandbox), logged(&editor.sandbox, 5).len()), (before, 4));
}

#[test]
fn stopping_or_cancelling_at_the_diagnosis_edits_nothing() {
    let (mut editor, _) = at_the_diagnosis(&[good("Dates")]);
    editor.answer("Stop");
    let report = editor.report()["json"].take();
    assert_eq!((&report["exit_reason"], editor.sandbox.calls().len()), (&json!("declined"), 4));
    assert!(std::path::Path::new(report["test_prompts"]["path"].as_str().unwrap()).exists());

    let (mut editor, id) = at_the_diagnosis(&[good("Dates")]);
    editor.next("window/showMessageRequest");
    editor.run("cancelJob", id);
    assert_eq!(editor.report()["json"]["error"], "cancelled");
    assert_eq!((branches(&editor.sandbox).len(), prompts_with(&editor.sandbox, "You are improving").len()), (0, 0));
}
