use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

const PIECES: &[&str] = &[
    "",
    "I ",
    "\n",
    "\n\n",
    "---\n",
    "---",
    ": ",
    " #",
    "\"",
    "[",
    "`",
    "```\n",
    "## Inputs\n",
    "😀",
    "技",
    "é",
    "\u{2028}",
    "$1",
    "NEVER MUST ",
    "name: x\n",
    "  ",
    "\t",
    "[a](b.md)",
    "❌ a\n",
    "TODO: a",
];

#[test]
fn after_any_edits_the_diagnostics_equal_check_on_the_same_text() {
    let project = Project::with_skill(FLAWED);
    let uri = uri(&project, SKILL);
    let client = std::cell::RefCell::new(Client::start());
    let edits = prop::collection::vec(
        prop::collection::vec((any::<Index>(), any::<bool>(), 0..20_usize, select(PIECES)), 1..3),
        1..8,
    );
    let outcome = TestRunner::new(seeded(60)).run(&(edits, select(&["\n", "\r\n"][..])), |(batches, newline)| {
        let (mut client, mut text) = (client.borrow_mut(), FLAWED.replace('\n', newline));
        client.open(&uri, &text);
        for (version, batch) in (2..).zip(&batches) {
            let changes = batch.iter().map(|(place, is_near_top, length, piece)| {
                let snap = |at: usize| text[..text.floor_char_boundary(at)].trim_end_matches('\r').len();
                let start = snap(place.index(if *is_near_top { 220 } else { text.len() + 1 }));
                let (end, piece) = (snap(start + length), piece.replace('\n', newline));
                let change = json!({"range": {"start": position(&text, start), "end": position(&text, end)}, "text": piece});
                text.replace_range(start..end, &piece);
                change
            });
            client.change(&uri, version, changes.collect());
        }
        let published = client.diagnostics(&uri, json!(batches.len() + 1));
        let versions = client.unread.iter().filter_map(|message| message["params"]["version"].as_u64());
        prop_assert!(versions.is_sorted());
        client.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
        prop_assert!(client.diagnostics(&uri, Value::Null).is_empty());
        client.unread.clear();

        project.write(SKILL, &text);
        let in_utf16 = |place: &Value| {
            let [line, column] = ["line", "column"].map(|key| place[key].as_u64().unwrap() as usize - 1);
            let units: usize = text.split('\n').nth(line).unwrap().chars().take(column).map(char::len_utf16).sum();
            json!({"line": line, "character": units})
        };
        let expected = project.findings("check").into_iter().map(|finding| {
            let severity = ["error", "warning", "information", "hint"].iter().position(|name| finding["severity"] == *name).unwrap() + 1;
            let range = json!({"start": in_utf16(&finding["start"]), "end": in_utf16(&finding["end"])});
            json!({"range": range, "severity": severity, "code": finding["rule"], "source": "skill-lsp", "message": finding["message"]})
        });
        prop_assert_eq!(published, expected.collect::<Vec<_>>());
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn utf8_positions_are_used_when_the_client_offers_them() {
    let text = REPAIRED.replace("Writes release", "技😀 I write release");
    let project = Project::with_skill(&text);
    let mut client = Client::with(json!({"capabilities": {"general": {"positionEncodings": ["utf-8", "utf-16"]}}}));
    assert_eq!(client.capabilities["positionEncoding"], "utf-8");
    let range = client.open(&uri(&project, SKILL), &text)[0]["range"].clone();
    assert_eq!(range["start"], json!({"line": 2, "character": 22}));
    client.change(&uri(&project, SKILL), 2, json!([{"range": range, "text": "To"}]));
    assert_eq!(client.diagnostics(&uri(&project, SKILL), json!(2)), [Value::Null; 0]);
}

#[test]
fn the_file_name_decides_and_not_the_language() {
    let (project, mut client) = (Project::new(), Client::start());
    for other in ["README.md", "circuit.il"] {
        client.open_quietly(&uri(&project, other), "# No frontmatter\n");
        let symbols =
            client.request("textDocument/documentSymbol", json!({"textDocument": {"uri": uri(&project, other)}}));
        assert_eq!(symbols.get("result"), Some(&Value::Null));
    }
    let subagent = client.open(
        &uri(&project, ".claude/agents/a.md"),
        "---\nname: a\ntools: AskUserQuestion\n---\nWeigh the flour, salt and yeast.\n",
    );
    assert_eq!(codes(&subagent), ["missing-description", "unlabelled-tool-failure", "ungranted-tool"]);
    assert_eq!(client.unread, [Value::Null; 0]);
}

#[test]
fn an_encoding_that_the_editor_hides_is_reported_until_the_file_is_saved_again() {
    let (project, mut client) = (Project::with_skill(&format!("\u{feff}{REPAIRED}")), Client::start());
    let uri = uri(&project, SKILL);
    assert!(client.open(&uri, REPAIRED)[0]["message"].as_str().unwrap().contains("byte order mark"));
    let mut saved_as = |content: &[u8]| {
        project.write(SKILL, content);
        client.notify("textDocument/didSave", json!({"textDocument": {"uri": uri}}));
        client.diagnostics(&uri, json!(1))
    };
    assert!(saved_as(b"caf\xe9")[0]["message"].as_str().unwrap().contains("not UTF-8"));
    assert_eq!(saved_as(REPAIRED.as_bytes()), [Value::Null; 0]);
}

#[test]
fn one_file_may_have_two_uris() {
    let (project, mut client) = (Project::with_skill(FLAWED), Client::start());
    let plain = uri(&project, SKILL);
    let encoded = plain.replace("release-notes", "release%2Dnotes");
    client.open(&encoded, FLAWED);
    client.change(&plain, 2, json!([{"text": REPAIRED}]));
    assert_eq!(client.diagnostics(&encoded, json!(2)), [Value::Null; 0]);
}

#[test]
fn a_change_to_a_bundled_file_or_a_sibling_is_picked_up() {
    let (project, mut client) = (Project::with_skill(REPAIRED), Client::start());
    let skill = uri(&project, SKILL);
    client.open(&skill, REPAIRED);
    project.write("skills/release-notes/README.md", "");
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": skill}}));
    assert_eq!(codes(&client.diagnostics(&skill, json!(1))), ["stray-document"]);
    project.write("skills/notes/SKILL.md", REPAIRED.replace("name: release-notes", "name: notes"));
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": uri(&project, "skills/notes/SKILL.md"), "type": 1}]}),
    );
    assert_eq!(codes(&client.diagnostics(&skill, json!(1))), ["stray-document", "colliding-description"]);
}

#[test]
fn a_document_past_a_limit_says_so_and_recovers() {
    let (project, mut client) = (Project::with_skill(REPAIRED), Client::start());
    let uri = uri(&project, SKILL);
    let refused = client.open(&uri, &format!("---\na: {}\n---\n", "a".repeat(70_000)));
    assert_eq!(refused[0]["message"], "The frontmatter is over the 64 KiB limit, so it is not checked");
    client.change(&uri, 2, json!([{"text": REPAIRED}]));
    assert_eq!(client.diagnostics(&uri, json!(2)), [Value::Null; 0]);
}

#[test]
fn the_outline_and_folds_follow_edits() {
    let (project, mut client) = (Project::with_skill(REPAIRED), Client::start());
    let uri = uri(&project, SKILL);
    client.open(&uri, "---\nname: a\n---\n# A\n\nText\n");
    client.change(&uri, 2, json!([{"range": {"start": {"line": 6, "character": 0}, "end": {"line": 6, "character": 0}}, "text": "## B\nMore"}]));
    let symbols = client.request("textDocument/documentSymbol", json!({"textDocument": {"uri": uri}}))["result"].take();
    assert_eq!(
        [&symbols[0]["children"][0]["name"], &symbols[1]["name"], &symbols[1]["children"][0]["name"]],
        ["name", "A", "B"]
    );
    let folds = client.request("textDocument/foldingRange", json!({"textDocument": {"uri": uri}}))["result"].take();
    assert_eq!(
        folds,
        json!([{"startLine": 0, "endLine": 2}, {"startLine": 3, "endLine": 7}, {"startLine": 6, "endLine": 7}])
    );
}
