//! Works out what a broken or misread entry was meant to say, and the edit that makes it say so.

use serde_yaml::Value;

use super::collections::{flow_list, nested_block, nested_duplicate, stray_lines};
use super::split::key_of;
use super::{Entry, Style, TEXT_KEYS};
use crate::syntax::{Edit, Line, Span, apply_edits, lines_in, yaml};

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// The characters that cause it.
    pub span: Span,
    /// An edit that keeps the author's words, where one is known.
    pub repair: Option<Edit>,
    /// Whether the entry is valid YAML that means something else.
    pub is_misreading: bool,
}

impl Fault {
    fn new(kind: FaultKind, span: Span, repair: Option<Edit>) -> Self {
        Self { kind, span, repair, is_misreading: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// `: ` inside unquoted text.
    Colon,
    /// Unquoted text starts with a character that means something to YAML.
    Indicator(char),
    InnerQuote,
    UnclosedQuote,
    UnclosedBracket,
    BadEscape,
    /// A wrapped line is not indented.
    Unindented,
    /// A line that belongs to no key.
    StrayLine,
    Tab,
    Indentation,
    /// `key:value` or `key = value`.
    Separator,
    /// ` #` starts a comment in the middle of the text.
    Comment,
    /// Valid YAML that takes the first word for an anchor or a tag.
    FirstWordLost,
    /// A key given twice in a nested map.
    NestedDuplicate,
    MergeConflict,
    Other,
}

/// Reads an entry of a block that does not parse as a whole.
pub(super) fn read_alone(text: &str, block: Span, entry: &mut Entry) {
    let written = &text[entry.value_span];
    let is_alias = written.strip_prefix('*').is_some_and(|name| text[block].contains(&format!("&{name}")));
    let key_fault = key_fault(text, entry);
    let alone =
        format!("{}: {}", &text[entry.key_span], text[entry.separator_end..entry.lines.end].trim_start_matches(' '));
    match value_of(&alone) {
        Some(value) => {
            entry.value = value;
            note_misreading(text, block, entry);
        }
        None if is_alias => {}
        None => mend_value(text, entry),
    }
    // The value's own fault, if any, shows once the key is mended.
    entry.fault = key_fault.or(entry.fault.take());
}

/// Finds text that is valid YAML and still does not reach the model whole.
pub(super) fn note_misreading(text: &str, block: Span, entry: &mut Entry) {
    let written = &text[entry.value_span];
    if !TEXT_KEYS.contains(&&*entry.key) {
        return;
    }
    let first_word = written.split_whitespace().next().unwrap_or_default();
    let is_unused_anchor = first_word.strip_prefix('&').is_some_and(|name| !text[block].contains(&format!("*{name}")));
    let cause = match entry.style {
        Style::Plain if is_unused_anchor || first_word.starts_with('!') && !first_word.starts_with("!!") => {
            Some((FaultKind::FirstWordLost, Span::of(first_word, text)))
        }
        Style::Plain if entry.value.is_string() || entry.value.is_null() => {
            accidental_comment(written).map(|lost| (FaultKind::Comment, Span::of(lost, text)))
        }
        // Valid escapes garble a Windows path, as in "C:\new\table.csv".
        Style::Quoted('"') if let Some(at) = drive_escape(written) => {
            Some((FaultKind::BadEscape, Span::sized(entry.value_span.start + at, 2)))
        }
        Style::Quoted(_) => unindented_line(text, entry).map(|line| (FaultKind::Unindented, line)),
        _ => None,
    };
    if let Some((kind, span)) = cause {
        let meant = match kind {
            FaultKind::Unindented => yaml::one_line(entry.value.as_str().unwrap_or(written)),
            _ => meant_text(written),
        };
        record_text(text, entry, kind, span, meant);
        entry.fault = entry.fault.take().map(|fault| Fault { is_misreading: true, ..fault });
    }
}

fn drive_escape(written: &str) -> Option<usize> {
    let is_drive =
        |window: &[u8]| matches!(window, [b' ' | b'"' | b'(', b'A'..=b'Z', b':', b'\\', b'a'..=b'z', b'a'..=b'z']);
    written.as_bytes().windows(6).position(is_drive).map(|at| at + 3)
}

/// The text that ` #` cuts off, unless it reads as a comment on a finished value.
fn accidental_comment(written: &str) -> Option<&str> {
    let at = if written.starts_with('#') { 0 } else { written.find(" #")? + 1 };
    let (kept, lost) = written.split_at(at);
    let is_set_apart = kept.is_empty() || kept.ends_with("  ") || kept.trim_end().ends_with(['.', '!', '?', '。']);
    let is_deliberate = is_set_apart && (lost == "#" || lost.starts_with("# "));
    (!is_deliberate).then_some(lost)
}

fn key_fault(text: &str, entry: &Entry) -> Option<Fault> {
    if entry.is_misindented {
        let indent = Span::new(entry.lines.start, entry.key_span.start);
        let span = Span::new(indent.start, entry.key_span.end);
        return Some(Fault::new(FaultKind::Indentation, span, Some(Edit::delete(indent))));
    }
    if key_of(text[entry.lines].lines().next()?)?.is_well_formed {
        return None;
    }
    let span = Span::new(entry.lines.start + lines_in(text, entry.lines).next()?.indent(), entry.separator_end);
    let separator = if text[span.end..].starts_with([' ', '\r', '\n']) { ":" } else { ": " };
    Some(Fault::new(FaultKind::Separator, span, Some(Edit::replace(span, format!("{}{separator}", entry.key)))))
}

fn mend_value(text: &str, entry: &mut Entry) {
    let written = &text[entry.value_span];
    let is_text = TEXT_KEYS.contains(&&*entry.key);
    let starts_below = text[entry.separator_end..entry.value_span.start].contains(['\n', '\r']);
    let is_conflict =
        |line: &Line<'_>| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.text.starts_with(mark));
    if let Some(marker) = lines_in(text, entry.lines).find(is_conflict) {
        entry.value = value_of(&text[entry.lines.start..marker.span.start]).unwrap_or_default();
        entry.fault = Some(Fault::new(FaultKind::MergeConflict, marker.span, None));
        return;
    }
    let is_foreign_comment = |line: Span| text[line].starts_with("<!--") || text[line].starts_with("//");
    if !is_text || unindented_line(text, entry).is_some_and(is_foreign_comment) {
        let candidates = [
            stray_lines(text, entry),
            starts_below.then(|| nested_block(text, entry)).flatten(),
            (entry.style == Style::Flow).then(|| flow_list(text, entry)).flatten(),
        ];
        for (kind, span, repair) in candidates.into_iter().flatten() {
            let local =
                Edit::replace(Span::sized(repair.span.start - entry.lines.start, repair.span.len()), &repair.text);
            if let Some(value) = value_of(&apply_edits(&text[entry.lines], [&local])) {
                entry.value = value;
                entry.fault = Some(Fault::new(kind, span, Some(repair)));
                return;
            }
        }
        if starts_below || written.contains(['\n', '\r']) && entry.style == Style::Flow {
            let (kind, span) = nested_duplicate(text, entry)
                .map_or((FaultKind::Other, entry.key_span), |key| (FaultKind::NestedDuplicate, key));
            entry.fault = Some(Fault::new(kind, span, None));
            return;
        }
    }
    let (kind, span) = match unindented_line(text, entry) {
        Some(line) => (FaultKind::Unindented, line),
        None => scalar_cause(text, written),
    };
    record_text(text, entry, kind, span, meant_text(written));
}

fn record_text(text: &str, entry: &mut Entry, kind: FaultKind, span: Span, meant: String) {
    entry.fault = Some(Fault::new(kind, span, None));
    let repair = Some(entry.set_yaml(text, &yaml::quoted(&meant)));
    entry.fault = Some(Fault::new(kind, span, repair));
    entry.value = Value::String(meant);
}

/// The words of a value that does not parse, on one line.
pub(super) fn meant_text(written: &str) -> String {
    let words = match Style::of(written) {
        // Text that starts on the line of a block's `>` and goes on below it.
        Style::Plain if written.starts_with("> ") && written.contains('\n') => written[2..].to_owned(),
        Style::Quoted('"') if let Some(joined) = quoted_parts(written) => joined,
        Style::Block => written.split_once(['\n', '\r']).map_or("", |(_, rest)| rest).to_owned(),
        Style::Quoted(quote) => {
            let inner = &written[1..];
            match inner.strip_suffix(quote) {
                // In `"Fill" or "sign"` the outer quotes belong to the sentence.
                Some(inner)
                    if inner.split(quote).nth(1).is_some_and(|next| next.starts_with([' ', ','])) && quote == '"' =>
                {
                    written.to_owned()
                }
                Some(inner) if quote == '"' => inner.replace("\\\"", "\""),
                Some(inner) => inner.replace("''", "'"),
                None if inner.matches(quote).count() % 2 == 0 => inner.to_owned(),
                None => written.to_owned(),
            }
        }
        _ => written.to_owned(),
    };
    yaml::one_line(&words)
}

/// `"a", "b"` or `"""a"""`, as other languages write strings.
fn quoted_parts(written: &str) -> Option<String> {
    let parts: Vec<_> = written.split('"').collect();
    let mut between = parts.iter().step_by(2);
    let is_list = parts.len() % 2 == 1 && between.all(|gap| gap.trim_matches([',', ' ', '\r', '\n']).is_empty());
    let separator = if parts.get(2).is_some_and(|gap| gap.contains(',')) { ", " } else { " " };
    is_list.then(|| {
        parts.iter().skip(1).step_by(2).filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(separator)
    })
}

/// Why a single value does not parse. `written` is a slice of `text`.
pub(super) fn scalar_cause(text: &str, written: &str) -> (FaultKind, Span) {
    let whole = Span::of(written, text);
    let at = |offset: usize, length: usize| Span::sized(whole.start + offset, length);
    let first = written.chars().next().unwrap_or(' ');
    if let Style::Quoted(quote) = Style::of(written) {
        let mut characters = written.char_indices().skip(1).peekable();
        while let Some((offset, character)) = characters.next() {
            if quote == '"' && character == '\\' {
                match characters.next() {
                    Some((_, escaped)) if !"0abtnvfre \"/\\N_LP\r\n".contains(escaped) => {
                        let digits =
                            written[offset + 1 + escaped.len_utf8()..].bytes().take_while(u8::is_ascii_hexdigit);
                        if !matches!((escaped, digits.count()), ('x', 2..) | ('u', 4..) | ('U', 8..)) {
                            return (FaultKind::BadEscape, at(offset, 1 + escaped.len_utf8()));
                        }
                    }
                    _ => {}
                }
            } else if character == quote && characters.next_if(|&(_, next)| quote == '\'' && next == quote).is_none() {
                return (FaultKind::InnerQuote, at(offset, 1));
            }
        }
        return (FaultKind::UnclosedQuote, whole);
    }
    let colon = written
        .match_indices(':')
        .find(|(offset, _)| written[offset + 1..].chars().next().is_none_or(|next| next.is_ascii_whitespace()));
    match (Style::of(written), colon, written.find(" #")) {
        (Style::Block, ..) if written.contains("\n\t") => (FaultKind::Tab, whole),
        (Style::Block, ..) => (FaultKind::Indentation, whole),
        (Style::Flow, ..) => (FaultKind::Indicator(first), whole),
        _ if "*&!|>%@`-?,]}".contains(first) => (FaultKind::Indicator(first), at(0, 1)),
        (_, Some((offset, _)), _) => (FaultKind::Colon, at(offset, 1)),
        (_, _, Some(offset)) => (FaultKind::Comment, Span::new(whole.start + offset + 1, whole.end)),
        _ if written.contains("\n\t") => (FaultKind::Tab, whole),
        _ => (FaultKind::Other, whole),
    }
}

/// The first continuation line that sits at the key's own margin.
fn unindented_line(text: &str, entry: &Entry) -> Option<Span> {
    let margin = entry.key_span.start - entry.lines.start;
    let mut continuations = lines_in(text, entry.lines).skip(1).filter(|line| !line.is_blank());
    continuations.find(|line| line.indent() <= margin).map(|line| line.span.trimmed(text))
}

/// The value of YAML that holds exactly one key.
pub(super) fn value_of(entry: &str) -> Option<Value> {
    match yaml::parse(entry).ok()? {
        Value::Mapping(mapping) if mapping.len() == 1 => mapping.into_values().next(),
        _ => None,
    }
}
