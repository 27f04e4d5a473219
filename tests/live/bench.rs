use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, column, flag};

pub const TASKS: &str = "skills/pdf-tool/evals/evals.json";
const ITERATION: &str = "skills/pdf-tool-workspace/iteration-1";

/// Runs with the skill fill the form, and those without it only talk. The grader passes a filled form.
pub fn sandbox(changes: Value) -> Sandbox {
    let verdict =
        |passed| format!("say:{}", json!({"expectations": [{"number": 1, "passed": passed, "evidence": "Seen."}]}));
    let mut script = json!({
        "listed": ["local:pdf-tool"],
        "with_skill": ["write:out/form.txt=FILLED"],
        "without_skill": ["say:I cannot."],
        "questions": {"FILLED": [verdict(true)], "": [verdict(false)]},
    });
    changes.as_object().unwrap().iter().for_each(|(key, value)| script[key] = value.clone());
    let sandbox = Sandbox::new("Fills forms.", 1, script);
    let task = |id| json!({"id": id, "prompt": format!("Fill form {id}"), "expectations": ["The form is complete"]});
    sandbox.write(TASKS, &json!({"evals": [task(1), task(2)]}).to_string());
    sandbox
}

fn bench(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(&format!("bench skills/pdf-tool --format json {flags}"))
}

fn saved(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{ITERATION}/{path}"))).unwrap()
}

#[test]
fn a_benchmark_is_reported_and_saved_in_skill_creators_layout() {
    let sandbox = sandbox(json!({}));
    assert_eq!(bench(&sandbox, "--dry-run").json(0)["estimated_claude_calls"], 24);
    assert_eq!((sandbox.calls().len(), sandbox.list("skills").len()), (0, 1));
    let report = bench(&sandbox, "").json(0);
    assert_eq!((sandbox.calls().len(), &saved(&sandbox, "benchmark.json")), (24, &report));
    assert_eq!(report["run_summary"]["delta"], json!({"pass_rate": "+1.00", "time_seconds": "+0.0", "tokens": "+0"}));
    assert_eq!(report["run_summary"]["with_skill"]["pass_rate"]["runs"], 6);
    assert_eq!(report["differences"]["pass_rate"]["interval"], json!({"low": 0.448, "high": 1.0}));
    assert_eq!(report["runs"][0]["result"]["tokens"], 105);
    assert_eq!(sandbox.list(ITERATION), ["benchmark.html", "benchmark.json", "benchmark.md", "eval-1", "eval-2"]);
    let outputs = sandbox.list(&format!("{ITERATION}/eval-2/with_skill/run-3/outputs"));
    assert_eq!(outputs, ["metrics.json", "out", "out__form.txt", "response.md"]);
    assert_eq!(saved(&sandbox, "eval-2/with_skill/eval_metadata.json")["prompt"], "Fill form 2");
    let grades = &saved(&sandbox, "eval-1/without_skill/run-1/grading.json")["expectations"];
    assert_eq!(grades, &json!([{"text": "The form is complete", "passed": false, "evidence": "Seen."}]));
    assert!(sandbox.questions().iter().all(|call| flag(call, "--tools") == Some("")));
    sandbox.assert_nothing_is_left();

    let reread = sandbox.run("bench --from skills/pdf-tool-workspace --format json").json(0);
    assert_eq!((&reread["run_summary"], &reread["runs"]), (&report["run_summary"], &report["runs"]));
    bench(&sandbox, "--runs 1 --task 2").json(0);
    assert_eq!(sandbox.list("skills/pdf-tool-workspace"), ["iteration-1", "iteration-2"]);
}

/// <https://github.com/anthropics/skills/issues/1383>
#[test]
fn every_layout_gives_the_candidate_minus_the_baseline_and_no_runs_give_no_delta() {
    for (prefix, suffix, key) in
        [("", "/run-1", "expectations"), ("", "", "assertion_results"), ("runs/", "/run-1", "expectations")]
    {
        let sandbox = sandbox(json!({}));
        let write = |configuration: &str, grading: Value| {
            sandbox.write(&format!("saved/{prefix}eval-a/{configuration}{suffix}/grading.json"), &grading.to_string());
        };
        write("with_skill", json!({key: [{"text": "t", "passed": true}], "execution_metrics": {"output_chars": 9}}));
        write("old_skill", json!("broken"));
        sandbox.run("bench --from saved").assert_refused(2, "no run with the old version completed");
        write("old_skill", json!({key: [{"text": "t", "passed": false}]}));
        let report = sandbox.run("bench --from saved --format json").json(0);
        assert_eq!(report["run_summary"]["delta"], json!({"pass_rate": "+1.00", "time_seconds": null, "tokens": null}));
        assert_eq!([&report["metadata"]["candidate"], &report["metadata"]["baseline"]], ["with_skill", "old_skill"]);
        let text = sandbox.run("bench --from saved").stdout;
        assert!(
            text.contains("within noise") && text.contains("Runs: 1 with the new version, 1 with the old"),
            "{text}"
        );
        sandbox.run("bench --from skills").assert_refused(2, "no runs in skills");
    }
}

/// <https://github.com/kamp-us/phoenix/issues/5504>
#[test]
fn the_skill_must_be_listed_and_the_answers_stay_behind() {
    let sandbox = sandbox(json!({"listed": ["another"]}));
    let prompt = "Fill in evals/files/blank.txt for me";
    let tasks = json!([{"prompt": prompt, "files": ["evals/files/blank.txt"], "assertions": ["SECRET: the name is in capitals"]}]);
    for path in [TASKS, "skills/pdf-tool/notes/old.json", "skills/pdf-tool/test-prompts.json"] {
        sandbox.write(path, &tasks.to_string());
    }
    for path in ["evals/files/blank.txt", "evals/files/solved.txt", "references/a.md", ".env", "w/iteration-1/a.md"] {
        sandbox.write(&format!("skills/pdf-tool/{path}"), "text");
    }
    let run = bench(&sandbox, "--workers 1");
    assert_eq!((run.code, &*run.stdout), (Some(2), ""));
    assert!(run.stderr.contains("did not list `pdf-tool`"), "{}", run.stderr);
    let call = &sandbox.calls()[0];
    let files: Vec<_> = call["files"].as_object().unwrap().keys().collect();
    let staged = |path| format!(".claude/local/skills/pdf-tool/{path}");
    assert_eq!(files, [&staged("SKILL.md"), &staged("references/a.md"), ".git/HEAD", "blank.txt"]);
    assert_eq!(
        call["query"],
        "/local:pdf-tool Fill in blank.txt for me\n\nInput files, in the working folder: blank.txt"
    );
    assert!(!call.to_string().contains("SECRET"));
}

#[test]
fn lost_runs_are_named_and_never_count_as_failures() {
    for (script, cause) in [
        (json!({"with_skill": ["die"]}), "no run with the skill completed"),
        (json!({"without_skill": ["mute"]}), "no run without the skill completed"),
        (
            json!({"questions": {"": ["say:Looks fine."]}}),
            "no run completed, so there is nothing to compare: the model's",
        ),
        (json!({"with_skill": ["stream:error-401"]}), "HTTP 401"),
    ] {
        let sandbox = sandbox(script);
        let run = bench(&sandbox, "--runs 1");
        assert_eq!((run.code, &*run.stdout), (Some(2), ""));
        assert!(run.stderr.lines().last().unwrap().contains(cause), "{}", run.stderr);
        assert!(!sandbox.list(ITERATION).contains(&"benchmark.json".to_owned()));
        sandbox.assert_nothing_is_left();
    }
    let sandbox = sandbox(json!({"with_skill": ["die", "die", "write:a=FILLED"]}));
    let report = bench(&sandbox, "--runs 1 --workers 1").json(0);
    assert_eq!(report["metadata"]["evals_run"], json!([2]));
    assert_eq!(report["run_summary"]["without_skill"]["pass_rate"]["runs"], 1);
    assert_eq!(column(&report["incomplete_runs"], "/eval_id"), json!([1]));
}

#[test]
fn the_baseline_can_be_a_git_revision_without_its_answers() {
    let sandbox = sandbox(json!({}));
    sandbox.write("skills/pdf-tool/old.md", "OLD");
    for arguments in ["init -q", "add skills", "-c user.name=a -c user.email=a@example.com commit -qm first"] {
        let mut git = std::process::Command::new("git");
        git.args(arguments.split(' ')).current_dir(sandbox.path("")).env("GIT_CONFIG_GLOBAL", sandbox.path("none"));
        assert!(git.status().unwrap().success());
    }
    std::fs::remove_file(sandbox.path("skills/pdf-tool/old.md")).unwrap();
    let run = |revision: &str| -> Run {
        let mut command =
            sandbox.command(&format!("bench skills/pdf-tool --format json --runs 1 --task 1 --rev {revision}"));
        command.env("PATH", std::env::var_os("PATH").unwrap()).output().unwrap().into()
    };
    run("nowhere").assert_refused(2, "nowhere");
    let report = run("HEAD").json(0);
    assert_eq!((&report["metadata"]["baseline"], &report["beyond_noise"]), (&json!("old_skill"), &json!(false)));
    let staged: Vec<_> = sandbox.calls().iter().map(|call| call["files"].to_string()).collect();
    assert_eq!(staged.iter().filter(|files| files.contains("OLD")).count(), 1);
    assert!(!staged.concat().contains("evals"));
}

/// The server can spawn both engines.
const _: () = {
    use skill_lsp::evals::claude::Runner;
    use skill_lsp::evals::{judges, tasks};
    fn is_sendable(_: impl Future + Send) {}
    let _ = |runner: &Runner, plan: &tasks::Plan| is_sendable(tasks::benchmark(runner, plan));
    let _ = |runner: &Runner, review: &mut judges::Review| is_sendable(judges::review(runner, review));
};

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_runs_and_leaves_nothing_else() {
    let sandbox = sandbox(json!({"with_skill": ["write:a=FILLED", "hang"]}));
    let child = sandbox.command("bench skills/pdf-tool --format json --workers 1").spawn().unwrap();
    sandbox.wait_until_hanging();
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let report = Run::from(child.wait_with_output().unwrap()).json(130);
    assert_eq!((&report["metadata"]["evals_run"], &saved(&sandbox, "benchmark.json")), (&json!([1]), &report));
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_cap_leaves_graded_pairs() {
    let report = bench(&sandbox(json!({})), "--workers 2 --max-calls 8").json(2);
    assert_eq!(column(&report["runs"], "/eval_id"), json!([1, 1, 2, 2]));
    assert_eq!(report["notes"][0], "Stopped early: reached the cap of 8 calls.");
}

#[test]
fn a_judge_that_always_picks_the_first_result_favours_neither_side() {
    let marks =
        json!({"correctness": 5, "completeness": 4, "accuracy": 3, "organization": 2, "formatting": 2, "usability": 2});
    let sandbox = sandbox(json!({"questions": {"": [format!("say:{}", json!({"winner": "A", "A": marks}))]}}));
    sandbox.write(TASKS, r#"[{"prompt": "Fill it"}]"#);
    bench(&sandbox, "").assert_refused(2, "or pass --blind");
    let report = bench(&sandbox, "--blind --runs 4").json(0);
    assert_eq!(report["blind"], json!({"won": 2, "lost": 2, "tied": 0, "p_value": 1.0}));
    assert_eq!(report["run_summary"]["delta"]["pass_rate"], Value::Null);
    assert_eq!(saved(&sandbox, "eval-1/comparison-1.json")["rubric"]["A"]["overall_score"], 6.0);
    assert!(sandbox.questions().iter().all(|call| !call["input"].as_str().unwrap().contains("skill")));
}

#[test]
fn scripts_decide_what_they_can_and_a_pass_needs_evidence() {
    let sandbox = sandbox(json!({"questions": {"": [r#"say:{"expectations": [{"passed": true}]}"#]}}));
    let expectations = json!([
        {"type": "file_exists", "path": "./out/form.txt"}, {"type": "regex", "path": "out/form.txt", "pattern": "^FIL+ED$"},
        "It is neat", {"type": "not_contains", "value": "cannot"},
    ]);
    sandbox.write(
        TASKS,
        &format!("\u{feff}{:#}", json!([{"id": "a", "prompt": "Fill it", "assertions": expectations}]))
            .replace('\n', "\r\n"),
    );
    let runs = &bench(&sandbox, "--runs 1").json(0)["runs"];
    assert_eq!(column(&runs[0]["expectations"], "/passed"), json!([true, true, false, true]));
    assert_eq!(runs[1]["result"]["passed"], 0);
}

#[test]
fn bad_tasks_are_refused_before_any_call() {
    let sandbox = sandbox(json!({}));
    sandbox.write("skills/private.txt", "");
    let with = |files: Value| json!([{"prompt": "a", "expected_output": "b", "files": files}]).to_string();
    for (tasks, cause) in [
        ("{".to_owned(), "invalid JSON"),
        ("[]".to_owned(), "the list is empty"),
        (r#"[{"id": 1}]"#.to_owned(), "task 1: it has no `prompt`"),
        (r#"[{"id": 1, "prompt": "a"}, {"id": 1, "prompt": "b"}]"#.to_owned(), "two tasks have the id 1"),
        (r#"{"evals": [{"query": "a", "should_trigger": true}]}"#.to_owned(), "only trigger queries"),
        (r#"[{"prompt": "a", "assertions": [7]}]"#.to_owned(), "`assertions` item 0"),
        (with(json!(["gone.txt"])), "`gone.txt` does not exist"),
        (with(json!(["../private.txt"])), "outside the skill's folder"),
        (with(json!(["evals"])), "holds the expected answers"),
        (with(json!({"../a": ""})), "cannot be at `../a`"),
        (with(json!({".git/config": ""})), "cannot be at `.git/config`"),
    ] {
        sandbox.write(TASKS, &tasks);
        bench(&sandbox, "").assert_refused(2, cause);
    }
    sandbox.write(TASKS, &with(json!([])));
    bench(&sandbox, "--task 9").assert_refused(2, "no task has the id or name `9`");
    bench(&sandbox, "--baseline tmp").assert_refused(2, "no SKILL.md");
    bench(&sandbox, "--out skills/private.txt").assert_refused(2, "cannot write to");
    assert_eq!(sandbox.calls().len(), 0);
}

#[test]
fn a_models_text_stays_text() {
    let answer = json!({"expectations": [{"passed": false, "evidence": "<script>\u{1b}[2J|"}]});
    let sandbox = sandbox(json!({"questions": {"": [format!("say:{answer}")]}}));
    for (format, shown) in
        [("text", "<script>\u{fffd}[2J|"), ("markdown", "\\<script\\>"), ("html", "&#60;script&#62;")]
    {
        let report = sandbox.run(&format!("bench skills/pdf-tool --runs 1 --format {format}")).stdout;
        assert!(report.contains(shown) && report.contains("fails in both configurations"), "{report}");
    }
}
