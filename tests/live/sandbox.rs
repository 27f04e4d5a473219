use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const SKILL: &str = "skills/pdf-tool/SKILL.md";
pub const SET: &str = "skills/pdf-tool/evals/triggers.json";

/// A home, a skill, an eval set and a fake `claude` of its own. The set's queries end in `p0`, `p1`… and `n0`, `n1`….
/// With ten of each, the default split holds out p7 p3 p2 p8 and n3 n5 n2 n4.
pub struct Sandbox {
    root: TempDir,
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(description: &str, each_kind: usize, script: Value) -> Self {
        let sandbox = Self { root: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap() };
        sandbox.write(
            SKILL,
            &format!("---\nname: pdf-tool\ndescription: {description}\nlicense: MIT\n---\nFill the form.\n"),
        );
        let queries = [("p", true), ("n", false)].into_iter().flat_map(|(kind, label)| {
            (0..each_kind)
                .map(move |index| json!({"query": format!("Help with {kind}{index}"), "should_trigger": label}))
        });
        sandbox.write(SET, &Value::from_iter(queries).to_string());
        sandbox.write("bin/script.json", &script.to_string());
        fs::create_dir(sandbox.path("tmp")).unwrap();
        let examples = Path::new(env!("CARGO_BIN_EXE_skill-lsp")).with_file_name("examples");
        fs::hard_link(examples.join(format!("fake-claude{}", env::consts::EXE_SUFFIX)), sandbox.fake())
            .expect("the fake is built by `cargo test`, or by `cargo build --example fake-claude`");
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn fake(&self) -> PathBuf {
        self.path(&format!("bin/claude{}", env::consts::EXE_SUFFIX))
    }

    pub fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), text).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// The names in a folder, sorted. None if it is missing.
    pub fn list(&self, relative: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(relative)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Arguments are separated by spaces. Nothing of the real environment gets through.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skill-lsp"));
        command.args(arguments.split_whitespace()).current_dir(self.root.path()).env_clear();
        command.envs(["HOME", "USERPROFILE", "LOCALAPPDATA"].map(|name| (name, self.path("home"))));
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.path("tmp"))));
        command.env("SKILL_OPTIMIZER_CLAUDE_BIN", self.fake()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    pub fn eval(&self, flags: &str) -> Run {
        self.run(&format!("eval skills/pdf-tool --live --format json {flags}"))
    }

    pub fn optimize(&self, flags: &str) -> Run {
        self.run(&format!("optimize --skill-path skills/pdf-tool --eval-set {SET} --report none {flags}"))
    }

    /// What the fake was asked, in order.
    pub fn calls(&self) -> Vec<Value> {
        let read = |name| serde_json::from_str(&self.read(&format!("bin/calls/{name}"))).unwrap();
        self.list("bin/calls").into_iter().map(read).collect()
    }

    pub fn questions(&self) -> Vec<Value> {
        self.calls().into_iter().filter(|call| call["query"].is_null()).collect()
    }

    pub fn wait_until_hanging(&self) {
        eventually("the fake hangs", || self.living_descendants() > 0);
    }

    pub fn assert_nothing_is_left(&self) {
        eventually("every descendant is killed", || self.living_descendants() == 0);
        assert!(
            self.calls().iter().all(|call| !Path::new(call["folder"].as_str().unwrap()).parent().unwrap().exists())
        );
    }

    fn living_descendants(&self) -> usize {
        let is_locked =
            |name: &String| File::open(self.path("bin/descendants").join(name)).unwrap().try_lock().is_err();
        self.list("bin/descendants").into_iter().filter(is_locked).count()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    /// Nothing on stdout, and one line on stderr.
    #[track_caller]
    pub fn assert_refused(&self, code: i32, cause: &str) {
        assert_eq!(
            (self.code, self.stdout.as_str(), self.stderr.lines().count()),
            (Some(code), "", 1),
            "{}",
            self.stderr
        );
        assert!(self.stderr.contains(cause), "{}", self.stderr);
    }
}

/// The act of an improver that proposes this description.
pub fn proposal(description: &str) -> String {
    format!("say:{}", json!({"description": description, "rationale": "A reason."}))
}

/// One field of every item in a list.
pub fn column(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).expect(pointer).clone()).collect()
}

/// The value that follows a flag in a recorded call.
pub fn flag<'a>(call: &'a Value, name: &str) -> Option<&'a str> {
    call["arguments"].as_array()?.iter().skip_while(|argument| *argument != name).nth(1)?.as_str()
}

pub fn eventually(what: &str, condition: impl Fn() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
    panic!("gave up waiting until {what}");
}
