//! Finds the part of a description that is there to match as many requests as possible.

use super::lists::lists;
use super::words::{Pause, span_of, words};
use crate::syntax::Span;

/// The stuffed part of a description.
pub fn stuffing(description: &str) -> Option<Span> {
    let words = words(description);
    let mut runs =
        words.chunk_by(|a, b| b.pause < Pause::Comma && a.is_distinctive() && b.is_distinctive() && !b.is_unspaced());
    let stuffed = runs.find(|run| run.iter().filter(|word| word.pause > Pause::None).count() >= 12);
    span_of(stuffed.or_else(|| Some(lists(&words).into_iter().find(|list| list.items >= 30)?.words))?, description)
}
