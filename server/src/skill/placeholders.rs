//! Unfilled template text: our own `[TODO: …]`, and what scaffolds and authors leave behind.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::syntax::{Source, Span, prose};

static MARKS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let marks = [
        "TODO",
        "FIXME",
        "TBD",
        "Lorem ipsum dolor",
        "Insert instructions below",
        "Replace with description of",
        "Describe when this skill should be used",
        "Additional steps as needed",
        "A brief description of what this skill does",
    ];
    // Only the leftmost kinds get the vectorised search.
    AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(marks).expect("a few short patterns")
});

/// The placeholder that every template fix writes.
pub fn todo(what: &str) -> String {
    format!("[TODO: {what}]")
}

pub(super) fn find(source: &Source) -> Vec<Span> {
    let mut spans = find_in(&source.text);
    spans.retain(|span| {
        if span.start < source.body.start {
            return !source.line_at(span.start).text.trim_start().starts_with('#');
        }
        // A bracketed TODO in code is ours only where it has the exact form that templates write.
        let is_ours = source.text[*span].starts_with("[TODO: ") && source.markdown.code_span_at(span.start).is_none();
        let in_example = source.markdown.in_code(span.start) || prose::is_quoted(&source.text, span.start);
        !in_example || is_ours && is_note_to_author(source, *span)
    });
    spans
}

/// Templates put their notes in code as comments, or after a value on its line.
fn is_note_to_author(source: &Source, span: Span) -> bool {
    let lead = prose::line_before(&source.text, span.start).trim_end();
    source.markdown.in_code_block(span.start) && (lead.ends_with('#') || lead.ends_with("//"))
}

pub fn find_in(text: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for mark in MARKS.find_iter(text).map(|found| Span::from(found.range())) {
        if prose::is_whole_word(text, mark) && spans.last().is_none_or(|last| last.end <= mark.start) {
            spans.extend(extent(text, mark));
        }
    }
    spans
}

/// The whole placeholder around a mark, or nothing where the text only talks about TODOs.
fn extent(text: &str, mark: Span) -> Option<Span> {
    let (lead, rest) = (prose::line_before(text, mark.start), prose::line_after(text, mark.end));
    let to_line_end = Span::new(mark.start, mark.end + rest.trim_end().len());
    if text[mark].contains(' ') {
        return Some(to_line_end);
    }
    if lead.ends_with('[') {
        let close = rest.find(']')?;
        let is_link = rest[close + 1..].starts_with(['(', '[']);
        let is_note = rest.starts_with([':', ' ']) || lead.trim().len() == 1 || lead.ends_with(": [");
        return (is_note && !is_link).then(|| Span::new(mark.start - 1, mark.end + close + 1));
    }
    let lead = lead.strip_prefix("description:").unwrap_or(lead);
    let opens_line = !lead.contains(|c: char| c.is_alphabetic() || c == '|');
    let is_heading = lead.starts_with('#');
    let rest = rest.trim_start_matches(['*', '_']);
    let is_note = rest.starts_with([':', '(']) || rest.starts_with(" - ") || !rest.contains(char::is_alphanumeric);
    (opens_line && !is_heading && is_note).then_some(to_line_end)
}

/// The first placeholder that starts inside a span.
pub fn first_in(placeholders: &[Span], span: Span) -> Option<Span> {
    let index = placeholders.partition_point(|placeholder| placeholder.start < span.start);
    placeholders.get(index).copied().filter(|placeholder| placeholder.start < span.end)
}
