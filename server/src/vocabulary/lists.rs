//! Finds runs of short items with no sentence around them.

use super::lexicon::LEXICON;
use super::words::{Pause, Word};

/// An item of more words than this is a clause, and ends a list.
const LONGEST_ITEM: usize = 3;
const LONGEST_QUOTED_ITEM: usize = 6;
/// A shorter list is of no interest.
const FEWEST_ITEMS: usize = 6;

/// The bit of `Lexicon::field` that stands for actions.
pub(super) const ACTIONS: u16 = 1;

pub(super) struct List<'a> {
    pub words: &'a [Word<'a>],
    pub items: Vec<&'a [Word<'a>]>,
}

pub(super) fn lists<'a>(words: &'a [Word<'a>]) -> Vec<List<'a>> {
    let is_short = |item: &[Word]| length(item) <= if item[0].is_quoted { LONGEST_QUOTED_ITEM } else { LONGEST_ITEM };
    let clauses: Vec<_> =
        words.chunk_by(|word, next| next.pause < Pause::Comma && word.is_quoted >= next.is_quoted).collect();
    let runs = clauses.chunk_by(|item, next| is_short(item) && is_short(next) && next[0].pause < Pause::Sentence);
    let (mut lists, mut end) = (Vec::new(), 0);
    for items in runs {
        let start = end;
        end += items.iter().map(|item| item.len()).sum::<usize>();
        if items.len() >= FEWEST_ITEMS {
            lists.push(List { words: &words[start..end], items: items.to_vec() });
        }
    }
    lists
}

/// The number of words. A compound counts as one, and so do three characters of an unspaced script.
pub(super) fn length(words: &[Word]) -> usize {
    words.iter().filter(|word| word.pause > Pause::None).count()
        + words.iter().filter(|word| word.is_unspaced()).count() / 3
}

impl List<'_> {
    pub fn count(&self, test: impl Fn(&[Word]) -> bool) -> usize {
        self.items.iter().filter(|item| test(item)).count()
    }

    /// In how many fields the list has an item made of broad words alone, such as "python" or "data analysis".
    pub fn fields(&self) -> u32 {
        self.items.iter().fold(0, |fields, item| fields | broad_field(item)).count_ones()
    }
}

/// The field of an item's last word if all its words are broad, or else zero.
pub(super) fn broad_field(item: &[Word]) -> u16 {
    let mut fields = item.iter().filter(|word| word.is_distinctive()).map(|word| LEXICON.field(word.stem));
    fields.try_fold(0, |_, field| (field != 0).then_some(field)).unwrap_or(0)
}
