//! What can be told from words alone: a text's language, a stuffed or misplaced description, descriptions that
//! collide, and whether a request would trigger one. `docs/estimate.md` gives the methods and their accuracy.

mod catch_all;
mod collisions;
mod estimate;
mod evidence;
mod exclusions;
mod language;
mod lexicon;
mod lists;
mod mismatch;
mod phrases;
mod separation;
mod split_text;
mod stem;
mod stuffing;
mod terms;
mod topic;
mod words;

pub use collisions::{Collision, TopicIndex};
pub use estimate::{Estimate, estimate};
pub use evidence::{SIGNALS, signals};
pub use language::is_english;
pub use mismatch::{Mismatch, mismatch};
pub use split_text::SplitText;
pub use stuffing::stuffing;
pub use topic::Topic;
pub use words::{is_distinctive, is_known_in_lower_case, rarity, stems, weighted_stems};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const TEXT: &str = "((use|for|any|task|not|instead|see|e|g|etc|map|maps|pdf|İ|é|請求|の|ก|a-b|'s|```|\\PC)\
                        [ ,.;:'\"“”’(/\n-]{0,2}){0,40}";

    proptest! {
        #![proptest_config(seeded(512))]
        #[test]
        fn any_text_gets_a_consistent_answer(one in TEXT, other in TEXT) {
            prop_assert!(stuffing(&SplitText::new(&one)).is_none_or(|span| one.get(span.range()).is_some_and(|part| !part.is_empty())));
            let missing = mismatch("a-b", &SplitText::new(&one), &other.repeat(30)).map(|found| found.missing).unwrap_or_default();
            prop_assert!(missing.iter().all(|word| one.contains(word)));
            let index = TopicIndex::new(vec![Topic::new("a-b", &one), Topic::new("map", &other)]);
            let [forth, back] = [0, 1].map(|own| index.collisions(&index.topics()[own], Some(own)).len());
            prop_assert_eq!(forth, back);
            let found = estimate(&one, &index.topics()[1], &[&index.topics()[0]]);
            prop_assert!((0.0..=1.0).contains(&found.score) && found.triggered == (found.score >= 0.5));
        }
    }
}
