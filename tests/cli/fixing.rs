use crate::support::*;

#[test]
fn safe_fixes_keep_the_words_and_a_second_run_changes_nothing() {
    let project = Project::with_skill(&FLAWED.replace('\n', "\r\n"));
    assert!(project.run("check --fix").stdout.contains("fixed 3 findings"));
    let expected = FLAWED
        .replace("description: I", "description: \"I")
        .replace("channel.\nversion: 1.2", "channel.\"\nmetadata:\n  version: \"1.2\"")
        .replace("STYLE.md", "style.md");
    assert_eq!(project.read(SKILL), expected.replace('\n', "\r\n"));
    assert!(project.run("check --fix").stdout.contains("fixed 0 findings"));
}

#[test]
fn unsafe_fixes_leave_only_what_needs_the_author() {
    let project = Project::with_skill(FLAWED);
    assert_eq!(rules(&project.findings("check --fix --unsafe-fixes")), ["missing-section"]);
    assert!(!project.read(SKILL).contains("TODO"));
}

#[test]
fn a_diff_writes_nothing() {
    let project = Project::with_skill(FLAWED);
    let run = project.run("check --diff");
    assert!(run.stdout.starts_with(&format!("--- a/{SKILL}\n+++ b/{SKILL}\n@@")), "{}", run.stdout);
    assert_eq!((run.status, &*project.read(SKILL)), (1, FLAWED));
    assert_eq!(Project::with_skill(REPAIRED).run("check --diff").status, 0);
}

#[test]
fn a_long_body_is_split_without_losing_a_line() {
    let detail: String = (0..400).map(|row| format!("- Label {row} goes under Changed.\n")).collect();
    let project = Project::with_skill(&format!("{REPAIRED}\n## Labels\n\n{detail}"));
    assert!(
        project.run("check --diff --unsafe-fixes").stdout.contains("+++ b/skills/release-notes/references/labels.md")
    );
    assert_eq!(project.json("check --fix --unsafe-fixes")["skills"][0]["score"], 100);
    assert_eq!(project.read("skills/release-notes/references/labels.md"), format!("# Labels\n\n{detail}"));
    assert!(
        project
            .read(SKILL)
            .ends_with("## Labels\n\nRead [references/labels.md](references/labels.md) when you need this part.\n")
    );
}

#[cfg(unix)]
#[test]
fn permissions_and_links_survive_a_fix() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::with_skill(FLAWED);
    let set_mode = |mode| std::fs::set_permissions(project.path(SKILL), std::fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o444);
    let refused = project.run("check --fix");
    assert!(refused.status == 2 && refused.stderr.contains("read-only"), "{}", refused.stderr);
    set_mode(0o640);
    project.write("linked/release-notes/style.md", "");
    symlink(project.path(SKILL), project.path("linked/release-notes/SKILL.md")).unwrap();
    project.run("check --fix linked");
    assert!(project.path("linked/release-notes/SKILL.md").is_symlink() && project.read(SKILL) != FLAWED);
    assert_eq!(project.path(SKILL).metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_is_left_after_fixing_is_what_a_fresh_check_finds() {
    let project = Project::with_skill(REPAIRED);
    // Its name is mended, which ends the clash that its sibling was told of.
    project.write("skills/ovens/SKILL.md", "---\nname: release-notes\ndescription: Converts oven temperatures.\n---\n");
    // Only the first is mended, which makes the two differ.
    project.write("app/.claude/skills/release-notes/SKILL.md", FLAWED);
    project.write("app/.agents/skills/release-notes/SKILL.md", FLAWED);
    project.write("app/.agents/skill-lsp.toml", "rules = { all = \"off\", duplicate-name = \"on\" }");
    assert!(rules(&project.findings(&format!("check {SKILL}"))).contains(&"duplicate-name"));
    assert_eq!(project.json("check --fix --unsafe-fixes"), project.json("check"));
    assert!(!rules(&project.findings(&format!("check {SKILL}"))).contains(&"duplicate-name"));
    assert_eq!(rules(&project.findings("check app/.agents")), ["duplicate-name"]);
}

#[test]
fn a_fix_that_cannot_be_written_loses_nothing_and_leaves_the_findings() {
    let long = format!("{FLAWED}\n## Labels\n\n{}", "- A label goes under Changed.\n".repeat(400));
    let project = Project::with_skill(&long);
    project.write("skills/release-notes/references", "A file, where the fix needs a folder.");
    let run = project.run("check --fix --unsafe-fixes");
    assert!(run.status == 2 && run.stderr.contains("cannot write"), "{}", run.stderr);
    assert!(run.stdout.contains("error[cut-text]") && run.stdout.contains("fixed 0 findings"), "{}", run.stdout);
    assert_eq!(project.read(SKILL), long);
}
