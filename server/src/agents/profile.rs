//! The measured facts about each target.

use super::Target;

#[derive(Debug)]
pub struct Profile {
    /// The version it was measured on.
    pub version: &'static str,
    /// The project folders whose `skills` folder it reads.
    pub homes: &'static [&'static str],
    pub file_names: &'static [&'static str],
    pub reads_nested_folders: bool,
    /// How many folders down it looks, where it reads nested folders and stops somewhere.
    pub max_folder_depth: Option<usize>,
    pub reads_hidden_folders: bool,
    /// Folder names that it passes over.
    pub skipped_folders: &'static [&'static str],
    pub reads_symlinked_file: bool,
    /// A longer name makes it drop the skill.
    pub max_name: Option<usize>,
    /// Agents truncate a longer description and validators reject it.
    pub max_description: Option<usize>,
    /// Characters left for the user's skills, in the tightest common set-up.
    pub listing_budget: Option<usize>,
}

impl Target {
    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Spec => &SPEC,
            Self::ClaudeCode => &CLAUDE_CODE,
            Self::Codex => &CODEX,
            Self::Gemini => &GEMINI,
            Self::Opencode => &OPENCODE,
            Self::ClaudeUpload => &CLAUDE_UPLOAD,
            Self::ClaudeCode20 => &CLAUDE_CODE_20,
        }
    }
}

const UNRESTRICTED: Profile = Profile {
    version: "",
    homes: &[],
    file_names: &["SKILL.md"],
    reads_nested_folders: true,
    max_folder_depth: None,
    reads_hidden_folders: true,
    skipped_folders: &[],
    reads_symlinked_file: true,
    max_name: None,
    max_description: None,
    listing_budget: None,
};

const SPEC: Profile = Profile {
    version: "skills-ref 0.1.1",
    file_names: &["SKILL.md", "skill.md"],
    max_name: Some(64),
    max_description: Some(1024),
    ..UNRESTRICTED
};

const CLAUDE_CODE: Profile = Profile {
    version: "2.1.358",
    homes: &[".claude"],
    reads_nested_folders: false,
    skipped_folders: &["synced"],
    max_description: Some(1536),
    // A model with a 200k context gets 8,000, and the bundled skills take the rest.
    listing_budget: Some(1686),
    ..UNRESTRICTED
};

const CODEX: Profile = Profile {
    version: "0.177.4",
    homes: &[".agents", ".codex"],
    max_folder_depth: Some(6),
    reads_hidden_folders: false,
    reads_symlinked_file: false,
    max_name: Some(64),
    max_description: Some(1024),
    // Of 21,760 bytes, its own four skills take the rest.
    listing_budget: Some(20_000),
    ..UNRESTRICTED
};

const GEMINI: Profile = Profile {
    version: "0.72.0",
    homes: &[".agents", ".gemini"],
    reads_nested_folders: false,
    reads_hidden_folders: false,
    skipped_folders: &["node_modules"],
    ..UNRESTRICTED
};

const OPENCODE: Profile = Profile { version: "1.19.5", homes: &[".agents", ".claude", ".opencode"], ..UNRESTRICTED };

const CLAUDE_UPLOAD: Profile =
    Profile { version: "documented rules", max_name: Some(64), max_description: Some(1024), ..UNRESTRICTED };

const CLAUDE_CODE_20: Profile = Profile {
    version: "2.0.76",
    homes: &[".claude"],
    reads_nested_folders: false,
    listing_budget: Some(15_000),
    ..UNRESTRICTED
};
