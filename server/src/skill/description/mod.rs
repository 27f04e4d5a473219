//! What the rubric asks of a description, measured once. Spans are offsets into the description's own text.

mod triggers;
mod voice;

pub use triggers::WhenClause;

use super::placeholders;
use crate::syntax::{Span, prose};
use crate::vocabulary::{self, SplitText};

pub const MAX_LENGTH: usize = 1024;
/// Longer descriptions lose points.
pub const LONG_LENGTH: usize = 500;
pub const SOFT_TARGET_LENGTH: usize = 230;
pub const WANTED_TRIGGERS: usize = 3;
/// The first distinctive word should start within this many characters.
const KEYWORD_REACH: usize = 60;

pub struct Description {
    /// The trimmed text, with every sentence that holds a placeholder blanked, so that templates earn nothing.
    pub text: String,
    /// The length in characters, placeholders included.
    pub length: usize,
    pub has_placeholder: bool,
    pub is_english: bool,
    pub split: SplitText,
    pub sentences: Vec<Span>,
    pub quotations: Vec<Span>,
    pub first_person: Vec<Span>,
    pub when_clauses: Vec<WhenClause>,
    pub trigger_count: usize,
    pub has_negative_scope: bool,
    first_keyword: Option<Span>,
    is_vague: bool,
}

impl Description {
    pub fn new(written: &str) -> Self {
        let mut text = written.to_owned();
        let mut sentences = prose::sentences(written);
        let placeholders = placeholders::find_in(written);
        sentences.retain(|sentence| {
            let is_unfilled = placeholders.iter().any(|placeholder| placeholder.touches(*sentence));
            if is_unfilled {
                text.replace_range(sentence.range(), &" ".repeat(sentence.len()));
            }
            !is_unfilled
        });
        let quotations = prose::quotations(&text);
        let when_clauses = triggers::when_clauses(&text, &sentences, &quotations);
        let mut keywords: Vec<&str> = Vec::new();
        let split = SplitText::new(&text);
        for word in split.keywords().map(|keyword| &text[keyword]) {
            if !prose::is_one_of(word, &keywords) {
                keywords.push(word);
            }
            if keywords.len() == 6 {
                break;
            }
        }
        Self {
            length: written.chars().count(),
            has_placeholder: !placeholders.is_empty(),
            is_english: split.is_english(),
            first_person: voice::first_person(&text, &sentences, &quotations),
            trigger_count: triggers::count(&text, &sentences, &when_clauses, &quotations),
            has_negative_scope: prose::has_any(&text, &triggers::NEGATIVE_SCOPE),
            first_keyword: keywords.first().map(|word| Span::of(word, &text)),
            is_vague: keywords.len() < 3 || keywords.len() < 6 && offers_only_generic_help(&text, &sentences),
            split,
            sentences,
            quotations,
            when_clauses,
            text,
        }
    }

    /// Whether nothing is left once placeholders are taken out.
    pub fn is_unfilled(&self) -> bool {
        self.sentences.is_empty()
    }

    pub fn is_vague(&self) -> bool {
        self.is_english && self.is_vague && !self.is_unfilled()
    }

    /// Whether the finer wording checks apply: they know only English, and vagueness is one finding of its own.
    pub fn is_checkable(&self) -> bool {
        self.is_english && !self.is_vague
    }

    pub fn has_enough_triggers(&self) -> bool {
        self.trigger_count >= WANTED_TRIGGERS
    }

    pub fn is_directive(&self) -> bool {
        self.when_clauses.iter().any(|clause| clause.is_directive)
    }

    /// The text before the first distinctive word, when that comes too late.
    pub fn empty_opening(&self) -> Option<Span> {
        let keyword = self.first_keyword?;
        let opening = self.text[..keyword.start].trim();
        (opening.chars().count() >= KEYWORD_REACH).then(|| Span::of(opening, &self.text))
    }

    /// Whether one of these verbs says what the skill does.
    pub fn has_main_verb(&self, verbs: &[&str]) -> bool {
        self.sentences.first().is_some_and(|first| voice::has_main_verb(&self.text[*first], verbs))
    }
}

fn offers_only_generic_help(text: &str, sentences: &[Span]) -> bool {
    sentences.iter().map(|sentence| &text[*sentence]).any(|sentence| {
        prose::find_any(sentence, &["helps with", "help with", "use for"])
            .is_some_and(|offer| !prose::words(&sentence[offer.end..]).any(vocabulary::is_distinctive))
    })
}

fn is_quoted(quotations: &[Span], offset: usize) -> bool {
    let index = quotations.partition_point(|quotation| quotation.end <= offset);
    quotations.get(index).is_some_and(|quotation| quotation.contains(offset))
}
