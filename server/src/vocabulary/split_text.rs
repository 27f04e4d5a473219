//! A description's words, found once for all the checks that read them.

use super::language::Language;
use super::words::{Word, words};
use crate::syntax::Span;

pub struct SplitText {
    pub(super) text: String,
    /// Each word's own text is left empty, as it cannot borrow from the field above.
    words: Vec<(Span, Word<'static>)>,
    language: Language,
}

impl SplitText {
    pub fn new(text: &str) -> Self {
        let words = words(text);
        Self {
            text: text.to_owned(),
            language: Language::of_description(&words),
            words: words.iter().map(|word| (Span::of(word.text, text), Word { text: "", ..*word })).collect(),
        }
    }

    /// Whether English wording checks apply, as [`super::is_english`] decides.
    pub fn is_english(&self) -> bool {
        self.language == Language::English
    }

    /// Where the distinctive words stand, in order.
    pub fn keywords(&self) -> impl Iterator<Item = Span> {
        self.words.iter().filter(|(_, word)| word.is_distinctive()).map(|(span, _)| *span)
    }

    pub(super) fn words(&self) -> Vec<Word<'_>> {
        self.words.iter().map(|&(span, word)| Word { text: &self.text[span], ..word }).collect()
    }
}
