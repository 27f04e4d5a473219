//! `compare`, through the real binary, with real git repositories and archives.

mod support;

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use support::{FLAWED, Project, REPAIRED, SKILL, git};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const FOLDER: &str = "skills/release-notes";

/// One commit for each text.
fn repository(texts: &[&str]) -> Project {
    let project = Project::with_skill("");
    git(project.root(), "init");
    for text in texts {
        project.write(SKILL, text);
        git(project.root(), "add .");
        git(project.root(), "commit -m change");
    }
    project
}

fn archive(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        match text.strip_prefix("-> ") {
            Some(target) => writer.add_symlink(name, target, SimpleFileOptions::default()).unwrap(),
            None => {
                writer.start_file(name, SimpleFileOptions::default()).unwrap();
                writer.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    writer.finish().unwrap().into_inner()
}

fn net(project: &Project, arguments: &str) -> Value {
    project.json(&format!("compare {arguments}"))["summary"]["net_assessment"].clone()
}

#[track_caller]
fn assert_refused(project: &Project, arguments: &str, message: &str) {
    let run = project.run(&format!("compare {arguments}"));
    assert_eq!((run.status, &*run.stdout), (2, ""), "{arguments}");
    assert!(run.stderr.contains(message), "{}", run.stderr);
}

#[test]
fn a_regression_is_traced_to_its_hunk_and_fails_ci() {
    let project = repository(&[REPAIRED]);
    project.write(SKILL, format!("{REPAIRED}\nRead [the guide](guide.md).\n"));
    let status = git(project.root(), "status --porcelain");
    let report = project.json(&format!("compare {FOLDER}"));
    let worst = &report["regressions"][0];
    assert_eq!((&worst["id"], &worst["severity"]), (&json!("gate.references-exist"), &json!("major")));
    assert!(worst["hunk"]["patch"].as_str().unwrap().contains("+ Read [the guide](guide.md)."));
    assert!(report["recommendation"].as_str().unwrap().contains("guide.md"));
    assert_eq!(report["gate_changes"].as_array().unwrap().len(), 13);
    assert_eq!(project.run(&format!("compare {FOLDER}")).status, 0);
    assert_eq!(project.run(&format!("compare {FOLDER} --fail-on-regression")).status, 1);
    assert_eq!(git(project.root(), "status --porcelain"), status);
}

#[test]
fn two_revisions_are_both_named_even_once_the_skill_is_deleted() {
    let project = repository(&[FLAWED, REPAIRED]);
    let graded = project.json(&format!("check {FOLDER}"))["skills"][0]["score"].clone();
    std::fs::remove_dir_all(project.path("skills")).unwrap();
    let report = project.json(&format!("compare {SKILL} --rev HEAD~1 --rev HEAD"));
    assert_eq!(
        (&report["summary"]["net_assessment"], &report["summary"]["breaking"]),
        (&json!("IMPROVED"), &json!(true))
    );
    assert_eq!(report["grade"]["state_b"]["score"], graded);
    for (state, revision) in [("state_a", "HEAD~1"), ("state_b", "HEAD")] {
        let commit = git(project.root(), &format!("rev-parse --short {revision}"));
        assert!(report["compared"][state].as_str().unwrap().contains(commit.trim()));
    }
    assert_eq!(net(&project, &format!("{FOLDER} --rev HEAD..HEAD~1")), "REGRESSED");
}

#[test]
fn what_git_ignores_and_packaging_drops_is_no_change() {
    let project = repository(&[REPAIRED]);
    project.write(".gitignore", "*.log\n");
    for path in ["run.log", "__pycache__/a.pyc", ".DS_Store"] {
        project.write(&format!("{FOLDER}/{path}"), "x");
    }
    assert_eq!(net(&project, FOLDER), "IDENTICAL");
}

#[test]
fn a_copy_under_another_name_or_with_other_line_endings_scores_the_same() {
    let project = Project::with_skill(REPAIRED);
    project.write("old/style.md", "# Style\n");
    project.write("old/SKILL.md", REPAIRED.replace('\n', "\r\n"));
    let report = project.json(&format!("compare old {FOLDER}"));
    assert_eq!(
        (&report["summary"]["net_assessment"], &report["summary"]["average_delta"]),
        (&json!("LATERAL"), &json!(0.0))
    );
    assert_eq!(report["grade"]["state_a"], report["grade"]["state_b"]);
    assert!(report["caveats"].to_string().contains("line endings"));
}

#[test]
fn an_archive_equals_its_folder_and_its_evals_are_unknown() {
    let project = Project::with_skill(REPAIRED);
    project.write(&format!("{FOLDER}/evals/evals.json"), r#"{"evals": [{"id": 1}, {"id": 2}]}"#);
    project.write(
        "nested.skill",
        archive(&[("release-notes/SKILL.md", REPAIRED), ("release-notes/style.md", "# Style\n")]),
    );
    project.write("flat.skill", archive(&[("SKILL.md", REPAIRED), ("style.md", "# Style\n")]));
    let report = project.json(&format!("compare nested.skill {FOLDER}"));
    assert_eq!(report["summary"]["net_assessment"], "IDENTICAL");
    let counts = ["state_a", "state_b"].map(|state| report["inventory"][state]["eval_cases"].clone());
    assert_eq!(counts, [Value::Null, json!(2)]);
    assert_eq!(net(&project, "flat.skill nested.skill"), "IDENTICAL");
}

#[test]
fn a_bad_archive_is_refused() {
    let project = Project::with_skill(REPAIRED);
    let good = archive(&[("a/SKILL.md", REPAIRED)]);
    let mut flipped = good.clone();
    flipped[100] ^= 0xff;
    // The size that the central directory declares.
    let mut oversized = good.clone();
    let directory = good.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    oversized[directory + 24..directory + 28].copy_from_slice(&200_000_000_u32.to_le_bytes());
    let beside = |name, text| archive(&[("a/SKILL.md", REPAIRED), (name, text)]);
    for (bytes, message) in [
        (good[..good.len() / 2].to_vec(), "corrupt"),
        (flipped, "corrupt"),
        (oversized, "100 MB"),
        (beside("a/../../out.md", "x"), "escapes"),
        (beside("/out.md", "x"), "escapes"),
        (beside("a\\..\\..\\out.md", "x"), "escapes"),
        (beside("a/link", "-> ../out.md"), "is a link"),
        (archive(&[("a/README.md", "x")]), "no SKILL.md"),
    ] {
        project.write("bad.skill", bytes);
        assert_refused(&project, &format!("bad.skill {FOLDER}"), message);
    }
}

#[test]
fn a_missing_state_is_an_error_and_never_a_zero_delta() {
    let project = repository(&[REPAIRED]);
    project.write("new/SKILL.md", REPAIRED);
    project.write("latin/SKILL.md", b"caf\xe9");
    assert_refused(&project, &format!("{FOLDER} --rev nowhere"), "unknown revision");
    assert_refused(&project, &format!("{FOLDER} --rev=--all"), "unknown revision");
    assert_refused(&project, "new --rev HEAD", "no SKILL.md");
    assert_refused(&project, &format!("skills {FOLDER}"), "no SKILL.md");
    assert_refused(&project, &format!("absent {FOLDER}"), "git history");
    assert_refused(&project, &format!("latin {FOLDER}"), "UTF-8");
    assert_refused(&Project::with_skill(REPAIRED), &format!("{FOLDER} --rev HEAD"), "git");
}

#[test]
fn against_the_standard_lists_gaps_and_no_regressions() {
    let report = Project::with_skill(FLAWED).json(&format!("compare {FOLDER} --against-standard"));
    assert_eq!((&report["summary"]["net_assessment"], &report["regressions"]), (&json!("GAP-TO-STANDARD"), &json!([])));
    let gaps: Vec<_> = report["gaps"].as_array().unwrap().iter().filter_map(|gap| gap["gap"].as_u64()).collect();
    assert!(gaps.len() > 2 && gaps.is_sorted_by(|a, b| a >= b), "{gaps:?}");
}

#[test]
fn two_different_skills_are_set_side_by_side() {
    let project = Project::with_skill(REPAIRED);
    project.write("other/SKILL.md", FLAWED.replace("name: release-notes", "name: other"));
    let summary = &project.json(&format!("compare {FOLDER} other"))["summary"];
    assert!(summary["net_assessment"].is_null() && summary["stronger"].as_str().unwrap().starts_with("A is stronger"));
    assert_eq!(project.run(&format!("compare {FOLDER} other --fail-on-regression")).status, 2);
}

#[test]
fn no_format_shows_a_secret_or_runs_markup() {
    let secret = ["ghp", "_", "x7Kq2mZ9vB4nR8tY1wL6pD3sF5hJ0aC2eG9u"].concat();
    let project = repository(&[REPAIRED]);
    project.write(SKILL, format!("{REPAIRED}\nIn other words, <script>alert(1)</script> takes {secret} here.\n"));
    for format in ["text", "markdown", "json", "html"] {
        let output = project.run(&format!("compare {FOLDER} --format {format}")).stdout;
        assert!(output.contains("REGRESSED") && !output.contains(&secret[..14]), "{output}");
        assert!(format != "html" || output.contains("<figure>") && !output.contains("<script>"));
    }
}
