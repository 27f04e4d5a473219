use serde_json::json;

use crate::client::*;
use crate::kitchen::*;

#[test]
fn a_clicked_lens_ends_in_one_report() {
    let mut kitchen = Kitchen::new();
    let lenses = kitchen.result("codeLens", &with_body("Heat the oven."));
    let titles = each(&lenses, "/command/title");
    assert_eq!(titles[1..], ["What agents see", "Estimate triggers", "Run live eval"]);
    assert!(kitchen.client.request("workspace/executeCommand", lenses[0]["command"].clone())["result"].is_null());
    let report = kitchen.client.wait(|message| message["method"] == "skill-lsp/report");
    let grade = titles[0].as_str().unwrap().strip_prefix("Grade ").unwrap();
    assert!(report["params"]["markdown"].as_str().unwrap().contains(grade), "{report}");
}

#[test]
fn no_lens_offers_what_cannot_run() {
    let mut kitchen = Kitchen::new();
    assert_eq!(each(&kitchen.result("codeLens", &with_keys("disable-model-invocation: true")), "").len(), 2);
    kitchen.client = Client::with(json!({"capabilities": {}, "initializationOptions": {"allowLive": false}}));
    assert_eq!(each(&kitchen.result("codeLens", &with_keys("")), "/command/title")[2..], ["Estimate triggers"]);
}

#[test]
fn hints_give_the_sizes_within_the_range_asked_for() {
    let mut kitchen = Kitchen::new();
    let text = with_body("Heat the oven.").replace('\n', "\r\n");
    let range = |line| json!({"range": {"start": {"line": line, "character": 0}, "end": {"line": 99, "character": 0}}});
    let hints = kitchen.ask("inlayHint", &text, range(0))["result"].take();
    assert_eq!(each(&hints, "/label"), ["44 characters", "body: 4 lines, about 6 tokens"]);
    assert_eq!(hints[0]["position"], json!({"line": 2, "character": 57}));
    assert_eq!(kitchen.ask("inlayHint", &text, range(5))["result"], json!([]));
}

#[test]
fn a_skill_in_a_repository_can_be_compared_with_head() {
    let mut kitchen = Kitchen::new();
    kitchen.project.write(".git/HEAD", "");
    let lenses = kitchen.result("codeLens", &with_keys(""));
    assert_eq!(each(&lenses, "/command/command").last().unwrap(), &"skill-lsp.compareSkill");
}
