//! The optimizer's loop, flags and stdout.

use serde_json::{Value, json};

use crate::sandbox::{SET, Sandbox, column, flag, proposal};

fn assert_has_keys(object: &Value, keys: &str) {
    for key in keys.split_whitespace() {
        assert!(object.get(key).is_some(), "no {key} in {object}");
    }
}

/// <https://github.com/anthropics/skills/issues/1383>: a difference names its sides, counts and interval.
#[test]
fn the_result_has_upstreams_keys_and_says_when_a_win_is_within_noise() {
    let better = "Does p0 p1 p2 p3 p4 p5 p6 p7 p9";
    let run = Sandbox::new("Does p7", 10, json!({"answers": [proposal(better)]})).optimize("");
    let report = run.json(0);
    let expected = json!({
        "skill": "pdf-tool", "skill_path": "skills/pdf-tool", "models": ["sonnet"],
        "improver": {"model": "opus", "effort": "high"}, "select_epsilon": 0.05, "holdout": 0.4, "seed": 42,
        "best_description": better, "final_description": better, "baseline_description": "Does p7",
        "original_description": "Does p7", "baseline_chars": 7, "best_chars": 31, "best_score": "7/8",
        "best_train_score": "12/12", "best_test_score": "7/8", "best_test_mean": 0.875, "best_test_min": 0.875,
        "train_size": 12, "test_size": 8, "estimated_claude_calls": 365, "iterations_run": 1,
        "exit_reason": "all_passed (iteration 2)", "improver_failed_iterations": [],
        "best_interval": {"low": 0.5291, "high": 0.9776},
        "best_against_baseline": {"gained": 2, "lost": 0, "p_value": 0.5, "within_noise": true},
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&report[key], value, "{key}");
    }
    assert_eq!(column(&report["history"], "/stage"), json!(["baseline", "iter1"]));
    assert_eq!(column(&report["history"][0]["test_results"], "/index"), json!([7, 3, 2, 8, 13, 15, 12, 14]));
    assert_has_keys(
        &report["history"][1],
        "iteration description rationale chars full_mean test_mean test_min is_best",
    );
    for side in ["train", "test"] {
        assert_has_keys(
            &report["history"][1],
            &"_passed _failed _total _unjudged _score".replace('_', &format!("{side}_")),
        );
    }
    assert_eq!(
        report["history"][0]["test_results"][0],
        json!({"index": 7, "query": "Help with p7", "should_trigger": true, "triggers": 2, "runs": 2, "errors": 0,
               "pass": true, "models": {"sonnet": {"triggers": 2, "runs": 2}}})
    );
    assert!(
        run.stderr.contains("within noise") && run.stderr.contains("1 held-out query still fails"),
        "{}",
        run.stderr
    );
}

#[test]
fn no_report_or_artifact_shows_a_secret() {
    let secret = concat!("ghp", "_R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO");
    for format in ["text", "markdown", "json", "html"] {
        let answers = [proposal(&format!("Does p0 p1 with {secret}"))];
        let sandbox = Sandbox::new(&format!("Does nothing with {secret}"), 2, json!({"answers": answers}));
        sandbox.write(SET, &sandbox.read(SET).replace("Help", secret));
        let run = sandbox.optimize(&format!("--holdout 0 --iterations 1 --verbose --out saved --format {format}"));
        assert!(run.stdout.contains("Does p0 p1 with"), "{}", run.stderr);
        let artifacts = sandbox.list("saved").into_iter().map(|name| sandbox.read(&format!("saved/{name}")));
        for text in artifacts.chain([run.stdout, run.stderr]) {
            assert!(!text.contains(&secret[4..12]), "{text}");
        }
    }
}

#[test]
fn held_out_queries_never_reach_the_improver() {
    let sandbox =
        Sandbox::new("Does n3", 10, json!({"answers": [proposal("Does nothing at all n0"), proposal("Does p7")]}));
    // A training query that repeats a held-out one.
    sandbox.write(SET, &sandbox.read(SET).replace("with p9", "with p8"));
    sandbox.optimize("--iterations 3 --exhaustive --repeats 1").json(0);
    let prompts: Vec<_> = sandbox.questions().iter().map(|call| call["input"].as_str().unwrap().to_owned()).collect();
    assert_eq!(prompts.len(), 3);
    for topic in ["p7", "p3", "p2", "p8", "n3", "n5", "n2", "n4"] {
        assert!(!prompts.concat().contains(&format!("Help with {topic}")), "{topic}");
    }
    for part in
        ["<current_description>Does p7<", "Fill the form.", "Help with p0", "Help with n0", "Does nothing at all"]
    {
        assert!(prompts[2].contains(part), "{part}");
    }
}

#[test]
fn skill_creators_flags_are_aliases() {
    let sandbox = Sandbox::new("Does it", 3, json!({"answers": [proposal("Does p0 p1")]}));
    let flags = "--model haiku --runs-per-query 1 --max-iterations 1 --num-workers 2 --trigger-threshold 1 --holdout 0 \
                 --improver-effort none --description p2 --verbose";
    let report = sandbox.optimize(flags).json(0);
    assert_eq!(column(&report["history"], "/train_score"), json!(["4/6", "5/6"]));
    assert_eq!(
        [&report["best_test_score"], &report["best_test_mean"], &report["history"][1]["test_passed"]],
        [&Value::Null; 3]
    );
    assert_eq!((&report["best_score"], &report["exit_reason"]), (&json!("5/6"), &json!("max_iterations (1)")));
    assert!(
        sandbox.calls().iter().all(|call| flag(call, "--model") == Some("haiku") && flag(call, "--effort").is_none())
    );
    assert_eq!(flag(&sandbox.questions()[0], "--tools"), Some(""));

    let plan =
        sandbox.optimize("--dry-run --model x --models a,b --improver-model c --test-frac 0.5 --seed -1").json(0);
    assert_eq!(
        (&plan["models"], &plan["improver_model"], &plan["test_size"]),
        (&json!(["a", "b"]), &json!("c"), &json!(4))
    );
    assert!(sandbox.run("optimize --version").stdout.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn bad_input_is_refused_in_upstreams_order() {
    let sandbox = Sandbox::new("Does it", 1, json!({}));
    std::fs::remove_file(sandbox.fake()).unwrap();
    let mut flags = vec![
        ("--skill-path nowhere", "No SKILL.md at"),
        ("--iterations -1", "--iterations must be between 0 and 50"),
        ("--eval-set nothing.json", "Invalid eval set: nothing.json"),
        ("--out a --results-dir b", "--out and --results-dir"),
        ("--holdout 0.4", "Invalid holdout split:"),
        ("", "claude CLI not found"),
    ];
    while let Some(&(_, cause)) = flags.first() {
        let run =
            sandbox.optimize(&flags.iter().fold("--holdout 0".to_owned(), |all, (flag, _)| format!("{all} {flag}")));
        run.assert_refused(1, cause);
        assert!(run.stderr.starts_with(cause), "{}", run.stderr);
        flags.remove(0);
    }
    for flags in ["--repeats 0", "--workers 0", "--threshold 2", "--select-epsilon NaN", "--models ,", "--nonsense"] {
        assert_eq!(sandbox.optimize(flags).code, Some(2), "{flags}");
    }
}

#[test]
fn a_bad_answer_is_retried_once_and_a_failed_round_is_recorded_without_its_text() {
    let long = proposal(&"SECRET ".repeat(9));
    let answers = ["say:SECRET".to_owned(), long.clone(), long.clone(), long, proposal("Does p0 p1")];
    let sandbox = Sandbox::new("Does p0", 2, json!({"answers": answers}));
    let run = sandbox.optimize("--holdout 0 --max-desc-chars 20 --out out");
    let report = run.json(0);
    let failed = &report["improver_failed_iterations"];
    assert_eq!((column(failed, "/iteration"), column(failed, "/attempt_count")), (json!([1]), json!([2])));
    assert_eq!(column(&failed[0]["errors"], "/kind"), json!(["invalid_output", "length_limit"]));
    assert_eq!((&report["iterations_run"], column(&report["history"], "/iteration")), (&json!(2), json!([0, 2])));
    assert!(!run.stdout.contains("SECRET") && !run.stderr.contains("SECRET"));
    let with_raw_text =
        sandbox.list("out").into_iter().filter(|name| sandbox.read(&format!("out/{name}")).contains("SECRET"));
    assert_eq!(Vec::from_iter(with_raw_text), ["iter1_improve.json", "iter1_improve_retry.json", "iter2_improve.json"]);
}

#[test]
fn an_improver_that_exits_with_an_error_is_fatal() {
    let run = Sandbox::new("Does p0", 2, json!({"answers": ["die"]})).optimize("--holdout 0");
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""));
    assert!(run.stderr.lines().last().unwrap().contains("the rewrite failed"), "{}", run.stderr);
}

/// <https://github.com/anthropics/claude-plugins-official/issues/4692>
#[test]
fn no_winner_is_named_when_nothing_triggers() {
    let sandbox = Sandbox::new("Does something else", 2, json!({"answers": (["A b c", "A b", "A"].map(proposal))}));
    let report = sandbox.optimize("--repeats 1").json(0);
    assert_eq!(report["best_description"], "Does something else");
    assert_eq!(report["exit_reason"], "nothing_triggered (iteration 4)");
}

#[test]
fn a_shorter_tie_is_not_called_a_gain() {
    let run = Sandbox::new("Does p0 well", 2, json!({"answers": [proposal("Does p0")]}))
        .optimize("--holdout 0 --iterations 1");
    assert_eq!(run.json(0)["history"][1]["reason"], "shorter, no measured gain");
    assert!(run.stderr.lines().any(|line| line.starts_with("Shorter, no measured gain")), "{}", run.stderr);
}
