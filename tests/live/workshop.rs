//! A committed skill and a script for `improve`. Judges and runs reward each GOOD in the text.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::sandbox::{Run, SET, SKILL, Sandbox};

pub const TEXT: &str = "---\nname: pdf-tool\ndescription: Fills forms p0 p1\n---\n\n# Forms\n\n\
    Fills the fields of a form from the answers that the user gives, and saves a copy beside it.\n\n\
    ## Workflow\n\n1. Read the form.\n2. Fill each field.\n3. Save the copy.\n\n\
    ## Notes\n\nDates follow the order that the form shows.\n\nNames keep their accents.\n";
pub const LOG: &str = ".git/skill-lsp/results.tsv";
pub const EDITOR: &str = "You are improving";
pub const PAIR: &str = "two versions";
pub const BLIND: &str = "comparing two results";

/// The editor gives these answers, in order. `changes` replaces parts of the script.
pub fn workshop(answers: &[String], changes: Value) -> Sandbox {
    let sandbox = Sandbox::new("", 0, script(answers, changes));
    fs::remove_file(sandbox.path(SET)).unwrap();
    sandbox.write(SKILL, TEXT);
    sandbox.write(".gitignore", "/bin\n/home\n/tmp\n");
    sandbox.write("home/.gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid\n");
    git(&sandbox, "init -q -b main");
    commit(&sandbox);
    sandbox
}

pub fn script(answers: &[String], changes: Value) -> Value {
    let prompt = |kind: &str, topic: &str| json!({"type": kind, "prompt": format!("HIDDEN task on {topic}"), "expected": "HIDDEN form"});
    let prompts = [("should-trigger", "p0"), ("should-trigger", "p1"), ("should-not-trigger", "n0"), ("edge", "e0")];
    let mut script = json!({
        "listed": ["pdf-tool", "local:pdf-tool"],
        "with_skill": ["recite"],
        "without_skill": ["say:I cannot."],
        "questions": {
            EDITOR: answers,
            "Write test prompts": [format!("say:{}", json!({"prompts": prompts.map(|(kind, topic)| prompt(kind, topic))}))],
            PAIR: ["score:GOOD"],
            "You are judging": ["score:GOOD"],
            BLIND: ["choose:name:"],
            "You are grading": [r#"say:{"expectations": [{"number": 1, "passed": true, "evidence": "Seen."}]}"#],
        },
    });
    for (key, value) in changes.as_object().unwrap() {
        *if script.get(key).is_some() { &mut script[key] } else { &mut script["questions"][key] } = value.clone();
    }
    script
}

pub fn edits(edits: Value) -> String {
    format!("say:{}", json!({"rationale": "A reason.", "edits": edits}))
}

pub fn replace(target: &str, content: &str) -> String {
    edits(json!([{"op": "replace", "target": target, "content": content}]))
}

/// A small edit to the body that the judges like.
pub fn good(after: &str) -> String {
    edits(json!([{"op": "insert_after", "target": after, "content": "GOOD advice."}]))
}

pub fn command(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(&format!("improve {arguments}"));
    command.env("PATH", env::var_os("PATH").unwrap());
    command
}

pub fn live(flags: &str) -> String {
    format!("skills/pdf-tool --live --runs 1 --repeats 1 --workers 1 --format json {flags}")
}

pub fn improve(sandbox: &Sandbox, flags: &str) -> Run {
    command(sandbox, &live(flags)).output().unwrap().into()
}

#[track_caller]
pub fn git(sandbox: &Sandbox, arguments: &str) -> String {
    let mut command = Command::new("git");
    command.args(arguments.split(' ')).current_dir(sandbox.path("")).env_clear();
    let output = command.env("HOME", sandbox.path("home")).env("PATH", env::var_os("PATH").unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn commit(sandbox: &Sandbox) {
    git(sandbox, "add -A");
    git(sandbox, "commit -q -m Save");
}

pub fn branches(sandbox: &Sandbox) -> Vec<String> {
    git(sandbox, "branch --list optimize/* --format=%(refname:short)").lines().map(str::to_owned).collect()
}

/// Every byte that is the user's: the working tree, the index, `HEAD`, the branch, the stash and the settings.
pub fn checkout(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    let places =
        ["skills", "notes.txt", ".git/index", ".git/HEAD", ".git/config", ".git/refs/heads/main", ".git/refs/stash"];
    let entries = places.into_iter().flat_map(|place| walkdir::WalkDir::new(sandbox.path(place))).flatten();
    entries.filter_map(|entry| Some((entry.path().to_owned(), fs::read(entry.path()).ok()?))).collect()
}

/// One column of the log, without its header.
pub fn logged(sandbox: &Sandbox, index: usize) -> Vec<String> {
    sandbox.read(LOG).lines().skip(1).map(|line| line.split('\t').nth(index).unwrap().to_owned()).collect()
}

pub fn prompts_with(sandbox: &Sandbox, part: &str) -> Vec<String> {
    let prompts = sandbox.questions().into_iter().map(|call| call["input"].as_str().unwrap().to_owned());
    prompts.filter(|prompt| prompt.contains(part)).collect()
}
