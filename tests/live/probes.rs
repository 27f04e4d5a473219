//! Probes are safe and fair. A link names the public report of the fault that a test guards against.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::sandbox::{Run, SET, SKILL, Sandbox, column, flag};

#[test]
fn a_live_eval_reports_each_query_in_order() {
    let sandbox = Sandbox::new("Does p0 n1", 2, json!({}));
    let report = sandbox.eval("").json(1);
    assert_eq!(report["source"], "live");
    assert_eq!(
        column(&report["queries"], "/query"),
        json!(["Help with p0", "Help with p1", "Help with n0", "Help with n1"])
    );
    assert_eq!(column(&report["queries"], "/score"), json!([1.0, 0.0, 0.0, 1.0]));
    assert_eq!(column(&report["queries"], "/triggered"), json!([true, false, false, true]));
    assert_eq!(column(&report["queries"], "/pass"), json!([true, false, true, false]));
    assert_eq!(report["summary"]["interval"], json!({"low": 0.15, "high": 0.85}));
    assert_eq!(sandbox.eval("--min-accuracy 0.5").code, Some(0));
    sandbox.assert_nothing_is_left();
}

/// <https://github.com/anthropics/skills/issues/1427>
#[test]
fn every_run_has_its_own_project_and_workers_do_not_change_the_result() {
    let [alone, together] = ["--workers 1", "--workers 16"].map(|flags| {
        let sandbox = Sandbox::new("Does p0 p1", 3, json!({}));
        let report = sandbox.eval(flags).json(1);
        let calls = sandbox.calls();
        assert_eq!(BTreeSet::from_iter(calls.iter().map(|call| call["folder"].as_str())).len(), calls.len());
        report["queries"].clone()
    });
    assert_eq!(alone, together);
}

/// <https://github.com/anthropics/skills/issues/1419>, <https://github.com/anthropics/claude-plugins-official/issues/3174>
/// and <https://github.com/kamp-us/phoenix/issues/5504>
#[test]
fn the_real_skill_is_staged_alone_under_its_real_name_after_a_control() {
    let sandbox = Sandbox::new("Does p0", 1, json!({}));
    sandbox.write("home/.claude/skills/pdf-tool/SKILL.md", "installed");
    sandbox.write("skills/other/SKILL.md", "---\nname: other\ndescription: Other work.\n---\n");
    sandbox.eval("").json(0);
    let calls = sandbox.calls();
    assert!(calls[0]["query"].as_str().unwrap().starts_with("Use the pdf-tool skill"));
    for call in calls {
        let files: Vec<_> = call["files"].as_object().unwrap().keys().collect();
        assert_eq!(files, [".claude/settings.json", ".claude/skills/pdf-tool/SKILL.md", ".git/HEAD"]);
        assert_eq!(call["files"][".claude/skills/pdf-tool/SKILL.md"], sandbox.read(SKILL));
        assert_eq!(flag(&call, "--setting-sources"), Some("project"));
    }
    assert_eq!(sandbox.read("home/.claude/skills/pdf-tool/SKILL.md"), "installed");

    sandbox.eval("--siblings").json(0);
    assert_eq!(
        sandbox.calls().last().unwrap()["files"][".claude/skills/other/SKILL.md"],
        sandbox.read("skills/other/SKILL.md")
    );
}

/// <https://github.com/kamp-us/phoenix/issues/5504>
#[test]
fn a_skill_missing_from_the_listing_stops_the_run() {
    let sandbox = Sandbox::new("Does p0", 2, json!({"listed": ["other"], "probes": {"": ["say:No."]}}));
    sandbox.eval("").assert_refused(2, "did not list `pdf-tool`");
    assert_eq!(sandbox.calls().len(), 1);
}

/// <https://github.com/anthropics/claude-plugins-official/issues/3174>
#[test]
fn a_skill_that_cannot_fire_is_not_scored() {
    let sandbox = Sandbox::new("Does p0", 2, json!({"probes": {"": ["say:No."]}}));
    sandbox.eval("").assert_refused(2, "even when asked for by name");
    assert_eq!(sandbox.calls().len(), 3);
}

#[test]
fn a_real_trigger_makes_up_for_a_refused_control_at_no_extra_cost() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"probes": {"pdf-tool": ["say:To do what?"]}}));
    assert_eq!(sandbox.eval("").json(0)["usage"]["calls"], 5);
}

/// <https://github.com/anthropics/claude-plugins-official/issues/2066> and
/// <https://github.com/anthropics/claude-plugins-official/issues/1357>
#[test]
fn every_block_of_the_first_reply_decides_the_outcome() {
    let fired = json!({"outcome": "this_skill", "skills": []});
    let cases = [
        ("stream:skill-call", fired.clone()),
        ("stream:thinking-text-skill", fired.clone()),
        ("stream:read-skill-md", fired.clone()),
        ("stream:parallel-other-and-skill", fired.clone()),
        ("stream:error-529-then-skill", fired.clone()),
        ("load:/pdf-tool", fired),
        ("load:always-on,pdf-tool", json!({"outcome": "this_skill", "skills": ["always-on"]})),
        ("load:pdf-tool-pro,x:pdf-tool", json!({"outcome": "other_skill", "skills": ["pdf-tool-pro", "x:pdf-tool"]})),
        ("stream:other-tool-then-skill", json!({"outcome": "other_tool", "tool": "Bash"})),
        ("stream:text-only", json!({"outcome": "answered"})),
        ("say:I could use pdf-tool.", json!({"outcome": "answered"})),
    ];
    let probes: Value =
        cases.iter().enumerate().map(|(index, (act, _))| (format!("case{index}."), json!([act]))).collect();
    let sandbox = Sandbox::new("Does it", 1, json!({"probes": probes}));
    let queries: String = (0..cases.len()).map(|index| format!(" --query case{index}.")).collect();
    let report = sandbox.eval(&format!("--repeats 1 {queries}")).json(0);
    assert_eq!(column(&report["queries"], "/models/sonnet/outcomes/0"), Value::from_iter(cases.map(|case| case.1)));
}

/// <https://github.com/anthropics/claude-plugins-official/issues/1431>
#[test]
fn a_query_is_sent_as_plain_text_in_any_language() {
    let queries = ["--help", "/context", "Read @notes.txt", "a \"b\"\n$(c)", "请帮我 填表"];
    let sandbox = Sandbox::new("处理 填表", 1, json!({}));
    sandbox.write(SET, &json!({"should_trigger": queries}).to_string());
    let report = sandbox.eval("--repeats 1 --workers 1").json(1);
    assert_eq!(column(&report["queries"], "/triggered"), json!([false, false, false, false, true]));
    assert_eq!(sandbox.calls().len(), 6);
    for (call, query) in sandbox.calls()[1..].iter().zip(queries) {
        let message: Value = serde_json::from_str(call["input"].as_str().unwrap()).unwrap();
        assert_eq!((&message["message"]["content"], &message["client_composed"]), (&json!(query), &json!(true)));
        assert!(!call["arguments"].as_array().unwrap().contains(&json!(query)));
    }
}

#[test]
fn nothing_may_run_and_only_the_login_is_taken_from_the_users_settings() {
    let sandbox = Sandbox::new("Does p0", 1, json!({}));
    let settings =
        json!({"env": {"ANTHROPIC_AUTH_TOKEN": "dummy"}, "apiKeyHelper": "echo dummy", "hooks": {}, "model": "x"});
    sandbox.write("home/.claude/settings.json", &format!("\u{feff}{settings}"));
    let mut command = sandbox.command("eval skills/pdf-tool --live --format json --disable-plugin a@b");
    Run::from(command.env("CLAUDECODE", "1").env("INHERITED", "yes").output().unwrap()).json(0);
    let call = &sandbox.calls()[0];
    assert_eq!(
        serde_json::from_str::<Value>(flag(call, "--settings").unwrap()).unwrap(),
        json!({"permissions": {"ask": ["*"]}, "enabledPlugins": {"a@b": false}, "disableAllHooks": true,
               "disableSkillShellExecution": true, "autoMemoryEnabled": false})
    );
    assert_eq!((flag(call, "--permission-mode"), flag(call, "--max-turns")), (Some("dontAsk"), Some("1")));
    assert_eq!(call["files"][".claude/settings.json"], r#"{"apiKeyHelper":"echo dummy"}"#);
    let variables = ["ANTHROPIC_AUTH_TOKEN", "INHERITED", "CLAUDECODE"].map(|name| call["environment"][name].as_str());
    assert_eq!(variables, [Some("dummy"), Some("yes"), None]);
    assert!(!call["arguments"].to_string().contains("dummy"));
}

#[test]
fn a_query_passes_only_if_it_does_on_every_model() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"deaf_model": "haiku"}));
    let query = &sandbox.eval("--models sonnet,haiku,sonnet").json(1)["queries"][0];
    assert_eq!((&query["score"], &query["triggered"], &query["pass"]), (&json!(0.5), &json!(false), &json!(false)));
    assert_eq!((&query["models"]["sonnet"]["pass"], &query["models"]["haiku"]["pass"]), (&json!(true), &json!(false)));
}

#[test]
fn text_from_queries_and_models_stays_text_in_every_format() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"probes": {"<": ["load:<img src=x>\u{1b}[2J"]}}));
    sandbox.write(SET, &json!({"should_trigger": ["<script>|\n\u{1b}[2J"]}).to_string());
    for format in ["text", "markdown", "html"] {
        let output = sandbox.run(&format!("eval skills/pdf-tool --live --format {format}")).stdout;
        assert!(output.contains("another skill"), "{output}");
        assert!(format == "html" || !output.contains('\u{1b}'), "{output}");
        let markup = output.replace("\\<", "");
        assert!(format == "text" || !["<script", "<img"].iter().any(|tag| markup.contains(tag)), "{output}");
    }
}
