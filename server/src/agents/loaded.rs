//! What goes into a loader and what comes out.

#[derive(Clone, Copy, Debug)]
pub struct SkillFile<'a> {
    pub text: &'a str,
    pub file_name: &'a str,
    /// The skill's folder below its skills root, `/`-separated: "pdf" or "group/pdf".
    pub folder: &'a str,
    /// Whether the file itself is a symbolic link. Every target follows a linked folder.
    pub is_symlink: bool,
    /// The text of the bundled agents/openai.yaml, if any.
    pub openai_yaml: Option<&'a str>,
}

impl SkillFile<'_> {
    pub(super) fn folder_name(&self) -> &str {
        self.folder.rsplit('/').next().unwrap_or_default()
    }
}

/// A reason is a short lower-case clause, such as "it has no description".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Loaded {
    Listed(Listing),
    /// Kept from the model on the author's request.
    Hidden {
        reason: String,
    },
    /// Not loaded or, by a validator, rejected.
    Dropped {
        reason: String,
    },
}

impl Loaded {
    pub fn listing(&self) -> Option<&Listing> {
        match self {
            Self::Listed(listing) => Some(listing),
            Self::Hidden { .. } | Self::Dropped { .. } => None,
        }
    }
}

/// A skill's entry in the list that the model sees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub name: String,
    pub description: String,
    pub loss: Option<Loss>,
    /// Lower-case clauses about how the entry came about.
    pub notes: Vec<String>,
}

/// How a listed description falls short of the one its author wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// By the body's first line or a bare `|`.
    Replaced,
    /// By parsing.
    Cut,
    /// By a length limit.
    Truncated,
}
