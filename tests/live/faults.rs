//! A fault gives one clear line, and is never counted as a miss or a pass.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, column};

/// <https://github.com/anthropics/skills/issues/532>: access is checked before anything is spent.
#[test]
fn a_fault_that_every_call_would_meet_ends_the_run_at_the_control() {
    let cases = [
        ("stream:error-not-logged-in", "not logged in", 1),
        ("stream:error-401", "HTTP 401", 1),
        ("stream:error-unknown-model", "does not know the model `sonnet`", 1),
        ("stream:error-429", "HTTP 429", 2),
        ("stream:error-529", "529 Overloaded", 2),
        ("die", "137: out of memory", 2),
        ("mute", "stops before the result", 2),
    ];
    for (act, cause, calls) in cases {
        let sandbox = Sandbox::new("Does p0", 3, json!({"probes": {"": [act]}}));
        sandbox.eval("").assert_refused(2, cause);
        assert_eq!(sandbox.calls().len(), calls, "{act}");
        sandbox.optimize("").assert_refused(1, cause);
        sandbox.assert_nothing_is_left();
    }
}

#[test]
fn a_missing_program_is_named() {
    let sandbox = Sandbox::new("Does p0", 3, json!({}));
    std::fs::remove_file(sandbox.fake()).unwrap();
    sandbox.eval("").assert_refused(2, "claude CLI not found");
    sandbox.optimize("--dry-run").assert_refused(1, "claude CLI not found");
}

#[test]
fn a_login_that_expires_during_the_run_ends_the_calls_under_way() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"probes": {"p0": ["hang"], "n0": ["stream:error-401"]}}));
    sandbox.eval("").assert_refused(2, "HTTP 401");
}

#[test]
fn a_passing_rate_limit_is_waited_out() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"probes": {"p0": ["stream:error-429", "fire"]}}));
    let run = sandbox.eval("");
    assert_eq!(column(&run.json(0)["queries"], "/models/sonnet/errors"), json!([0, 0]));
    assert_eq!(run.stderr.matches("HTTP 429").count(), 1, "{}", run.stderr);
}

/// <https://github.com/anthropics/claude-plugins-official/issues/5744>
#[test]
fn an_error_does_not_pass_a_negative_query_and_is_not_kept() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"probes": {"n0": ["die", "die", "say:Done."]}}));
    let run = sandbox.eval("--repeats 1");
    let query = &run.json(2)["queries"][1];
    assert_eq!([&query["score"], &query["triggered"], &query["pass"]], [&Value::Null; 3]);
    assert!(run.stderr.contains("out of memory"), "{}", run.stderr);
    sandbox.assert_nothing_is_left();
    assert_eq!(sandbox.eval("--repeats 1").json(0)["usage"]["calls"], 1);
}

/// <https://github.com/anthropics/claude-plugins-official/issues/4692>
#[test]
fn a_hang_is_unjudged_unless_the_skill_had_already_fired() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"probes": {"p0": ["fire-then-hang"], "n0": ["hang"]}}));
    let run = sandbox.eval("--repeats 1 --timeout 2");
    assert_eq!(column(&run.json(2)["queries"], "/triggered"), json!([true, null]));
    assert!(run.stderr.contains("no answer within 2 s"), "{}", run.stderr);
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_baseline_with_nothing_judged_is_a_failure() {
    let run = Sandbox::new("Does p0", 2, json!({"probes": {"Help": ["mute"]}})).optimize("--repeats 1");
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""));
    assert!(run.stderr.lines().last().unwrap().contains("no run of the baseline could be judged"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_child_or_project_and_the_next_run_resumes() {
    for signal in ["INT", "TERM", "HUP"] {
        let sandbox = Sandbox::new("Does p0", 1, json!({"probes": {"n0": ["hang", "say:Done."]}}));
        let child =
            sandbox.command("eval skills/pdf-tool --live --format json --repeats 1 --workers 1").spawn().unwrap();
        sandbox.wait_until_hanging();
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let report = Run::from(child.wait_with_output().unwrap()).json(130);
        assert_eq!(column(&report["queries"], "/triggered"), json!([true, null]));
        sandbox.assert_nothing_is_left();
        assert_eq!(sandbox.eval("--repeats 1").json(0)["usage"]["calls"], 1);
    }
}
