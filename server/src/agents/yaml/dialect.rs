//! Rewrites what a loader's parser accepts and ours does not, and refuses the reverse.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_yaml::Value;

use super::rows::{BLANKS, Role, Row, rows};
use super::{Document, javascript};
use crate::syntax::yaml;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Claude Code's.
    Bun,
    /// opencode's.
    JsYaml3,
    /// Gemini CLI's.
    JsYaml4,
    /// Codex's: our own parser, except that a key it never looks at may be repeated.
    Serde,
    /// The validators'.
    Python,
}

const INVALID: &str = "its frontmatter is not valid YAML";

impl Dialect {
    /// The error is a reason for the author.
    pub fn parse(self, yaml: &str) -> Result<Document, String> {
        let yaml = self.rewrite(yaml)?;
        let parsed = match yaml::parse(&yaml) {
            Err(yaml::Error::Invalid(_)) if self != Self::Serde && yaml.contains("\\u") => {
                yaml::parse(&javascript::join_surrogate_escapes(&yaml))
            }
            parsed => parsed,
        };
        let mut root = parsed.map_err(|error| match error {
            yaml::Error::Limit(limit) => limit.to_string(),
            yaml::Error::Invalid(_) => INVALID.to_owned(),
        })?;
        self.settle(&mut root)?;
        if self.is_javascript() {
            root.apply_merge().map_err(|_| INVALID)?;
        }
        Ok(Document { yaml, root })
    }

    fn is_javascript(self) -> bool {
        matches!(self, Self::Bun | Self::JsYaml3 | Self::JsYaml4)
    }

    fn rewrite(self, yaml: &str) -> Result<String, String> {
        let rows: Vec<Row<'_>> = rows(yaml).collect();
        if self.refuses(&rows) {
            return Err(INVALID.to_owned());
        }
        let mut rewritten = String::with_capacity(yaml.len() + 1);
        for (index, (row, is_overridden)) in rows.iter().zip(overridden_keys(&rows)).enumerate() {
            let line = match row.key.filter(|_| is_overridden) {
                Some(key) if self.may_repeat(row) => {
                    let (before, after) = (&row.text[..row.column], &row.text[row.column + key.len()..]);
                    format!("{before}overridden {index}{after}").into()
                }
                Some(key) => return Err(format!("its frontmatter has `{key}` twice")),
                None => self.rewrite_layout(row),
            };
            rewritten.extend(line.chars().map(|next| if self.takes_as_text(next) { disguise(next) } else { next }));
            rewritten.push('\n');
        }
        Ok(rewritten)
    }

    fn refuses(self, rows: &[Row<'_>]) -> bool {
        let is_tabbed_item = |row: &Row<'_>| row.role == Role::Start && row.is_item() && row.text.starts_with('\t');
        let is_one_flow_map = rows.first().is_some_and(|row| row.text.starts_with('{'));
        match self {
            Self::Bun => !is_one_flow_map && rows.iter().any(bun_refuses),
            Self::JsYaml3 => rows.windows(2).any(|pair| pair.iter().all(is_tabbed_item)),
            _ => false,
        }
    }

    fn rewrite_layout<'a>(self, row: &Row<'a>) -> Cow<'a, str> {
        match (self, row.role) {
            (_, Role::Empty) if self.is_javascript() => row.text.trim_start_matches('\t').into(),
            // A tab counts as no indentation at all.
            (Self::JsYaml3, Role::Start | Role::InPlain) if row.text.starts_with('\t') => {
                row.text.trim_start_matches(BLANKS).into()
            }
            // The next key may follow a closing quote or bracket on the same line.
            (Self::JsYaml3, Role::Start) if row.trailing.starts_with(BLANKS) => {
                let value = &row.text[..row.text.len() - row.trailing.len()];
                format!("{value}\n{}{}", " ".repeat(row.owner), row.trailing.trim_start()).into()
            }
            _ => row.text.into(),
        }
    }

    fn may_repeat(self, row: &Row<'_>) -> bool {
        match (self, row.key_name()) {
            (Self::Serde, Some("name" | "description" | "metadata")) => row.column > 0,
            (Self::Serde, key) => key != Some("short-description"),
            _ => self == Self::Bun,
        }
    }

    /// Characters that our parser refuses or breaks a line at.
    fn takes_as_text(self, character: char) -> bool {
        match character {
            '\0' | '\t' | '\r' | '\n' => false,
            '\u{85}' => self.is_javascript(),
            '\u{2028}' | '\u{2029}' => self != Self::Serde,
            _ => self == Self::Bun && character.is_control(),
        }
    }

    /// Removes tags and disguises.
    fn settle(self, value: &mut Value) -> Result<(), String> {
        match value {
            Value::Tagged(tagged) if matches!(self, Self::Bun | Self::Serde) || tagged.tag == "!" => {
                *value = std::mem::take(&mut tagged.value);
                self.settle(value)
            }
            Value::Tagged(tagged) => Err(format!("YAML takes `{}` for a tag", tagged.tag)),
            Value::Sequence(items) => items.iter_mut().try_for_each(|item| self.settle(item)),
            Value::Mapping(mapping) => mapping.values_mut().try_for_each(|item| self.settle(item)),
            Value::String(text) if !text.is_ascii() => {
                *text = text
                    .chars()
                    .map(|next| undisguise(next).filter(|&c| self.takes_as_text(c)).unwrap_or(next))
                    .collect();
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

/// Bun follows YAML 1.2 in wanting wrapped quotes indented, and a space before a comment.
fn bun_refuses(row: &Row<'_>) -> bool {
    let spaces = row.text.len() - row.text.trim_start_matches(' ').len();
    match row.role {
        _ if row.trailing.starts_with('#') => true,
        Role::InQuotes => spaces <= row.owner,
        Role::InFlow => spaces <= row.owner && !row.value.starts_with([']', '}']),
        _ => false,
    }
}

/// For each row, whether a later row of the same map has its key.
fn overridden_keys(rows: &[Row<'_>]) -> Vec<bool> {
    let mut overridden = vec![false; rows.len()];
    let mut maps: Vec<(usize, FxHashMap<&str, usize>)> = Vec::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.role == Role::Start) {
        let indent = row.indentation().len();
        while maps.pop_if(|(column, _)| *column > indent).is_some() {}
        let Some(key) = row.key_name() else { continue };
        if maps.last().is_none_or(|(column, _)| *column < row.column) {
            maps.push((row.column, FxHashMap::default()));
        }
        if let Some(earlier) = maps.last_mut().and_then(|(_, keys)| keys.insert(key, index)) {
            overridden[earlier] = true;
        }
    }
    overridden
}

/// A private-use plane, where a character is plain text to any parser.
const DISGUISE: u32 = 0x10_0000;

fn disguise(character: char) -> char {
    char::from_u32(DISGUISE + u32::from(character)).unwrap_or(character)
}

fn undisguise(character: char) -> Option<char> {
    char::from_u32(u32::from(character).checked_sub(DISGUISE)?)
}
