use serde_json::{Value, json};

use crate::bench::{self, TASKS};
use crate::sandbox::{Run, SKILL, Sandbox, column, flag};

const TEXT: &str = "---\nname: pdf-tool\ndescription: Fills forms.\n---\n# Forms\n\n\
    A variable holds a value. Fill each field.\n\n\
    Read the box. Boxes wrap. Check the box, then the field, the next field and the last field.\n\n\
    ## Payroll\n\nPay the staff.\n";

/// The judges give these answers, in order.
fn panel(answers: &[Value]) -> Sandbox {
    let acts: Vec<_> = answers.iter().map(|answer| format!("say:Here it is.\n```json\n{answer}\n```")).collect();
    let sandbox = Sandbox::new("Fills forms.", 1, json!({"answers": acts}));
    sandbox.write(SKILL, TEXT);
    sandbox
}

fn rate(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(&format!("rate skills/pdf-tool --format json --workers 1 {flags}"))
}

fn vote(id: &str, score: u32, line: u32) -> Value {
    json!({"id": id, "score": score, "evidence": [{"line": line, "quote": "Pay the staff", "note": "Seen."}]})
}

fn find<'a>(list: &'a Value, id: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["id"] == id).expect(id)
}

fn scored(report: &Value, id: &str) -> Value {
    let item = find(&report["skills"][0]["items"], id);
    json!([item["score"], item["source"]])
}

#[test]
fn the_median_of_votes_that_cite_real_lines_replaces_an_estimate() {
    let answer = |workflow, line| {
        let others =
            [vote("darwin.resources", 1, 13), vote("darwin.performance", 10, 13), vote("darwin.specificity", 11, 13)];
        let items =
            [&[vote("darwin.workflow", workflow, 13), vote("darwin.blacklist", 10, line)], &others[..]].concat();
        json!({"items": items})
    };
    let sandbox = panel(&[answer(9, 13), answer(2, 12), answer(8, 99)]);
    assert_eq!(rate(&sandbox, "--judge --scorecard darwin --dry-run").json(0)["estimated_claude_calls"], 3);
    let report = rate(&sandbox, "--judge --scorecard darwin").json(0);
    assert_eq!(scored(&report, "darwin.workflow"), json!([8, "judge"]));
    assert_eq!(find(&report["skills"][0]["items"], "darwin.workflow")["evidence"][0]["line"], 13);
    for id in ["darwin.blacklist", "darwin.resources", "darwin.specificity"] {
        assert_eq!(scored(&report, id)[1], "static", "{id}");
    }
    assert_eq!(scored(&report, "darwin.performance"), json!([null, null]));
    let judges = &report["skills"][0]["judges"];
    assert_eq!(find(&judges["ballots"], "darwin.blacklist")["votes"], json!([10, null, null]));
    assert_eq!(
        (&find(&judges["ballots"], "darwin.workflow")["agreed"], &judges["discarded_evidence"]),
        (&json!(false), &json!(2))
    );
    assert!(
        sandbox.calls().iter().all(|call| flag(call, "--tools") == Some("") && !call.to_string().contains("Help with"))
    );

    // An unchanged skill keeps its score, and a changed one is judged again.
    assert_eq!((rate(&sandbox, "--judge --scorecard darwin").json(0), sandbox.calls().len()), (report, 3));
    sandbox.write(SKILL, &format!("{TEXT}More.\n"));
    rate(&sandbox, "--judge --scorecard darwin").json(0);
    assert_eq!(sandbox.calls().len(), 6);
}

#[test]
fn a_judge_settles_unmeasured_checks_and_cannot_excuse_a_secret() {
    let sandbox = panel(&[
        json!({"items": [vote("gate.security", 1, 13), vote("gate.no-surprise", 0, 13), vote("supascore.tone", 1, 13)]}),
    ]);
    let secret = format!("ghp_{}", "Zq81Lm4Tx7Rb2Nw9Kd5Hs3Vc6Yf0Pj8Ga1Ue");
    sandbox.write(SKILL, &format!("{TEXT}\nUse {secret}\n"));
    let report = rate(&sandbox, "--judge --scorecard criteria").json(0);
    assert_eq!(
        [scored(&report, "gate.security"), scored(&report, "gate.no-surprise")],
        [json!([0, "static"]), json!([0, "judge"])]
    );
    assert_eq!(scored(&rate(&sandbox, "--judge --scorecard supascore").json(0), "supascore.tone"), json!([1, "judge"]));
    assert!(sandbox.calls().iter().all(|call| !call.to_string().contains(&secret)));
}

#[test]
fn the_rubric_gains_the_faults_that_most_judges_find() {
    let found = |kind: &str, line: u32, quote: &str| json!({"kind": kind, "line": line, "quote": quote, "words": ["field", "box"]});
    let usual = [
        found("unrelated-jobs", 11, "Payroll"),
        found("explained-basics", 7, "holds a value"),
        found("mixed-terms", 9, "the box"),
    ];
    let unfounded = [
        found("explained-basics", 8, "Fill each field"),
        found("explained-basics", 3, "Fills forms"),
        json!({"kind": "mixed-terms", "line": 13, "quote": "staff", "words": ["staff", "field"]}),
    ];
    let lone = [found("explained-basics", 13, "Pay the staff")];
    let sandbox = panel(
        &[[&usual[..], &unfounded].concat(), [&usual[..], &unfounded].concat(), lone.into()]
            .map(|all| json!({"findings": all})),
    );
    let plain = sandbox.run("rate skills/pdf-tool --format json").json(0)["skills"][0].clone();
    let judged = rate(&sandbox, "--judge").json(0)["skills"][0].clone();
    let lost = |category: &str| {
        plain["categories"][category].as_i64().unwrap() - judged["categories"][category].as_i64().unwrap()
    };
    assert_eq!([lost("anti_patterns"), lost("conciseness"), lost("structure")], [20, 20, 0]);
    let is_judged = |finding: &&Value| finding["message"].as_str().unwrap().ends_with("(2 of 3 judges)");
    let added = Value::from_iter(judged["findings"].as_array().unwrap().iter().filter(is_judged).cloned());
    assert_eq!(column(&added, "/rule"), json!(["unrelated-jobs", "explained-basics", "mixed-terms"]));
    assert_eq!(column(&added, "/start/line"), json!([11, 7, 9]));
    assert_eq!(added[1]["edits"][0]["end"], json!({"line": 7, "column": 27}));
    assert_eq!(column(&added[2]["edits"], "/text"), json!(["field", "Fields", "field"]));
    assert_eq!(judged["judges"]["discarded_evidence"], 6);
    assert_eq!(sandbox.run("rate skills/pdf-tool --format json").json(0)["skills"][0], plain);
}

#[test]
fn a_fault_that_a_rule_found_is_not_charged_twice() {
    let sandbox = panel(&[json!({"findings": [{"kind": "explained-basics", "line": 7, "quote": "a text format"}]})]);
    sandbox.write(SKILL, &TEXT.replace("A variable holds a value", "JSON is a text format"));
    assert_eq!(rate(&sandbox, "--judge").json(0)["skills"][0]["categories"]["conciseness"], 90);
}

#[test]
fn a_panel_that_settles_nothing_is_an_error() {
    for (answer, cause) in [
        (json!("Ten out of ten."), "0 of 3 judges answered"),
        (json!({"items": [vote("darwin.workflow", 10, 1)]}), "no real lines"),
    ] {
        let run = rate(&panel(&[answer]), "--judge --scorecard darwin");
        assert_eq!((run.code, &*run.stdout), (Some(2), ""));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
    let sandbox = panel(&[]);
    for flags in ["--judges 5", "--judge --allow-bash", "--model opus", "--live"] {
        assert_eq!((rate(&sandbox, flags).code, sandbox.calls().len()), (Some(2), 0), "{flags}");
    }
}

#[test]
fn live_runs_fill_in_each_scorecard() {
    let grades =
        |count| format!("say:{}", json!({"expectations": vec![json!({"passed": true, "evidence": "Seen."}); count]}));
    let questions = json!({"<result-A": [r#"say:{"winner": "TIE"}"#], "can act on": [grades(4)], "": [grades(1)]});
    let live = |scorecard: &str| {
        let sandbox = bench::sandbox(json!({"questions": questions}));
        let flags = format!("--live --runs 1 --scorecard {scorecard}");
        let (planned, report) = (rate(&sandbox, &format!("{flags} --dry-run")).json(0), rate(&sandbox, &flags).json(0));
        assert_eq!(
            (&planned["estimated_claude_calls"], sandbox.list("skills").len()),
            (&json!(sandbox.calls().len()), 1)
        );
        report
    };
    let darwin = live("darwin");
    assert_eq!(
        (scored(&darwin, "darwin.performance"), &darwin["skills"][0]["total"]["out_of"]),
        (json!([6, "live"]), &json!(100))
    );
    assert_eq!(scored(&live("criteria"), "criteria.value")[1], "live");
    let supascore = live("supascore");
    for id in ["actionable", "saves-time", "usual-cases", "readable-output", "consistency"] {
        assert_eq!(scored(&supascore, &format!("supascore.{id}")), json!([1, "live"]), "{id}");
    }
    assert_eq!(live("rubric")["skills"][0]["live"]["run_summary"]["delta"]["pass_rate"], "+0.00");
}

#[test]
fn live_runs_that_measure_nothing_give_no_score() {
    let sandbox = bench::sandbox(json!({"with_skill": ["die"]}));
    std::fs::rename(sandbox.path(TASKS), sandbox.path("skills/pdf-tool/test-prompts.json")).unwrap();
    let run = rate(&sandbox, "--live --runs 1 --scorecard darwin --out saved");
    assert_eq!((run.code, &*run.stdout), (Some(2), ""));
    assert!(run.stderr.contains("no run with the skill completed"), "{}", run.stderr);
    assert_eq!(sandbox.list("saved/iteration-1"), ["eval-1", "eval-2"]);
}
