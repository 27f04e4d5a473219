//! A scratch project, and the real binary run inside it.
#![allow(dead_code, reason = "each test program uses its own part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_skill-lsp");
pub const FLAWED: &str = include_str!("../../examples/flawed/release-notes/SKILL.md");
pub const REPAIRED: &str = include_str!("../../examples/repaired/release-notes/SKILL.md");

pub struct Project(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds `skills/release-notes/` with this text and the example's bundled file.
    pub fn with_skill(text: &str) -> Self {
        let project = Self::new();
        project.write(SKILL, text);
        project.write("skills/release-notes/style.md", "# Style\n");
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Arguments are separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(BINARY);
        let output =
            command.args(arguments.split(' ')).current_dir(self.root()).env_remove("CLICOLOR_FORCE").output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self, arguments: &str) -> Value {
        let run = self.run(&format!("{arguments} --format json"));
        serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", run.stdout, run.stderr))
    }

    /// The first skill's findings.
    pub fn findings(&self, arguments: &str) -> Vec<Value> {
        self.json(arguments)["skills"][0]["findings"].as_array().unwrap().clone()
    }
}

pub const SKILL: &str = "skills/release-notes/SKILL.md";

pub fn rules(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn git(folder: &Path, arguments: &str) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
    command.env("GIT_CONFIG_GLOBAL", folder.join("no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
