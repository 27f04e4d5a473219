use serde_json::json;

use crate::client::*;
use crate::kitchen::*;

#[test]
fn a_selection_grows_from_the_word_to_the_file() {
    let (mut kitchen, text) = (Kitchen::new(), with_body("- Mix `rye flour` well. Rest.\n- Bake."));
    let positions = json!({"positions": [position(&text, text.find("ye").unwrap())]});
    let reply = kitchen.ask("selectionRange", &text, positions);
    let chain = std::iter::successors(Some(&reply["result"][0]), |selection| selection.get("parent"));
    let texts: Vec<_> = chain.map(|selection| kitchen.at(&selection["range"])).collect();
    let item = "- Mix `rye flour` well. Rest.";
    assert_eq!(texts[..6], ["rye", "`rye flour`", &item[2..23], &item[2..], item, &format!("{item}\n- Bake.")]);
    assert_eq!(texts.last().unwrap(), &text);
}

#[test]
fn links_lead_only_to_what_exists() {
    let mut kitchen = Kitchen::new();
    let body = "Read references/ovens.md, gone.md and ../knead/SKILL.md. Use `/knead` or the `knead` skill.\n\n\
        Not GET /knead, a/knead, /knead/x, /knead.md, /kneads, [a](/knead) or `knead`.\n\n```sh\nrm -r /knead\n```";
    let links = kitchen.result("documentLink", &with_body(body));
    let texts: Vec<_> = each(&links, "/range").into_iter().map(|range| kitchen.at(range)).collect();
    assert_eq!(texts, ["references/ovens.md", "../knead/SKILL.md", "knead", "knead"]);
    assert_eq!((kitchen.relative(&links[0]["target"]), kitchen.relative(&links[1]["target"])), (OVENS, KNEAD));
}

#[test]
fn definitions_are_files_headings_and_skills() {
    let mut kitchen = Kitchen::new();
    let cases = [
        ("Read refer‸ences/ovens.md.", OVENS, 0),
        ("[G‸as](references/ovens.md#gas--fan)", OVENS, 2),
        ("[U‸p](#bake)", BAKE, 5),
        ("[D‸own](#bake-1)\n\n## Bake", BAKE, 9),
        ("Run /‸knead.", KNEAD, 1),
    ];
    for (body, path, line) in cases {
        let found = kitchen.result("definition", &with_body(body));
        assert_eq!((kitchen.relative(&found["uri"]), &found["range"]["start"]["line"]), (path, &json!(line)), "{body}");
    }
    assert!(kitchen.result("definition", &with_body("[U‸p](#nowhere)")).is_null());
}

#[test]
fn workspace_symbols_follow_the_folders_and_the_disk() {
    let mut kitchen = Kitchen::new();
    let other = crate::support::Project::with_skill(crate::support::REPAIRED);
    let names = |client: &mut Client, query: &str| {
        json!(each(&client.request("workspace/symbol", json!({"query": query}))["result"], "/name"))
    };
    assert_eq!(names(&mut kitchen.client, ""), json!(["bake", "knead"]));
    kitchen.project.write(".claude/agents/cook.md", "---\nname: kind-cook\n---\n");
    let cook = uri(&kitchen.project, ".claude/agents/cook.md");
    kitchen.client.wait(|message| {
        message["params"]["uri"] == cook && message["params"]["diagnostics"][0]["code"] == "missing-description"
    });
    assert_eq!(names(&mut kitchen.client, "KND"), json!(["kind-cook", "knead"]));
    let folder = |project| json!([{"uri": uri(project, ""), "name": "a"}]);
    let event = json!({"event": {"added": folder(&other), "removed": folder(&kitchen.project)}});
    kitchen.client.notify("workspace/didChangeWorkspaceFolders", event);
    assert_eq!(names(&mut kitchen.client, ""), json!(["release-notes"]));
}

#[test]
fn references_come_from_the_unsaved_text_and_unopened_files() {
    let mut kitchen = Kitchen::new();
    kitchen.project.write(OVENS, "Run /knead first.\n");
    for (with_declaration, expected) in [(true, &[KNEAD, BAKE, OVENS][..]), (false, &[BAKE, OVENS])] {
        let context = json!({"context": {"includeDeclaration": with_declaration}});
        let found = kitchen.ask("references", &with_body("Run /kn‸ead."), context)["result"].take();
        assert_eq!(each(&found, "/uri").into_iter().map(|uri| kitchen.relative(uri)).collect::<Vec<_>>(), expected);
    }
}
