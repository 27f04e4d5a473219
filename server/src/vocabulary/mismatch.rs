//! Finds a description that promises what its body never mentions.

use super::exclusions::Scope;
use super::language::Language;
use super::topic::{Terms, rarest_first};
use super::words::words;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The most telling words of the description that the body lacks.
    pub missing: Vec<String>,
}

/// Says nothing unless the body has 50 words in the description's language.
pub fn mismatch(name: &str, description: &str, body: &str) -> Option<Mismatch> {
    let words = words(description);
    let terms = Terms::new(&Scope::of(&words).claimed, description);
    let lower = format!("{name} {}", body.to_lowercase());
    let is_found =
        |stem: super::stem::Stem| memchr::memmem::find(lower.as_bytes(), &stem.padded()[..stem.len()]).is_some();
    let missing: Vec<_> = terms.all.iter().filter(|term| !is_found(term.stem)).collect();
    let is_mismatch = missing.iter().map(|term| term.rarity).sum::<f32>() > 0.7 * terms.weight
        && body.split_whitespace().nth(49).is_some()
        && Language::of(body) == Language::of_words(&words);
    is_mismatch.then(|| Mismatch { missing: rarest_first(missing.into_iter(), description) })
}
