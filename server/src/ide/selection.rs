//! The ever larger spans around a place, for expanding a selection.

use tree_sitter::Tree;

use super::links::is_name_part;
use super::outline::{outline, span_of};
use crate::skill::Skill;
use crate::syntax::Span;

/// Deeper nesting than this is no use to anyone, and each level nests the reply.
const MOST_BLOCKS: usize = 32;

/// Smallest first. Each holds the one before, and the last is the whole text.
pub fn selections(skill: &Skill, tree: &Tree, offset: usize) -> Vec<Span> {
    let text = skill.text();

    let word = Span::new(
        text[..offset].trim_end_matches(is_name_part).len(),
        text.len() - text[offset..].trim_start_matches(is_name_part).len(),
    );
    let mut spans = vec![word, Span::whole(text)];
    spans.extend(skill.entries().map(|entry| entry.value_span.trimmed(text)));
    let mut symbols = outline(text, tree);
    while let Some(symbol) = symbols.into_iter().find(|symbol| symbol.span.touches(Span::at(offset))) {
        spans.push(symbol.span);
        symbols = symbol.children;
    }
    if skill.source.body.contains(offset) {
        // The block grammar sees nothing inside a paragraph.
        spans.push(skill.sentence_at(offset).trimmed(text));
        spans.extend(skill.markdown().code_span_at(offset));
        spans.extend(skill.markdown().links.iter().map(|link| link.span));
        let root = tree.root_node();
        let leaf = root.named_descendant_for_byte_range(offset, offset).unwrap_or(root);
        let blocks = std::iter::successors(Some(root), |node| node.child_with_descendant(leaf)).take(MOST_BLOCKS);
        spans.extend(blocks.map(|node| span_of(node, text)).filter(|span| span.start >= skill.source.body.start));
    }
    spans.sort_by_key(|span| span.len());
    let mut inner = Span::at(offset);
    spans.retain(|span| {
        let grows = span.start <= inner.start && inner.end <= span.end && *span != inner;
        inner = if grows { *span } else { inner };
        grows
    });
    if spans.is_empty() { vec![inner] } else { spans }
}
