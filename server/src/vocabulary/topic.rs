//! What a skill claims, as the agent sees it: its name and its description.

use super::exclusions::Scope;
use super::stem::Stem;
use super::terms::Terms;
use super::words::{Pause, sentences, span_of, words};
use crate::syntax::Span;

/// Further on, a product is more often an example than the subject.
const OPENING_WORDS: usize = 16;

/// The distinctive words of a skill's name and description, with "not for" clauses held apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) named: Terms,
    pub(super) claimed: Terms,
    pub(super) excluded: Terms,
    /// The "not for" clauses.
    pub(super) exclusions: Vec<Span>,
    /// The rare words that the first sentence writes with a capital, such as "Django". A script without capitals
    /// gives its first word instead.
    pub(super) products: Terms,
}

impl Topic {
    pub fn new(name: &str, description: &str) -> Self {
        let scope = Scope::of(&words(description));
        let opening = sentences(&scope.claimed).next().unwrap_or_default().iter().take(OPENING_WORDS);
        let products: Vec<_> = opening
            .enumerate()
            .filter(
                |(index, word)| {
                    if word.is_unspaced() { *index < 2 } else { word.pause < Pause::Aside && word.is_product() }
                },
            )
            .map(|(_, word)| *word)
            .collect();
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            named: Terms::new(&words(name), name),
            claimed: Terms::new(&scope.claimed, description),
            excluded: Terms::new(&scope.exclusions.concat(), description),
            exclusions: scope.exclusions.iter().filter_map(|clause| span_of(clause, description)).collect(),
            products: Terms::new(&products, description),
        }
    }

    /// The text of the "not for" clauses.
    pub fn exclusions(&self) -> impl Iterator<Item = &str> {
        self.exclusions.iter().map(|clause| &self.description[*clause])
    }

    /// Whether the name or the description claims a concept.
    pub(super) fn claims(&self, concept: Stem) -> bool {
        self.claimed.has(concept) || self.named.has(concept)
    }

    /// Whether a concept is found only in a "not for" clause.
    pub(super) fn rules_out(&self, concept: Stem) -> bool {
        self.excluded.has(concept) && !self.claims(concept)
    }
}
