//! What a run may do besides reading and editing its own folder.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

const FILE_TOOLS: [&str; 6] = ["Read", "Write", "Edit", "Glob", "Grep", "Skill"];
const NETWORK_TOOLS: [&str; 2] = ["WebFetch", "WebSearch"];
const LOGIN_VARIABLES: [&str; 6] = [
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
];

/// This must come from the user's own command or settings, never from a skill or its repository.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Access {
    pub shell: Shell,
    pub has_network: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shell {
    #[default]
    None,
    /// In Claude Code's sandbox. A run fails where that is not available.
    Sandboxed,
    /// With all of the user's rights.
    Unconfined,
}

impl Access {
    /// A tool that is not named here does not exist in the run, so no `allowed-tools` can grant it.
    pub(super) fn tools(self) -> Vec<&'static str> {
        FILE_TOOLS.into_iter().chain(self.granted()).collect()
    }

    fn granted(self) -> impl Iterator<Item = &'static str> {
        let shell = (self.shell != Shell::None).then_some("Bash");
        shell.into_iter().chain(NETWORK_TOOLS.into_iter().filter(move |_| self.has_network))
    }

    /// `answers` are the paths that a sandboxed shell may not read.
    pub(super) fn settings(self, answers: &[PathBuf]) -> Map<String, Value> {
        let allowed: Vec<_> = ["Edit(./**)", "Skill"].into_iter().chain(self.granted()).collect();
        let mut settings = Map::from_iter([("permissions".to_owned(), json!({"allow": allowed}))]);
        if self.shell == Shell::Sandboxed {
            let domains = if self.has_network { "allowedDomains" } else { "deniedDomains" };
            let logins = ["~/.claude", "~/.claude.json"].map(PathBuf::from);
            let unreadable: Vec<_> = answers.iter().chain(&logins).map(|path| path.to_string_lossy()).collect();
            let sandbox = json!({
                "enabled": true,
                "failIfUnavailable": true,
                "allowUnsandboxedCommands": false,
                "filesystem": {"denyRead": unreadable},
                "network": {domains: ["*"]},
                "credentials": {"envVars": LOGIN_VARIABLES.map(|name| json!({"name": name, "mode": "deny"}))},
            });
            settings.insert("sandbox".to_owned(), sandbox);
        }
        settings
    }
}
