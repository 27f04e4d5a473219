use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

#[test]
fn it_exits_after_a_null_shutdown_with_stdin_still_open() {
    let mut client = Client::start();
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    client.send(json!({"method": "exit"}));
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn it_exits_with_a_failure_when_the_client_goes_away_or_skips_shutdown() {
    let mut gone = Client::start();
    gone.input = None;
    assert_eq!(gone.server.wait().unwrap().code(), Some(1));
    let mut abrupt = Client::start();
    abrupt.send(json!({"method": "exit"}));
    assert_eq!(abrupt.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_late_reply_to_the_watcher_registration_does_no_harm() {
    let project = Project::with_skill(REPAIRED);
    let mut client =
        Client::with(json!({"capabilities": {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}}));
    let registration = client.wait(|message| message["method"] == "client/registerCapability");
    assert_eq!(client.open(&uri(&project, SKILL), REPAIRED), [Value::Null; 0]);
    client.send(json!({"id": registration["id"], "result": null}));
    assert!(client.command("rateSkill", json!([uri(&project, SKILL)]))["result"].is_object());
}

#[test]
fn many_requests_at_once_stop_no_edit() {
    let (project, mut client) = (Project::with_skill(FLAWED), Client::start());
    let uri = uri(&project, SKILL);
    client.open(&uri, FLAWED);
    for id in 100..120 {
        client.send(json!({"id": id, "method": "workspace/executeCommand", "params": {"command": "skill-lsp.rateSkill", "arguments": [uri]}}));
    }
    client.change(&uri, 2, json!([{"text": REPAIRED}]));
    assert_eq!(client.diagnostics(&uri, json!(2)), [Value::Null; 0]);
    // Each request saw the text as it was when the request was sent.
    for id in 100..120 {
        assert_eq!(client.wait(|message| message["id"] == id)["result"]["json"]["skills"][0]["score"], 67);
    }
}

#[test]
fn bad_commands_and_options_get_a_clear_error() {
    let mut client = Client::with(json!({"capabilities": {}, "initializationOptions": {"targets": ["nobody"]}}));
    assert!(client.wait(|message| message["method"] == "window/showMessage").to_string().contains("nobody"));
    assert!(client.command("rateSkill", json!([]))["error"]["message"].as_str().unwrap().contains("URI"));
    let missing = client.command("rateSkill", json!([uri(&Project::new(), "notes.md")]));
    assert!(missing["error"]["message"].as_str().unwrap().contains("no SKILL.md"));
}

#[test]
fn ten_thousand_rapid_edits_with_requests_and_cancels_leave_nothing_stale_or_unanswered() {
    const EDITS: usize = 10_000;
    let (project, mut client) = (Project::with_skill(FLAWED), Client::start());
    let uri = uri(&project, SKILL);
    let first = client.open(&uri, FLAWED);
    let methods = ["hover", "completion", "documentSymbol", "references", "codeLens"];
    let (start, end) = (json!({"line": 2, "character": 13}), json!({"line": 2, "character": 14}));
    for version in 2..EDITS + 2 {
        // Each quote breaks the YAML, and the next edit takes it out again.
        let (end, text) = if version % 2 == 0 { (&start, "\"") } else { (&end, "") };
        client.change(&uri, version, json!([{"range": {"start": start, "end": end}, "text": text}]));
        if version % 50 == 0 {
            let method = methods[version / 50 % methods.len()];
            let context = if method == "references" { json!({"includeDeclaration": true}) } else { Value::Null };
            let parameters = json!({"textDocument": {"uri": uri}, "position": start, "context": context});
            client.send(json!({"id": version, "method": format!("textDocument/{method}"), "params": parameters}));
        }
        if version % 100 == 1 {
            client.notify("$/cancelRequest", json!({"id": version - 1}));
        }
    }
    assert_eq!(client.diagnostics(&uri, json!(EDITS + 1)), first);
    for id in (50..=EDITS).step_by(50) {
        let reply = client.wait(|message| message["id"] == id && message["method"].is_null());
        assert!(reply["error"].is_null() || id % 100 == 0 && reply["error"]["code"] == -32800, "{reply}");
    }
    let published = client.unread.iter().filter(|message| message["method"] == "textDocument/publishDiagnostics");
    let published: Vec<_> = published.map(|message| &message["params"]).collect();
    assert!(published.iter().map(|each| each["version"].as_u64()).is_sorted());
    for each in published {
        assert_eq!(each["diagnostics"] == json!(first), each["version"].as_u64().unwrap() % 2 == 1, "{each}");
    }
}
