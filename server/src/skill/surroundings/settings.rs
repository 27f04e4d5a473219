//! What a repository's configuration and baseline say about one skill. `workspace` reads them.

use std::fmt;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::syntax::Position;

#[derive(Clone, Default)]
pub struct Settings {
    /// By rule id. A rule that is not here is on.
    pub levels: FxHashMap<&'static str, RuleLevel>,
    /// Frontmatter keys that the team's own tools read.
    pub house_keys: Vec<String>,
    pub min_grade: Option<Grade>,
    /// The command line passes over such a skill, and an analysis hides all its findings.
    pub is_excluded: bool,
    /// The findings in the baseline.
    pub accepted: Vec<Fingerprint>,
    /// Whether suppression comments have no effect, as when vetting someone else's skill.
    pub ignores_comments: bool,
    /// A mistake in the configuration or the baseline. The file that has it counts as empty.
    pub fault: Option<SettingsFault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleLevel {
    Off,
    /// Each finding has the severity that the rule gives it.
    On,
    At(Severity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    #[value(alias = "info")]
    Information,
    Hint,
}

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[value(rename_all = "UPPER")]
pub enum Grade {
    A,
    B,
    C,
    D,
    F,
}

/// A finding, known by its content and not by its place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Fingerprint {
    pub rule: String,
    /// A hash of what is wrong. Findings with one rule and one subject can stand for each other.
    pub subject: u64,
    /// A hash of the words around it, which tells such findings apart.
    pub context: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}:{}: {cause}", path.display(), position.line, position.column)]
pub struct SettingsFault {
    pub path: PathBuf,
    pub position: Position,
    pub cause: String,
}

impl Settings {
    pub fn is_house_key(&self, key: &str) -> bool {
        self.house_keys.iter().any(|house_key| house_key == key)
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Information => "information",
            Self::Hint => "hint",
        }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:016x} {:08x}", self.rule, self.subject, self.context)
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let [rule, subject, context] = text.split(' ').collect::<Vec<_>>()[..] else { return Err(NO_FINGERPRINT) };
        let hashes = u64::from_str_radix(subject, 16).ok().zip(u32::from_str_radix(context, 16).ok());
        hashes.map(|(subject, context)| Self { rule: rule.to_owned(), subject, context }).ok_or(NO_FINGERPRINT)
    }
}

const NO_FINGERPRINT: &str = "expected a rule and two hexadecimal hashes";
