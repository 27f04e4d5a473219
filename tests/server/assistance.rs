use serde_json::json;

use crate::client::*;
use crate::kitchen::*;

#[test]
fn a_completion_writes_what_belongs_at_the_cursor() {
    let mut kitchen = Kitchen::new();
    let cases = [
        (with_keys("‸"), "license", "\nlicense: \n---"),
        (with_keys("allo‸"), "allowed-tools", "\nallowed-tools: \n"),
        (with_keys("mo‸dl: opus"), "model", "\nmodel: opus\n"),
        (format!("{HEAD}eff‸"), "effort", "\neffort: "),
        (with_keys("context:‸"), "fork", "context: fork\n"),
        (with_keys("user-invocable: f‸").replace('\n', "\r\n"), "false", "user-invocable: false\r\n"),
        (with_keys("allowed-tools: Read, Gr‸"), "Grep", "Read, Grep\n"),
        (with_keys("allowed-tools:\n  - Read\n  - ‸"), "Bash", "  - Bash\n"),
        (with_keys("metadata:\n  ‸"), "version", "  version: \n"),
        ("\u{feff}---\nname: ‸\n---\n".to_owned(), "bake", "name: bake\n"),
        (with_body("😀 Use ${CL‸}."), "${CLAUDE_SKILL_DIR}", "Use ${CLAUDE_SKILL_DIR}."),
        (with_keys("arguments: flour water") + "$‸", "$water", "\n$water"),
        (with_body("See [it](‸)."), "references/ovens.md", "[it](references/ovens.md)."),
        (with_body("`${CLAUDE_SKILL_DIR}/‸`"), "references/ovens.md", "DIR}/references/ovens.md`"),
        (with_body("See [it](#‸)."), "#bake", "[it](#bake)."),
        (with_body("First run /‸"), "/knead", "run /knead\n"),
    ];
    for (marked, label, expected) in cases {
        let items = kitchen.result("completion", &marked);
        let item = items.as_array().unwrap().iter().find(|item| item["label"] == label).expect(&marked);
        let after = applied(&marked.replace('‸', ""), &json!([item["textEdit"]]));
        assert!(after.contains(expected), "{after}");
    }
}

#[test]
fn nothing_is_offered_in_free_text_or_twice() {
    let mut kitchen = Kitchen::new();
    let keys =
        ["license: MIT ‸", "allowed-tools: Bash(git ‸", "model: opus ‸", "# a ‸", "when_to_use: a:‸"].map(with_keys);
    let bodies = ["and/‸", "Note:‸", "#‸", "a (‸", "https:/‸", "[a](/‸"].map(with_body);
    for marked in keys.into_iter().chain(bodies) {
        assert_eq!(kitchen.result("completion", &marked), json!([]), "{marked}");
    }
    assert!(!each(&kitchen.result("completion", &with_keys("‸")), "/label").contains(&&json!("name")));
}

#[test]
fn an_empty_file_offers_a_starter_of_each_type() {
    let mut kitchen = Kitchen::new();
    let items = kitchen.result("completion", "‸");
    assert_eq!(each(&items, "/label"), ["methodology skill", "generator skill", "auditor skill", "reference skill"]);
    for (text, label) in each(&items, "/textEdit/newText").into_iter().zip(each(&items, "/label")) {
        kitchen.project.write(BAKE, text.as_str().unwrap());
        let findings = kitchen.project.findings(&format!("check {BAKE}"));
        assert!(crate::support::rules(&findings).contains(&"unfilled-template"));
        let fill = |(index, part): (usize, &str)| match part.split_once(']').filter(|_| index > 0) {
            Some((_, rest)) => format!("rye sourdough loaves, batch {index}{rest}"),
            None => part.to_owned(),
        };
        kitchen.project.write(BAKE, text.as_str().unwrap().split("[TODO: ").enumerate().map(fill).collect::<String>());
        let rating = kitchen.project.run(&format!("rate {BAKE}")).stdout;
        let skill_type = label.as_str().unwrap().trim_end_matches(" skill");
        assert!(rating.contains(&format!("Type: {skill_type}")), "{label}: {rating}");
        assert!(!rating.contains("[missing-section]") && !rating.contains("error["), "{label}: {rating}");
    }
    let mut kitchen =
        Kitchen::with(json!({"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}}));
    let text = kitchen.result("completion", "gen‸\n")[1]["textEdit"]["newText"].to_string();
    assert!(text.contains("Generates ${1:[TODO: what]}. Use"), "{text}");
}

#[test]
fn a_hover_explains_what_is_under_the_cursor() {
    let mut kitchen = Kitchen::new();
    let cases = [
        (with_keys("allowed-‸tools: Read"), "allowed-tools", "Honoured by Claude Code; Codex"),
        (with_keys("context: f‸ork"), "fork", "Claude Code only"),
        (with_keys("allowed-tools: Read Ba‸sh(ls:*)"), "Bash(ls:*)", "Runs a shell command"),
        (
            with_keys("").replace("Bakes", "Ba‸kes"),
            "Bakes",
            "Claude Code and opencode as:\n\n```text\nbake: Bakes bread.",
        ),
        (with_keys("").replace("Bakes", "Ba‸kes"), "Bakes", "4% of the tightest common listing budget (53 of 1686"),
        (with_keys("disable-model-invocation: true").replace("Bakes", "‸Bakes"), "Bakes", "Not listed by Claude Code"),
        (with_keys("lic‸ence: MIT"), "licence", "`misspelt-key`: "),
        (with_body("Bake $ARG‸UMENTS[0]."), "$ARGUMENTS[0]", "the first argument"),
        (with_body("Run /kn‸ead."), "knead", "````text\nknead: Kneads <b>dough</b> ``` [x](command:y).\n````"),
        (with_body("[G‸as](references/ovens.md#gas--fan)"), "references/ovens.md#gas--fan", "text\n## Gas & fan\n"),
    ];
    for (marked, subject, expected) in cases {
        let hover = kitchen.result("hover", &marked);
        assert!(hover["contents"]["value"].as_str().is_some_and(|value| value.contains(expected)), "{marked}: {hover}");
        assert!(kitchen.at(&hover["range"]).starts_with(subject), "{marked}: {hover}");
    }
    assert!(kitchen.result("hover", &with_body("Pay $5 for pl‸ain flour.")).is_null());
}

#[test]
fn no_place_in_an_odd_file_makes_a_request_fail() {
    let mut kitchen = Kitchen::new();
    let body =
        "\u{feff}---\r\nname: 'é'\r\ntools :[技\r\n  - $\r\n---\r\n> - 技/knead $é [é](#é) `/` references/ovens.md#";
    for text in ["", "---", "---\nname:", body] {
        for at in (0..=text.len()).filter(|at| text.is_char_boundary(*at) && !text[..*at].ends_with('\r')) {
            let marked = format!("{}‸{}", &text[..at], &text[at..]);
            for method in ["completion", "hover", "definition", "prepareRename", "selectionRange"] {
                let reply = kitchen.ask(method, &marked, json!({"positions": [position(text, at)]}));
                assert!(reply["error"].is_null(), "{method} on {marked:?}");
            }
        }
    }
}
