use serde_yaml::Value;

use super::{Fault, split};
use crate::syntax::{Edit, Span, yaml};

/// One `key: value`, with the ranges that fixes edit.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    /// The value as written, over all its lines. It includes a trailing comment.
    pub value_span: Span,
    /// The offset just after the colon.
    pub separator_end: usize,
    /// The entry's whole lines, with the last line ending.
    pub lines: Span,
    /// What the author meant: where there is a fault, the value after its repair.
    pub value: Value,
    pub style: Style,
    pub fault: Option<Fault>,
    pub(super) is_misindented: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Unquoted text, or a list or map on the following lines.
    Plain,
    Quoted(char),
    /// After `|` or `>`.
    Block,
    /// In `[…]` or `{…}`.
    Flow,
}

impl Style {
    pub(super) fn of(written: &str) -> Self {
        let header = written.split(['\n', '\r', '#']).next().unwrap_or_default().trim_end();
        match written.chars().next() {
            Some(quote @ ('"' | '\'')) => Self::Quoted(quote),
            Some('|' | '>') if header[1..].chars().all(|c| matches!(c, '+' | '-' | '1'..='9')) => Self::Block,
            Some('[' | '{') => Self::Flow,
            _ => Self::Plain,
        }
    }
}

impl Entry {
    /// A key that has no line of its own, as in frontmatter written as one `{…}`.
    pub(super) fn unplaced(key: String, value: Value, block: Span) -> Self {
        Self {
            key,
            key_span: block,
            value_span: block,
            separator_end: block.start,
            lines: block,
            value,
            style: Style::Plain,
            fault: None,
            is_misindented: false,
        }
    }

    /// Whether the entry has its own lines, so that its ranges can be edited.
    pub fn is_placed(&self) -> bool {
        self.key_span != self.value_span
    }

    /// The trimmed string value, unless it is empty or not a string.
    pub fn text(&self) -> Option<&str> {
        self.value.as_str().map(str::trim).filter(|text| !text.is_empty())
    }

    /// The value without a trailing comment, or the key when there is no value to underline.
    pub fn anchor(&self, text: &str) -> Span {
        Some(self.content_span(text)).filter(|span| !span.is_empty()).unwrap_or(self.key_span)
    }

    /// The value as written, without a trailing comment.
    pub fn content_span(&self, text: &str) -> Span {
        let written = &text[self.value_span];
        let last_line = written.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let mut comments = written
            .match_indices('#')
            .map(|(at, _)| at)
            .filter(|&at| at >= last_line && (at == 0 || written[..at].ends_with([' ', '\t'])));
        let comment = match self.style {
            _ if self.fault.is_some() || self.value.is_mapping() && self.style == Style::Plain => None,
            Style::Block => None,
            // A line that opens with `#` ends a value only as the text of a nested scalar.
            Style::Plain if last_line > 0 && written[last_line..].trim_start().starts_with('#') => None,
            Style::Plain => comments.next(),
            Style::Quoted(_) | Style::Flow => comments.find(|&at| {
                written[..at].trim_end().ends_with(['"', '\'', ']', '}']) && yaml::parse(&written[..at]).is_ok()
            }),
        };
        Span::sized(self.value_span.start, written[..comment.unwrap_or(written.len())].trim_end().len())
    }

    pub fn is_multi_line(&self, text: &str) -> bool {
        text[self.separator_end..self.value_span.end].contains(['\n', '\r'])
    }

    /// The entries of a nested block map.
    pub fn children(&self, text: &str) -> Vec<Entry> {
        let Some(mapping) = self.value.as_mapping().filter(|_| self.style == Style::Plain && self.fault.is_none())
        else {
            return Vec::new();
        };
        let first_line_end = text[self.lines].find(['\n', '\r']).map_or(self.lines.end, |at| self.lines.start + at);
        let mut children = split::entries(text, Span::new(first_line_end, self.lines.end), Some(mapping));
        children.retain(Entry::is_placed);
        children
    }

    /// Replaces the value with a one-line string, keeping it quoted if it was.
    pub fn set_text(&self, text: &str, value: &str) -> Edit {
        let written = match self.style {
            Style::Quoted('\'') if !value.contains(|c: char| c == '\'' || c.is_control()) => format!("'{value}'"),
            Style::Quoted(_) => yaml::quoted(value),
            _ => yaml::string(value),
        };
        self.set_yaml(text, &written)
    }

    /// Replaces the value with one line of YAML. A comment after the value or its block header stays.
    pub fn set_yaml(&self, text: &str, written: &str) -> Edit {
        let content = self.content_span(text);
        let header = text[self.value_span].lines().next().unwrap_or_default();
        let header_comment = header.find(" #").filter(|_| self.style == Style::Block).map_or("", |at| &header[at..]);
        let gap = if content.is_empty() && !self.value_span.is_empty() { " " } else { "" };
        if &text[self.separator_end..content.start] == " " {
            return Edit::replace(content, format!("{written}{header_comment}{gap}"));
        }
        Edit::replace(Span::new(self.separator_end, content.end), format!(" {written}{header_comment}{gap}"))
    }

    /// Where a part of [`Entry::text`] is written in the file. The two differ by quotes, escapes and folded lines.
    pub fn locate(&self, text: &str, part: Span) -> Span {
        let Some(decoded) = self.text() else { return self.anchor(text) };
        let written = &text[self.value_span];
        let skip = match self.style {
            Style::Quoted(quote) if !decoded.starts_with(quote) || self.fault.is_none() => 1,
            Style::Block => written.find(['\n', '\r']).unwrap_or(0),
            _ => 0,
        };
        let mut cursor = skip;
        let mut start = None;
        for (offset, character) in decoded.char_indices().filter(|(_, character)| !character.is_whitespace()) {
            let Some(found) = self.find_written(written, cursor, character) else { break };
            cursor = found.end;
            if offset >= part.start {
                let start = *start.get_or_insert(found.start);
                if decoded[offset + character.len_utf8()..part.end.max(offset + character.len_utf8())].trim().is_empty()
                {
                    return Span::new(start, found.end).shifted(self.value_span.start);
                }
            }
        }
        self.anchor(text)
    }

    /// The next place where a character is written, literally or as an escape.
    fn find_written(&self, written: &str, from: usize, wanted: char) -> Option<Span> {
        let has_escapes = self.style == Style::Quoted('"') && self.fault.is_none();
        let mut characters = written[from..].char_indices().map(|(at, character)| (from + at, character));
        while let Some((at, character)) = characters.next() {
            if has_escapes && character == '\\' {
                let length = match characters.next()?.1 {
                    'n' | 't' | 'r' | ' ' | '\n' | '\r' => continue,
                    'x' => 4,
                    'u' => 6,
                    'U' => 10,
                    _ => 2,
                };
                return written.get(at..at + length).map(|_| Span::sized(at, length));
            }
            if character == wanted {
                return Some(Span::sized(at, character.len_utf8()));
            }
        }
        None
    }
}
