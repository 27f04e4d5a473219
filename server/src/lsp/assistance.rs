//! Completion and hover.

use lsp_types::*;

use super::documents::Document;
use super::session::Session;
use crate::ide::{self, Completion, CompletionKind};
use crate::report;
use crate::scoring::Analysis;
use crate::skill::Skill;

pub(super) fn completions(
    session: &Session,
    document: &Document,
    skill: Skill,
    offset: usize,
) -> Option<CompletionResponse> {
    let setup = session.setup();
    let item = |(index, Completion { label, kind, explanation, mut edit }): (usize, Completion)| {
        let is_snippet = kind == CompletionKind::Starter && setup.has_snippets;
        if is_snippet {
            edit.text = snippet(&edit.text);
        }
        CompletionItem {
            label,
            kind: Some(match kind {
                CompletionKind::Key => CompletionItemKind::PROPERTY,
                CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
                CompletionKind::Tool => CompletionItemKind::FUNCTION,
                CompletionKind::Variable => CompletionItemKind::VARIABLE,
                CompletionKind::File => CompletionItemKind::FILE,
                CompletionKind::Heading => CompletionItemKind::REFERENCE,
                CompletionKind::Skill => CompletionItemKind::MODULE,
                CompletionKind::Starter => CompletionItemKind::SNIPPET,
            }),
            documentation: (!explanation.is_empty()).then(|| {
                Documentation::MarkupContent(MarkupContent {
                    kind: MarkupKind::PlainText,
                    value: report::terminal_line(&explanation),
                })
            }),
            sort_text: Some(format!("{index:05}")),
            insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(setup.encoding.text_edit(document.buffer.rope(), &edit).into()),
            ..CompletionItem::default()
        }
    };
    Some(CompletionResponse::Array(ide::completions(&skill, offset).into_iter().enumerate().map(item).collect()))
}

/// Makes each placeholder a tab stop. One that is skipped stays, and is reported as unfilled.
fn snippet(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let stop = |(index, part): (usize, &str)| match index {
        0 => part.to_owned(),
        _ => format!("${{{index}:[TODO: {}", part.replacen(']', "]}", 1)),
    };
    escaped.split("[TODO: ").enumerate().map(stop).collect()
}

pub(super) fn hover(session: &Session, document: &Document, skill: Skill, offset: usize) -> Option<Hover> {
    let (setup, analysis) = (session.setup(), Analysis::new(skill));
    let (span, notes) = ide::hover(&analysis, offset)?;
    let page = report::hover::page(&analysis.skill, notes);
    let content = match setup.has_markdown_hovers {
        true => MarkupContent { kind: MarkupKind::Markdown, value: page.markdown() },
        false => MarkupContent { kind: MarkupKind::PlainText, value: page.text() },
    };
    Some(Hover {
        contents: HoverContents::Markup(content),
        range: Some(setup.encoding.range(document.buffer.rope(), span)),
    })
}
