use crate::support::*;

fn paths(project: &Project, arguments: &str) -> Vec<String> {
    let skills = project.json(arguments)["skills"].as_array().unwrap().clone();
    skills.iter().map(|skill| skill["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn skills_and_subagents_are_found_in_hidden_folders_and_nothing_else_is() {
    let project = Project::new();
    let found = [
        ".claude/agents/a.md",
        ".claude/skills/a/SKILL.md",
        "helper/agent.md",
        "plugin/agents/b.md",
        "skills/b/skill.md",
    ];
    for path in found.into_iter().chain([
        "node_modules/a/SKILL.md",
        "skills/b/agents/grader.md",
        "docs/agents/c.md",
        "AGENT.md",
    ]) {
        project.write(path, "---\nname: a\n---\n");
    }
    project.write("plugin/.claude-plugin/plugin.json", "{}");
    project.write("docs/agent.md", "# How our agent works\n");
    project.write("docs/skill.md", "# What a skill is\n");
    assert_eq!(paths(&project, "check"), found);
    let subagent = &project.json("check plugin")["skills"][0];
    assert_eq!((&subagent["kind"], subagent["grade"].is_null()), (&"subagent".into(), true));
}

#[test]
fn a_skill_gets_one_result_whichever_path_names_it() {
    let project = Project::with_skill(REPAIRED);
    project.write("skills/team/notes/SKILL.md", REPAIRED.replace("name: release-notes", "name: notes"));
    project.write("other/skills/notes-too/SKILL.md", REPAIRED.replace("name: release-notes", "name: notes-too"));
    let alone = project.findings(&format!("check {SKILL}"));
    assert_eq!(rules(&alone), ["colliding-description"]);
    assert!(alone[0]["message"].as_str().unwrap().contains("with `notes`:"), "{alone:?}");
    assert_eq!(project.findings("check skills"), alone);
    assert_eq!(project.findings("check skills/team/../release-notes"), alone);
    assert!(rules(&project.findings("check skills/team")).contains(&"colliding-description"));
    assert!(!rules(&project.findings("check other")).contains(&"colliding-description"));
}

#[test]
fn only_a_different_skill_under_a_shared_home_shadows() {
    let project = Project::new();
    for home in [".claude", ".agents"] {
        project.write(&format!("{home}/skills/release-notes/SKILL.md"), REPAIRED);
    }
    assert!(!rules(&project.findings("check")).contains(&"duplicate-name"));
    project.write(".claude/skills/release-notes/SKILL.md", FLAWED);
    assert!(rules(&project.findings("check")).contains(&"duplicate-name"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_skills_and_never_to_other_files() {
    use std::os::unix::fs::symlink;
    let (project, elsewhere) = (Project::with_skill(REPAIRED), Project::new());
    elsewhere.write("private.txt", "do not print");
    elsewhere.write("shared/SKILL.md", REPAIRED);
    project.write("skills/leak/keep", "");
    symlink(elsewhere.path("private.txt"), project.path("skills/leak/SKILL.md")).unwrap();
    symlink(elsewhere.path("shared"), project.path("skills/shared")).unwrap();
    symlink(project.path("skills/release-notes"), project.path("twin")).unwrap();
    symlink(project.root(), project.path("skills/loop")).unwrap();
    assert_eq!(paths(&project, "check"), [SKILL, "skills/shared/SKILL.md"]);
    let run = project.run("check");
    assert!(run.stderr.contains("skills/leak/SKILL.md: it links to") && !run.stdout.contains("do not print"));
}

#[test]
fn gitignore_is_followed_unless_the_ignored_folder_is_named() {
    let project = Project::new();
    project.write(".git/HEAD", "");
    project.write(".gitignore", "\u{feff}build/\r\ndraft-*\r\nlocal/**\r\n/local");
    project.write("skills/.gitignore", "!draft-kept\nold");
    project.write("vendor/.git", "gitdir: elsewhere");
    for folder in
        ["build/a", "local/a", "skills/a", "skills/draft-b", "skills/draft-kept", "skills/old", "vendor/draft-c"]
    {
        project.write(&format!("{folder}/SKILL.md"), REPAIRED);
    }
    let in_skills = ["skills/a/SKILL.md", "skills/draft-kept/SKILL.md"];
    assert_eq!(paths(&project, "check"), [&in_skills[..], &["vendor/draft-c/SKILL.md"]].concat());
    assert_eq!(paths(&project, "check skills"), in_skills);
    assert_eq!(paths(&project, "check build local"), ["build/a/SKILL.md", "local/a/SKILL.md"]);
    // An unpacked archive of the repository gives the same.
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    assert_eq!(paths(&project, "check").len(), 3);
}

#[cfg(unix)]
#[test]
fn loops_of_links_and_a_deep_tree_do_no_harm() {
    let project = Project::with_skill(REPAIRED);
    for (link, target) in
        [("skills/a", "b"), ("skills/b", "a"), ("skills/up", ".."), ("skills/release-notes/.self", ".")]
    {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    let deep = format!("{}SKILL.md", "d/".repeat(400));
    project.write(&deep, REPAIRED);
    assert_eq!(paths(&project, "check"), [&deep, SKILL]);
    assert_eq!((project.run("check skills").status, project.run("check skills/a").status), (0, 2));
}
