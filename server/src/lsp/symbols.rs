//! The outline and folding ranges.

use lsp_types::{DocumentSymbol, FoldingRange};
use ropey::Rope;

use super::documents::Document;
use super::positions::Encoding;
use crate::ide::{self, Symbol, SymbolKind};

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
