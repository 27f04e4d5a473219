//! What the optimizer writes: artifacts, the HTML report and the skill.

use serde_json::{Value, json};

use crate::sandbox::{Run, SKILL, Sandbox, proposal};

const WINNER: &str = "Does: p0 p1 #1 <script>alert(1)</script>";

fn winning() -> Sandbox {
    Sandbox::new("Does p0", 2, json!({"answers": [proposal(WINNER)]}))
}

#[test]
fn a_results_folder_holds_the_report_and_every_artifact() {
    let sandbox = winning();
    let report = sandbox.optimize("--holdout 0 --results-dir results --report live.html").json(0);
    let folder = format!("results/{}", sandbox.list("results")[0]);
    assert_eq!(folder.replace(|character: char| character.is_ascii_digit(), "0"), "results/0000-00-00_000000");
    assert_eq!(sandbox.list(&folder), ["logs", "report.html", "results.json"]);
    assert_eq!(
        sandbox.list(&format!("{folder}/logs")).join(" "),
        "baseline.json iter1_eval.json iter1_improve.json iter1_prompt.txt iter1_proposal.json report.json"
    );
    let read = |name| serde_json::from_str::<Value>(&sandbox.read(&format!("{folder}/{name}"))).unwrap();
    assert_eq!([&read("results.json"), &read("logs/report.json")], [&report; 2]);
    let baseline = read("logs/baseline.json");
    assert_eq!(
        baseline["confusion"],
        json!({"tp": 2, "fp": 0, "tn": 4, "fn": 2, "precision": 1.0, "recall": 0.5, "accuracy": 0.75})
    );
    assert_eq!((&baseline["per_model_accuracy"], &baseline["score_valid"]), (&json!({"sonnet": 0.75}), &json!(true)));
    assert_eq!(baseline["per_query"][1]["models"]["sonnet"]["trigger_rate"], 0.0);
    let html = sandbox.read("live.html");
    assert!(html.contains("alert(1)") && !html.contains("<script") && !html.contains("http-equiv=\"refresh\""));
    assert!(sandbox.read(SKILL).contains("description: Does p0\n"));
}

#[test]
fn write_replaces_only_the_value_and_keeps_a_backup() {
    let sandbox = winning();
    let file = |value| {
        format!("\u{feff}---\r\n# note\r\nname: pdf-tool\r\ndescription: {value}\r\nlicense: MIT\r\n---\r\nBody\r\n")
    };
    sandbox.write(SKILL, &file(">\r\n  Does\r\n  it".to_owned()));
    let before = sandbox.read(SKILL);
    assert_eq!(sandbox.optimize("--holdout 0 --write").json(0)["best_description"], WINNER);
    assert_eq!(sandbox.read(SKILL), file(format!("\"{WINNER}\"")));
    assert_eq!(sandbox.read(&format!("{SKILL}.bak")), before);
    // The file now holds what was measured.
    assert_eq!(sandbox.eval("").json(0)["usage"]["calls"], 1);
}

#[test]
fn write_does_nothing_without_a_winner() {
    let sandbox = Sandbox::new("Does p0 p1", 2, json!({}));
    sandbox.optimize("--write").json(0);
    assert_eq!(sandbox.list("skills/pdf-tool"), ["SKILL.md", "evals"]);
}

#[test]
fn the_report_refreshes_during_the_run_and_a_file_edited_meanwhile_is_left_alone() {
    let script = json!({"answers": [proposal(WINNER)], "probes": {"p0": ["fire", "fire-then-hang"]}});
    let sandbox = Sandbox::new("Does p0", 2, script);
    let flags = "optimize --skill-path skills/pdf-tool --holdout 0 --repeats 1 --write --report live.html";
    let child = sandbox.command(flags).spawn().unwrap();
    sandbox.wait_until_hanging();
    let (html, edited) = (sandbox.read("live.html"), sandbox.read(SKILL) + "More.\n");
    sandbox.write(SKILL, &edited);
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(html.contains("http-equiv=\"refresh\"") && html.contains("Help with p1"));
    assert_eq!(run.json(0)["best_description"], WINNER);
    assert!(run.stderr.contains("changed during the run"), "{}", run.stderr);
    assert_eq!(sandbox.read(SKILL), edited);
    assert_eq!(sandbox.list("skills/pdf-tool"), ["SKILL.md", "evals"]);
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_any_call() {
    let sandbox = winning();
    sandbox.optimize(&format!("--out {SKILL}/out")).assert_refused(1, "cannot write");
    assert!(sandbox.calls().is_empty());
}

#[test]
fn a_failed_run_leaves_a_report_that_says_so_and_stops_refreshing() {
    let sandbox = Sandbox::new("Does p0", 2, json!({"answers": ["stream:error-401"]}));
    assert_eq!(sandbox.optimize("--holdout 0 --report live.html").code, Some(1));
    let html = sandbox.read("live.html");
    assert!(html.contains("HTTP 401") && html.contains("Help with p1") && !html.contains("http-equiv=\"refresh\""));
}
