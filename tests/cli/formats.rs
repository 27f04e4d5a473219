//! SARIF, annotations and the ranking.

use serde_json::{Value, json};

use crate::support::*;

fn sarif_run(project: &Project) -> Value {
    serde_json::from_str::<Value>(&project.run("check --format sarif").stdout).unwrap()["runs"][0].take()
}

/// As a SARIF consumer would do it.
fn with_fix(text: &str, fix: &Value) -> String {
    let offset = |region: &Value, end: &str| {
        let [line, column] =
            ["Line", "Column"].map(|part| region[format!("{end}{part}")].as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let mut fixed = text.to_owned();
    for replacement in fix["artifactChanges"][0]["replacements"].as_array().unwrap().iter().rev() {
        let region = &replacement["deletedRegion"];
        fixed.replace_range(
            offset(region, "start")..offset(region, "end"),
            replacement["insertedContent"]["text"].as_str().unwrap(),
        );
    }
    fixed
}

#[test]
fn each_sarif_fix_mends_its_finding() {
    let text = FLAWED.replace("I ", "技😀 I ").replace('\n', "\r\n");
    let project = Project::with_skill(&text);
    let run = sarif_run(&project);
    let results = run["results"].as_array().unwrap();
    assert_eq!(results.len(), project.findings("check").len());
    let fixable: Vec<_> = results.iter().filter(|result| result["fixes"].is_array()).collect();
    assert!(fixable.len() >= 4 && fixable.len() < results.len());
    for result in fixable {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        project.write(SKILL, with_fix(&text, &result["fixes"][0]));
        assert!(!rules(&project.findings("check")).contains(&rule["id"].as_str().unwrap()), "{result}");
    }
}

#[test]
fn sarif_fingerprints_are_distinct_and_survive_moved_lines() {
    let text = format!("{FLAWED}{}", "\nALWAYS sift, NEVER rush.\n".repeat(2));
    let fingerprints = |text: &str| {
        let run = sarif_run(&Project::with_skill(text));
        let results = run["results"].as_array().unwrap().iter();
        let all: Vec<_> = results.map(|result| result["partialFingerprints"].to_string()).collect();
        assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), all.len());
        all
    };
    assert_eq!(fingerprints(&text), fingerprints(&text.replace("\n## ", "\n\n## ").replace('\n', "\r\n")));
}

#[test]
fn sarif_encodes_paths_and_records_a_failure() {
    let project = Project::new();
    project.write("my skills/é#1/SKILL.md", FLAWED);
    project.write("my skills/latin/SKILL.md", b"\xe9");
    let run = sarif_run(&project);
    assert_eq!(run["artifacts"][0]["location"]["uri"], "my%20skills/%C3%A9%231/SKILL.md");
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert!(run["invocations"][0]["toolExecutionNotifications"][0].to_string().contains("not UTF-8"));
}

fn in_actions(project: &Project, folder: &str, arguments: &str) -> String {
    let mut command = std::process::Command::new(BINARY);
    command.args(arguments.split(' ')).current_dir(project.path(folder)).env("GITHUB_ACTIONS", "true");
    let output = command.env("GITHUB_WORKSPACE", dunce::canonicalize(project.root()).unwrap()).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn annotations_name_files_from_the_top_of_the_checkout() {
    let project = Project::new();
    project.write("a,b/100%/SKILL.md", REPAIRED.replace("Writes", "I write"));
    project.write("a,b/100%/style.md", "");
    project.write("a,b/c/skill-lsp.toml", "\nnone = 1");
    project.write("a,b/c/SKILL.md", REPAIRED);
    let output = in_actions(&project, "a,b", "check --format github --min-grade A");
    let places: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("::")?.split("::").next()).collect();
    expect_test::expect![[r#"
        error title=skill-lsp (configuration),file=a%2Cb/c/skill-lsp.toml,line=2,endLine=2,col=1,endColumn=1
        error title=skill-lsp (invalid-name),file=a%2Cb/100%25/SKILL.md,line=2,endLine=2,col=7,endColumn=20
        warning title=skill-lsp (duplicate-name),file=a%2Cb/100%25/SKILL.md,line=2,endLine=2,col=7,endColumn=20
        warning title=skill-lsp (first-person-description),file=a%2Cb/100%25/SKILL.md,line=3,endLine=3,col=15,endColumn=16
        error title=skill-lsp (min-grade),file=a%2Cb/100%25/SKILL.md,line=1,endLine=1,col=1,endColumn=1"#]].assert_eq(&places.join("\n"));
}

#[cfg(unix)]
#[test]
fn a_skills_text_is_no_command_escape_or_markup_in_any_output() {
    let hostile = "\n::error::forged ##[error]forged <img src=x> \x1b[2J \u{9b}2J ALWAYS sift, NEVER rush.\n\
        \x20 ::stop-commands::forged\nSee [a](x%0A::error::forged##[error].md).\n";
    let named = FLAWED.replace("name: release-notes", "name: \"=1+1 <img src=x>\\n::error::forged ##[error] \\x9b\"");
    let project = Project::with_skill(REPAIRED);
    project.write("::error::forged/a\n::error::forged<img>/SKILL.md", format!("{named}{hostile}"));
    for arguments in [
        "check --min-grade A",
        "check --diff --unsafe-fixes",
        "check --format json",
        "check --format sarif",
        "check --format github --min-grade A",
        "rate",
        "rate --format markdown",
        "rate --format html",
        "rate --format json",
        "rate --overview --scorecard darwin",
    ] {
        let output = in_actions(&project, ".", arguments);
        assert!(
            output.contains("forged") && !output.contains(['\x1b', '\u{9b}']) && !output.contains("##["),
            "{arguments}"
        );
        for line in output.split(['\n', '\r']).filter(|line| line.trim_start().starts_with("::")) {
            assert!(arguments.contains("github") && line.contains(" title=skill-lsp ("), "{arguments}: {line}");
        }
        assert!(!arguments.contains("html") || !output.contains("<img"));
    }
    project.write("one/SKILL.md", format!("{named}{hostile}"));
    for command in ["preview one", "eval one --query ##[error]forged", "compare one --against-standard", "improve one"]
    {
        for format in ["text", "markdown", "json", "html"] {
            let output = in_actions(&project, ".", &format!("{command} --format {format}"));
            let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
            assert!(
                !output.starts_with("error:") && !output.contains(['\x1b', '\u{9b}']),
                "{command} {format}: {output}"
            );
            assert!(!output.split(['\n', '\r']).any(is_command), "{command} {format}");
            assert!(format != "html" || !output.contains("<img"), "{command}");
        }
    }
    let output = in_actions(&project, ".", "check --format json");
    let name = &serde_json::from_str::<Value>(&output).unwrap()["skills"][0]["name"];
    assert_eq!(*name, json!("=1+1 <img src=x>\n::error::forged ##[error] \u{9b}"));
}

#[test]
fn a_folder_is_ranked_best_first() {
    let project = Project::new();
    for (team, text) in [("a", FLAWED), ("b", REPAIRED), ("c", REPAIRED)] {
        project.write(&format!("{team}/{SKILL}"), text);
        project.write(&format!("{team}/skills/release-notes/style.md"), "");
    }
    project.write(
        ".claude/agents/helper.md",
        "---\nname: helper\ndescription: Reviews notes.\ntools: Read\n---\nReview the notes.\n",
    );
    let overview = project.run("rate --overview").stdout;
    let ranking: Vec<_> =
        overview.lines().rev().take(4).map(|row| row.split_whitespace().collect::<Vec<_>>()).collect();
    let ranking: Vec<_> = ranking.iter().rev().map(|cells| [cells[0], cells[cells.len() - 1]].join(" ")).collect();
    assert_eq!(
        ranking,
        [format!("1 b/{SKILL}"), format!("1 c/{SKILL}"), format!("3 a/{SKILL}"), "– .claude/agents/helper.md".into()]
    );
    let whole = project.run("rate").stdout;
    assert!(whole.ends_with(&overview) && whole.matches("Skill Rating:").count() == 4);
    let html = project.run("rate --format html").stdout;
    let report = html.split("<nav id=\"report-1\">").nth(1).unwrap().split("<nav").next().unwrap();
    assert!(
        html.contains(&format!("href=\"#report-1\">release-notes</a><small>a/{SKILL}"))
            && report.contains(&format!("a/{SKILL}"))
    );
    assert!(!project.run("rate a").stdout.contains("Ranking"));
}
