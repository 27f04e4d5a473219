//! The distinctive words of a text, as a set.

use super::lexicon::LEXICON;
use super::stem::Stem;
use super::words::{PAIR_RARITY, Word, is_unspaced};
use crate::syntax::Span;

/// A message has room for no more words than this.
const MOST_WORDS: usize = 8;

/// One term for each concept, in the order of concepts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Terms(Vec<Term>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Term {
    /// The same for a word and its synonyms.
    pub concept: Stem,
    pub stem: Stem,
    pub rarity: f32,
    pub count: u32,
    /// Where it is first written.
    pub span: Span,
}

impl Terms {
    pub fn new(words: &[Word], text: &str) -> Self {
        let mut terms = Vec::with_capacity(words.iter().filter(|word| word.is_distinctive()).count());
        terms.extend(words.iter().filter(|word| word.is_distinctive()).map(|word| Term {
            concept: LEXICON.concept(word.stem),
            stem: word.stem,
            rarity: word.rarity,
            count: 1,
            span: Span::of(word.text, text),
        }));
        terms.sort_by_key(|term| term.concept);
        terms.dedup_by(|later, first| {
            let is_repeat = later.concept == first.concept;
            first.count += u32::from(is_repeat);
            is_repeat
        });
        Self(terms)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Term> {
        self.0.iter()
    }

    pub fn get(&self, concept: Stem) -> Option<&Term> {
        self.0.binary_search_by_key(&concept, |term| term.concept).ok().map(|index| &self.0[index])
    }

    pub fn has(&self, concept: Stem) -> bool {
        self.get(concept).is_some()
    }

    /// The share of these terms, weighted by rarity, that pass a test.
    pub fn share(&self, test: impl Fn(&Term) -> bool) -> f32 {
        let passed: f32 = self.iter().filter(|term| test(term)).map(|term| term.rarity).sum();
        passed / (self.iter().map(|term| term.rarity).sum::<f32>() + 0.2)
    }
}

/// The rarest few of `terms`, as `text` writes them. Overlapping pairs of characters are joined up again.
pub(super) fn rarest_first<'a>(terms: impl Iterator<Item = &'a Term>, text: &str) -> Vec<String> {
    let is_word = |term: &&Term| term.rarity >= PAIR_RARITY || !text[term.span].starts_with(is_unspaced);
    let mut words: Vec<_> = terms.filter(is_word).map(|term| (term.span, term.rarity)).collect();
    words.sort_unstable_by_key(|&(span, _)| span);
    words.dedup_by(|(later, later_rarity), (first, rarity)| {
        let overlaps = later.start < first.end;
        if overlaps {
            (first.end, *rarity) = (later.end, rarity.max(*later_rarity));
        }
        overlaps
    });
    words.sort_by(|a, b| b.1.total_cmp(&a.1));
    words.iter().take(MOST_WORDS).map(|&(span, _)| text[span].to_owned()).collect()
}
