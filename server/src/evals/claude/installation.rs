//! Finds the `claude` program, and the parts of the user's settings that hold their login.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use etcetera::BaseStrategy;
use serde_json::{Map, Value};

use super::Stop;

/// Settings that decide who is logged in and which model answers.
const LOGIN_KEYS: [&str; 7] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "modelOverrides",
];

/// Not `Debug`, because it can hold a key.
#[derive(Clone)]
pub struct Installation {
    pub(super) program: PathBuf,
    /// Calls leave out the user's settings, so that their skills, hooks and plugins stay out. These two bring the
    /// login back.
    pub(super) login_settings: Map<String, Value>,
    pub(super) login_environment: BTreeMap<String, String>,
    pub(super) kept_folder: PathBuf,
}

impl Installation {
    /// The program is `SKILL_OPTIMIZER_CLAUDE_BIN`, else `configured`, else `claude` on the path. `configured` must
    /// come from the user's own settings, never from a repository.
    pub fn find(configured: Option<&Path>) -> Result<Self, Stop> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let name = variable("SKILL_OPTIMIZER_CLAUDE_BIN").or(configured.map(OsString::from)).unwrap_or("claude".into());
        // Calls run in another folder, where a relative path would mean something else.
        let program = which::which(&name).ok().and_then(|found| std::path::absolute(found).ok());
        let program = program.ok_or_else(|| Stop::NotFound(format!("`{}`", name.display())))?;
        let user = etcetera::choose_base_strategy().map_err(|error| Stop::CannotStart(error.to_string()))?;
        let settings = variable("CLAUDE_CONFIG_DIR").map_or_else(|| user.home_dir().join(".claude"), PathBuf::from);
        Ok(Self::new(program, &settings.join("settings.json"), &user.cache_dir().join("skill-lsp")))
    }

    pub fn new(program: PathBuf, user_settings: &Path, cache_folder: &Path) -> Self {
        // Claude Code, too, carries on without a settings file that it cannot read.
        let text = fs::read_to_string(user_settings).unwrap_or_default();
        let mut settings: Map<_, _> = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        let variables = settings.get("env").and_then(Value::as_object).into_iter().flatten();
        let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let login_environment = variables.map(|(name, value)| (name.clone(), as_text(value))).collect();
        settings.retain(|key, _| LOGIN_KEYS.contains(&key.as_str()));
        Self { program, login_settings: settings, login_environment, kept_folder: cache_folder.join("results") }
    }

    pub fn cache_folder(&self) -> &Path {
        self.kept_folder.parent().unwrap_or(&self.kept_folder)
    }

    /// Whatever can make one model name mean another model: the program, the provider and the alias overrides.
    pub(super) fn routing(&self) -> String {
        let inherited = env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
        let mut variables: BTreeMap<_, _> = inherited.chain(self.login_environment.clone()).collect();
        let url = variables.remove("ANTHROPIC_BASE_URL").unwrap_or_default();
        // Without the port, which a local proxy may change each time it starts.
        let host = url.split('/').nth(2).map(|host| host.rsplit_once(':').map_or(host, |(host, _port)| host));
        variables.retain(|name, _| name.starts_with("ANTHROPIC_DEFAULT_") || name.starts_with("CLAUDE_CODE_USE_"));
        format!("{:?}", (&self.program, host, variables, self.login_settings.get("modelOverrides")))
    }
}
