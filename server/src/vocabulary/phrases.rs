//! The two-word phrases of a text.

use super::lexicon::LEXICON;
use super::stem::Stem;
use super::words::{Pause, Word};

pub(super) struct Phrases {
    /// Distinctive words that follow one another, whatever stands between: "scale a recipe".
    pub subjects: Pairs,
    /// Neighbours of which one at most is distinctive: "be real", "how slow".
    pub wordings: Pairs,
}

/// Sorted pairs of concepts.
pub(super) struct Pairs(Vec<[Stem; 2]>);

impl Phrases {
    pub fn of(words: &[Word]) -> Self {
        let distinctive: Vec<_> = words.iter().copied().filter(Word::is_distinctive).collect();
        let is_wording =
            |pair: &&[Word]| !pair.iter().all(Word::is_distinctive) && !pair.iter().all(Word::is_function_word);
        Self { subjects: Pairs::new(distinctive.windows(2)), wordings: Pairs::new(words.windows(2).filter(is_wording)) }
    }
}

impl Pairs {
    fn new<'a>(windows: impl Iterator<Item = &'a [Word<'a>]>) -> Self {
        let unbroken = windows.filter(|pair| pair[1].pause < Pause::Comma);
        let mut pairs: Vec<_> = unbroken.map(|pair| [0, 1].map(|index| LEXICON.concept(pair[index].stem))).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.0.iter().filter(|pair| other.0.binary_search(pair).is_ok()).count()
    }
}
