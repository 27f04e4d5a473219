//! The marks that call an example good or bad.

use crate::syntax::{Span, prose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub is_good: bool,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// ✅ or ❌.
    Emoji,
    Word,
    /// `<Good>` or `<Bad>`.
    Tag,
}

const GOOD: [&str; 9] = ["good", "do", "correct", "after", "right", "better", "preferred", "✓", "✔"];
const BAD: [&str; 10] = ["bad", "don't", "don’t", "do not", "wrong", "before", "incorrect", "avoid", "✗", "✘"];
/// The first two letters of each word above.
const OPENINGS: [[u8; 2]; 11] =
    [*b"go", *b"do", *b"co", *b"af", *b"ri", *b"be", *b"pr", *b"ba", *b"wr", *b"in", *b"av"];
/// A label may go on with one of these, as in "Bad example:".
const NOUNS: [&str; 9] = ["example", "examples", "this", "pattern", "practice", "approach", "way", "output", "usage"];

/// The label that opens a line or a table cell, after any list, heading, comment or emphasis marks.
pub fn opening(text: &str) -> Option<Label> {
    let is_markup =
        |byte: &u8| matches!(byte, b' ' | b'\t' | b'#' | b'*' | b'_' | b'-' | b'/' | b'>' | b'.' | b'0'..=b'9');
    let start = text.bytes().take_while(is_markup).count();
    let rest = &text[start..];
    let label = |length, is_good, form| Some(Label { span: Span::sized(start, length), is_good, form });
    // This runs on every line of every document, and two bytes rule out nearly all of them.
    let [first, second] = rest.as_bytes().first_chunk()?.map(|byte| byte.to_ascii_lowercase());
    if first != b'<' && first != 0xe2 && !OPENINGS.contains(&[first, second]) {
        return None;
    }
    if first == b'<' {
        let tag =
            ["<good>", "<bad>"].into_iter().find(|tag| prose::after(rest, 0, tag.len()).eq_ignore_ascii_case(tag))?;
        return label(tag.len(), tag == "<good>", Form::Tag);
    }
    if let Some(after) = rest.strip_prefix(['✅', '❌']) {
        return label('✅'.len_utf8(), rest.starts_with('✅'), Form::Emoji).filter(|_| !is_status(after));
    }
    // "do not" must be tried before "do".
    let words = BAD.iter().map(|word| (word, false)).chain(GOOD.iter().map(|word| (word, true)));
    let (word, is_good) =
        words.filter(|(word, _)| word.as_bytes()[0] == first).find(|(word, _)| prose::starts_with_words(rest, word))?;
    let after = &rest[word.len()..];
    let noun =
        NOUNS.iter().find(|noun| after.strip_prefix(' ').is_some_and(|next| prose::starts_with_words(next, noun)));
    let after = &after[noun.map_or(0, |noun| noun.len() + 1)..];
    let is_sentence_opener = matches!(*word, "do" | "don't" | "don’t" | "do not" | "avoid" | "before" | "after");
    let after = after.trim_start_matches(['*', '_']);
    let ends_label = after.trim().is_empty()
        || after.starts_with(':')
        || after.starts_with(" (")
        || !is_sentence_opener && [" - ", " — ", " – ", " →"].iter().any(|dash| after.starts_with(dash));
    label(word.len(), is_good, Form::Word).filter(|_| ends_label || !first.is_ascii() && !is_status(after))
}

/// A tick that reports a result or a feature labels no example.
fn is_status(after: &str) -> bool {
    let word = prose::words(after).next();
    word.is_some_and(|word| prose::is_one_of(word, &["pass", "passed", "fail", "failed", "yes", "supported", "done"]))
}
