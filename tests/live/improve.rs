//! `improve`: the dry run, the gate and the ratchet.

use serde_json::{Value, json};

use crate::sandbox::{Run, SKILL, Sandbox, column};
use crate::workshop::*;

/// The verdict on one edit, which changes no commit unless it is kept.
#[track_caller]
fn assert_verdict(sandbox: &Sandbox, status: &str, reason: &str) -> Value {
    let mut report = improve(sandbox, "--yes --rounds 1").json(0);
    let round = report["rounds"][0].take();
    assert!(round["status"] == status && round["reason"].as_str().unwrap().contains(reason), "{round:#}");
    assert_eq!(branches(sandbox).len(), usize::from(status == "kept"));
    round
}

fn narrower_description() -> String {
    replace("forms p0 p1", "forms p0 GOOD. Use when asked to fill a form, sign a form, or flatten a form.")
}

#[test]
fn the_dry_run_proposes_patches_and_calls_and_writes_nothing() {
    let sandbox = workshop(&[], json!({}));
    sandbox.write("skills/pdf-tool/references/dates.md", "# Dates\n");
    sandbox.write(SKILL, &format!("{TEXT}\nFor dates, read [this](references/Dates.md).\n"));
    let before = checkout(&sandbox);
    let report = sandbox.run("improve skills/pdf-tool --format json").json(0);
    assert_eq!(
        (&report["mode"], &report["dry_run_ratio"], &report["after"]["out_of"]),
        (&json!("dry_run"), &json!(1.0), &json!(77))
    );
    assert_eq!(
        report["diagnosis"]["priorities"][0],
        json!({"id": "darwin.failure-modes", "edit": "add", "related": []})
    );
    let round = report["rounds"]
        .as_array()
        .unwrap()
        .iter()
        .find(|round| round["focus"] == json!(["darwin.resources"]))
        .unwrap();
    assert_eq!((&round["status"], &round["eval_mode"]), (&json!("proposed"), &json!("dry_run")));
    for format in ["text", "markdown", "html"] {
        let page = sandbox.run(&format!("improve skills/pdf-tool --format {format}")).stdout;
        assert!(
            page.contains("(dry run)") && page.contains("scores are unreliable") && page.contains("+For dates"),
            "{page}"
        );
    }
    assert_eq!((checkout(&sandbox), sandbox.calls().len(), sandbox.list(".git/skill-lsp").len()), (before, 0, 0));
    sandbox.write("tmp/patch", report["diff"].as_str().unwrap());
    git(&sandbox, "apply tmp/patch");
    assert!(sandbox.read(SKILL).contains("(references/dates.md)"));
}

#[test]
fn a_subagents_dry_run_keeps_within_the_bounds_and_leaves_blanks_to_the_author() {
    let sandbox = workshop(&[], json!({}));
    let rounds = |body: &str| {
        let keys = "name: reviewer\ndescription: Reviews code.\ntools: Read, AskUserQuestion";
        sandbox.write(".claude/agents/reviewer.md", &format!("---\n{keys}\n---\n{body}\n"));
        let report = sandbox.run("improve .claude/agents/reviewer.md --format json").json(0);
        assert!(!report["diff"].as_str().unwrap().contains("TODO") && report["change"] == "compatible", "{report:#}");
        column(&report["rounds"], "/focus/0")
    };
    assert_eq!(rounds(TEXT.split("---").last().unwrap()), json!(["darwin.failure-modes", "darwin.frontmatter"]));
    // The instruction to label failures would more than double this one.
    assert_eq!(rounds("Review the code that you are given."), json!(["darwin.frontmatter"]));

    sandbox.write(SKILL, &format!("{TEXT}\nSee [the list](references/absent.md).\n"));
    let suggestions = sandbox.run("improve skills/pdf-tool --format json").json(0)["suggestions"].take();
    let is_blank = |one: &Value| one["rule"] == "broken-reference" && one["patch"].as_str().unwrap().contains("[TODO");
    assert!(suggestions.as_array().unwrap().iter().any(is_blank), "{suggestions:#}");
    assert_eq!(sandbox.run("improve skills/pdf-tool --model haiku").code, Some(2));
}

#[test]
fn a_good_edit_is_committed_and_one_that_scores_higher_but_triggers_worse_is_not() {
    let sandbox = workshop(&[good("Dates"), narrower_description(), replace("keep their", "retain their")], json!({}));
    sandbox.write("notes.txt", "stashed");
    git(&sandbox, "stash -q -u");
    sandbox.write("notes.txt", "staged");
    git(&sandbox, "add notes.txt");
    sandbox.write("notes.txt", "changed");
    let (before, most_calls) =
        (checkout(&sandbox), improve(&sandbox, "--dry-run").json(0)["estimated_claude_calls"].take());

    let report = improve(&sandbox, "--yes --rounds 9").json(0);
    let rounds = &report["rounds"];
    assert_eq!(column(rounds, "/status"), json!(["kept", "rolled_back", "rolled_back"]), "{rounds:#}");
    assert!(rounds[1]["new_score"].as_f64() > rounds[1]["old_score"].as_f64());
    assert_eq!(rounds[1]["failed_tests"], json!(["No longer triggers: HIDDEN task on p1"]));
    assert_eq!(rounds[2]["reason"], "it scores the same, and a tie is no gain");
    let summary = ["exit_reason", "change", "dry_run_ratio", "judge_agreement"].map(|key| &report[key]);
    assert_eq!(json!(summary), json!(["plateau", "compatible", 0.0, {"agreed": 3, "judged": 3}]));
    assert_eq!((&report["after"]["out_of"], &report["regression"]["after"]), (&json!(100), &json!([3, 3])));
    assert!(sandbox.calls().len() as u64 <= most_calls.as_u64().unwrap());

    let branch = report["branch"].as_str().unwrap();
    assert!(branch.starts_with("optimize/pdf-tool-2") && branches(&sandbox) == [branch]);
    assert_eq!(git(&sandbox, &format!("diff --numstat main {branch}")), format!("1\t0\t{SKILL}\n"));
    assert_eq!(git(&sandbox, &format!("log --format=%h main..{branch}")).trim(), rounds[0]["commit"]);
    assert_eq!((checkout(&sandbox), git(&sandbox, "worktree list").lines().count()), (before, 1));
    assert!(
        sandbox
            .read(LOG)
            .starts_with("timestamp\tcommit\tskill\told_score\tnew_score\tstatus\tdimension\tnote\teval_mode\t")
    );
    assert_eq!(logged(&sandbox, 5), ["baseline", "keep", "revert", "revert"]);
    sandbox.assert_nothing_is_left();
}

#[test]
fn the_editor_sees_no_test_and_the_judges_see_both_orders() {
    let sandbox = workshop(&[narrower_description(), good("Dates")], json!({}));
    let prompts = json!([{"id": "HIDDEN name", "prompt": "HIDDEN task on p1", "expected": "HIDDEN form"}]);
    sandbox.write("skills/pdf-tool/test-prompts.json", &prompts.to_string());
    sandbox.write("skills/pdf-tool/queries.json", r#"[{"query": "HIDDEN query on p0", "should_trigger": true}]"#);
    let report = improve(&sandbox, "--yes --rounds 2").json(0);
    assert_eq!(column(&report["rounds"], "/status"), json!(["rolled_back", "kept"]));
    assert!(sandbox.calls().iter().any(|call| call["query"] == "HIDDEN query on p0"));
    assert_eq!(prompts_with(&sandbox, "Write test prompts").len(), 0);
    let (editors, judges) = (prompts_with(&sandbox, EDITOR), prompts_with(&sandbox, "You are judging"));
    assert!(editors[1].contains("Rejected because it triggers worse"));
    assert!(editors.iter().chain(&judges).all(|prompt| !prompt.contains("HIDDEN")));
    let is_new_first = |prompt: &String| prompt.find("GOOD") < prompt.find("<version-B");
    assert_eq!(judges.len(), 3 + 2 + 2);
    assert_ne!(is_new_first(&judges[5]), is_new_first(&judges[6]));
}

#[test]
fn a_later_run_reuses_the_prompts_and_remembers_what_was_rejected() {
    let same_edit = replace("p1", "GOOD. Use when asked to fill a form, sign a form, or flatten a form.");
    let sandbox = workshop(&[narrower_description(), same_edit], json!({}));
    assert_verdict(&sandbox, "rolled_back", "triggers worse");
    assert_verdict(&sandbox, "refused", "the same edit was rejected before: it triggers worse");
    assert_eq!(prompts_with(&sandbox, "Write test prompts").len(), 1);
}

#[test]
fn live_results_veto_a_higher_score() {
    let worse = || [replace("Dates follow", "GOOD dates follow")];
    let sandbox = workshop(&worse(), json!({BLIND: ["choose:Dates"]}));
    assert_verdict(&sandbox, "rolled_back", "worse than the previous version's: won 0, lost 3");
    assert_verdict(
        &workshop(&worse(), json!({BLIND: ["choose:nothing"]})),
        "rolled_back",
        "no better than with no skill",
    );

    let tasks = json!([{"prompt": "Fill it p0", "checks": [{"type": "contains", "value": "Dates"}]}]).to_string();
    for (file, reason) in
        [("test-prompts.json", "1 held-out check"), ("evals/evals.json", "1 check of the regression evals")]
    {
        let sandbox = workshop(&worse(), json!({}));
        sandbox.write(&format!("skills/pdf-tool/{file}"), &tasks);
        assert_eq!(
            assert_verdict(&sandbox, "rolled_back", reason)["failed_tests"],
            json!(["Task 1: The output matches `Dates`"])
        );
    }
}

#[test]
fn a_regression_that_shows_only_at_the_end_fails_the_run() {
    let sandbox = workshop(&[good("Dates")], json!({"with_skill": ["recite", "recite", "say:name: Nothing."]}));
    let tasks = json!([{"prompt": "Fill it p0", "checks": [{"type": "contains", "value": "Dates"}]}]);
    sandbox.write("skills/pdf-tool/test-prompts.json", &tasks.to_string());
    let report = improve(&sandbox, "--yes --rounds 1").json(1);
    assert_eq!((&report["kept"], &report["regression"]["after"]), (&json!(1), &json!([0, 1])));
}

#[test]
fn judges_who_disagree_get_a_third_then_the_runs_and_then_a_person() {
    let edit = || [replace("Dates follow", "GOOD dates follow")];
    let sandbox = workshop(&edit(), json!({PAIR: ["score:GOOD", "score:Dates", "score:GOOD"]}));
    assert_eq!(assert_verdict(&sandbox, "kept", "two judges agree")["judge_deltas"].as_array().unwrap().len(), 3);

    let split = json!(["score:GOOD", "score:Dates", "score:nothing"]);
    let sandbox = workshop(&edit(), json!({PAIR: split}));
    let round = assert_verdict(&sandbox, "untrusted", "the judges disagree, and the runs do not settle it");
    assert!(round["diff"].as_str().unwrap().contains("+GOOD dates"));
    assert_eq!(logged(&sandbox, 5), ["baseline", "error"]);

    // The original only ties with no skill, so there is room in dimension 8.
    let sandbox = workshop(&edit(), json!({PAIR: split, BLIND: ["choose:GOOD"]}));
    assert_verdict(&sandbox, "kept", "the judges disagree, and the runs settle it");
}

#[test]
fn without_real_runs_edits_are_recommended_and_not_applied() {
    let sandbox = workshop(&[good("Dates")], json!({"with_skill": ["mute"]}));
    let report = improve(&sandbox, "--yes --rounds 1").json(0);
    assert_eq!((&report["rounds"][0]["status"], &report["dry_run_ratio"]), (&json!("untrusted"), &json!(1.0)));
    assert_eq!(report["warnings"][0], "2 of 2 evaluations had no real run, so the scores are unreliable.");
    assert_eq!((branches(&sandbox).len(), logged(&sandbox, 8)), (0, vec!["dry_run".to_owned(); 2]));
}

#[test]
fn with_no_terminal_and_no_consent_it_only_proposes() {
    let wider = replace("p0 p1", "p0 p1 GOOD invoices");
    let sandbox = workshop(&[wider], json!({}));
    let before = checkout(&sandbox);
    let run: Run = improve(&sandbox, "--rounds 1");
    let report = run.json(0);
    assert_eq!(
        json!([report["mode"], report["rounds"][0]["status"], report["change"]]),
        json!(["propose", "proposed", "breaking"])
    );
    assert!(
        run.stderr.contains("edits are only proposed") && report["diff"].as_str().unwrap().contains("+description")
    );
    assert_eq!((checkout(&sandbox), branches(&sandbox).len(), sandbox.list(".git/skill-lsp").len()), (before, 0, 0));
}

#[test]
fn a_neutrality_hit_takes_the_first_round() {
    let sandbox = workshop(&[replace("in Claude Code", "in your agent")], json!({}));
    sandbox.write(SKILL, &format!("{TEXT}\nRun this in Claude Code.\n"));
    commit(&sandbox);
    assert_eq!(assert_verdict(&sandbox, "kept", "runtime_warn=0, down from 1")["focus"], json!(["neutrality"]));
    assert_eq!(logged(&sandbox, 7)[0], "runtime_warn=1");
}

#[test]
fn a_full_rewrite_needs_low_scores_and_its_own_consent() {
    let rewrite = [edits(
        json!([{"op": "rewrite", "content": "---\nname: pdf-tool\ndescription: Fills forms p0 p1\n---\n\n# Forms\n\nRead the form, fill each of its fields from the GOOD answers that the user gives, and save a copy beside it.\n"}]),
    )];
    // With no skill the result is better, until the skill is GOOD twice.
    let poor = json!({"without_skill": ["say:GOOD"], "with_skill": ["recite", "recite", "recite", "say:GOOD GOOD"], BLIND: ["choose:GOOD"]});
    assert_verdict(&workshop(&rewrite, poor.clone()), "refused", "rewrites the whole file, which needs consent");
    for (script, focus, status) in [(json!({}), "darwin.specificity", "refused"), (poor, "rewrite", "kept")] {
        let report = improve(&workshop(&rewrite, script), "--yes --rounds 1 --allow-rewrite").json(0);
        assert_eq!(
            json!([report["rounds"][0]["focus"][0], report["rounds"][0]["status"]]),
            json!([focus, status]),
            "{:#}",
            report["rounds"]
        );
    }
}

#[test]
fn a_models_text_stays_text_in_the_log_the_terminal_and_html() {
    let content = "GOOD\t<script>alert(1)</script>";
    let answer = json!({"rationale": "=1+1\t\u{1b}[2J<b>", "edits": [{"op": "append", "content": content}]});
    for format in ["text", "html"] {
        let sandbox = workshop(&[format!("say:{answer}")], json!({}));
        let arguments = live("--yes --rounds 1").replace("json", format);
        let run: Run = command(&sandbox, &arguments).output().unwrap().into();
        assert!(
            run.stdout.contains("alert(1)") && !(run.stdout.clone() + &run.stderr).contains('\u{1b}'),
            "{}",
            run.stdout
        );
        assert!(format == "text" || !run.stdout.contains("<script>alert") && !run.stdout.contains("<b>"));
        assert!(sandbox.read(LOG).lines().all(|line| line.split('\t').count() == 12));
        assert_eq!(serde_json::from_str::<Value>(&logged(&sandbox, 11)[1]).unwrap()[0]["content"], content);
    }
}
