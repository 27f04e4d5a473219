//! Standard input, closed pipes and completions.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::*;

fn piped(project: &Project, arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(BINARY);
    command.args(arguments.split(' ')).current_dir(project.root()).env_remove("CLICOLOR_FORCE");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A refusal can come before the input is read.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[test]
fn named_stdin_gives_what_the_file_would() {
    let (project, saved) = (Project::with_skill(REPAIRED), Project::with_skill(FLAWED));
    for project in [&project, &saved] {
        project.write("skill-lsp.toml", "rules.shouted-rule = \"off\"");
    }
    for options in ["--format json", "--format sarif", "--diff --unsafe-fixes"] {
        let run = piped(&project, &format!("check - --stdin-filename {SKILL} {options}"), FLAWED);
        assert_eq!((run.status, run.stdout), (1, saved.run(&format!("check {options}")).stdout), "{options}");
    }
}

#[test]
fn unnamed_stdin_raises_no_alarm_about_its_folder() {
    let run = piped(&Project::new(), "check -", REPAIRED);
    assert_eq!((run.status, &*run.stdout), (0, "Checked 1 file: no findings. Grade A (100).\n"));
    assert!(piped(&Project::new(), "check -", FLAWED).stdout.contains("--> <stdin>:3:"));
}

#[test]
fn fixing_stdin_prints_the_exact_text_and_writes_nothing() {
    let text = FLAWED.replace("subject", "\x1b[2J subject").replace('\n', "\r\n");
    let (project, saved) = (Project::with_skill(REPAIRED), Project::with_skill(text.trim_end()));
    saved.run("check --fix");
    let fix = format!("check - --stdin-filename {SKILL} --fix");
    let run = piped(&project, &fix, text.trim_end());
    assert_eq!((run.stdout, &*project.read(SKILL)), (saved.read(SKILL), REPAIRED));
    assert!(run.stderr.contains("fixed 3 findings"), "{}", run.stderr);
    let long = format!("{REPAIRED}\n## Labels\n\n{}", "- A label goes under Changed.\n".repeat(400));
    assert_eq!(piped(&project, &format!("{fix} --unsafe-fixes"), &long).stdout, long);
    project.write("skill-lsp.toml", "exclude = [\"skills\"]");
    let excluded = piped(&project, &fix, FLAWED);
    assert_eq!((excluded.status, &*excluded.stdout), (0, FLAWED));
}

#[test]
fn bad_stdin_prints_no_text_that_could_replace_the_file() {
    let project = Project::new();
    for (arguments, input, told) in [
        ("check - --fix", b"caf\xe9".to_vec(), "stdin: the file is not UTF-8"),
        ("check - --fix", "é".repeat(1_100_000).into(), "stdin: the file is over the 2 MiB limit"),
        ("check - --fix --stdin-filename notes.txt", FLAWED.into(), "neither a SKILL.md nor"),
        ("check - skills", FLAWED.into(), "`-` is the only path"),
        ("check --stdin-filename a/SKILL.md", FLAWED.into(), "`-` is the only path"),
    ] {
        let run = piped(&project, arguments, input);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(told), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let project = Project::with_skill(FLAWED);
    for (arguments, status) in
        [("check", 1), ("check --format sarif", 1), ("rate", 0), ("explain", 0), ("completions zsh", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(BINARY)
            .args(arguments.split(' '))
            .current_dir(project.root())
            .stdout(writer)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &[][..]), "{arguments}");
    }
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Project::new().run(&format!("completions {shell}"));
        assert!(run.status == 0 && run.stdout.contains("write-baseline"), "{shell}");
    }
}
