//! `rate --scorecard`, through the real binary.

mod support;

use serde_json::Value;
use support::{FLAWED, Project, REPAIRED};

fn item<'a>(report: &'a Value, id: &str) -> &'a Value {
    report["skills"][0]["items"].as_array().unwrap().iter().find(|item| item["id"] == id).unwrap()
}

#[test]
fn the_rubric_stays_the_default() {
    let project = Project::with_skill(FLAWED);
    assert_eq!(project.run("rate").stdout, project.run("rate --scorecard rubric").stdout);
    assert_eq!(project.run("rate --scorecard other").status, 2);
}

#[test]
fn a_score_shows_its_source_and_lines_and_the_unmeasured_has_none() {
    let report = Project::with_skill(FLAWED).json("rate --scorecard darwin");
    let resources = item(&report, "darwin.resources");
    assert_eq!((&resources["score"], &resources["source"]), (&7.into(), &"static".into()));
    let line = resources["evidence"][0]["line"].as_u64().unwrap() as usize;
    assert!(FLAWED.lines().nth(line - 1).unwrap().contains("STYLE.md"));
    let performance = item(&report, "darwin.performance");
    assert_eq!((&performance["score"], &performance["status"]), (&Value::Null, &"unmeasured".into()));
    assert_eq!(report["skills"][0]["total"]["out_of"], 77);
}

#[test]
fn every_scorecard_renders_in_every_format_and_keeps_text_as_text() {
    let project = Project::with_skill(&format!("{REPAIRED}\nIn other words <script>alert(1)</script> \x1b[31m | x.\n"));
    for (scorecard, title) in [("darwin", "Nine dimensions"), ("criteria", "Ten criteria"), ("supascore", "SupaScore")]
    {
        for format in ["text", "markdown", "html"] {
            let run = project.run(&format!("rate --scorecard {scorecard} --format {format}"));
            assert!(run.status == 0 && run.stdout.contains(title), "{}", run.stderr);
            assert!(if format == "html" { run.stdout.contains("<figure>") } else { !run.stdout.contains('\x1b') });
            assert!(format == "text" || !run.stdout.contains("<script>"));
        }
    }
}

#[test]
fn a_nested_skill_fails_the_first_checkpoint() {
    let project = Project::with_skill(REPAIRED);
    let passes = || {
        item(&project.json(&format!("rate {} --scorecard criteria", support::SKILL)), "gate.one-skill-file")["score"]
            == 1
    };
    assert!(passes());
    project.write("skills/release-notes/inner/SKILL.md", REPAIRED);
    assert!(!passes());
}
