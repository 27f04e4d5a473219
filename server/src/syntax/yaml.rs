//! Bounded YAML reading, and writing one value on one line.

use granit_parser::{Event, Parser};
use rustc_hash::FxHashMap;
use serde_yaml::Value;

use super::LimitExceeded;
use super::limits::{MAX_EXPANDED_BYTES, MAX_FRONTMATTER_BYTES, MAX_FRONTMATTER_DEPTH};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    #[error(transparent)]
    Invalid(#[from] serde_yaml::Error),
}

/// Reads frontmatter-sized YAML. serde_yaml decides what is valid; a duplicate key is not.
pub fn parse(yaml: &str) -> Result<Value, Error> {
    check_limits(yaml)?;
    Ok(serde_yaml::from_str(yaml)?)
}

/// Measures depth and alias expansion on the event stream, before anything is built.
fn check_limits(yaml: &str) -> Result<(), LimitExceeded> {
    if yaml.len() > MAX_FRONTMATTER_BYTES {
        return Err(LimitExceeded::FrontmatterSize);
    }
    let openers = yaml.bytes().filter(|byte| matches!(byte, b'[' | b'{' | b':' | b'-' | b'?')).count();
    if openers <= MAX_FRONTMATTER_DEPTH && !(yaml.contains('&') && yaml.contains('*')) {
        return Ok(());
    }
    let mut size = 0;
    let mut anchored_sizes = FxHashMap::default();
    let mut open = Vec::new();
    for event in Parser::new_from_str(yaml) {
        match event {
            Ok((Event::Scalar { value, anchor_id, .. }, _)) => {
                anchored_sizes.insert(anchor_id, value.len() + 1);
                size += value.len() + 1;
            }
            Ok((Event::Alias { anchor_id, .. }, _)) => size += anchored_sizes.get(&anchor_id).unwrap_or(&1),
            Ok((Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. }, _)) => {
                open.push((anchor_id, size));
                size += 1;
            }
            Ok((Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _)) => {
                anchored_sizes.extend(open.pop().map(|(anchor_id, before)| (anchor_id, size - before)));
            }
            Ok(_) => {}
            // The scanner looks ahead, and can meet its own depth limit before it emits an event.
            Err(error) if error.to_string().contains("limit") => return Err(LimitExceeded::FrontmatterDepth),
            Err(_) => break,
        }
        if open.len() > MAX_FRONTMATTER_DEPTH {
            return Err(LimitExceeded::FrontmatterDepth);
        }
        if size > MAX_EXPANDED_BYTES {
            return Err(LimitExceeded::AliasExpansion);
        }
    }
    Ok(())
}

/// The text of a string, number or boolean.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Writes text as a one-line YAML string, in quotes only where a loader needs them.
pub fn string(text: &str) -> String {
    if is_plain(text) { text.to_owned() } else { quoted(text) }
}

/// Picks the quotes that need no escapes, because line-based loaders show escapes as written.
pub fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains(|c| c == '\'' || needs_escape(c)) {
        return format!("'{text}'");
    }
    let mut result = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => result.extend(['\\', character]),
            '\n' => result.push_str("\\n"),
            _ if needs_escape(character) => result.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => result.push(character),
        }
    }
    result + "\""
}

fn is_plain(text: &str) -> bool {
    // YAML 1.1 loaders read these words as booleans or null.
    const KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    text.starts_with(char::is_alphabetic)
        && !text.ends_with([':', ' '])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Joins lines, and collapses each run of white space to one space.
pub fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_written_string_reads_back_the_same(text in "[a-c :#'\"\\\\\n\t\u{85}\u{2028}技😀*&!1-]{0,12}") {
            let written = string(&text);
            prop_assert!(!written.contains('\n'));
            prop_assert_eq!(&parse(&format!("key: {written}")).unwrap()["key"], &Value::from(text));
        }
    }

    #[test]
    fn depth_is_limited() {
        let nested = |depth: usize| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
        assert_eq!(check_limits(&nested(63)), Ok(()));
        assert_eq!(check_limits(&nested(64)), Err(LimitExceeded::FrontmatterDepth));
        assert_eq!(check_limits(&nested(30_000)), Err(LimitExceeded::FrontmatterDepth));
    }

    #[test]
    fn alias_expansion_is_limited() {
        let bomb = format!("a: &a [{}]\nb: [{}]", "x,".repeat(5000), "*a,".repeat(5000));
        assert_eq!(check_limits(&bomb), Err(LimitExceeded::AliasExpansion));
        assert_eq!(check_limits("a: &a [x]\nb: [*a, *a]"), Ok(()));
    }
}
