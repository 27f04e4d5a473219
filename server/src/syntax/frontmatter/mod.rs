//! Reads frontmatter as its author meant it, and records where YAML reads it otherwise.

mod collections;
mod entry;
mod fences;
mod repair;
mod split;

use serde_yaml::{Mapping, Value};

pub use entry::{Entry, Style};
pub use fences::Fences;
pub use repair::{Fault, FaultKind};

use super::{LimitExceeded, Span, yaml};

/// Keys whose value is free text, where a stray `#`, `&` or line break is part of the sentence.
const TEXT_KEYS: [&str; 4] = ["description", "when_to_use", "argument-hint", "compatibility"];

#[derive(Debug, Default)]
pub struct Frontmatter {
    pub fences: Option<Fences>,
    /// Top-level entries in file order, duplicates included.
    pub entries: Vec<Entry>,
    /// Set when the block as a whole is not a YAML mapping.
    pub error: Option<YamlError>,
    pub has_byte_order_mark: bool,
    pub body_start: usize,
}

#[derive(Debug)]
pub struct YamlError {
    pub message: String,
    pub offset: usize,
}

impl Frontmatter {
    pub fn parse(text: &str) -> Result<Self, LimitExceeded> {
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let has_byte_order_mark = start > 0;
        let Some(fences) = Fences::find(text, start) else {
            return Ok(Self { has_byte_order_mark, body_start: start, ..Self::default() });
        };
        let mapping = read_mapping(text, fences.yaml)?;
        let entries = split::entries(text, fences.yaml, mapping.as_ref().ok());
        Ok(Self { body_start: fences.end, fences: Some(fences), entries, error: mapping.err(), has_byte_order_mark })
    }

    /// Of duplicates, the last: that is the one lenient loaders keep.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// The trimmed text of a key, if it has any.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }
}

fn read_mapping(text: &str, block: Span) -> Result<Result<Mapping, YamlError>, LimitExceeded> {
    Ok(match yaml::parse(&text[block]) {
        Ok(Value::Mapping(mapping)) => Ok(mapping),
        Ok(Value::Null) => Ok(Mapping::new()),
        Ok(_) => Err(YamlError { message: "expected `key: value` lines".to_owned(), offset: block.start }),
        Err(yaml::Error::Limit(limit)) => return Err(limit),
        Err(yaml::Error::Invalid(error)) => {
            let index = error.location().map_or(0, |location| location.index());
            // The library's own line numbers count from the fence, so they would mislead.
            let message = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
            Err(YamlError { message, offset: (block.start + index).min(block.end.saturating_sub(1)).max(block.start) })
        }
    })
}
