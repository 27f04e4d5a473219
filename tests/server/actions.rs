use serde_json::json;

use crate::client::*;
use crate::support::*;

#[test]
fn every_finding_has_a_quick_fix_for_this_version() {
    let text = FLAWED.replace("I write", "😀 I write");
    let (project, mut client) = (Project::with_skill(&text), Client::start());
    let uri = uri(&project, SKILL);
    for (version, diagnostic) in (1..).step_by(2).zip(client.open(&uri, &text)) {
        let actions = client.actions(&uri, &diagnostic["range"], "quickfix");
        let action =
            actions.iter().find(|action| action["diagnostics"].as_array().unwrap().contains(&diagnostic)).unwrap();
        let edit = &action["edit"]["documentChanges"][0];
        assert_eq!(edit["textDocument"], json!({"uri": uri, "version": version}));
        client.change(&uri, version + 1, json!([{"text": applied(&text, &edit["edits"])}]));
        let is_left =
            codes(&client.diagnostics(&uri, json!(version + 1))).contains(&diagnostic["code"].as_str().unwrap());
        assert_eq!(is_left, edit.to_string().contains("[TODO"), "{action}");
        client.change(&uri, version + 2, json!([{"text": text}]));
    }
}

#[test]
fn a_rewrites_title_shows_the_grade_it_leads_to() {
    let text = REPAIRED.replace("Writes", "I write");
    let (project, mut client) = (Project::with_skill(&text), Client::start());
    let range = client.open(&uri(&project, SKILL), &text)[0]["range"].take();
    let action = client.actions(&uri(&project, SKILL), &range, "quickfix").remove(0);
    assert!(action["title"].as_str().unwrap().ends_with(": B (85) → A (100)"), "{action}");
    assert_eq!(applied(&text, &action["edit"]["documentChanges"][0]["edits"]), REPAIRED);
}

#[test]
fn fix_all_equals_check_fix_in_a_plain_client() {
    let (project, mut client) = (Project::with_skill(FLAWED), Client::with(json!({"capabilities": {}})));
    let uri = uri(&project, SKILL);
    let range = client.open(&uri, FLAWED)[0]["range"].take();
    let actions = client.actions(&uri, &range, "source.fixAll");
    project.run("check --fix");
    assert_eq!(actions.len(), 1);
    assert_eq!(applied(FLAWED, &actions[0]["edit"]["changes"][&uri]), project.read(SKILL));
}

#[test]
fn a_split_and_a_rename_are_one_edit_each() {
    let text = format!("{REPAIRED}\n## Labels\n\n{}", "- A label.\n".repeat(400));
    let (project, mut client) = (Project::new(), Client::start());
    let lower = uri(&project, "skills/release-notes/skill.md");
    let diagnostics = client.open(&lower, &text);
    assert_eq!(codes(&diagnostics), ["wrong-file-name", "long-body"]);
    let mut changes = |index: usize| {
        client.actions(&lower, &diagnostics[index]["range"], "quickfix")[0]["edit"]["documentChanges"].take()
    };
    assert_eq!(changes(0), json!([{"kind": "rename", "oldUri": lower, "newUri": uri(&project, SKILL)}]));
    let split = changes(1);
    let created = uri(&project, "skills/release-notes/references/labels.md");
    assert_eq!(split[0], json!({"kind": "create", "uri": created, "options": {"ignoreIfExists": true}}));
    assert!(applied("", &split[1]["edits"]).starts_with("# Labels\n\n- A label.\n"));
    assert!(applied(&text, &split[2]["edits"]).ends_with("when you need this part.\n"));
}

#[test]
fn a_fix_that_no_edit_can_make_shows_its_command() {
    let (project, mut client) = (Project::with_skill(REPAIRED), Client::start());
    project.write("skills/release-notes/README.md", "");
    let range = client.open(&uri(&project, SKILL), REPAIRED)[0]["range"].take();
    let command = client.actions(&uri(&project, SKILL), &range, "quickfix")[0]["command"].take();
    client.request("workspace/executeCommand", command);
    assert!(
        client.wait(|message| message["method"] == "window/showMessage").to_string().contains("mv -i -- README.md")
    );
}

#[test]
fn rate_and_preview_read_the_unsaved_buffer() {
    let (project, mut client) = (Project::with_skill(REPAIRED), Client::start());
    let uri = uri(&project, SKILL);
    assert_eq!(client.command("rateSkill", json!([uri]))["result"]["json"]["skills"][0]["score"], 100);
    client.open(&uri, FLAWED);
    let rating = client.command("rateSkill", json!([uri]))["result"].take();
    assert!(rating["markdown"].as_str().unwrap().starts_with("# Skill Rating: release-notes\n\nGrade D, 67"));
    let preview = client.command("previewSkill", json!([uri]))["result"].take();
    assert!(preview["json"]["agents"]["codex"]["description"].as_str().unwrap().ends_with("a release for the"));
}

#[test]
fn scorecards_and_compare_read_the_unsaved_buffer() {
    let (project, mut client) = (Project::with_skill(REPAIRED), Client::start());
    let uri = uri(&project, SKILL);
    client.open(&uri, FLAWED);
    let card = client.command("rateSkill", json!([uri, {"scorecard": "criteria"}]))["result"].take();
    assert_eq!(card["json"]["skills"][0]["total"]["verdict"], "BLOCKED");
    assert!(client.command("compareSkill", json!([uri]))["error"]["message"].as_str().unwrap().contains("git"));
    for arguments in ["init", "add .", "-c user.name=test -c user.email=test@example.com commit --no-gpg-sign -m first"]
    {
        let mut git = std::process::Command::new("git");
        git.args(arguments.split(' ')).current_dir(project.root()).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        assert!(git.output().unwrap().status.success());
    }
    let comparison = client.command("compareSkill", json!([uri]))["result"].take();
    assert_eq!(comparison["json"]["summary"]["net_assessment"], "REGRESSED");
}

#[test]
fn a_suppression_hides_its_finding_and_leaves_the_grade() {
    let text = REPAIRED.replace("Writes", "I write");
    let (project, mut client) = (Project::with_skill(&text), Client::start());
    let uri = uri(&project, SKILL);
    let range = client.open(&uri, &text)[0]["range"].take();
    let rate = |client: &mut Client| client.command("rateSkill", json!([uri]))["result"].take();
    let (actions, before) = (client.actions(&uri, &range, "quickfix"), rate(&mut client));
    let allow = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with("Allow")).unwrap();
    client.change(&uri, 2, json!([{"text": applied(&text, &allow["edit"]["documentChanges"][0]["edits"])}]));
    assert_eq!(codes(&client.diagnostics(&uri, json!(2))), [""; 0]);
    assert_eq!(rate(&mut client)["json"]["skills"][0]["score"], before["json"]["skills"][0]["score"]);
    for (command, options) in
        [("rateSkill", json!({"scorecard": "darwin"})), ("compareSkill", json!({"againstStandard": true}))]
    {
        let report = client.command(command, json!([uri, options]))["result"]["markdown"].take();
        assert!(report.as_str().unwrap().contains("1 hidden finding"), "{report}");
    }
}
