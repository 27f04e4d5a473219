//! Moves keys under `metadata`, and writes values as the strings that it must hold.

use serde_yaml::Value;

use crate::rules::engine::{Fix, FixLevel};
use crate::skill::Skill;
use crate::skill::placeholders::todo;
use crate::syntax::frontmatter::{Entry, Style};
use crate::syntax::{Edit, Span, yaml};

/// Moves top-level entries. Where `metadata` cannot take them as it stands, the fix is a note to the author.
pub(in crate::rules) fn move_under(skill: &Skill, entries: &[&Entry], level: FixLevel) -> Fix {
    let text = skill.text();
    let title = match entries {
        [entry] => format!("Move `{}` under `metadata`", entry.key),
        _ => "Move these keys under `metadata`".to_owned(),
    };
    let metadata = skill.entry("metadata");
    let children = metadata.map(|metadata| metadata.children(text)).unwrap_or_default();
    let margin = &text[entries[0].lines.start..entries[0].key_span.start];
    let indent = children
        .first()
        .map_or(format!("{margin}  "), |child| text[child.lines.start..child.key_span.start].to_owned());
    let existing = |entry: &Entry| children.iter().find(|child| child.key == entry.key);
    let is_blocked = metadata.is_some_and(|metadata| children.is_empty() && !metadata.value_span.is_empty())
        || entries.iter().any(|entry| {
            entry.fault.is_some()
                || existing(entry).is_some_and(|child| as_string(text, child) != as_string(text, entry))
        });
    if is_blocked {
        let note = format!("{margin}# {}\n", todo(&format!("move `{}` under `metadata`", entries[0].key)));
        return Fix::template(title, [skill.source.insert_lines(entries[0].lines.start, &note)]);
    }

    let line = |entry: &&Entry| {
        let comment = &text[entry.content_span(text).end..entry.value_span.end];
        let written = match &entry.value {
            Value::String(_) if matches!(entry.style, Style::Quoted(_)) && !entry.is_multi_line(text) => {
                text[entry.content_span(text)].to_owned()
            }
            _ => yaml::string(&as_string(text, entry)),
        };
        format!("{indent}{}: {written}{comment}\n", &text[entry.key_span])
    };
    let lines: String = entries.iter().filter(|entry| existing(entry).is_none()).map(line).collect();
    let addition = match metadata {
        Some(metadata) => skill.source.insert_lines(metadata.lines.end, &lines),
        None => {
            let end = skill.entries().last().map_or(0, |last| last.lines.end);
            skill.source.insert_lines(end, &format!("{margin}metadata:\n{lines}"))
        }
    };
    Fix::new(level, title, entries.iter().map(|entry| Edit::delete(entry.lines)).chain([addition]))
}

/// A value as one string. A number keeps its spelling, so `1.10` does not become `1.1`.
pub(in crate::rules) fn as_string(text: &str, entry: &Entry) -> String {
    match &entry.value {
        Value::String(value) => value.trim_end().to_owned(),
        Value::Sequence(items) if items.iter().all(|item| item.as_str().is_some_and(|item| !item.contains(','))) => {
            items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
        }
        Value::Sequence(_) | Value::Mapping(_) => {
            serde_json::to_string(&entry.value).unwrap_or_else(|_| written(text, entry.value_span))
        }
        _ => written(text, entry.content_span(text)),
    }
}

fn written(text: &str, span: Span) -> String {
    yaml::one_line(&text[span])
}
