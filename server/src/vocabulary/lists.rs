//! Finds runs of short items with no sentence around them.

use super::words::{Pause, Word};

/// An item of more words than this is a phrase, and ends a list.
const LONGEST_ITEM: usize = 3;

pub(super) struct List<'a> {
    pub words: &'a [Word<'a>],
    pub items: usize,
}

pub(super) fn lists<'a>(words: &'a [Word<'a>]) -> Vec<List<'a>> {
    let mut lists = Vec::new();
    let (mut start, mut end, mut items) = (0, 0, 0);
    for item in words.chunk_by(|_, next| next.pause < Pause::Comma) {
        let is_short = item.iter().filter(|word| word.pause > Pause::None).count() <= LONGEST_ITEM;
        if !is_short || item[0].pause == Pause::Sentence {
            lists.extend((items > 1).then(|| List { words: &words[start..end], items }));
            (start, items) = (if is_short { end } else { end + item.len() }, 0);
        }
        end += item.len();
        items += usize::from(is_short);
    }
    lists.extend((items > 1).then(|| List { words: &words[start..end], items }));
    lists
}
