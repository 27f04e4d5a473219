use serde_json::json;

use crate::client::*;
use crate::kitchen::*;

/// Saves the text, renames what is at its mark, and applies the edit as an editor would.
fn rename(kitchen: &mut Kitchen, marked: &str, name: &str) {
    kitchen.project.write(BAKE, marked.replace('‸', ""));
    let reply = kitchen.ask("rename", marked, json!({"newName": name}));
    for change in reply["result"]["documentChanges"].as_array().unwrap_or_else(|| panic!("{reply}")) {
        if change["kind"] == "rename" {
            assert_eq!(change["options"]["overwrite"], false);
            let [from, to] = ["oldUri", "newUri"].map(|key| kitchen.project.path(kitchen.relative(&change[key])));
            std::fs::rename(from, to).unwrap();
        } else {
            let path = kitchen.relative(&change["textDocument"]["uri"]);
            let text = kitchen.project.read(path);
            kitchen.project.write(path, applied(text.trim_start_matches('\u{feff}'), &change["edits"]));
        }
    }
}

/// `§` stands for the name wherever it must change.
#[test]
fn a_skill_is_renamed_with_its_folder_and_mentions() {
    let mut kitchen = Kitchen::new();
    let sibling = "---\r\nname: knead\r\ndescription: Use before /§.\r\n---\r\n😀 `/§ now`, the `§` skill, \
        [a](../§/references/ovens.md), .claude/skills/§/SKILL.md, ${CLAUDE_SKILL_DIR}/../§/.\r\n\
        Not bake, `bake`, /bake-off, POST /bake, src/bake/a.py, ~/.claude/skills/bake/, https://a.example/skills/bake/.\r\n";
    let files = [
        (KNEAD, sibling),
        (".claude/skills/knead/notes/a.md", "/§ and ../../§/SKILL.md\n"),
        (".claude/agents/cook.md", "---\nname: cook\nskills: [knead, §]\n---\n"),
        ("other/skills/mix/SKILL.md", "Another library's /bake.\n"),
    ];
    files.iter().for_each(|(path, text)| kitchen.project.write(path, text.replace('§', "bake")));
    rename(&mut kitchen, &with_body("Call /bake.").replacen("bake", "ba‸ke", 1), "bake-bread");
    for (path, text) in files {
        assert_eq!(kitchen.project.read(path), text.replace('§', "bake-bread"));
    }
    let renamed = kitchen.project.read(".claude/skills/bake-bread/SKILL.md");
    assert_eq!(renamed, with_body("Call /bake.").replace("bake", "bake-bread"));
}

#[test]
fn a_sibling_is_renamed_from_its_mention() {
    let mut kitchen = Kitchen::new();
    rename(&mut kitchen, &with_body("Run /kn‸ead."), "fold");
    assert_eq!(kitchen.project.read(BAKE), with_body("Run /fold."));
    assert!(kitchen.project.read(".claude/skills/fold/SKILL.md").starts_with("---\nname: fold\n"));
}

#[test]
fn a_bundled_file_is_renamed_with_its_mentions() {
    let mut kitchen = Kitchen::new();
    let body =
        "[§](./references/§#gas), `${CLAUDE_SKILL_DIR}/references/‸§`, [b][c], not docs/ovens.md.\n\n[c]: references/§";
    let files = [
        (".claude/skills/bake/references/tins.md", "[a](§) and references/§\n"),
        (KNEAD, "../bake/references/§, not references/ovens.md\n"),
    ];
    files.iter().for_each(|(path, text)| kitchen.project.write(path, text.replace('§', "ovens.md")));
    let marked = with_body(&body.replace('§', "ovens.md"));
    let range = kitchen.result("prepareRename", &marked);
    assert_eq!(kitchen.at(&range), "ovens.md");
    rename(&mut kitchen, &marked, "stoves.md");
    assert_eq!(kitchen.project.read(BAKE), with_body(&body.replace('§', "stoves.md").replace('‸', "")));
    for (path, text) in files {
        assert_eq!(kitchen.project.read(path), text.replace('§', "stoves.md"));
    }
    assert!(kitchen.project.path(".claude/skills/bake/references/stoves.md").exists());
}

#[test]
fn an_invalid_or_taken_name_is_refused() {
    let mut kitchen = Kitchen::new();
    kitchen.project.write(".claude/skills/old/SKILL.md", "---\nname: proof\n---\n");
    kitchen.project.write(".claude/skills/bake/references/tins.md", "");
    let (skill, file) = (with_body("").replacen("bake", "‸bake", 1), with_body("references/‸ovens.md"));
    let cases = [
        (&skill, "Bake", "has capitals"),
        (&skill, "../x", "characters other than"),
        (&skill, " ", "empty"),
        (&skill, "old", "is taken"),
        (&skill, "proof", "is taken"),
        (&file, "tins.md", "is taken"),
        (&file, "../a.md", "keeps it in its folder"),
        (&file, "..", "inner dots"),
        (&file, "skill.md", "another skill"),
        (&with_body("Pl‸ain."), "a", "Only a skill's name"),
    ];
    for (marked, name, reason) in cases {
        let reply = kitchen.ask("rename", marked, json!({"newName": name}));
        assert!(reply["error"]["message"].as_str().is_some_and(|text| text.contains(reason)), "{name}: {reply}");
    }
    let reply = Kitchen::with(json!({})).ask("rename", &skill, json!({"newName": "roast"}));
    assert!(reply["error"]["message"].as_str().unwrap().contains("cannot move files"));
}

#[test]
fn a_moved_file_is_noticed_without_a_watcher_or_a_save() {
    let mut kitchen = Kitchen::new();
    let (uri, text) = (uri(&kitchen.project, BAKE), with_body("Read [this](references/‸ovens.md)."));
    rename(&mut kitchen, &text, "stoves.md");
    kitchen.client.change(&uri, 2, json!([{"text": kitchen.project.read(BAKE)}]));
    while codes(&kitchen.client.diagnostics(&uri, json!(2))).contains(&"unmentioned-file") {}
    assert!(kitchen.result("documentLink", &kitchen.project.read(BAKE)).to_string().contains("stoves.md"));
}
