//! Estimates whether a request would trigger a skill, from the words that the two share.

use super::topic::{Terms, Topic, rarest_first};
use super::words::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// From 0 to 1. The skill is expected to fire at 0.5 and above.
    pub score: f64,
    pub triggered: bool,
    /// The request's words that the skill claims, rarest first.
    pub words_for: Vec<String>,
    /// The request's words that the skill rules out, or that only the winning sibling claims.
    pub words_against: Vec<String>,
    /// The sibling that would fire instead.
    pub winning_sibling: Option<usize>,
}

pub fn estimate(query: &str, skill: &Topic, siblings: &[&Topic]) -> Estimate {
    let terms = Terms::new(&words(query), query);
    let own = fit(&terms, skill);
    let rivals = siblings.iter().map(|sibling| fit(&terms, sibling)).enumerate();
    let winner = rivals.filter(|&(_, fit)| fit > own.max(0.0)).max_by(|a, b| a.1.total_cmp(&b.1));
    let margin = winner.map_or(own, |(_, fit)| own.min(own - fit));
    let score = 1.0 / (1.0 + f64::from(-margin).exp());
    let winning_sibling = winner.map(|(index, _)| index);
    let against = terms.all.iter().filter(|term| {
        skill.rules_out(term.concept)
            || !skill.claims(term.concept) && winning_sibling.is_some_and(|index| siblings[index].claims(term.concept))
    });
    Estimate {
        score,
        triggered: score >= 0.5,
        words_for: rarest_first(terms.all.iter().filter(|term| skill.claims(term.concept)), query),
        words_against: rarest_first(against, query),
        winning_sibling,
    }
}

/// The log-odds that the skill fires when it has no rival.
fn fit(query: &Terms, skill: &Topic) -> f32 {
    let claimed: f32 = query.all.iter().filter(|term| skill.claims(term.concept)).map(|term| term.rarity).sum();
    let excluded: f32 = query.all.iter().filter(|term| skill.rules_out(term.concept)).map(|term| term.rarity).sum();
    6.0 * (claimed - 0.5 * excluded) / (query.weight + 0.5) - 1.7
}
