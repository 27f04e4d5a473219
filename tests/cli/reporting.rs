use expect_test::{expect, expect_file};
use serde_json::json;

use crate::support::*;

#[test]
fn a_finding_shows_its_source_and_its_patch_without_colour() {
    let run = Project::with_skill(&REPAIRED.replace("as style.md", "as STYLE.md")).run("check");
    expect![[r#"
        warning[broken-reference]: The file is named `style.md`: on Linux an agent cannot open `STYLE.md`
          --> skills/release-notes/SKILL.md:26:57
           |
        26 | 3. Group the changes under Added, Changed and Fixed, as STYLE.md describes.
           |                                                         ^^^^^^^^
        fix (safe): Change to `style.md`
          - 3. Group the changes under Added, Changed and Fixed, as STYLE.md describes.
          + 3. Group the changes under Added, Changed and Fixed, as style.md describes.

        Checked 1 file: 1 warning. Grade A (100).
    "#]]
    .assert_eq(&run.stdout);
}

#[test]
fn a_rating_has_every_part_and_a_patch_for_each_finding() {
    let project = Project::with_skill(FLAWED);
    let skill = &project.json("rate")["skills"][0];
    let categories = json!({"description": 0, "frontmatter": 85, "length": 100, "structure": 80, "examples": 85, "conciseness": 100, "anti_patterns": 80});
    assert_eq!(
        (&skill["type"], &skill["score"], &skill["projected_score"], &skill["categories"]),
        (&json!("generator"), &json!(67), &json!(99), &categories)
    );
    let findings = skill["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| !finding["patch"].as_str().unwrap().is_empty()));
    assert!(findings.is_sorted_by_key(|finding| finding["priority"].as_str()));
    for format in ["text", "markdown", "html"] {
        let report = project.run(&format!("rate --format {format}")).stdout;
        for part in [
            "Skill Rating: release-notes",
            "Category scores",
            "Strengths",
            "Estimated grade after P0+P1: A (99)",
            "Rate release-notes: D (67)",
        ] {
            assert!(report.contains(part), "{format} lacks {part}:\n{report}");
        }
    }
}

#[test]
fn even_an_empty_file_has_a_strength() {
    let skill = &Project::with_skill("").json("rate")["skills"][0];
    assert_eq!((&skill["score"], skill["strengths"].as_array().unwrap().len()), (&json!(0), 1));
}

#[test]
fn preview_shows_what_each_agent_read() {
    let project = Project::with_skill(&REPAIRED.replace("metadata:", "argument-hint: [a] [b]\nmetadata:"));
    let agents = &project.json("preview skills/release-notes")["agents"];
    assert_eq!(agents.as_object().unwrap().keys().collect::<Vec<_>>(), ["claude-code", "codex", "gemini", "opencode"]);
    assert_eq!((&agents["codex"]["listed"], &agents["opencode"]["listed"]), (&json!(true), &json!(false)));
    assert!(agents["opencode"]["reason"].is_string());
    assert!(project.run(&format!("preview {SKILL}")).stdout.contains("only names"));
    assert_eq!(project.json(&format!("preview {SKILL} --target spec"))["agents"]["spec"]["listed"], false);
}

#[test]
fn preview_knows_which_agents_look_into_a_group_folder() {
    let project = Project::new();
    project.write("skills/team/release-notes/SKILL.md", REPAIRED);
    let agents = &project.json("preview skills/team/release-notes")["agents"];
    assert_eq!([&agents["claude-code"]["listed"], &agents["codex"]["listed"]], [false, true]);
}

#[test]
fn no_output_echoes_a_secret() {
    let secret = concat!("ghp", "_R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO");
    let project = Project::with_skill(&FLAWED.replace("merged pull", secret).replace("a commit subject", secret));
    assert!(rules(&project.findings("check")).contains(&"literal-secret"));
    let reports = ["rate", "preview skills/release-notes"].into_iter();
    let formats = reports
        .flat_map(|command| ["text", "markdown", "json", "html"].map(|format| format!("{command} --format {format}")));
    for arguments in formats.chain(
        [
            "check",
            "check --format json",
            "check --format sarif",
            "check --format github",
            "check --diff --unsafe-fixes",
        ]
        .map(str::to_owned),
    ) {
        let run = project.run(&arguments);
        assert!(!run.stdout.is_empty() && !(run.stdout + &run.stderr).contains(&secret[4..12]), "{arguments}");
    }
}

#[test]
fn an_eval_shows_no_secret_or_control_character_of_a_query() {
    let secret = concat!("ghp", "_R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO");
    let project = Project::with_skill(REPAIRED);
    project.write(
        "set.json",
        json!([{"query": format!("Log in with {secret} \x1b[2J"), "should_trigger": false}]).to_string(),
    );
    for format in ["text", "markdown", "json", "html"] {
        let mut command = std::process::Command::new(BINARY);
        command.args(["eval", SKILL, "--eval-set", "set.json", "--format", format]).current_dir(project.root());
        let shown = command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap().stdout;
        let shown = String::from_utf8(shown).unwrap();
        assert!(shown.contains("Log in with") && !shown.contains(&secret[4..12]) && !shown.contains('\x1b'), "{shown}");
    }
}

#[test]
fn a_benchmarks_json_shows_no_secret_that_follows_a_tab() {
    let secret = concat!("ghp", "_R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO");
    let project = Project::new();
    let grading =
        json!({"expectations": [{"text": "Logs in", "passed": true, "evidence": format!("token\t{secret}")}]});
    for side in ["with_skill", "without_skill"] {
        project.write(&format!("saved/eval-1/{side}/run-1/grading.json"), grading.to_string());
    }
    let evidence = &project.json("bench --from saved")["runs"][0]["expectations"][0]["evidence"];
    assert_eq!(*evidence, format!("token\t{}", "x".repeat(secret.len())));
}

#[test]
fn a_skills_text_stays_text() {
    let project = Project::with_skill(
        &FLAWED.replace("name: release-notes", "name: \"<script>![a](b)\\e[2J\"").replace("subject", "\x1b[2J"),
    );
    assert!(!project.run("rate --format html").stdout.contains("<script>"));
    assert!(project.run("rate --format markdown").stdout.starts_with("# Skill Rating: \\<script\\>!\\[a\\](b)"));
    let mut command = std::process::Command::new(BINARY);
    let coloured = command
        .arg("rate")
        .current_dir(project.root())
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let coloured = String::from_utf8(coloured.stdout).unwrap();
    assert!(coloured.contains("\x1b[1m") && !coloured.contains("\x1b[2J"));
}

#[test]
fn explain_gives_the_reason_and_examples() {
    let project = Project::new();
    assert!(
        project
            .run("explain cut-text")
            .stdout
            .contains("description: Posts a converted recipe to the #kitchen channel.")
    );
    assert!(project.run("explain").stdout.contains("cut-text"));
    let unknown = project.run("explain first-person");
    assert!(unknown.status == 2 && unknown.stderr.contains("`first-person-description`"), "{}", unknown.stderr);
}

/// `UPDATE_EXPECT=1 cargo test` writes the page.
#[test]
fn the_rule_reference_is_current() {
    expect_file!["../../docs/rules.md"].assert_eq(&skill_lsp::report::explain::reference().markdown());
}

#[test]
fn past_ten_files_only_errors_and_warnings_get_their_patches() {
    let project = Project::new();
    let add = |team: usize| project.write(&format!("{team}/{SKILL}"), FLAWED);
    (0..10).for_each(add);
    let full = project.run("check").stdout;
    assert!(full.contains("\ninfo[shouted-rule]") && !full.contains("Check one skill"), "{full}");
    add(10);
    let brief = project.run("check").stdout;
    assert_eq!(brief.matches("fix (safe): Quote the whole value").count(), 11);
    assert!(brief.contains(&format!("\n10/{SKILL}:22:4: info[shouted-rule]: ")), "{brief}");
    assert!(!brief.contains("\ninfo[") && brief.ends_with("its suggestions and hints.\n"));
}
