//! The Markdown's own order and faults. These hold in any language.

use rustc_hash::FxHashSet;

use super::{Effect, Evidence, Signals};
use crate::skill::placeholders;
use crate::syntax::markdown::{Block, BlockKind, Marker};
use crate::syntax::{Source, Span, prose};

const DEEP_LIST_LEVEL: usize = 4;

#[derive(Default)]
pub struct Layout {
    pub skipped_levels: Vec<Evidence>,
    /// Ragged tables and unclosed fences.
    pub broken_blocks: Vec<Evidence>,
    pub deep_lists: Vec<Evidence>,
    /// Empty, placeholder and duplicate sections.
    pub inert_sections: Vec<Evidence>,
    pub code_blocks: Vec<Evidence>,
    pub checkboxes: Vec<Evidence>,
}

impl Layout {
    pub fn new(signals: &Signals) -> Self {
        let source = &signals.skill.source;
        let mut layout = Self { inert_sections: inert_sections(signals), ..Self::default() };
        for pair in source.markdown.headings.windows(2).filter(|pair| pair[1].level > pair[0].level + 1) {
            layout.skipped_levels.push(signals.at(Effect::Fault, "skips a heading level", pair[1].title));
        }
        // The indents of the open list items, outermost first.
        let mut indents: Vec<usize> = Vec::new();
        for block in &source.markdown.blocks {
            let mut broken = |note, span| layout.broken_blocks.push(signals.at(Effect::Fault, note, span));
            match block.kind {
                BlockKind::Code { is_fenced } => {
                    if is_fenced && !is_closed(source, block) {
                        broken("unclosed code fence", source.line_at(block.span.start).span);
                    }
                    layout.code_blocks.push(signals.at(Effect::Credit, "code block", block.span));
                }
                BlockKind::Table => ragged_row(source, block).into_iter().for_each(|row| broken("ragged table", row)),
                BlockKind::Item(marker) => {
                    let indent = source.line_at(block.span.start).indent();
                    let depth_before = indents.len();
                    indents.retain(|outer| *outer < indent);
                    indents.push(indent);
                    if indents.len() == DEEP_LIST_LEVEL && depth_before < DEEP_LIST_LEVEL {
                        layout.deep_lists.push(signals.at(Effect::Fault, "list nested four deep", block.span));
                    }
                    if marker == Marker::Checkbox
                        && placeholders::first_in(&signals.skill.placeholders, block.span).is_none()
                    {
                        layout.checkboxes.push(signals.at(Effect::Credit, "validation criterion", block.span));
                    }
                }
                BlockKind::Paragraph | BlockKind::Html => {}
            }
        }
        layout
    }
}

fn is_closed(source: &Source, fence: &Block) -> bool {
    let last = source.lines_in(fence.span).skip(1).last();
    last.is_some_and(|line| matches!(line.text.trim_start_matches([' ', '\t', '>']).get(..3), Some("```" | "~~~")))
}

fn ragged_row(source: &Source, table: &Block) -> Option<Span> {
    let width = |row: &str| {
        let row = row.trim_start_matches([' ', '>']).trim_end().replace("\\|", "");
        let row = row.strip_prefix('|').unwrap_or(&row);
        row.strip_suffix('|').unwrap_or(row).matches('|').count()
    };
    let mut lines = source.lines_in(table.span);
    let header = width(lines.next()?.text);
    lines.find(|line| width(line.text) != header).map(|line| line.span)
}

fn inert_sections(signals: &Signals) -> Vec<Evidence> {
    let source = &signals.skill.source;
    let headings = &source.markdown.headings;
    let mut seen = FxHashSet::default();
    let inert = headings.iter().enumerate().filter_map(|(index, heading)| {
        let own = Span::new(
            heading.content.start,
            headings.get(index + 1).map_or(heading.content.end, |next| next.span.start).max(heading.content.start),
        );
        let text = source.text[own].trim().trim_end_matches(['-', '*', '_']).trim_end();
        let passages = &signals.passages[signals.passages.partition_point(|passage| passage.span.start < own.start)..];
        let mut passages = passages.iter().take_while(|passage| passage.span.start < own.end).peekable();
        let has_code = source.markdown.blocks_in(own).iter().any(Block::is_code);
        let note = match () {
            () if text.is_empty() && own.end >= heading.content.end && heading.level > 1 => "empty section",
            () if placeholders::first_in(&signals.skill.placeholders, own).is_some() => "placeholder in section",
            () if text.len() > 40 && !seen.insert(text) => "duplicate section",
            () if !has_code && passages.peek().is_some() && passages.all(|passage| passage.is_padding) => {
                "section of filler or repeats"
            }
            () => return None,
        };
        let title = prose::excerpt(&source.text[heading.title]);
        Some(Evidence { quote: title, ..signals.at(Effect::Fault, note, Span::new(heading.span.start, own.end)) })
    });
    inert.collect()
}
