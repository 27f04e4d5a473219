use serde_json::{Value, json};

use crate::client::*;
use crate::kitchen::*;

fn kitchen(can_refresh: bool) -> Kitchen {
    let workspace =
        json!({"diagnostics": {"refreshSupport": can_refresh}, "didChangeWatchedFiles": {"dynamicRegistration": true}});
    Kitchen::with(json!({"workspace": workspace, "textDocument": {"diagnostic": {}, "publishDiagnostics": {}}}))
}

fn pull_workspace(kitchen: &mut Kitchen, earlier: &Value) -> Value {
    let known = |item: &Value| json!({"uri": item["uri"], "value": item["resultId"]});
    let known: Vec<_> = earlier.as_array().unwrap().iter().map(known).collect();
    kitchen.client.request("workspace/diagnostic", json!({"previousResultIds": known}))["result"]["items"].take()
}

#[test]
fn a_client_gets_the_same_findings_pulled_or_pushed_and_never_both() {
    let text = with_body("Read [it](gone.md).");
    let (mut pushing, mut both) = (kitchen(false), kitchen(true));
    assert!(pushing.client.capabilities["diagnosticProvider"].is_null());
    let pushed = pushing.client.open(&uri(&pushing.project, BAKE), &text);
    assert!(codes(&pushed).contains(&"broken-reference"));

    assert_eq!(both.result("diagnostic", &text)["items"], json!([]));
    assert_eq!(both.client.diagnostics(&uri(&both.project, BAKE), json!(1)), pushed);
    let items = pull_workspace(&mut both, &json!([]));
    assert_eq!(each(&items, "/uri"), [&json!(uri(&both.project, KNEAD))]);

    let workspace = json!({"diagnostics": {"refreshSupport": true}});
    let mut pulling = Kitchen::with(json!({"workspace": workspace, "textDocument": {"diagnostic": {}}}));
    assert_eq!(pulling.result("diagnostic", &text)["items"], json!(pushed));
    pulling.client.wait(|message| message["method"] == "workspace/diagnostic/refresh");
    assert_eq!(pulling.result("diagnostic", &text)["items"], json!(pushed));
    assert!(pulling.client.unread.iter().all(|message| message["method"] != "textDocument/publishDiagnostics"));
}

#[test]
fn unopened_skills_are_checked_again_only_after_a_change() {
    let mut kitchen = kitchen(true);
    let first = pull_workspace(&mut kitchen, &json!([]));
    let mut findings = kitchen.project.findings(&format!("check {KNEAD}"));
    findings.retain(|finding| finding["severity"] == "error" || finding["severity"] == "warning");
    assert!(!findings.is_empty());
    assert_eq!(codes(first[1]["items"].as_array().unwrap()), crate::support::rules(&findings));
    assert_eq!(pull_workspace(&mut kitchen, &first), json!([]));
    std::fs::remove_file(kitchen.project.path(KNEAD)).unwrap();
    kitchen.project.write(BAKE, b"\xff");
    let changes = json!({"changes": [{"uri": uri(&kitchen.project, KNEAD), "type": 3}]});
    kitchen.client.notify("workspace/didChangeWatchedFiles", changes);
    kitchen.client.wait(|message| message["method"] == "workspace/diagnostic/refresh");
    let second = pull_workspace(&mut kitchen, &first);
    assert!(second[0]["items"][0]["message"].as_str().unwrap().contains("not UTF-8"));
    assert_eq!((kitchen.relative(&second[1]["uri"]), &second[1]["items"]), (KNEAD, &json!([])));
}
