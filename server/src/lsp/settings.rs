//! The editor's own options. Unlike a repository's `skill-lsp.toml`, they may name a program.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::agents::Target;
use crate::workspace::Loader;

#[derive(Default)]
pub(super) struct Settings {
    /// As the client sent them.
    pub options: Value,
    /// Why they were ignored.
    pub error: Option<String>,
    /// Why nothing may call a model.
    pub live_refusal: Option<String>,
    pub claude_path: Option<PathBuf>,
    /// What it has read depends on the options, so it goes with them.
    pub loader: Loader,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    targets: Vec<Target>,
    allow_live: Option<bool>,
    claude_path: Option<PathBuf>,
}

impl Settings {
    pub fn new(options: Value) -> Self {
        // Neovim sends an empty table as an array.
        match if options.is_object() { Options::deserialize(&options) } else { Ok(Options::default()) } {
            Ok(Options { targets, allow_live, claude_path }) => Self {
                options,
                error: None,
                live_refusal: (allow_live == Some(false)).then(|| {
                    "the editor set `allowLive` to false, as VS Code does in an untrusted workspace".to_owned()
                }),
                claude_path: claude_path.filter(|path| !path.as_os_str().is_empty()),
                loader: Loader::new(targets),
            },
            Err(error) => Self {
                options,
                error: Some(error.to_string()),
                // The options that were lost may have forbidden them.
                live_refusal: Some(format!("the server's options could not be read ({error})")),
                ..Self::default()
            },
        }
    }
}
