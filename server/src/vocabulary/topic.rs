//! What a skill claims, as the agent sees it: its name and its description.

use super::exclusions::Scope;
use super::lexicon::LEXICON;
use super::stem::Stem;
use super::words::{Word, words};
use crate::syntax::Span;

/// The distinctive words of a skill's name and description, with "not for" clauses held apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic {
    /// The description, then the name.
    text: String,
    pub(super) name: Terms,
    pub(super) claimed: Terms,
    pub(super) excluded: Terms,
}

/// One term for each concept, in the order of concepts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Terms {
    pub all: Vec<Term>,
    /// The sum of their rarities.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Term {
    pub concept: Stem,
    pub stem: Stem,
    pub rarity: f32,
    pub count: u32,
    /// Where it is first written.
    pub span: Span,
}

impl Topic {
    pub fn new(name: &str, description: &str) -> Self {
        let text = format!("{description}\n{name}");
        let (description, name) = text.split_at(description.len());
        let scope = Scope::of(&words(description));
        let name = Terms::new(&words(name), &text);
        let claimed = Terms::new(&scope.claimed, &text);
        let excluded = Terms::new(&scope.excluded, &text);
        Self { text, name, claimed, excluded }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Whether the name or the description claims a concept.
    pub(super) fn claims(&self, concept: Stem) -> bool {
        self.claimed.has(concept) || self.name.has(concept)
    }

    /// Whether a concept is found only in a "not for" clause.
    pub(super) fn rules_out(&self, concept: Stem) -> bool {
        self.excluded.has(concept) && !self.claims(concept)
    }
}

impl Terms {
    pub fn new(words: &[Word], text: &str) -> Self {
        let mut all = Vec::with_capacity(words.len());
        all.extend(words.iter().filter(|word| word.is_distinctive()).map(|word| Term {
            concept: LEXICON.concept(word.stem),
            stem: word.stem,
            rarity: word.rarity,
            count: 1,
            span: Span::of(word.text, text),
        }));
        all.sort_unstable_by_key(|term| (term.concept, term.span.start));
        all.dedup_by(|later, first| {
            let is_repeat = later.concept == first.concept;
            first.count += u32::from(is_repeat);
            is_repeat
        });
        all.shrink_to_fit();
        Self { weight: all.iter().map(|term| term.rarity).sum(), all }
    }

    pub fn get(&self, concept: Stem) -> Option<&Term> {
        self.all.binary_search_by_key(&concept, |term| term.concept).ok().map(|index| &self.all[index])
    }

    pub fn has(&self, concept: Stem) -> bool {
        self.get(concept).is_some()
    }
}

/// The words of `terms` as `text` writes them, rarest first.
pub(super) fn rarest_first<'a>(terms: impl Iterator<Item = &'a Term>, text: &str) -> Vec<String> {
    const MOST_WORDS: usize = 8;
    let mut terms: Vec<_> = terms.collect();
    terms.sort_unstable_by(|a, b| b.rarity.total_cmp(&a.rarity).then(a.span.cmp(&b.span)));
    terms.iter().take(MOST_WORDS).map(|term| text[term.span].to_owned()).collect()
}
