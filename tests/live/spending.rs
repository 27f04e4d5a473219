//! The same answer for fewer calls.

use serde_json::{Value, json};

use crate::sandbox::{SET, SKILL, Sandbox, column, proposal};

/// Twenty queries, and five rewrites of which the second and the fourth win.
fn five_rewrites() -> Sandbox {
    let rewrites = ["Does p7 p0 p1", "Does p7 p3 p0", "Does p7 p8 n3 p0", "Does p7 p3 p2 p0", "Does p3 p2 p8 p0 p1"];
    Sandbox::new("Does p7", 10, json!({"answers": rewrites.map(proposal)}))
}

#[test]
fn the_winner_is_the_exhaustive_one_for_at_most_half_the_calls() {
    let [(frugal, calls), (exhaustive, all_calls)] = ["", "--exhaustive"].map(|flags| {
        let sandbox = five_rewrites();
        (sandbox.optimize(flags).json(0), sandbox.calls().len())
    });
    assert_eq!((calls, all_calls), (164, 366));
    assert_eq!(frugal["usage"]["calls"], calls);
    assert_eq!(frugal["best_description"], "Does p7 p3 p2 p0");
    for key in ["best_description", "best_score", "best_train_score", "exit_reason", "estimated_claude_calls"] {
        assert_eq!(frugal[key], exhaustive[key]);
    }
    assert_eq!(column(&frugal["history"], "/pruned"), json!([false, true, false, true, false, true]));
    assert_eq!(column(&exhaustive["history"], "/pruned"), json!(vec![false; 6]));
    let pruned = &frugal["history"][1];
    assert_eq!(
        [&pruned["full_mean"], &pruned["test_mean"], &pruned["train_score"], &pruned["train_passed"]],
        [&Value::Null; 4]
    );
}

#[test]
fn a_third_run_is_made_only_when_two_disagree() {
    let sandbox = Sandbox::new("Does it", 1, json!({"probes": {"p0": ["say:No.", "fire"]}}));
    let report = sandbox.eval("").json(0);
    assert_eq!(column(&report["queries"], "/models/sonnet/runs"), json!([3, 2]));
    assert_eq!(
        report["usage"],
        json!({"calls": 6, "reused_results": 0, "input_tokens": 600, "output_tokens": 30, "cost_usd": 1.5})
    );
}

#[test]
fn results_are_kept_by_content_model_and_version() {
    let sandbox = Sandbox::new("Does p0", 1, json!({}));
    let calls = |flags| sandbox.eval(flags).json(0)["usage"]["calls"].clone();
    assert_eq!(
        [calls(""), calls(""), calls("--exhaustive"), calls("--no-cache"), calls("--model opus")],
        [5, 0, 2, 5, 5]
    );
    sandbox.write(SET, &sandbox.read(SET).replace("n0", "n9"));
    assert_eq!(calls(""), 2);
    sandbox.write(SKILL, &sandbox.read(SKILL).replace("Does", "Handles"));
    assert_eq!(calls(""), 5);
    sandbox.write("bin/script.json", r#"{"version": "2.0.0"}"#);
    assert_eq!(calls(""), 5);
    for entry in
        walkdir::WalkDir::new(sandbox.path("home")).into_iter().flatten().filter(|entry| entry.path().is_file())
    {
        std::fs::write(entry.path(), "{\"outc").unwrap();
    }
    assert_eq!([calls(""), calls("")], [5, 0]);
}

#[test]
fn a_cap_stops_with_the_results_so_far_and_later_runs_pay_nothing_twice() {
    let sandbox = five_rewrites();
    let capped = sandbox.optimize("--max-calls 100").json(0);
    assert_eq!(
        (&capped["exit_reason"], &capped["best_description"]),
        (&json!("max_calls (100)"), &json!("Does p7 p3 p0"))
    );
    assert_eq!(sandbox.calls().len(), 100);
    let finished = sandbox.optimize("").json(0);
    assert_eq!(sandbox.calls().len(), 164);
    assert_eq!(sandbox.optimize("").json(0)["history"], finished["history"]);
    assert_eq!(sandbox.calls().len(), 164);
}

#[test]
fn a_candidate_cut_short_by_a_cap_does_not_win() {
    let sandbox = Sandbox::new("Does p7", 10, json!({"answers": [proposal("Does p7 p3 p2 p8")]}));
    let report = sandbox.optimize("--max-calls 50").json(0);
    assert_eq!(column(&report["history"], "/is_best"), json!([true, false]));
}

#[test]
fn a_cost_cap_allows_for_the_calls_under_way() {
    let run = Sandbox::new("Does p0", 10, json!({})).eval("--max-cost 1.25");
    let report = run.json(2);
    assert_eq!((&report["usage"]["cost_usd"], &report["summary"]["unjudged"]), (&json!(1.25), &json!(18)));
    assert!(run.stderr.contains("cost cap of $1.25"), "{}", run.stderr);
}

#[test]
fn a_dry_run_states_the_calls_and_makes_none() {
    let sandbox = five_rewrites();
    assert_eq!(
        sandbox.optimize("--dry-run --out out").json(0),
        json!({"dry_run": true, "skill": "pdf-tool", "queries": 20, "train_size": 12, "test_size": 8, "holdout": 0.4,
               "seed": 42, "models": ["sonnet"], "improver_model": "opus", "improver_effort": "high", "repeats": 3,
               "iterations": 5, "threshold": 0.5, "estimated_eval_calls": 360, "estimated_improver_calls": 5,
               "estimated_claude_calls": 365})
    );
    assert_eq!(sandbox.eval("--dry-run").json(0)["estimated_claude_calls"], 61);
    assert_eq!(sandbox.list(""), ["bin", "skills", "tmp"]);
    assert!(sandbox.list("tmp").is_empty() && sandbox.calls().is_empty());
}
