//! Keeps a skill's or a model's text from acting on whatever shows it, and its secrets from showing.

use anstream::adapter::strip_str;
use serde_json::Value;

use crate::syntax::secrets;

/// One line with nothing that a terminal would act on.
pub fn terminal_line(text: &str) -> String {
    let visible = |character: char| match character {
        '\n' | '\r' | '\t' => ' ',
        _ if steers_terminal(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// As [`terminal_line`], for a text whose lines and tabs matter.
pub(super) fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'), "\u{fffd}")
}

/// A rendered page, which may be printed on a terminal.
pub(super) fn inert_html(html: &str) -> String {
    without_controls(&secrets::masked(html)) + "\n"
}

/// Breaks up `::` at the start of a line and `##[` anywhere, which GitHub's runner takes for commands.
pub fn without_workflow_commands(text: &str) -> String {
    let defused = |line: &str| match strip_str(line).to_string().trim_start().starts_with("::") {
        true => line.replacen(':', ": ", 1),
        false => line.to_owned(),
    };
    text.split_inclusive(['\n', '\r']).map(defused).collect::<String>().replace("##[", "## [")
}

/// The same JSON value, with escapes for what a terminal or a CI log would act on.
pub fn inert_json(json: String) -> String {
    // Serializers escape the controls below a space. These bytes start the others.
    let mut starts = memchr::memchr3_iter(0x7f, 0xc2, 0xe2, json.as_bytes());
    if !starts.any(|at| json[at..].starts_with(steers_terminal)) && !json.contains("##[") {
        return json;
    }
    let mut inert = String::with_capacity(json.len());
    for character in json.chars() {
        match character > ' ' && steers_terminal(character) || character == '[' && inert.ends_with("##") {
            true => inert += &format!("\\u{:04x}", u32::from(character)),
            false => inert.push(character),
        }
    }
    inert
}

/// The same value, with the secrets in its strings crossed out. Once it is text, an escape such as `\t` can hide one.
pub(super) fn masked_json(value: Value) -> Value {
    match value {
        Value::String(text) => secrets::masked(&text).into(),
        Value::Array(items) => items.into_iter().map(masked_json).collect(),
        Value::Object(entries) => {
            entries.into_iter().map(|(key, value)| (secrets::masked(&key).into_owned(), masked_json(value))).collect()
        }
        other => other,
    }
}

/// One line of Markdown that shows as it is written, also in a table cell.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, character) in terminal_line(text).chars().enumerate() {
        if "\\`*_[]<>|&~$".contains(character) || index == 0 && "#-+".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Splits a sentence at its backticks. The flag tells whether a part is code.
pub(super) fn code_parts(text: &str) -> impl Iterator<Item = (bool, &str)> {
    let is_balanced = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    text.splitn(if is_balanced { usize::MAX } else { 1 }, '`').enumerate().map(|(index, part)| (index % 2 == 1, part))
}
