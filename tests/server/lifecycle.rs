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
