//! Turns a list of topics, as in "Covers A, B and C", into occasions.

use super::text::{self, after_any};
use super::wording::Wording;
use crate::syntax::prose;

const COVERAGE: &[&str] = &["covers", "also covers", "it covers", "this skill covers", "topics include"];

/// A when-clause that takes in the "Covers A, B and C" after it.
pub(super) fn with_coverage(request: &str, next: &str) -> Option<String> {
    let list = after_any(next, COVERAGE).filter(|list| list.starts_with(char::is_alphanumeric))?;
    let is_plain = text::first_break(request).is_none()
        && text::sentences(request).len() == 1
        && !prose::has_any(request, &["including"]);
    is_plain.then(|| format!("{}, including {list}", text::without_stop(request)))
}

/// "Covers A, B and C" as a when-clause. A list after "including" leaves the words before it as a sentence.
pub(super) fn coverage_as_occasions(sentence: &str, follows_summary: bool, wording: Wording) -> Option<String> {
    let sentence = text::without_stop(sentence);
    let (lead, list) = match after_any(sentence, COVERAGE) {
        Some(list) => ("", list),
        None => {
            let word = prose::find_any(&text::masked(sentence), &["including", "covering", "covers"])
                .filter(|_| !follows_summary)?;
            (sentence[..word.start].trim_end_matches([' ', ',', '—', '-', ';', ':']), sentence[word.end..].trim_start())
        }
    };
    let parts = text::comma_parts(list);
    let count = parts.len() + usize::from(parts.last()?.contains(" and "));
    let is_cut_short =
        prose::words(lead).last().is_some_and(|last| ["and", "that", "which", "it", "also"].contains(&last));
    let goes_on = parts[..parts.len() - 1].iter().any(|part| part.starts_with("and "))
        || parts
            .iter()
            .any(|part| after_any(part, text::PREPOSITIONS).or(after_any(part, text::SUBORDINATORS)).is_some());
    if count < 3
        || text::first_break(list).is_some()
        || is_cut_short
        || goes_on
        || !list.starts_with(char::is_alphanumeric)
    {
        return None;
    }
    Some(text::joined([lead, &wording.topics(list)]))
}
