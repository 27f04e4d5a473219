use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde_json::{Map, Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::{Installation, Transcript};

/// The first refuses a nested session. The others hide skills from the model.
const REMOVED_VARIABLES: [&str; 4] =
    ["CLAUDECODE", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_DISABLE_ATTACHMENTS"];

/// One run of `claude -p`. Whatever it asks for, it sees none of the user's skills, plugins, MCP servers or memory,
/// and runs no hook or load-time command.
pub struct Call<'a> {
    pub model: &'a str,
    pub arguments: Vec<&'a str>,
    pub settings: Map<String, Value>,
    pub environment: &'a [(&'a str, &'a str)],
    /// Sent on stdin, so that no text is ever read as a flag.
    pub input: String,
    /// The project's files, by relative path.
    pub files: Vec<(PathBuf, &'a [u8])>,
    /// For a call whose tools really run. Its file tools reach only the project, whatever a skill's `allowed-tools`
    /// says. It loads skills only from a `--plugin-dir`.
    pub is_confined: bool,
    pub timeout: Duration,
    /// Tells when the caller has what it needs, even if the program never finishes.
    pub is_enough: &'a (dyn Fn(&Transcript) -> bool + Sync),
}

impl Call<'_> {
    pub(super) fn command(&self, installation: &Installation, project: &Project) -> io::Result<Command> {
        let mut settings = self.settings.clone();
        settings.insert("disableAllHooks".into(), json!(true));
        settings.insert("disableSkillShellExecution".into(), json!(true));
        settings.insert("autoMemoryEnabled".into(), json!(false));
        let mut command = Command::new(&installation.program);
        command.args(["-p", "--model", self.model]).args(&self.arguments);
        command.args(["--setting-sources", "project", "--strict-mcp-config", "--no-session-persistence"]);
        command.args(["--permission-mode", "dontAsk", "--settings"]);
        // The login goes in a private file, because other users can read a command line.
        if self.is_confined {
            // Outside the project, where the call's own tools cannot read it.
            settings.extend(installation.login_settings.clone());
            let path = project.scratch.path().join("settings.json");
            fs::write(&path, serde_json::to_vec(&settings)?)?;
            command.arg(path).arg("--restricted").env("TMPDIR", project.scratch.path());
        } else {
            // Written after `files`, so that they cannot bring settings of their own.
            project.write(".claude/settings.json".as_ref(), &serde_json::to_vec(&installation.login_settings)?)?;
            command.arg(Value::Object(settings).to_string());
        }
        command.current_dir(project.path()).envs(&installation.login_environment);
        for name in REMOVED_VARIABLES {
            command.env_remove(name);
        }
        // With its default of ten retries, the program takes three minutes to report a refused key.
        command.env("CLAUDE_CODE_MAX_RETRIES", "2").env("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1");
        command.env("CLAUDE_CODE_TMPDIR", project.scratch.path()).envs(self.environment.iter().copied());
        Ok(command)
    }
}

/// The folder that a call runs in. Dropping it deletes it.
#[derive(Debug)]
pub struct Project {
    scratch: TempDir,
}

impl Project {
    pub(super) fn create(files: &[(PathBuf, &[u8])]) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let project = Self { scratch: builder.prefix("skill-lsp-").tempdir()? };
        // An empty repository: Claude Code looks for skills in parent folders until it meets one.
        project.write(".git/HEAD".as_ref(), b"ref: refs/heads/main\n")?;
        fs::create_dir(project.path().join(".git/objects"))?;
        fs::create_dir(project.path().join(".git/refs"))?;
        for (path, content) in files {
            project.write(path, content)?;
        }
        Ok(project)
    }

    pub fn path(&self) -> PathBuf {
        self.scratch.path().join("project")
    }

    fn write(&self, relative: &Path, content: &[u8]) -> io::Result<()> {
        let path = self.path().join(relative);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, content)?;
        #[cfg(unix)]
        if content.starts_with(b"#!") {
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        }
        Ok(())
    }
}
