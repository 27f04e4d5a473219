//! The outline, folds, selection ranges and the skills of the workspace.

use lsp_types::{DocumentSymbol, FoldingRange, Location, Position, SelectionRange, SymbolInformation};
use ropey::Rope;

use super::documents::{Document, OpenFiles};
use super::index::Entries;
use super::positions::Encoding;
use super::session::Session;
use crate::ide::{self, Symbol, SymbolKind};
use crate::skill::{Kind, Skill};
use crate::workspace;

pub(super) fn outline(mut document: Document, encoding: Encoding) -> Vec<DocumentSymbol> {
    let text = String::from(document.buffer.rope());
    let symbols = ide::outline(&text, document.buffer.parse());
    symbols.into_iter().map(|symbol| document_symbol(symbol, document.buffer.rope(), encoding)).collect()
}

pub(super) fn folds(mut document: Document) -> Vec<FoldingRange> {
    let text = String::from(document.buffer.rope());
    let spans = ide::folds(&text, document.buffer.parse());
    let line = |offset| document.buffer.rope().byte_to_line(offset) as u32;
    spans
        .into_iter()
        .map(|span| FoldingRange { start_line: line(span.start), end_line: line(span.end), ..FoldingRange::default() })
        .collect()
}

pub(super) fn selections(
    document: &Document,
    skill: &Skill,
    positions: &[Position],
    encoding: Encoding,
) -> Option<Vec<SelectionRange>> {
    let (mut buffer, rope) = (document.buffer.clone(), document.buffer.rope());
    let tree = buffer.parse();
    let chain = |position: &Position| {
        let spans = ide::selections(skill, tree, encoding.offset(rope, *position));
        spans.into_iter().rev().fold(None, |parent: Option<SelectionRange>, span| {
            Some(SelectionRange { range: encoding.range(rope, span), parent: parent.map(Box::new) })
        })
    };
    positions.iter().map(chain).collect()
}

/// The skills and subagents in the workspace's folders, and beside the open ones.
#[expect(deprecated, reason = "the struct still has the field")]
pub(super) fn in_workspace(
    session: &Session,
    entries: &Entries,
    open: &OpenFiles,
    query: &str,
) -> Vec<SymbolInformation> {
    let saved = entries.iter().filter(|(path, _)| !open.skills.contains_key(*path));
    let saved = saved.map(|(_, entry)| (&entry.location, &entry.uri, entry.name.clone(), entry.name_range));
    let edited = open.skills.values().filter_map(|Document { location, uri, buffer, .. }| {
        let text = Some(String::from(buffer.rope())).filter(|text| workspace::is_claimed(location, text))?;
        let (name, span) = ide::declaration(location, &text);
        Some((location, uri, name, session.setup().encoding.range(buffer.rope(), span)))
    });
    let matches = edited.chain(saved).filter(|(_, _, name, _)| ide::matches_query(name, query));
    let symbols = matches.map(|(place, uri, name, range)| SymbolInformation {
        name,
        kind: if place.kind == Kind::Skill { lsp_types::SymbolKind::MODULE } else { lsp_types::SymbolKind::CLASS },
        location: Location::new(uri.clone(), range),
        container_name: Some(session.setup().shown(&place.root)),
        tags: None,
        deprecated: None,
    });
    symbols.collect()
}

#[expect(deprecated, reason = "the struct still has the field")]
fn document_symbol(symbol: Symbol, rope: &Rope, encoding: Encoding) -> DocumentSymbol {
    DocumentSymbol {
        name: symbol.name,
        kind: match symbol.kind {
            SymbolKind::Frontmatter => lsp_types::SymbolKind::OBJECT,
            SymbolKind::Key => lsp_types::SymbolKind::PROPERTY,
            SymbolKind::Section => lsp_types::SymbolKind::STRING,
        },
        range: encoding.range(rope, symbol.span),
        selection_range: encoding.range(rope, symbol.name_span),
        children: Some(symbol.children.into_iter().map(|child| document_symbol(child, rope, encoding)).collect()),
        detail: None,
        tags: None,
        deprecated: None,
    }
}
