//! Claude Code lists every skill it finds. When it cannot read the frontmatter, it carries on without any.

use std::borrow::Cow;

use serde_yaml::Value;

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
    let description = written.unwrap_or_else(|| first_line(body));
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

/// The retry rescues one-line mistakes, and breaks any multi-line value whose first line it quotes.
fn parse(frontmatter: &str) -> Option<Document> {
    Dialect::Bun.parse(frontmatter).ok().or_else(|| {
        let lines: Option<Vec<String>> = frontmatter.split('\n').map(requote).collect();
        Dialect::Bun.parse(&lines?.join("\n")).ok()
    })
}

/// `None` where the loader gives up.
fn requote(line: &str) -> Option<String> {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '_' | '-'));
    let Some((key, value)) = line.split_once(':').filter(|(key, value)| is_key(key) && value.starts_with(BLANKS))
    else {
        let content = line.trim_start_matches('\t');
        return Some("  ".repeat(line.len() - content.len()) + content);
    };
    let value = value.trim_start().trim_end_matches('\r');
    if !needs_quotes(value) {
        return Some(line.to_owned());
    }
    let gives_up = line.ends_with('\r') && could_be_yaml_syntax(value);
    (!gives_up).then(|| format!("{key}: {}", yaml::quoted(value)))
}

fn needs_quotes(value: &str) -> bool {
    let is_quoted = ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote))
        || after_quoted(value).is_some_and(|rest| rest.starts_with(BLANKS) && before_comment(rest).is_empty());
    let is_list = || value.starts_with('[') && yaml::parse(value).is_ok_and(|value| value.is_sequence());
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ") || value.starts_with(',');
    is_special && !is_quoted && !is_list()
}

/// In a CRLF file the retry is more timid.
fn could_be_yaml_syntax(value: &str) -> bool {
    value.starts_with(['|', '>', '&', '!', '"', '\''])
        || before_comment(value) != value.trim_end()
        || value.starts_with(['[', '{']) && (value.contains(':') || !value.contains([']', '}']))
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

/// Escapes angle brackets, and turns each run of line breaks and invisible characters into one space.
fn sanitize(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut after_invisible = false;
    for character in text.chars() {
        let is_invisible = is_invisible(character);
        match character {
            _ if is_invisible => clean.extend((!after_invisible).then_some(' ')),
            '<' => clean.push_str("&lt;"),
            '>' => clean.push_str("&gt;"),
            _ => clean.push(character),
        }
        after_invisible = is_invisible;
    }
    clean
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}'
            | '\u{e000}'..='\u{f8ff}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}'
            | '\u{e0000}'..)
}
