//! What speaks for and against a skill firing on a request, as numbers to be weighed.

use super::exclusions::Scope;
use super::lexicon::LEXICON;
use super::phrases::Phrases;
use super::stem::Stem;
use super::terms::{Term, Terms};
use super::topic::Topic;
use super::words::{Pause, Word, is_unspaced, words};
use crate::syntax::prose;

/// Each signal with its weight: a logistic regression on authors' own labels, which `bench/vocabulary` fits.
/// Amounts are logarithms, so each further word adds less. Shares lie between 0 and 1.
pub const SIGNALS: [(&str, f32); 15] = [
    ("amount that a \"not for\" clause mentions", -1.28),
    ("amount found only there", -0.80),
    ("best share of one item of such a clause", -0.52),
    ("amount of the request that the skill claims", 0.28),
    ("the same as a share, early words counting for more", 1.91),
    ("amount claimed in the same words, less that ruled out", 0.74),
    ("amount of pairs of distinctive words in common", 0.64),
    ("amount of other pairs in common", 0.76),
    ("best share of one quoted trigger, squared", 1.17),
    ("share of the name that the request holds", 0.49),
    ("amount of words in the request", 0.89),
    ("asks for an explanation, which the skill does not offer", -0.87),
    ("share of the request in a script that could not be read", 0.97),
    ("amount of all that the skill claims", -0.52),
    ("constant", -2.65),
];
const DISPUTED: usize = 0;
const EXCLUDED: usize = 1;
const CLAIMED: usize = 3;

/// In words. Beyond these, length says no more.
const SHORT_REQUEST: usize = 8;
const LONG_REQUEST: usize = 40;

const ASKS_TO_EXPLAIN: &[&str] = &["explain", "difference between", "what is", "what are"];
const OFFERS_TO_EXPLAIN: &[&str] = &["explain", "question", "understand", "learn"];

/// The value of each of the [`SIGNALS`], for fitting their weights.
pub fn signals(query: &str, skill: &Topic) -> [f32; SIGNALS.len()] {
    Request::new(query).evidence(skill).0
}

pub(super) struct Request<'a> {
    text: &'a str,
    pub terms: Terms,
    /// Those of all its words, distinctive or not.
    concepts: Vec<Stem>,
    phrases: Phrases,
}

pub(super) struct Evidence([f32; SIGNALS.len()]);

impl<'a> Request<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = words(text);
        let mut concepts: Vec<_> = words.iter().map(|word| LEXICON.concept(word.stem)).collect();
        concepts.sort_unstable();
        Self { text, terms: Terms::new(&words, text), concepts, phrases: Phrases::of(&words) }
    }

    pub fn evidence(&self, skill: &Topic) -> Evidence {
        let sum = |weight: fn(f32) -> f32, test: &dyn Fn(&Term) -> bool| -> f32 {
            self.terms.iter().filter(|term| test(term)).map(|term| weight(term.rarity)).sum()
        };
        let amount = |test: &dyn Fn(&Term) -> bool| sum(|rarity| rarity, test).ln_1p();
        let count = |count: usize| (count as f32).ln_1p();
        let claimed = sum(f32::sqrt, &|term| skill.claims(term.concept));
        let is_in = |terms: &Terms, term: &Term| terms.get(term.concept).is_some_and(|own| own.stem == term.stem);
        let overlap = sum(|rarity| rarity, &|term| is_in(&skill.claimed, term) || is_in(&skill.named, term))
            - sum(|rarity| rarity, &|term| skill.rules_out(term.concept));
        // Most pairs of characters are not words, so one that is not matched says nothing.
        let is_unread = |term: &Term| {
            self.text[term.span].starts_with(is_unspaced)
                && !skill.claims(term.concept)
                && !skill.excluded.has(term.concept)
        };
        // A topic does not keep its words, because every keystroke builds one and only an estimate needs them.
        let scope = Scope::of(&words(&skill.description));
        let phrases = Phrases::of(&[scope.claimed.as_slice(), &words(&skill.name)].concat());
        let offers_to_explain = || OFFERS_TO_EXPLAIN.iter().any(|word| skill.description.to_lowercase().contains(word));
        Evidence([
            amount(&|term| skill.excluded.has(term.concept)),
            amount(&|term| skill.rules_out(term.concept)),
            self.best_item(&scope.exclusions.concat()),
            claimed.ln_1p(),
            self.early_share(skill),
            overlap.abs().ln_1p().copysign(overlap),
            count(self.phrases.subjects.count_shared(&phrases.subjects)),
            count(self.phrases.wordings.count_shared(&phrases.wordings)),
            self.best_quotation(&scope.claimed).powi(2),
            skill.named.share(|term| self.terms.has(term.concept)),
            // A model handles a one-line job by itself more often than a detailed one.
            count(self.concepts.len().clamp(SHORT_REQUEST, LONG_REQUEST)),
            f32::from(prose::has_any(self.text, ASKS_TO_EXPLAIN) && !offers_to_explain()),
            sum(|_| 1.0, &is_unread) / (sum(|_| 1.0, &|_| true) + 1.0),
            // A long description shares more words by chance, so a short one needs fewer.
            skill.claimed.iter().map(|term| term.rarity.sqrt()).sum::<f32>().ln_1p(),
            1.0,
        ])
    }

    /// A request tends to open with what is wanted, and to go on with details that no description could foresee.
    fn early_share(&self, skill: &Topic) -> f32 {
        let mut terms: Vec<_> = self.terms.iter().collect();
        terms.sort_unstable_by_key(|term| term.span);
        let weighted =
            terms.iter().enumerate().map(|(place, term)| (2.0 / (2.0 + place as f32), skill.claims(term.concept)));
        share(weighted, 0.5)
    }

    /// A request need match only one of the things that a clause lists.
    fn best_item(&self, words: &[Word]) -> f32 {
        let items = words.chunk_by(|_, next| next.pause < Pause::Comma && !next.is("or"));
        items.map(|item| share(item.iter().map(|word| (word.rarity.sqrt(), self.holds(word))), 0.7)).fold(0.0, f32::max)
    }

    /// In a quoted trigger, plain words count too.
    fn best_quotation(&self, words: &[Word]) -> f32 {
        let runs = words.chunk_by(|word, next| next.pause < Pause::Comma && word.is_quoted == next.is_quoted);
        let matched =
            |run: &[Word]| share(run.iter().map(|word| (word.rarity.sqrt().max(0.15), self.holds(word))), 0.2);
        runs.filter(|run| run[0].is_quoted).map(matched).fold(0.0, f32::max)
    }

    fn holds(&self, word: &Word) -> bool {
        self.concepts.binary_search(&LEXICON.concept(word.stem)).is_ok()
    }
}

/// The share of the weight that is matched. `doubt` is added to the whole, so that one word is never a full match.
fn share(weighted: impl Iterator<Item = (f32, bool)>, doubt: f32) -> f32 {
    let add = |(matched, all), (weight, is_matched)| (matched + weight * f32::from(is_matched), all + weight);
    let (matched, all): (f32, f32) = weighted.fold((0.0, doubt), add);
    matched / all
}

impl Evidence {
    /// That the skill fires when it has no rival.
    pub fn log_odds(&self) -> f32 {
        let sum: f32 = self.0.iter().zip(SIGNALS).map(|(value, (_, weight))| value * weight).sum();
        // With no word in common there is no case for firing. This keeps the order, and stays below zero.
        if self.0[CLAIMED] == 0.0 { -(-sum).exp().ln_1p() } else { sum }
    }

    /// The strength of the skill's claim against its siblings'. Drawing a line within its own subject is no weakness.
    pub fn claim(&self) -> f32 {
        self.log_odds() - SIGNALS[DISPUTED].1 * (self.0[DISPUTED] - self.0[EXCLUDED])
    }
}
