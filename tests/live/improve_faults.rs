//! Each fault of `improve` gives a clear message and loses nothing.

use std::fs;

use serde_json::json;

use crate::sandbox::{Run, SKILL, column, eventually};
use crate::workshop::*;

#[test]
fn uncommitted_changes_to_the_skill_are_refused_before_any_call() {
    let sandbox = workshop(&[], json!({}));
    sandbox.write("skills/pdf-tool/fields.md", "# Fields\n");
    commit(&sandbox);
    let assert_refused = |cause: &str| {
        let before = checkout(&sandbox);
        improve(&sandbox, "--yes").assert_refused(2, cause);
        assert_eq!((checkout(&sandbox), sandbox.calls().len()), (before, 0));
    };
    sandbox.write("skills/pdf-tool/fields.md", "# More fields\n");
    assert_refused("uncommitted changes to skills/pdf-tool/fields.md. Commit or stash them first");
    commit(&sandbox);

    sandbox.write(SKILL, &format!("{TEXT}More.\n"));
    git(&sandbox, "add -A");
    sandbox.write(SKILL, TEXT);
    assert_refused("uncommitted changes to skills/pdf-tool/SKILL.md");
    git(&sandbox, "add -A");

    git(&sandbox, &format!("update-index --assume-unchanged {SKILL}"));
    sandbox.write(SKILL, &format!("{TEXT}More.\n"));
    assert_refused("uncommitted changes to skills/pdf-tool/SKILL.md");

    git(&sandbox, &format!("rm -q -f --cached {SKILL}"));
    git(&sandbox, "commit -q -m Forget");
    assert_refused("has never been committed");
}

#[test]
fn a_missing_git_identity_is_found_before_any_call() {
    let sandbox = workshop(&[], json!({}));
    sandbox.write("home/.gitconfig", "[user]\nuseConfigOnly = true\n");
    let run: Run = command(&sandbox, &live("--yes")).env("GIT_CONFIG_NOSYSTEM", "1").output().unwrap().into();
    assert!(run.code == Some(2) && run.stderr.contains("set git's user.name and user.email"), "{}", run.stderr);
    assert_eq!(sandbox.calls().len(), 0);
}

#[test]
fn outside_git_the_original_is_backed_up_first() {
    let (sandbox, outside) = (workshop(&[good("Dates"), good("Names")], json!({})), tempfile::tempdir().unwrap());
    let folder = outside.path().join("skills/pdf-tool");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("SKILL.md"), TEXT).unwrap();
    let run = |flags| Run::from(command(&sandbox, &live(flags)).current_dir(outside.path()).output().unwrap());
    assert_eq!(run("--rounds 2 --yes --max-calls 5").json(2)["exit_reason"], "stopped");
    assert_eq!(folder.read_dir().unwrap().count(), 1);

    let run = run("--rounds 2 --yes");
    let report = run.json(0);
    assert!(run.stderr.contains("it is in no git repository"), "{}", run.stderr);
    let backup = report["backup"].as_str().unwrap();
    assert!(backup.contains("SKILL.md.bak.2"));
    assert_eq!((fs::read_to_string(backup).unwrap(), folder.read_dir().unwrap().count()), (TEXT.to_owned(), 2));
    assert_eq!(fs::read_to_string(folder.join("SKILL.md")).unwrap().matches("GOOD").count(), 2);
    assert!(report["log"].as_str().unwrap().ends_with("results.tsv"));
}

#[test]
fn an_edit_that_breaks_a_bound_is_refused_untested_after_one_more_try() {
    for (answer, cause) in [
        (replace("Numbers", "GOOD"), "the target of edit 1 is not in the file: “Numbers”"),
        (replace("the form", "GOOD"), "the target of edit 1 is ambiguous"),
        (replace("Fills forms", "Fills: [forms"), "it breaks the frontmatter"),
        (replace("p1\n---", "p1"), "it breaks the frontmatter"),
        (replace("Names", &"GOOD ".repeat(50)), "150% of its original size"),
        (edits(json!(vec![json!({"op": "append", "content": "GOOD"}); 5])), "a round allows 4"),
        (edits(json!([{"op": "move"}])), "an edit is malformed"),
        ("say:I would rather not.".to_owned(), "not the JSON"),
    ] {
        let sandbox = workshop(&[answer], json!({}));
        let run = improve(&sandbox, "--yes --rounds 1");
        assert_eq!(run.json(0)["rounds"][0]["status"], "refused");
        assert!(
            run.stderr.to_lowercase().contains(&cause.to_lowercase()) && logged(&sandbox, 7)[1].contains(cause),
            "{}",
            run.stderr
        );
        assert!(prompts_with(&sandbox, EDITOR)[1].contains(cause));
        assert_eq!(
            (sandbox.read(SKILL), branches(&sandbox).len(), prompts_with(&sandbox, PAIR).len()),
            (TEXT.to_owned(), 0, 0)
        );
    }
    let sandbox = workshop(&[replace("Numbers", "GOOD"), good("Dates")], json!({}));
    assert_eq!(improve(&sandbox, "--yes --rounds 1").json(0)["kept"], 1);
}

#[test]
fn a_kill_in_the_middle_of_a_round_loses_nothing_and_the_next_run_clears_up() {
    let sandbox = workshop(&[good("Dates"), good("Names")], json!({PAIR: ["score:GOOD", "score:GOOD", "pause"]}));
    let before = checkout(&sandbox);
    let mut child = command(&sandbox, &live("--yes")).spawn().unwrap();
    eventually("the second round's judge waits", || sandbox.path("bin/paused").exists());
    let second = improve(&sandbox, "--yes");
    assert!(
        second.code == Some(2) && second.stderr.contains("another run is improving this skill"),
        "{}",
        second.stderr
    );
    child.kill().unwrap();
    child.wait().unwrap();
    sandbox.write("bin/resume", "");

    let [branch] = &branches(&sandbox)[..] else { panic!() };
    let kept = git(&sandbox, &format!("show {branch}:{SKILL}"));
    assert_eq!((kept.matches("GOOD").count(), checkout(&sandbox)), (1, before.clone()));
    assert_eq!(logged(&sandbox, 5), ["baseline", "keep"]);

    sandbox.write("bin/script.json", &script(&[good("Names")], json!({})).to_string());
    let report = improve(&sandbox, "--yes --rounds 1").json(0);
    assert_eq!(
        report["warnings"],
        json!([format!("The last run was killed before it finished; what it kept is on the branch {branch}.")])
    );
    assert_ne!(report["branch"].as_str().unwrap(), branch);
    assert_eq!((git(&sandbox, &format!("show {branch}:{SKILL}")), checkout(&sandbox)), (kept, before));
    assert_eq!(git(&sandbox, "worktree list").lines().count(), 1);
    git(&sandbox, "fsck --strict");
    assert_eq!(improve(&sandbox, "--yes --rounds 1").json(0)["warnings"], json!([]));
}

#[cfg(unix)]
#[test]
fn an_interrupt_reports_what_was_kept_and_the_edit_under_test() {
    let sandbox = workshop(&[good("Dates"), good("Names")], json!({PAIR: ["score:GOOD", "score:GOOD", "hang"]}));
    let child = command(&sandbox, &live("--yes")).spawn().unwrap();
    sandbox.wait_until_hanging();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let report = Run::from(child.wait_with_output().unwrap()).json(130);
    assert_eq!(column(&report["rounds"], "/status"), json!(["kept", "untrusted"]));
    assert!(report["rounds"][1]["diff"].as_str().unwrap().contains("+GOOD"));
    assert_eq!((branches(&sandbox).len(), git(&sandbox, "worktree list").lines().count()), (1, 1));
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_branch_that_cannot_be_made_leaves_the_edit_in_the_report() {
    let sandbox = workshop(&[good("Dates")], json!({}));
    git(&sandbox, "branch optimize");
    let run = improve(&sandbox, "--yes");
    assert!(run.json(2)["rounds"][0]["diff"].as_str().unwrap().contains("+GOOD"));
    assert!(run.stderr.contains("error: cannot create the branch optimize/pdf-tool-"), "{}", run.stderr);
}

#[test]
fn a_malformed_log_is_set_aside_and_a_later_releases_is_left_alone() {
    let sandbox = workshop(&[good("Dates")], json!({}));
    let later = "a\tb\tc\td\te\tf\tg\th\ti\t2\n";
    sandbox.write(LOG, later);
    let run = improve(&sandbox, "--yes");
    assert!(run.code == Some(2) && run.stderr.contains("written by a later skill-lsp"), "{}", run.stderr);
    assert_eq!((sandbox.read(LOG), sandbox.calls().len()), (later.to_owned(), 0));

    sandbox.write(LOG, "torn\trow");
    assert!(
        improve(&sandbox, "--yes --rounds 1").json(0)["warnings"][0].as_str().unwrap().contains("log was malformed")
    );
    let backup = sandbox.list(".git/skill-lsp").into_iter().find(|name| name.starts_with("results.tsv.bak.")).unwrap();
    assert_eq!(
        (sandbox.read(&format!(".git/skill-lsp/{backup}")), logged(&sandbox, 9).concat()),
        ("torn\trow".into(), "11".into())
    );
}

#[cfg(unix)]
#[test]
fn git_runs_no_program_that_the_repository_names() {
    let sandbox = workshop(&[good("Dates")], json!({}));
    sandbox.write(".gitattributes", "*.md filter=a=b diff=own\n");
    commit(&sandbox);
    let hooks = ["post-checkout", "pre-commit", "post-commit", "reference-transaction", "post-index-change"];
    for name in hooks.into_iter().chain(["program"]) {
        let path = format!(".git/hooks/{name}");
        sandbox.write(&path, &format!("#!/bin/sh\necho {name} >> '{}'\n", sandbox.path("tmp/ran").display()));
        fs::set_permissions(sandbox.path(&path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }
    let program = sandbox.path(".git/hooks/program").display().to_string();
    let settings = format!(
        "[filter \"a=b\"]\nclean = {program}\nsmudge = {program}\nrequired\n[diff \"own\"]\ntextconv = {program}\n\
         [core]\nfsmonitor = {program}\n[gpg]\nprogram = {program}\n[commit]\ngpgSign = true\n"
    );
    sandbox.write(".git/config", &(sandbox.read(".git/config") + &settings));
    // A new time, so that git has to read the file to compare it.
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    fs::File::open(sandbox.path(SKILL)).unwrap().set_modified(later).unwrap();
    assert_eq!(improve(&sandbox, "--yes --rounds 1").json(0)["kept"], 1);
    assert!(!sandbox.path("tmp/ran").exists(), "{}", sandbox.read("tmp/ran"));
    git(&sandbox, "status");
    assert!(sandbox.read("tmp/ran").contains("program"));
}

#[test]
fn a_byte_order_mark_and_line_endings_are_committed_as_git_would() {
    let saved = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    for (autocrlf, ending) in [("false", "\r\n"), ("true", "\n")] {
        let sandbox = workshop(&[replace("shows.\n\nNames", "shows.\n\nGOOD names")], json!({}));
        git(&sandbox, &format!("config core.autocrlf {autocrlf}"));
        sandbox.write(SKILL, &saved);
        commit(&sandbox);
        let report = improve(&sandbox, "--yes --rounds 1").json(0);
        let committed = git(&sandbox, &format!("cat-file blob {}:{SKILL}", report["branch"].as_str().unwrap()));
        assert_eq!(committed, saved.replace("Names", "GOOD names").replace("\r\n", ending));
    }
}
