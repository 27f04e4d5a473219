//! The outline and the folds of a document, from its block tree and the queries in `grammar/`.

use std::sync::LazyLock;

use tree_sitter::{Node, Query, QueryCursor, StreamingIterator, Tree};

use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Span, prose};

static OUTLINE: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../grammar/outline.scm")));
static FOLDS: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../grammar/folds.scm")));

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Frontmatter,
    Key,
    Section,
}

/// The grammar misreads unclosed frontmatter, so our own reading of it says where the body starts.
pub fn outline(text: &str, tree: &Tree) -> Vec<Symbol> {
    let frontmatter = Frontmatter::parse(text).unwrap_or_default();
    let mut headings = Vec::new();
    each_match(&OUTLINE, text, tree, |capture| {
        let (Some(heading), Some(title), Some(marker)) = (capture("heading"), capture("title"), capture("level"))
        else {
            return;
        };
        let level = marker.kind().bytes().find(u8::is_ascii_digit).unwrap_or_default();
        headings.push((level, span_of(heading, text).start, span_of(title, text)));
    });
    headings.retain(|(_, start, title)| *start >= frontmatter.body_start && !title.is_empty());
    frontmatter_symbol(&frontmatter, text).into_iter().chain(sections(text, &headings, text.len())).collect()
}

pub fn folds(text: &str, tree: &Tree) -> Vec<Span> {
    let symbols = outline(text, tree);
    let body_start =
        symbols.first().filter(|first| first.kind == SymbolKind::Frontmatter).map_or(0, |first| first.span.end);
    let mut spans = Vec::new();
    let mut pending: Vec<_> = symbols.iter().collect();
    while let Some(symbol) = pending.pop() {
        spans.push(symbol.span);
        pending.extend(&symbol.children);
    }
    each_match(&FOLDS, text, tree, |capture| {
        spans.extend(capture("fold").map(|node| span_of(node, text)).filter(|span| span.start >= body_start))
    });
    spans.retain(|span| text[*span].contains(['\n', '\r']));
    spans.sort_unstable();
    spans
}

fn frontmatter_symbol(frontmatter: &Frontmatter, text: &str) -> Option<Symbol> {
    let fences = frontmatter.fences?;
    let keys =
        frontmatter.entries.iter().filter(|entry| entry.is_placed() && !entry.key.trim().is_empty()).map(|entry| {
            Symbol {
                name: prose::excerpt(&entry.key),
                kind: SymbolKind::Key,
                span: entry.lines.trimmed(text),
                name_span: entry.key_span,
                children: Vec::new(),
            }
        });
    let span = Span::new(fences.before.end, fences.end).trimmed(text);
    Some(Symbol {
        name: "Frontmatter".to_owned(),
        kind: SymbolKind::Frontmatter,
        span,
        name_span: Span::at(span.start),
        children: keys.collect(),
    })
}

/// Nests headings, given as their level, start and title, that all end by `end`.
fn sections(text: &str, mut headings: &[(u8, usize, Span)], end: usize) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    while let [(level, start, title), rest @ ..] = headings {
        let (inner, later) = rest.split_at(rest.iter().take_while(|(other, ..)| other > level).count());
        let section_end = later.first().map_or(end, |(_, start, _)| *start);
        symbols.push(Symbol {
            name: prose::excerpt(&text[*title]),
            kind: SymbolKind::Section,
            span: Span::new(*start, section_end).trimmed(text),
            name_span: *title,
            children: sections(text, inner, section_end),
        });
        headings = later;
    }
    symbols
}

/// Calls back with a way to look up each match's captures by name.
fn each_match(
    query: &Query,
    text: &str,
    tree: &Tree,
    mut visit: impl for<'t> FnMut(&dyn Fn(&str) -> Option<Node<'t>>),
) {
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        visit(&|name| found.nodes_for_capture_index(query.capture_index_for_name(name)?).next());
    }
}

/// The tree was given one more line ending than the text has.
pub(super) fn span_of(node: Node<'_>, text: &str) -> Span {
    Span::new(text.floor_char_boundary(node.start_byte()), text.floor_char_boundary(node.end_byte())).trimmed(text)
}

fn query(source: &str) -> Query {
    Query::new(&tree_sitter_md::LANGUAGE.into(), source).expect("the tests load each query")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::Buffer;

    fn shape(text: &str) -> String {
        fn list(symbols: &[Symbol]) -> String {
            let item = |symbol: &Symbol| format!("{}({})", symbol.name, list(&symbol.children)).replace("()", "");
            symbols.iter().map(item).collect::<Vec<_>>().join(" ")
        }
        list(&outline(text, Buffer::new(text).parse()))
    }

    #[test]
    fn sections_nest_and_code_holds_none() {
        assert_eq!(
            shape("---\nname: a\n---\n# A\n## B\n```\n# no\n```\n### C\n\nD\n---\n# E\n"),
            "Frontmatter(name) A(B(C) D) E"
        );
    }

    #[test]
    fn the_last_line_needs_no_ending() {
        assert_eq!(shape("# T"), "T");
        assert_eq!(shape("---\nname: a\n---"), "Frontmatter(name)");
    }

    #[test]
    fn odd_frontmatter_is_no_heading() {
        assert_eq!(shape("\u{feff}---\r\nname: a\r\n---\r\n# T\r\n"), "Frontmatter(name) T");
        assert_eq!(shape("---\nname: a\n\n# T\n\nText\n"), "Frontmatter(name) T");
    }

    #[test]
    fn blocks_of_several_lines_fold() {
        let text = "# T\n\n```\na\n```\n\n- one\n- two\n  more\n";
        let folded: Vec<_> = folds(text, Buffer::new(text).parse()).into_iter().map(|span| &text[span]).collect();
        assert_eq!(folded, [text.trim_end(), "```\na\n```", "- two\n  more"]);
    }
}
