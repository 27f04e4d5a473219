//! Decides whether two descriptions with many words in common still draw a line between them.

use super::terms::Term;
use super::topic::Topic;

/// The share of their weight that two descriptions must have in common to collide.
pub(super) const LEAST_SIMILARITY: f32 = 0.46;
/// The same, when one of them has a subject that the other lacks.
const LEAST_SIMILARITY_WHEN_NARROWER: f32 = 0.6;

/// How alike two topics must be to collide, or `None` if they are well separated. Their order makes no difference.
pub(super) fn least_similarity(one: &Topic, other: &Topic) -> Option<f32> {
    let ends = [(one, other), (other, one)];
    let has_own_subject = ends.map(|(topic, sibling)| subjects(topic).any(|term| !sibling.claims(term.concept)));
    let has_own_product = ends.map(|(topic, sibling)| topic.products.iter().any(|term| !sibling.claims(term.concept)));
    let is_separated = (0..2).all(|end| has_own_subject[end] || has_own_product[end])
        || ends.iter().any(|(topic, sibling)| excludes(topic, sibling) || names(topic, sibling))
        || are_opposite_directions(&one.name, &other.name);
    let least = if has_own_subject.contains(&true) { LEAST_SIMILARITY_WHEN_NARROWER } else { LEAST_SIMILARITY };
    (!is_separated).then_some(least)
}

/// The words that the name and the description agree on.
fn subjects(topic: &Topic) -> impl Iterator<Item = &Term> {
    topic.named.iter().filter(|term| topic.claimed.has(term.concept))
}

/// Whether a "not for" clause of `topic` rules out the sibling's subject, or any but a common word that it claims.
fn excludes(topic: &Topic, sibling: &Topic) -> bool {
    topic.excluded.iter().any(|term| {
        let matters = term.rarity >= 0.2 || sibling.named.has(term.concept);
        matters && sibling.claimed.has(term.concept) && !topic.claimed.has(term.concept)
    })
}

/// Whether `topic` points to the sibling by name.
fn names(topic: &Topic, sibling: &Topic) -> bool {
    let name = sibling.name.as_str();
    if name.is_empty() || name == topic.name {
        return false;
    }
    let excludes_name =
        |topic: &Topic| topic.exclusions.iter().any(|&clause| mentions(&topic.description[clause], name));
    // A one-word name may be just a word, and a mention that the sibling makes too was copied with the text.
    name.contains('-') && mentions(&topic.description, name) && !mentions(&sibling.description, name)
        || excludes_name(topic) && !excludes_name(sibling)
}

fn mentions(text: &str, name: &str) -> bool {
    let continues_name = |character: char| character.is_ascii_alphanumeric() || character == '-';
    memchr::memmem::find_iter(text.as_bytes(), name).any(|offset| {
        !text[..offset].ends_with(continues_name) && !text[offset + name.len()..].starts_with(continues_name)
    })
}

/// `csv-to-json` and `json-to-csv`.
fn are_opposite_directions(one: &str, other: &str) -> bool {
    one.split_once("-to-").is_some_and(|(from, to)| from != to && other.split_once("-to-") == Some((to, from)))
}
