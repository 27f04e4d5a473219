//! Claude Code lists every skill it finds. When it cannot read the frontmatter, it carries on without any.

use std::borrow::Cow;

use serde_yaml::Value;

use super::claude_sanitize::sanitize;
use super::claude_text::{FROM_BODY, HIDDEN, first_line, split, trim, truncate};
use super::{Reading, Unlisted, without_byte_order_mark};
use crate::agents::yaml::{BLANKS, Dialect, Document, after_quoted, before_comment, javascript_text};
use crate::agents::{SkillFile, Target};
use crate::syntax::yaml;

pub fn read(file: &SkillFile) -> Result<Reading, Unlisted> {
    let (frontmatter, body) = split(without_byte_order_mark(file.text)).unwrap_or(("", file.text));
    let mut notes = Vec::new();
    let document = parse(frontmatter).unwrap_or_else(|| {
        notes.push("its frontmatter does not parse, so every key is ignored".to_owned());
        Document::default()
    });
    let scalar =
        |key| document.get(key).filter(|value| !value.is_sequence() && !value.is_mapping()).map(javascript_text);
    let is_true = |text: String| ["true", "yes", "on", "1"].iter().any(|word| text.trim().eq_ignore_ascii_case(word));
    if scalar("disable-model-invocation").is_some_and(is_true) {
        return Err(Unlisted::Hidden(HIDDEN));
    }
    if document.get("paths").is_some_and(narrows_paths) {
        return Err(Unlisted::Hidden("paths is set, so it is listed only once a matching file is read"));
    }

    let written = scalar("description").map(|text| trim(&text).to_owned()).filter(|text| !text.is_empty());
    let is_stand_in = written.is_none();
    notes.extend(is_stand_in.then(|| FROM_BODY.to_owned()));
    let description = written.unwrap_or_else(|| first_line(body).replace("\u{fffd}...", " ..."));
    let mut whole = sanitize(&description);
    if let Some(when_to_use) = document.get("when_to_use").map(javascript_text).filter(|text| !text.is_empty()) {
        whole = format!("{whole} - {}", sanitize(&when_to_use));
    }
    let shown = truncate(&whole, Target::ClaudeCode.profile().max_description.unwrap_or(usize::MAX), "…");
    Ok(Reading {
        name: label(file.folder_name(), scalar("name").as_deref()),
        description,
        is_truncated: matches!(shown, Cow::Owned(_)),
        shown: Some(shown.into_owned()),
        is_stand_in,
        notes,
    })
}

/// The retry rescues one-line mistakes, and breaks any multi-line value whose first line it quotes. It passes over
/// lines that end in CRLF. A more timid third attempt takes those.
fn parse(frontmatter: &str) -> Option<Document> {
    let retry = |frontmatter: &str| {
        let lines: Vec<String> = frontmatter.split('\n').map(requote).collect();
        Dialect::Bun.parse(&lines.join("\n")).ok()
    };
    Dialect::Bun.parse(frontmatter).ok().or_else(|| retry(frontmatter)).or_else(|| {
        let mut values = frontmatter.lines().filter_map(value_to_quote);
        let is_safe = frontmatter.contains("\r\n") && !values.any(|(_, value)| could_be_yaml_syntax(value));
        is_safe.then(|| retry(&frontmatter.replace("\r\n", "\n")))?
    })
}

fn requote(line: &str) -> String {
    if let Some((key, value)) = value_to_quote(line).filter(|_| !line.ends_with('\r')) {
        return format!("{key}: {}", yaml::quoted(value));
    }
    let content = line.trim_start_matches('\t');
    "  ".repeat(line.len() - content.len()) + content
}

fn value_to_quote(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '_' | '-'));
    let value = rest.trim_start();
    (is_key && rest.starts_with(BLANKS) && needs_quotes(value)).then_some((key, value))
}

fn needs_quotes(value: &str) -> bool {
    let is_quoted = ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote))
        || after_quoted(value).is_some_and(|rest| rest.starts_with(BLANKS) && before_comment(rest).is_empty());
    let is_list = || value.starts_with('[') && yaml::parse(value).is_ok_and(|value| value.is_sequence());
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ") || value.starts_with(',');
    is_special && !is_quoted && !is_list()
}

fn could_be_yaml_syntax(value: &str) -> bool {
    let value = value.trim_end();
    let is_alias = |name: &str| !name.is_empty() && name.chars().all(char::is_alphanumeric);
    value.starts_with(['|', '>', '&', '!', '"', '\''])
        || before_comment(value) != value
        || value.strip_prefix('*').is_some_and(is_alias)
        || value.starts_with('[') && !value.ends_with(']')
        || value.starts_with('{') && (!value.contains('}') || yaml::parse(value).is_ok())
}

/// Patterns that match everything are no condition.
fn narrows_paths(paths: &Value) -> bool {
    match paths {
        Value::String(patterns) => patterns.split(',').any(|pattern| {
            let pattern = pattern.trim().trim_matches(['{', '}']);
            !matches!(pattern.strip_suffix("/**").unwrap_or(pattern), "" | "**")
        }),
        Value::Sequence(items) => items.iter().any(narrows_paths),
        _ => false,
    }
}

/// The folder, and after it the name, if that differs and could be typed as a command.
fn label(folder: &str, name: Option<&str>) -> String {
    let is_typable = |name: &str| {
        (1..=256).contains(&name.chars().count())
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':' | '\u{300}'..='\u{36f}'))
    };
    match name {
        Some(name) if name != folder && is_typable(name) => format!("{folder} ({name})"),
        _ => folder.to_owned(),
    }
}
