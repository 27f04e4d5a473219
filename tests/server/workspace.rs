//! The index of the workspace, and what follows changes to the disk and the settings.

use serde_json::{Value, json};

use crate::client::*;
use crate::kitchen::*;
use crate::support::git;

const PROOF: &str = ".claude/skills/proof/SKILL.md";

fn wait_for_findings(kitchen: &mut Kitchen, path: &str, is_wanted: impl Fn(&[&str]) -> bool) {
    let uri = uri(&kitchen.project, path);
    kitchen.client.wait(|message| {
        let diagnostics = message["params"]["diagnostics"].as_array();
        message["params"]["uri"] == uri && diagnostics.is_some_and(|found| is_wanted(&codes(found)))
    });
    kitchen.client.unread.retain(|message| message["params"]["uri"] != uri);
}

fn has(rule: &'static str) -> impl Fn(&[&str]) -> bool {
    move |codes| codes.contains(&rule)
}

#[test]
fn a_client_that_neither_pulls_nor_watches_hears_of_unopened_skills_as_they_come_change_and_go() {
    let mut kitchen = Kitchen::new();
    kitchen.client.request("workspace/symbol", json!({"query": ""}));
    let text = with_body("Read [it](tips.md).").replace("name: bake", "name: proof");
    kitchen.project.write(PROOF, &text);
    wait_for_findings(&mut kitchen, PROOF, has("broken-reference"));
    kitchen.project.write(".claude/skills/proof/tips.md", "Wait.\n");
    wait_for_findings(&mut kitchen, PROOF, |codes| !codes.contains(&"broken-reference"));

    // A folder that comes back is watched again.
    std::fs::remove_dir_all(kitchen.project.path(".claude/skills/proof")).unwrap();
    kitchen.project.write(PROOF, &text);
    wait_for_findings(&mut kitchen, PROOF, has("broken-reference"));
    kitchen.project.write(PROOF, "# No frontmatter\n");
    wait_for_findings(&mut kitchen, PROOF, has("missing-frontmatter"));
    std::fs::remove_dir_all(kitchen.project.path(".claude/skills/proof")).unwrap();
    wait_for_findings(&mut kitchen, PROOF, |codes| codes.is_empty());
}

#[test]
fn an_open_skill_follows_its_files_and_siblings_with_no_watcher_and_no_workspace() {
    let mut kitchen = Kitchen::new();
    kitchen.client = Client::start();
    kitchen.result("hover", &with_body("Read [it](references/tips.md)."));
    wait_for_findings(&mut kitchen, BAKE, has("broken-reference"));
    kitchen.project.write(".claude/skills/bake/references/tips.md", "Wait.\n");
    wait_for_findings(&mut kitchen, BAKE, |codes| !codes.contains(&"broken-reference"));
    assert_eq!(kitchen.client.request("workspace/symbol", json!({"query": "kn"}))["result"][0]["name"], "knead");
    kitchen.project.write(KNEAD, format!("{HEAD}---\n"));
    wait_for_findings(&mut kitchen, BAKE, has("duplicate-name"));
}

#[test]
fn a_closed_skill_goes_back_to_its_saved_findings() {
    let mut kitchen = Kitchen::new();
    kitchen.project.write(BAKE, with_body("Read [it](gone.md)."));
    wait_for_findings(&mut kitchen, BAKE, has("broken-reference"));
    let uri = uri(&kitchen.project, BAKE);
    assert!(!codes(&kitchen.client.open(&uri, &with_body("Mended."))).contains(&"broken-reference"));
    kitchen.client.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    assert_eq!(kitchen.client.diagnostics(&uri, Value::Null), [] as [Value; 0]);
    assert!(codes(&kitchen.client.diagnostics(&uri, Value::Null)).contains(&"broken-reference"));
}

#[test]
fn settings_apply_without_a_restart() {
    let mut kitchen = Kitchen::new();
    let (uri, text) = (uri(&kitchen.project, BAKE), with_keys("model: sonnet"));
    let before = kitchen.client.open(&uri, &text);
    let configure = |kitchen: &mut Kitchen, options: Value| {
        kitchen.client.notify("workspace/didChangeConfiguration", json!({"settings": {"skillLsp": options}}));
    };
    configure(&mut kitchen, json!({"targets": ["claude-upload"], "allowLive": false}));
    kitchen.project.write(BAKE, &text);
    let expected = kitchen.project.findings(&format!("check --target claude-upload {BAKE}"));
    assert_ne!(codes(&before), crate::support::rules(&expected));
    assert_eq!(codes(&kitchen.client.diagnostics(&uri, json!(1))), crate::support::rules(&expected));
    crate::editor::assert_refused(&kitchen.client.command("draftEvalSet", json!([uri])), "Live commands are off");
    configure(&mut kitchen, json!({"targets": ["emacs"]}));
    let message = kitchen.client.wait(|message| message["method"] == "window/showMessage");
    assert!(message["params"]["message"].as_str().unwrap().contains("unknown variant `emacs`"));
}

#[test]
fn the_list_of_skills_has_the_command_lines_grades_the_buffers_and_the_budget() {
    let mut kitchen = Kitchen::new();
    let list =
        |kitchen: &mut Kitchen| kitchen.client.request("skill-lsp/skills", json!({}))["result"]["libraries"].take();
    let first = list(&mut kitchen);
    assert_eq!(each(&first[0]["skills"], "/score"), each(&kitchen.project.json("check .")["skills"], "/score"));
    assert_eq!(
        (&first[0]["label"], &first[0]["budgets"][0]["agent"]),
        (&json!(".claude/skills"), &json!("claude-code"))
    );

    for name in ["proof", "shape"] {
        let text = format!("---\nname: {name}\ndescription: {}\n---\n", "Rests dough. ".repeat(70));
        kitchen.project.write(&format!(".claude/skills/{name}/SKILL.md"), text);
    }
    let last = loop {
        kitchen.client.wait(|message| message["method"] == "skill-lsp/skillsChanged");
        match list(&mut kitchen) {
            now if now[0]["skills"][3]["losesDescriptionIn"] == json!(["claude-code"]) => break now,
            _ => {}
        }
    };
    assert_eq!(last[0]["skills"][2]["losesDescriptionIn"], json!([]));

    kitchen.client.open(&uri(&kitchen.project, BAKE), "# No frontmatter\n");
    let grade = kitchen.client.wait(|message| message["method"] == "skill-lsp/grade")["params"].take();
    assert_ne!(grade["score"], first[0]["skills"][0]["score"]);
    assert_eq!((&list(&mut kitchen)[0]["skills"][0]["score"], &grade["grade"]), (&grade["score"], &json!("F")));
}

#[test]
fn pickers_get_the_queries_and_the_revisions_and_either_can_be_compared_with() {
    let mut kitchen = Kitchen::new();
    let skill = json!({"uri": uri(&kitchen.project, BAKE)});
    let ask = |kitchen: &mut Kitchen, method: &str| kitchen.client.request(method, skill.clone())["result"].take();
    assert_eq!(
        (ask(&mut kitchen, "skill-lsp/queries"), ask(&mut kitchen, "skill-lsp/revisions")),
        (json!(null), json!([]))
    );

    let set = "[\n  {\"query\": \"Bake a loaf\", \"should_trigger\": true}\n]";
    kitchen.project.write(".claude/skills/bake/evals/triggers.json", format!("\u{feff}{set}"));
    let query = ask(&mut kitchen, "skill-lsp/queries")["queries"][0].take();
    assert_eq!((&query["query"], &query["shouldTrigger"]), (&json!("Bake a loaf"), &json!(true)));
    assert!(set[offset(set, &query["range"]["start"])..offset(set, &query["range"]["end"])].contains("Bake a loaf"));

    for arguments in ["init", "add .", "commit -m first", "commit --allow-empty -m elsewhere"] {
        git(kitchen.project.root(), arguments);
    }
    let revisions = ask(&mut kitchen, "skill-lsp/revisions");
    assert_eq!(each(&revisions, "/subject"), ["first"]);
    kitchen.project.write("old/bake/SKILL.md", with_body("An older way."));
    let mut compare = |options| kitchen.client.command("compareSkill", json!([skill["uri"], options]));
    let markdown = |reply: Value| reply["result"]["markdown"].as_str().unwrap().to_owned();
    assert!(markdown(compare(json!({"rev": revisions[0]["rev"]}))).contains("IDENTICAL"));
    let old = json!({"path": kitchen.project.path("old/bake")});
    assert!(markdown(compare(old)).contains("old/bake"));
    crate::editor::assert_refused(&compare(json!({"rev": "HEAD", "againstStandard": true})), "only one of");
}

#[test]
fn the_repositorys_settings_give_the_command_lines_findings_and_apply_as_they_change() {
    let mut kitchen = Kitchen::new();
    let text = with_body("Read [it](gone.md).");
    kitchen.project.write(BAKE, &text);
    kitchen.result("hover", &text);
    wait_for_findings(&mut kitchen, BAKE, has("broken-reference"));
    let settings = "[[overrides]]\npaths = [\"**/bake/**\"]\nrules = { broken-reference = \"off\" }\n";
    kitchen.project.write("skill-lsp.toml", settings);
    let expected = kitchen.project.findings(&format!("check {BAKE}"));
    assert!(!crate::support::rules(&expected).contains(&"broken-reference"));
    wait_for_findings(&mut kitchen, BAKE, |codes| codes == crate::support::rules(&expected));

    kitchen.project.write("skill-lsp.toml", "exclude = [\"**/knead/**\"]\n");
    wait_for_findings(&mut kitchen, BAKE, has("broken-reference"));
    let list = kitchen.client.request("workspace/diagnostic", json!({"previousResultIds": []}));
    assert_eq!(list["result"]["items"], json!([]));
    kitchen.project.write("skill-lsp.toml", "\nrulez = 1\n");
    kitchen.client.wait(|message| message["params"]["diagnostics"].to_string().contains("skill-lsp.toml:2:1"));
}

#[test]
fn a_file_outside_the_skill_that_it_names_is_followed_too() {
    let mut kitchen = Kitchen::new();
    kitchen.result("hover", &with_body("Read [it](../../flour.md)."));
    wait_for_findings(&mut kitchen, BAKE, has("broken-reference"));
    kitchen.project.write(".claude/flour.md", "Sift.\n");
    wait_for_findings(&mut kitchen, BAKE, |codes| !codes.contains(&"broken-reference"));
}
