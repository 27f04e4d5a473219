//! Swaps a wrong form with the desired form after it, where it is certain how far each of them runs.

use crate::skill::body::examples::{Examples, Labelled, Pair};
use crate::skill::body::labels::Form;
use crate::syntax::markdown::{Block, BlockKind, Marker};
use crate::syntax::{Edit, Line, Source, Span, prose};
use crate::vocabulary;

/// Text that opens with one of these may be a remark on the example above it.
const BACK_REFERENCES: [&str; 24] = [
    "this", "these", "that", "it", "they", "here", "above", "why", "because", "reason", "then", "now", "also", "or",
    "note", "notice", "result", "benefits", "better", "both", "first", "second", "former", "latter",
];

/// Nothing unless the pair's whole section is made of such couples.
pub(in crate::rules) fn couples(source: &Source, examples: &Examples, pair: &Pair) -> Option<Vec<Edit>> {
    let couples = pair.members.chunks(2).map(|couple| match couple {
        [bad, good] if !bad.label.is_good && good.label.is_good => swap(source, examples, bad, good),
        _ => None,
    });
    Some(couples.collect::<Option<Vec<_>>>()?.concat()).filter(|edits| !edits.is_empty())
}

fn swap(source: &Source, examples: &Examples, bad: &Labelled, good: &Labelled) -> Option<[Edit; 2]> {
    let (text, markdown) = (&source.text, &source.markdown);
    let is_sequence = prose::has_any(prose::after(text, bad.label.span.start, 16), &["before"]);
    let markup = |example: &Labelled| text[example.extent.start..example.label.span.start].trim_end_matches(['*', '_']);
    if is_sequence || markup(bad) != markup(good) {
        return None;
    }
    let (first, second) = (whole_example(source, examples, bad)?, whole_example(source, examples, good)?);
    let is_adjacent = text.get(first.end..second.start)?.trim().is_empty();
    // With no blank line after it, a quote, a list or a table would take in the line that comes to follow it.
    let is_set_off = |example: Span| source.line_at(source.line_at(example.end).next).is_blank();
    let ending = |example: Span| markdown.block_at(example.end - 1).map(|block| (block.kind, block.in_quote));
    let is_last = text[second.end..].trim_start().is_empty();
    let stay_apart = ending(first) == ending(second) || is_set_off(first) && (is_last || is_set_off(second));
    let has_shared_code = markdown.in_code_block(second.start) && may_hold_shared_code(source, first, second);
    (is_adjacent && stay_apart && !has_shared_code)
        .then(|| [Edit::replace(first, &text[second]), Edit::replace(second, &text[first])])
}

/// From the start of the label's line to the example's last character.
fn whole_example(source: &Source, examples: &Examples, example: &Labelled) -> Option<Span> {
    let (text, markdown, label) = (&source.text, &source.markdown, example.label);
    let later = &examples.labelled[examples.labelled.partition_point(|other| other.label.span <= label.span)..];
    let room = Span::new(label.span.end, later.first().map_or(text.len(), |next| next.extent.start));
    if room.end < room.start {
        return None;
    }
    let end = match markdown.block_at(label.span.start) {
        _ if label.form == Form::Tag => {
            let closing = if label.is_good { "</good>" } else { "</bad>" };
            room.start + text[room].to_ascii_lowercase().find(closing)? + closing.len()
        }
        Some(block) if block.is_code() => end_in_code(source, block, room),
        Some(block) => end_of_text(source, block, room)?,
        None => {
            let heading = markdown.headings_above(label.span.start).next()?;
            markdown.blocks_in(heading.content).last().filter(|_| heading.content.end <= room.end)?.span.end
        }
    };
    let lines = Span::new(example.extent.start, source.line_at(end - 1).span.end);
    Some(Span::sized(lines.start, text[lines].trim_end().len()))
}

/// At the next label, or before the closing fence.
fn end_in_code(source: &Source, block: &Block, room: Span) -> usize {
    let last = source.line_at(block.span.end - 1);
    let is_fence = last.span.start > room.start && ["```", "~~~"].iter().any(|fence| last.text.ends_with(fence));
    room.end.min(if is_fence { last.span.start } else { block.span.end })
}

/// Code after a blank line may serve both forms, unless the wrong form has such a part too.
/// A label with no code of its own beneath it may be about the code above it.
fn may_hold_shared_code(source: &Source, bad: Span, good: Span) -> bool {
    let gaps = |example: Span| {
        let (lines, margin) = (source.lines_in(example), source.line_at(example.start).indent());
        let is_gap =
            |(line, next): &(Line<'_>, Line<'_>)| line.is_blank() && !next.is_blank() && next.indent() <= margin;
        lines.clone().zip(lines.skip(1)).filter(is_gap).count()
    };
    gaps(good) > gaps(bad) || source.line_count(good) == 1 && source.line_count(bad) > 1
}

/// The label's own block, what it leads in to, and the rest of any quote or list that this opens.
fn end_of_text(source: &Source, own: &Block, room: Span) -> Option<usize> {
    let (text, markdown) = (&source.text, &source.markdown);
    if !matches!(own.kind, BlockKind::Paragraph | BlockKind::Item(Marker::Bullet)) {
        return None;
    }
    if own.span.end > room.end {
        return Some(room.end);
    }
    let room = Span::new(room.start, markdown.headings_in(room).first().map_or(room.end, |next| next.span.start));
    let margin = source.line_at(room.start).indent();
    let mut last = own;
    for block in markdown.blocks_in(room) {
        let gap = &text[last.span.end..source.line_at(block.span.start).span.start.max(last.span.end)];
        let indent = source.line_at(block.span.start).indent();
        let is_outside = indent < margin || own.is_item() && indent == margin && block.is_item();
        let belongs = match () {
            () if is_outside || own.in_quote => false,
            () if indent > margin => true,
            () if last.span == own.span => {
                block.is_code() || block.in_quote || leads_in(&text[room.start..own.span.end])
            }
            () if last.in_quote => block.in_quote && gap.lines().skip(1).all(|line| line.contains('>')),
            () => last.is_item() && block.is_item(),
        };
        if !belongs {
            let is_closed = !last.is_text() || last.is_item() || text[last.span].ends_with(['`', '"', '”']);
            let is_after_quote = last.in_quote && !block.in_quote;
            let is_certain = gap.contains("---")
                || indent < margin
                || (is_outside
                    || block.kind == BlockKind::Paragraph && !block.in_quote && (is_closed || is_after_quote))
                    && starts_afresh(source, block);
            return is_certain.then_some(last.span.end);
        }
        last = block;
    }
    // A closing tag belongs to whatever holds the whole pair, and a lead-in to what lies beyond.
    let last_line = source.line_at(last.span.end - 1).text.trim();
    let is_open = last.is_text() && (last_line.starts_with("</") || last_line.trim_end_matches('*').ends_with(':'));
    (last.span.end <= room.end && !is_open).then_some(last.span.end)
}

/// Whether what follows a label in its block leaves the example itself still to come.
fn leads_in(rest: &str) -> bool {
    rest.trim_end_matches(['*', '_']).ends_with(':')
        || !rest.contains(['`', '"']) && prose::words(rest).nth(1).is_none()
}

fn starts_afresh(source: &Source, block: &Block) -> bool {
    let text = &source.text[block.span];
    let refers_back = prose::starts_with_words(text, "the")
        || prose::words(text).take(3).any(|word| prose::has_any(word, &BACK_REFERENCES));
    !refers_back && !text.trim_end_matches(['*', '_']).ends_with(':') && vocabulary::is_english(text)
}
