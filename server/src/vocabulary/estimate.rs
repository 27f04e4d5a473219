//! Estimates whether a request would trigger a skill, from the words that the two share.

use super::exclusions::Scope;
use super::phrases::Phrases;
use super::terms::{Term, Terms, rarest_first};
use super::topic::Topic;
use super::words::{is_unspaced, words};

/// How much stronger a sibling's claim must be before it takes the request away.
const LEAD_TO_WIN: f32 = 0.05;
const DISPUTE_WEIGHT: f32 = 1.75;

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// From 0 to 1. The skill is expected to fire at 0.5 and above.
    pub score: f64,
    pub triggered: bool,
    /// The request's words that the skill claims, rarest first.
    pub words_for: Vec<String>,
    /// The request's words that the skill rules out, or that only the winning sibling claims.
    pub words_against: Vec<String>,
    /// The sibling that would fire instead, by its place in `siblings`.
    pub winning_sibling: Option<usize>,
}

/// `siblings` are the other skills that the agent would list, without `skill` itself.
pub fn estimate(query: &str, skill: &Topic, siblings: &[&Topic]) -> Estimate {
    let words = words(query);
    let request = Request { text: query, terms: Terms::new(&words, query), phrases: Phrases::of(&words) };
    let own = request.evidence(skill);
    let rivals = siblings
        .iter()
        .enumerate()
        .filter(|(_, sibling)| request.terms.iter().any(|term| sibling.claims(term.concept)))
        .map(|(index, sibling)| (index, request.evidence(sibling)));
    let winner = rivals
        .filter(|(_, rival)| rival.log_odds() >= 0.0 && rival.claim() > own.claim() + LEAD_TO_WIN)
        .min_by(|(_, a), (_, b)| b.claim().total_cmp(&a.claim()));
    let log_odds = winner.as_ref().map_or(own.log_odds(), |(_, rival)| own.log_odds().min(own.claim() - rival.claim()));
    let winning_sibling = winner.map(|(index, _)| index);
    let is_against = |term: &&Term| {
        let is_winners = winning_sibling.is_some_and(|index| siblings[index].claims(term.concept));
        !skill.claims(term.concept) && (is_winners || skill.rules_out(term.concept))
    };
    Estimate {
        score: 1.0 / (1.0 + f64::from(-log_odds).exp()),
        triggered: log_odds >= 0.0,
        words_for: rarest_first(request.terms.iter().filter(|term| skill.claims(term.concept)), query),
        words_against: rarest_first(request.terms.iter().filter(is_against), query),
        winning_sibling,
    }
}

struct Request<'a> {
    text: &'a str,
    terms: Terms,
    phrases: Phrases,
}

/// Amounts are logarithms, so each further word adds less. Shares lie between 0 and 1.
struct Evidence {
    /// The amount of the request that the skill claims.
    claimed: f32,
    /// The same as a share of the request.
    covered: f32,
    /// The amount claimed only through a synonym.
    synonyms: f32,
    /// The amounts of the two kinds of phrase in common.
    subjects: f32,
    wordings: f32,
    /// The share of the request that could not be read. Without it, a request in Chinese would look like a clear miss.
    unread: f32,
    /// The share of the name that the request holds.
    named: f32,
    /// The amount found in a "not for" clause, whether or not it is claimed too.
    disputed: f32,
    /// The amount found only there.
    excluded: f32,
}

impl Request<'_> {
    fn evidence(&self, skill: &Topic) -> Evidence {
        let sum = |weight: fn(f32) -> f32, test: &dyn Fn(&Term) -> bool| -> f32 {
            self.terms.iter().filter(|term| test(term)).map(|term| weight(term.rarity)).sum()
        };
        let amount = |test: &dyn Fn(&Term) -> bool| sum(|rarity| rarity, test).ln_1p();
        let claimed = sum(f32::sqrt, &|term| skill.claims(term.concept));
        // Most pairs of characters are not words, so one that is not matched says nothing.
        let is_unread = |term: &Term| {
            self.text[term.span].starts_with(is_unspaced)
                && !skill.claims(term.concept)
                && !skill.excluded.has(term.concept)
        };
        let unclaimed = sum(f32::sqrt, &|term| !skill.claims(term.concept) && !is_unread(term));
        // A topic does not keep its phrases, because every keystroke builds one and only an estimate needs them.
        let phrases = Phrases::of(&[Scope::of(&words(&skill.description)).claimed, words(&skill.name)].concat());
        Evidence {
            claimed: claimed.ln_1p(),
            covered: claimed / (claimed + unclaimed + 1.0),
            synonyms: amount(&|term| skill.claimed.get(term.concept).is_some_and(|own| own.stem != term.stem)),
            subjects: (self.phrases.subjects.count_shared(&phrases.subjects) as f32).ln_1p(),
            wordings: (self.phrases.wordings.count_shared(&phrases.wordings) as f32).ln_1p(),
            unread: sum(|_| 1.0, &is_unread) / (sum(|_| 1.0, &|_| true) + 1.0),
            named: skill.named.share(|term| self.terms.has(term.concept)),
            disputed: amount(&|term| skill.excluded.has(term.concept)),
            excluded: amount(&|term| skill.rules_out(term.concept)),
        }
    }
}

impl Evidence {
    /// That the skill fires when it has no rival. The weights are a logistic regression on authors' own labels.
    fn log_odds(&self) -> f32 {
        let words = 1.65 * self.claimed + 1.6 * self.covered - 1.15 * self.synonyms + 0.75 * self.named;
        let phrases = self.subjects + 0.85 * self.wordings;
        words + phrases + 0.5 * self.unread - DISPUTE_WEIGHT * self.disputed - 0.85 * self.excluded - 2.3
    }

    /// The strength of the skill's claim against its siblings'. Drawing a line within its own subject is no weakness.
    fn claim(&self) -> f32 {
        self.log_odds() + DISPUTE_WEIGHT * (self.disputed - self.excluded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scaler() -> Topic {
        Topic::new("recipe-scaler", "Scales a recipe and converts its quantities for more guests. Not for cocktails.")
    }

    #[test]
    fn fires_on_the_skills_own_subject() {
        let found = estimate("Can you scale this lasagne recipe for 12 guests?", &scaler(), &[]);
        assert!(found.triggered && found.score > 0.5 && found.score < 1.0, "{found:?}");
        assert_eq!(found.words_for, ["guests", "recipe", "scale"]);
        for query in ["Why does my Docker build fail?", "please help", ""] {
            assert!(!estimate(query, &scaler(), &[]).triggered, "{query}");
        }
    }

    #[test]
    fn a_not_for_clause_counts_against() {
        let found = estimate("a cocktail recipe", &scaler(), &[]);
        assert!(!found.triggered && found.score < estimate("a lasagne recipe", &scaler(), &[]).score);
        assert_eq!(found.words_against, ["cocktail"]);
    }

    #[test]
    fn a_better_sibling_takes_the_request() {
        let query = "scale and convert this bread recipe to sourdough";
        let baker = Topic::new("sourdough", "Converts a bread recipe to sourdough.");
        assert!(estimate(query, &scaler(), &[]).triggered);
        let found = estimate(query, &scaler(), &[&Topic::new("tuner", "Tunes guitars."), &baker]);
        assert_eq!((found.triggered, found.score < 0.5, found.winning_sibling), (false, true, Some(1)));
        assert_eq!(found.words_against, ["bread", "sourdough"]);
        assert_eq!(estimate(query, &baker, &[&scaler(), &baker]).winning_sibling, None);
    }

    #[test]
    fn shows_whole_words_of_an_unspaced_script() {
        let found = estimate("確定申告を手伝って", &Topic::new("tax", "確定申告の書類を作成する。"), &[]);
        assert!(found.triggered);
        assert_eq!(found.words_for, ["確定申告"]);
    }
}
