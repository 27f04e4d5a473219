//! `eval` without `--live`.

use serde_json::{Value, json};

use crate::sandbox::{SET, SKILL, Sandbox, column};

const DESCRIPTION: &str = "Fills and merges PDF forms. Use when asked to fill in a PDF form. Not for spreadsheets.";

fn library() -> Sandbox {
    let sandbox = Sandbox::new(DESCRIPTION, 1, json!({}));
    sandbox.write(
        "skills/slides/SKILL.md",
        "---\nname: slides\ndescription: Builds PowerPoint slide decks and presentations.\n---\n",
    );
    let set = json!({"should_trigger": ["Fill in this PDF form", "Sign the lease"], "should_not_trigger": ["Build a PowerPoint slide deck"]});
    sandbox.write(SET, &set.to_string());
    sandbox
}

#[test]
fn the_estimate_finds_the_set_and_says_which_words_and_siblings_decide() {
    let sandbox = library();
    let report = sandbox.run("eval skills/pdf-tool --format json").json(0);
    let queries = &report["queries"];
    assert_eq!(report["source"], "estimate");
    assert_eq!(column(queries, "/should_trigger"), json!([true, true, false]));
    assert_eq!(column(queries, "/triggered"), json!([true, false, false]));
    assert_eq!(column(queries, "/winning_sibling"), json!([null, null, "slides"]));
    assert!(
        queries[0]["words_for"].to_string().to_lowercase().contains("pdf") && queries[0]["score"].as_f64() > Some(0.5)
    );
    assert_eq!(sandbox.run("eval skills/pdf-tool --min-accuracy 0.7").code, Some(1));
    assert!(sandbox.calls().is_empty());
}

#[test]
fn every_format_calls_it_an_estimate() {
    let sandbox = library();
    for format in ["text", "markdown", "json", "html"] {
        let output = sandbox.run(&format!("eval {SKILL} --format {format}")).stdout;
        assert!(output.contains("estimate") && output.contains("Sign the lease"), "{output}");
    }
}

#[test]
fn it_reads_what_the_agent_is_shown() {
    let sandbox = library();
    sandbox.write(
        SKILL,
        "---\nname: pdf-tool\ndescription: Fills forms #1 for taxes\nwhen_to_use: For visas.\n---\nMortgages.\n",
    );
    sandbox.write(
        "skills/slides/SKILL.md",
        "---\ndescription: Builds PowerPoint decks.\ndisable-model-invocation: true\n---\n",
    );
    let report = sandbox
        .run("eval skills/pdf-tool --format json --query visas --query taxes,mortgages,PowerPoint,decks")
        .json(0);
    assert_eq!(report["description"], "Fills forms - For visas.");
    assert_eq!(column(&report["queries"], "/words_for"), json!([["visas"], []]));
    assert_eq!([&report["queries"][1]["winning_sibling"], &report["queries"][1]["should_trigger"]], [&Value::Null; 2]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = library();
    sandbox.write(SET, r#"[{"query": "a", "should_trigger": "yes"}]"#);
    sandbox
        .run("eval skills/pdf-tool")
        .assert_refused(2, "triggers.json: item 0: `should_trigger` must be true or false");
    std::fs::write(sandbox.path("wide.json"), b"\xff\xfe[\0]\0").unwrap();
    sandbox.run("eval skills/pdf-tool --eval-set wide.json").assert_refused(2, "wide.json: it is UTF-16");
    sandbox.run("eval skills/slides").assert_refused(2, "`slides` has no eval set");
    assert!(sandbox.run("eval skills/slides --query a --repeats 2").stderr.contains("--live"));
}

#[test]
fn a_manual_only_skill_is_refused_with_the_reason() {
    let sandbox = library();
    sandbox.write(SKILL, &sandbox.read(SKILL).replace("license: MIT", "disable-model-invocation: true"));
    sandbox.run("eval skills/pdf-tool").assert_refused(2, "disable-model-invocation");
    sandbox.eval("").assert_refused(2, "disable-model-invocation");
    sandbox.optimize("--holdout 0").assert_refused(1, "disable-model-invocation");
    assert!(sandbox.calls().is_empty());
}
