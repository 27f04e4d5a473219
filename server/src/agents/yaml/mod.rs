//! The loaders' YAML parsers, each modelled as our own parser plus the ways in which it differs.

mod dialect;
mod javascript;
mod rows;
mod strict;

use serde_yaml::Value;

pub use dialect::Dialect;
pub use javascript::javascript_text;
pub use rows::{BLANKS, after_quoted, before_comment, rows};
pub use strict::check_strict;

use crate::syntax::yaml::scalar_text;

/// Frontmatter that a loader's parser accepted.
#[derive(Debug, Default)]
pub struct Document {
    yaml: String,
    root: Value,
}

impl Document {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.root.get(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = String> {
        let keys = self.root.as_mapping().into_iter().flat_map(|mapping| mapping.keys());
        keys.map(|key| scalar_text(key).unwrap_or_default())
    }

    /// A string, or a number, boolean or null as it was written: `1.10` stays `1.10`.
    pub fn text(&self, key: &str) -> Option<String> {
        match self.get(key)? {
            Value::String(text) => Some(text.clone()),
            Value::Sequence(_) | Value::Mapping(_) | Value::Tagged(_) => None,
            other => self.written(key).map(str::to_owned).or_else(|| scalar_text(other)),
        }
    }

    /// A value that JavaScript parsers take for a string. They know more kinds of number than we do, and dates.
    pub fn javascript_string(&self, key: &str) -> Option<&str> {
        let text = self.get(key)?.as_str()?;
        (!javascript::is_number_or_date(text) || self.written(key) != Some(text)).then_some(text)
    }

    /// What follows a top-level key on its line, without a comment.
    pub fn written(&self, key: &str) -> Option<&str> {
        let mut keyed = rows(&self.yaml).filter(|row| row.key.is_some()).peekable();
        let margin = keyed.peek()?.column;
        let row = keyed.filter(|row| row.column == margin && row.key_name() == Some(key)).last()?;
        Some(before_comment(row.value))
    }
}
