//! A live command's life: asking, progress, cancelling, failing, and the server's end.

use serde_json::{Value, json};

use crate::editor::{Editor, assert_refused};
use crate::sandbox::{Sandbox, column, proposal};

const LIVE_COMMANDS: [&str; 4] = ["runTriggerEval", "optimizeDescription", "rewriteDescription", "draftEvalSet"];

fn live() -> Value {
    json!({"live": true, "repeats": 1})
}

/// An editor whose live eval has a call that never ends, and the job's id.
fn hanging() -> (Editor, Value) {
    let mut editor = Editor::new("Does p0", 1, json!({"probes": {"n0": ["hang"]}}));
    let id = editor.start("runTriggerEval", live());
    editor.sandbox.wait_until_hanging();
    (editor, id)
}

#[test]
fn a_job_states_its_calls_shows_progress_and_reports_on_the_unsaved_skill() {
    let mut editor = Editor::new("Does nothing", 2, json!({}));
    editor.replace("nothing", "p0 p1");
    let id = editor.run("runTriggerEval", json!({"live": true}))["result"]["jobId"].take();
    assert_eq!(
        editor.answer("Run"),
        "Test pdf-tool with 4 queries on sonnet? This makes at most 13 calls, retries aside, on your Claude login."
    );
    let creation = editor.next("window/workDoneProgress/create");
    editor.reply(&creation, Value::Null);
    let report = editor.report();
    assert_eq!(report["title"], "Live trigger eval of pdf-tool on sonnet");
    assert_eq!(report["jobId"], id);
    assert_eq!(editor.next("skill-lsp/jobEnded")["params"], json!({"jobId": id, "error": null}));
    assert!(report["markdown"].as_str().unwrap().contains("Passed: 4/4"), "{report}");
    assert_eq!((&report["json"]["usage"]["calls"], editor.sandbox.calls().len()), (&json!(9), 9));

    let updates = editor.unread.iter().filter(|message| message["params"]["token"] == id);
    let updates: Vec<_> = updates.map(|message| &message["params"]["value"]).collect();
    let [begin, steps @ .., end] = &updates[..] else { panic!("{updates:?}") };
    assert_eq!((&begin["kind"], &begin["cancellable"], &end["kind"]), (&json!("begin"), &json!(true), &json!("end")));
    let percentages: Vec<_> = steps.iter().map(|step| step["percentage"].as_u64().unwrap()).collect();
    assert!(percentages.is_sorted() && percentages.ends_with(&[100]), "{percentages:?}");
    editor.sandbox.assert_nothing_is_left();
}

#[test]
fn no_call_is_made_without_a_yes() {
    let mut editor = Editor::new("Does p0", 5, json!({}));
    for (command, calls) in LIVE_COMMANDS.into_iter().zip([11, 66, 4, 2]) {
        for no in [json!({"title": "Cancel"}), Value::Null] {
            editor.run(command, live());
            let question = editor.next("window/showMessageRequest");
            assert!(question.to_string().contains(&format!("at most {calls} calls")), "{question}");
            editor.reply(&question, no);
        }
    }
    editor.run("runTriggerEval", live());
    let question = editor.next("window/showMessageRequest");
    editor.send(json!({"id": question["id"], "error": {"code": -32601, "message": "no such method"}}));
    assert!(editor.message().contains("could not ask you first"));
    editor.assert_ends_without(&["window/workDoneProgress/create", "skill-lsp/report", "window/showMessage"]);
    assert_eq!(editor.sandbox.calls().len(), 0);
}

#[test]
fn a_yes_that_comes_after_cancelling_starts_nothing_and_does_no_harm() {
    let mut editor = Editor::new("Does p0", 1, json!({}));
    editor.run("runTriggerEval", live());
    let question = editor.next("window/showMessageRequest");
    editor.assert_ends_without(&[]);
    editor.reply(&question, json!({"title": "Run"}));
    editor.replace("Fill", "Sign");
    editor.assert_ends_without(&["window/workDoneProgress/create", "window/showMessage"]);
    assert_eq!(editor.sandbox.calls().len(), 0);
}

#[test]
fn typing_goes_on_beside_more_jobs_than_the_server_has_slots_and_each_is_cancelled_alone() {
    let (mut editor, first) = hanging();
    let others: Vec<_> = (0..5).map(|_| editor.start("runTriggerEval", live())).collect();
    for _ in 0..20 {
        editor.replace("Fill ", "Fill in ");
    }
    assert_eq!(editor.run("cancelJob", first.clone())["result"], json!({"cancelled": [first]}));
    let mut report = editor.report();
    assert!(report["markdown"].as_str().unwrap().contains("no run finished"), "{report}");
    let report = report["json"].take();
    assert_eq!((&report["stopped"], &report["queries"][1]["triggered"]), (&json!("cancelled"), &Value::Null));
    editor.replace("Fill ", "Fill in ");

    editor.notify("window/workDoneProgress/cancel", json!({"token": others[0]}));
    editor.wait(|message| message["params"]["token"] == others[0] && message["params"]["value"]["kind"] == "end");
    let elsewhere = editor.uri("skills/other/SKILL.md");
    assert_eq!(editor.command("cancelJob", json!([elsewhere]))["result"], json!({"cancelled": []}));
    let cancelled = editor.run("cancelJob", Value::Null)["result"]["cancelled"].take();
    assert!(others[1..].iter().all(|id| cancelled.as_array().unwrap().contains(id)), "{cancelled}");
    editor.assert_ends_without(&[]);
    editor.sandbox.assert_nothing_is_left();
}

#[test]
fn every_way_of_ending_the_server_leaves_no_child_or_project() {
    let mut endings: Vec<fn(&mut Editor)> = vec![
        |editor| editor.send(json!({"method": "exit"})),
        |editor| editor.input = None,
        |editor| {
            editor.request("shutdown", Value::Null);
            editor.sandbox.assert_nothing_is_left();
            editor.send(json!({"method": "exit"}));
        },
        |editor| {
            editor.send(json!({"id": 99, "method": "shutdown"}));
            editor.input = None;
        },
    ];
    if cfg!(unix) {
        endings.push(|editor| {
            let kill = format!("kill -TERM {}", editor.server.id());
            assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        });
    }
    for end in endings {
        let (mut editor, _) = hanging();
        // One more job waits for an answer that never comes.
        editor.run("rewriteDescription", Value::Null);
        editor.next("window/showMessageRequest");
        end(&mut editor);
        assert!(editor.server.wait().unwrap().code().is_some());
        assert_eq!(editor.sandbox.list("tmp"), [""; 0]);
        editor.sandbox.assert_nothing_is_left();
    }
}

#[test]
fn a_failure_is_one_message_and_no_report() {
    let refusal = json!(["stream:error-401"]);
    let mut editor = Editor::new("Does p0", 5, json!({"probes": {"": refusal}, "answers": refusal}));
    for command in LIVE_COMMANDS {
        editor.start(command, live());
        let message = editor.message();
        assert!(message.contains("pdf-tool: claude's login was refused (HTTP 401)"), "{message}");
        editor.assert_ends_without(&["window/showMessage", "skill-lsp/report", "textDocument/publishDiagnostics"]);
    }
    let mut editor = Editor::with(Sandbox::new("Does p0", 1, json!({})), json!({"claudePath": "no-such-program"}));
    assert_refused(&editor.run("runTriggerEval", live()), "claude CLI not found: `no-such-program`");
}

#[test]
fn a_cap_is_stated_and_kept() {
    let mut editor = Editor::new("Does p0", 5, json!({}));
    editor.start("runTriggerEval", json!({"live": true, "maxCalls": 3, "models": ["haiku"]}));
    assert_eq!(editor.report()["json"]["stopped"], "reached the cap of 3 calls");
    assert_eq!(editor.sandbox.calls().len(), 3);
    editor.run("optimizeDescription", json!({"maxCalls": 3}));
    assert!(editor.answer("Cancel").contains("at most 3 calls on"));
}

#[test]
fn live_actions_are_commands_on_the_description_unless_live_commands_are_off() {
    let live_actions = |editor: &mut Editor, line| {
        Value::from_iter(editor.actions_on_line(line).into_iter().filter(|action| action["kind"] != "quickfix"))
    };
    let mut editor = Editor::new("Does p0", 1, json!({"answers": [proposal("Does p1")]}));
    let actions = live_actions(&mut editor, 2);
    let titles = json!(["Rewrite this description with Claude", "Draft an eval set with near misses"]);
    assert_eq!(column(&actions, "/title"), titles);
    for action in actions.as_array().unwrap() {
        assert!(action["isPreferred"].is_null() && action["edit"].is_null());
        assert!(editor.request("workspace/executeCommand", action["command"].clone())["result"]["jobId"].is_string());
    }
    assert_eq!([1, 3, 5].map(|line| live_actions(&mut editor, line)), [json!([]), json!([]), json!([])]);

    let cases = [
        (json!({"allowLive": false}), "`allowLive`"),
        (json!({"allowLive": false, "targets": ["nobody"]}), "options could not be read"),
    ];
    for (options, reason) in cases {
        let mut editor = Editor::with(Sandbox::new("Does p0", 1, json!({})), options);
        LIVE_COMMANDS.into_iter().for_each(|command| assert_refused(&editor.run(command, live()), reason));
        assert_eq!(live_actions(&mut editor, 2), json!([]));
        assert!(editor.run("runTriggerEval", Value::Null)["result"]["markdown"].is_string());
    }
}
