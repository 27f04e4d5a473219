use crate::configuration::as_people_save;
use crate::support::*;

const BASELINE: &str = "skill-lsp-baseline.json";
const DEAD_LINK: &str = "\nRead [the glossary](glossary.md) first.\n";

fn baselined() -> Project {
    let project = Project::with_skill(FLAWED);
    let run = project.run("check --write-baseline");
    assert!(run.status == 0 && run.stdout.ends_with(&format!(" findings in {BASELINE}.\n")), "{}", run.stdout);
    project
}

#[test]
fn a_hundred_old_skills_fail_only_on_a_new_finding() {
    let project = Project::new();
    project.write(".git/HEAD", "");
    let path = |number: usize| format!("team-{number}/skills/release-notes/SKILL.md");
    (0..100).for_each(|number| project.write(&path(number), FLAWED));
    assert_eq!(project.run("check --write-baseline").status, 0);
    assert_eq!(project.run("check --fail-on hint").status, 0);
    project.write(&path(7), format!("{FLAWED}{DEAD_LINK}"));
    let run = project.run("check --fail-on hint");
    assert!(run.status == 1 && run.stdout.contains("Checked 100 files: 1 warning. There are also"), "{}", run.stdout);
    assert!(run.stdout.contains("glossary.md"));
    assert_eq!(project.run(&format!("check {}", path(8))).status, 0);
    assert_eq!(project.run(&format!("check --no-baseline {}", path(8))).status, 1);
}

#[test]
fn it_holds_in_another_checkout_with_moved_lines_and_crlf() {
    let moved = FLAWED.replacen("---\n", "---\nlicense: MIT\n", 1).replace("\n## ", "\n\n\n## ").replace('\n', "\r\n");
    let checkout = Project::with_skill(&moved);
    for variant in as_people_save(&baselined().read(BASELINE)) {
        checkout.write(BASELINE, variant);
        assert_eq!(rules(&checkout.findings("check")), [""; 0]);
    }
    checkout.run("check --write-baseline");
    assert_eq!(checkout.read(BASELINE), baselined().read(BASELINE));
}

/// People's baselines hold these values, so they may change only with the format's version.
#[test]
fn the_format_and_its_hashes_are_fixed_and_accents_have_one_form() {
    let project = Project::new();
    project.write("skills/cafe\u{301}/SKILL.md", format!("{REPAIRED}{DEAD_LINK}"));
    project.write("skills/cafe\u{301}/style.md", "");
    project.run("check --write-baseline");
    assert!(project.read(BASELINE).contains("skills/caf\u{e9}/SKILL.md"));
    expect_test::expect![[r#"
        {
          "version": 1,
          "files": {
            "skills/café/SKILL.md": [
              "broken-reference cdfdfef28be02783 19c57c3a",
              "invalid-name b5bea41b6c623f7c 0edc3ab0"
            ]
          }
        }
    "#]]
    .assert_eq(&project.read(BASELINE));
}

#[test]
fn a_grade_says_what_is_hidden_behind_it_and_still_meets_the_gate() {
    let suppressed = FLAWED.replacen("---\n", "---\n# skill-lsp: allow-file cut-text\n", 1);
    let project = Project::with_skill(&suppressed);
    project.write("skill-lsp.toml", "rules.shouted-rule = \"off\"");
    project.run("check --write-baseline");
    let (skill, plain) = (&project.json("check")["skills"][0], &Project::with_skill(FLAWED).json("check")["skills"][0]);
    let hidden = skill["hidden"].as_array().unwrap();
    assert_eq!((&skill["score"], rules(hidden)), (&plain["score"], rules(plain["findings"].as_array().unwrap())));
    let counts = format!(
        "{} hidden findings (1 suppressed, 1 switched off, {} in the baseline)",
        hidden.len(),
        hidden.len() - 2
    );
    for arguments in
        ["check", "check --format github", "rate", "rate --format markdown", "rate --format html", "rate --format json"]
    {
        assert!(project.run(arguments).stdout.contains(&counts), "{arguments}");
    }
    let gated = project.run("check --min-grade B");
    assert!(gated.status == 1 && gated.stderr.contains(&counts), "{}", gated.stderr);
    assert_eq!(project.json("rate")["skills"][0]["projected_score"], plain["score"]);
    assert_eq!(rules(&project.findings("check --isolated")), rules(hidden));
    project.run("check --fix --unsafe-fixes");
    assert_eq!(project.read(SKILL), suppressed);
}

#[test]
fn writing_for_some_files_keeps_the_others_and_drops_what_is_gone() {
    let project = baselined();
    for name in ["gone", "kept"] {
        project.write(&format!("{name}/skills/release-notes/SKILL.md"), FLAWED);
        project.run(&format!("check --write-baseline {name}"));
    }
    assert_eq!(project.run("check").status, 0);
    std::fs::remove_dir_all(project.path("gone")).unwrap();
    project.write(SKILL, REPAIRED);
    assert!(project.run("check").stdout.contains("findings no longer found"));
    project.run("check --write-baseline skills");
    let baseline: serde_json::Value = serde_json::from_str(&project.read(BASELINE)).unwrap();
    assert_eq!(baseline["files"].as_object().unwrap().keys().collect::<Vec<_>>(), [&format!("kept/{SKILL}")]);
}

#[test]
fn a_baseline_that_cannot_be_read_is_named_and_never_overwritten() {
    let project = Project::with_skill(FLAWED);
    for (text, told) in [
        ("{\n  \"version\": 2,\n  \"files\": []\n}", "2:3: the format is version 2"),
        ("{\n  \"version\": 1,\n<<<<<<< HEAD\n", "3:1: the baseline cannot be read: it holds a merge conflict"),
        ("{\"version\": 1,\n\"files\": {\"a\": [\"b\"]}}", "expected a rule and two hexadecimal hashes"),
        ("", "1:1: the baseline cannot be read"),
    ] {
        project.write(BASELINE, text);
        for run in [project.run("check"), project.run("check --write-baseline")] {
            assert!(run.status == 2 && run.stderr.contains(BASELINE) && run.stderr.contains(told), "{}", run.stderr);
        }
        assert_eq!(project.read(BASELINE), text);
    }
}
