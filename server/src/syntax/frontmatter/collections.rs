//! Repairs for entries that hold a list or a map, or that have stray lines after them.

use super::repair::{meant_text, scalar_cause, value_of};
use super::split::key_of;
use super::{Entry, FaultKind, Style};
use crate::syntax::{Edit, Span, lines_in, yaml};

/// A cause, its place, and an edit that is kept only if the entry then parses.
type Candidate = (FaultKind, Span, Edit);

/// Keeps lines that belong to no key, as comments.
pub(super) fn stray_lines(text: &str, entry: &Entry) -> Option<Candidate> {
    let margin = entry.key_span.start - entry.lines.start;
    let mut lines = lines_in(text, entry.lines).skip(1).filter(|line| !line.is_blank());
    let first = lines.find(|line| line.indent() <= margin && !line.text.trim_start().starts_with(['-', '#']))?;
    let stray = Span::new(first.span.start, entry.lines.end);
    let commented = lines_in(text, stray).map(|line| {
        let mark = if line.is_blank() { "" } else { "# " };
        format!("{mark}{}", &text[line.with_ending()])
    });
    Some((FaultKind::StrayLine, first.span, Edit::replace(stray, commented.collect::<String>())))
}

/// Mends a nested list or map line by line: tabs, uneven indentation and values that need quotes.
pub(super) fn nested_block(text: &str, entry: &Entry) -> Option<Candidate> {
    let block = Span::new(lines_in(text, entry.lines).next()?.next, entry.lines.end);
    let mut first_cause = None;
    let mut mended = String::new();
    let mut levels: Vec<usize> = Vec::new();
    let mut opens_level = true;
    let mut block_scalar_margin = None;
    for line in lines_in(text, block) {
        let (indent, content) = line.text.split_at(line.indent());
        let written_width = indent.len() + indent.matches('\t').count();
        let is_text = block_scalar_margin.is_some_and(|margin| written_width > margin);
        if line.is_blank() || content.starts_with('#') || is_text {
            mended.push_str(&text[line.with_ending()]);
            continue;
        }
        let nearest = levels.iter().copied().min_by_key(|level| level.abs_diff(written_width));
        let is_deeper = levels.last().is_none_or(|&last| written_width > last);
        let width = nearest.filter(|_| !(opens_level && is_deeper)).unwrap_or(written_width);
        levels.retain(|&level| level < width);
        levels.push(width);
        if indent.contains('\t') || width != written_width {
            let kind = if indent.contains('\t') { FaultKind::Tab } else { FaultKind::Indentation };
            first_cause.get_or_insert((kind, line.span));
        }

        let bulleted = content.strip_prefix("* ").or(content.strip_prefix("• "));
        if bulleted.is_some() {
            first_cause.get_or_insert((FaultKind::Indicator('*'), line.span.trimmed(text)));
        }
        let item = bulleted.or(content.strip_prefix("- ")).unwrap_or(content);
        let key = key_of(item).filter(|key| key.is_well_formed);
        let value = key.as_ref().map_or(item, |key| &item[key.value_start..]).trim();
        opens_level = value.is_empty() || item.len() < content.len() && key.is_some();
        block_scalar_margin = (Style::of(value) == Style::Block).then_some(written_width);
        mended.push_str(&" ".repeat(width));
        mended.push_str(if item.len() < content.len() { "- " } else { "" });
        if value_of(&format!("key: {value}")).is_some() {
            mended.push_str(item);
        } else {
            first_cause.get_or_insert(scalar_cause(text, value));
            mended.push_str(&item[..Span::of(value, item).start]);
            mended.push_str(&yaml::quoted(&meant_text(value)));
        }
        mended.push_str(&text[line.span.end..line.next]);
    }
    first_cause.map(|(kind, span)| (kind, span, Edit::replace(block, mended)))
}

/// The second of two keys with one name at the first level of a nested map.
pub(super) fn nested_duplicate(text: &str, entry: &Entry) -> Option<Span> {
    let lines = lines_in(text, entry.lines).skip(1).filter(|line| !line.is_blank());
    let margin = lines.clone().next()?.indent();
    let mut seen = rustc_hash::FxHashSet::default();
    let mut keys = lines.filter(|line| line.indent() == margin).filter_map(|line| key_of(line.text));
    keys.find(|key| key.is_well_formed && !seen.insert(key.name)).map(|key| Span::of(key.written, text))
}

/// Closes a list, or quotes those of its items that need it, as in `[*.py, *.rs]`.
pub(super) fn flow_list(text: &str, entry: &Entry) -> Option<Candidate> {
    let written = &text[entry.value_span];
    let closer = if written.starts_with('[') { ']' } else { '}' };
    if written.matches(&written[..1]).count() > written.matches(closer).count() {
        return Some((FaultKind::UnclosedBracket, entry.value_span, Edit::insert(entry.value_span.end, closer)));
    }
    let inner = written[1..].strip_suffix(closer)?;
    if closer != ']' || inner.contains(['[', ']', '{']) {
        return None;
    }
    let needs_quotes = |item: &str| yaml::parse(&format!("[{item}]")).is_err();
    let items = || inner.split(',').map(str::trim);
    let (kind, span) = scalar_cause(text, items().find(|item| needs_quotes(item))?);
    let mended: Vec<_> =
        items().map(|item| if needs_quotes(item) { yaml::quoted(item) } else { item.into() }).collect();
    Some((kind, span, Edit::replace(entry.value_span, format!("[{}]", mended.join(", ")))))
}
