use serde_json::json;

use crate::support::*;

#[test]
fn the_repaired_example_is_flawless_and_the_flawed_one_fails() {
    let run = Project::with_skill(REPAIRED).run("check");
    assert_eq!((run.status, &*run.stdout), (0, "Checked 1 file: no findings. Grade A (100).\n"));
    assert_eq!(Project::with_skill(FLAWED).run("check").status, 1);
}

#[test]
fn json_counts_from_one_in_characters() {
    let project = Project::with_skill(&REPAIRED.replace("Writes release", "技😀 I write release"));
    let skill = &project.json("check")["skills"][0];
    assert_eq!(
        (&skill["path"], &skill["name"], &skill["score"], &skill["grade"]),
        (&json!(SKILL), &json!("release-notes"), &json!(85), &json!("B"))
    );
    let finding = &skill["findings"][0];
    assert_eq!((&finding["rule"], &finding["severity"]), (&json!("first-person-description"), &json!("warning")));
    assert_eq!((&finding["priority"], &finding["fix"]), (&json!("P0"), &json!("unsafe")));
    assert_eq!(
        (&finding["start"], &finding["end"]),
        (&json!({"line": 3, "column": 18}), &json!({"line": 3, "column": 19}))
    );
}

#[test]
fn gates_set_the_exit_status() {
    let project = Project::with_skill(&REPAIRED.replace("Writes", "I write"));
    let status = |arguments| project.run(arguments).status;
    assert_eq!([status("check"), status("check --fail-on warning")], [0, 1]);
    assert_eq!([status("check --min-grade B"), status("check --min-grade a")], [0, 1]);
    assert_eq!([status("rate"), status("check missing"), status("check --target nobody")], [0, 2, 2]);
    let empty = Project::new().run("check");
    assert_eq!((empty.status, &*empty.stderr), (2, "error: no SKILL.md or subagent file found in .\n"));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_result() {
    let clean = Project::with_skill(FLAWED).json("check");
    for variant in [FLAWED.replace('\n', "\r\n"), FLAWED.trim_end().to_owned()] {
        assert_eq!(Project::with_skill(&variant).json("check"), clean);
    }
    let mut marked = Project::with_skill(&format!("\u{feff}{FLAWED}")).json("check");
    let findings = marked["skills"][0]["findings"].as_array_mut().unwrap();
    assert_eq!(findings.remove(0)["rule"], "byte-order-mark");
    assert_eq!(rules(findings), rules(clean["skills"][0]["findings"].as_array().unwrap()));
    assert_eq!(findings.last(), clean["skills"][0]["findings"].as_array().unwrap().last());
    assert_eq!(marked["skills"][0]["score"], clean["skills"][0]["score"]);
}

#[test]
fn the_body_is_still_checked_under_half_typed_yaml() {
    for frontmatter in ["---\nname: [\ndescription: \"Wri\n---\n", "---\nname: release-notes\n", ""] {
        let body = FLAWED.split("---\n").nth(2).unwrap();
        let findings = Project::with_skill(&format!("{frontmatter}{body}")).findings("check");
        assert!(rules(&findings).contains(&"shouted-rule"), "{frontmatter}: {findings:?}");
    }
}

#[test]
fn a_refused_file_is_named_and_stops_no_other() {
    let project = Project::with_skill(REPAIRED);
    project.write("skills/latin/SKILL.md", b"---\nname: caf\xe9\n---\n");
    project.write("skills/huge/SKILL.md", "a".repeat(2 * 1024 * 1024 + 1));
    project.write("skills/deep/SKILL.md", format!("---\na: {}\n---\n", "[".repeat(10_000)));
    project.write("skills/wide/SKILL.md", format!("---\na: {}\n---\n", "a".repeat(70_000)));
    let run = project.run("check");
    assert_eq!(run.status, 2);
    assert!(run.stdout.contains("Checked 1 file"), "{}", run.stdout);
    expect_test::expect![[r#"
        error: skills/deep/SKILL.md: the frontmatter is nested deeper than the limit of 64 levels
        error: skills/huge/SKILL.md: the file is over the 2 MiB limit
        error: skills/latin/SKILL.md: the file is not UTF-8 (from line 2); save it as UTF-8, which is what agents read
        error: skills/wide/SKILL.md: the frontmatter is over the 64 KiB limit
    "#]]
    .assert_eq(&run.stderr);
}

#[test]
fn targets_follow_the_folder_unless_they_are_named() {
    let project = Project::new();
    project.write(
        ".claude/skills/release-notes/SKILL.md",
        REPAIRED.replace("metadata:\n  version: \"1.2\"", "owner: docs"),
    );
    let severity = |arguments| project.findings(arguments)[0]["severity"].clone();
    assert_eq!([severity("check"), severity("check --target claude-code,claude-upload")], ["hint", "error"]);
}
