//! After any edits the buffer holds the right text, and every editor feature answers within it.
//!
//! The input is a text and then its edits, each after a NUL: two bytes for the place, one for the length, and new text.
#![no_main]

use skill_lsp::ide::{self, Buffer};
use skill_lsp::scoring::Analysis;
use skill_lsp::syntax::{Edit, Span};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.split(|byte| *byte == 0);
    let mut text = String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned();
    let (mut buffer, mut cursor) = (Buffer::new(&text), 0);
    buffer.parse();
    for part in parts.take(8) {
        let [high, low, length, typed @ ..] = part else { continue };
        let start = text.floor_char_boundary(usize::from(u16::from_be_bytes([*high, *low])) % (text.len() + 1));
        let mut changed = text.clone();
        changed.replace_range(
            start..text.floor_char_boundary(start + usize::from(length % 16)),
            &String::from_utf8_lossy(typed),
        );
        let edit = Edit::between(&text, &changed);
        buffer.edit(edit.span, &edit.text);
        (text, cursor) = (changed, edit.span.start + edit.text.len());
        if length.is_multiple_of(2) {
            buffer.parse();
        }
    }
    assert_eq!(*buffer.rope(), *text);
    let Some(analysis) = skill_lsp_fuzz::skill(&text).map(Analysis::new) else { return };
    let (skill, tree) = (&analysis.skill, buffer.parse());
    let spans = (ide::outline(&text, tree).into_iter().flat_map(|symbol| [symbol.span, symbol.name_span]))
        .chain(ide::folds(&text, tree))
        .chain(ide::selections(skill, tree, cursor))
        .chain(ide::completions(skill, cursor).into_iter().map(|completion| completion.edit.span))
        .chain(ide::hover(&analysis, cursor).map(|(span, _)| span))
        .chain(ide::hints(skill).into_iter().map(|(offset, _)| Span::at(offset)))
        .chain(ide::links(skill).into_iter().map(|link| link.span))
        .chain(ide::named_at(skill, cursor).map(|(_, span)| span));
    for span in spans {
        assert!(text.get(span.range()).is_some(), "{span:?} at {cursor} in {text:?}");
    }
    ide::clues(skill);
});
