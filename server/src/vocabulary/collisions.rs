//! Finds sibling skills whose descriptions an agent could not tell apart.

use rustc_hash::FxHashMap;

use super::separation::{LEAST_SIMILARITY, least_similarity};
use super::stem::Stem;
use super::terms::rarest_first;
use super::topic::Topic;

const MOST_COLLISIONS: usize = 3;

// These bound the work of one search, however many siblings there are and however alike.
const MOST_HOLDERS_OF_A_TERM: usize = 128;
const MOST_HOLDERS: usize = 512;
const MOST_COMPARISONS: usize = 24;

/// The topics of sibling skills, searchable by word.
#[derive(Debug, Default)]
pub struct TopicIndex {
    topics: Vec<Topic>,
    weights: Vec<Weights>,
    holders: FxHashMap<Stem, Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collision {
    /// The sibling's place among the topics that the index was built from.
    pub index: usize,
    /// Words of both descriptions, as this one writes them, rarest first.
    pub shared: Vec<String>,
    /// Words that only the sibling has, rarest first.
    pub theirs: Vec<String>,
}

/// What each concept that a topic claims weighs, in the order of concepts.
type Weights = Vec<(Stem, f32)>;

impl TopicIndex {
    pub fn new(topics: Vec<Topic>) -> Self {
        let mut index = Self::default();
        for (place, topic) in topics.iter().enumerate() {
            for term in topic.claimed.iter() {
                index.holders.entry(term.concept).or_default().push(place);
            }
        }
        Self { weights: topics.iter().map(|topic| index.weigh(topic)).collect(), topics, ..index }
    }

    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The few siblings that collide worst with `topic`, worst first. `skip` is the skill's own saved entry.
    pub fn collisions(&self, topic: &Topic, skip: Option<usize>) -> Vec<Collision> {
        let weights = self.weigh(topic);
        let mut candidates = self.candidates(topic, skip);
        for (index, score) in &mut candidates {
            *score = similarity(&weights, &self.weights[*index]);
        }
        candidates.retain(|&(_, similarity)| similarity >= LEAST_SIMILARITY);
        keep_highest(&mut candidates, MOST_COMPARISONS);
        let collisions = candidates.into_iter().filter_map(|(index, similarity)| {
            let sibling = &self.topics[index];
            let shared = topic.claimed.iter().filter(|term| sibling.claimed.has(term.concept));
            let theirs = sibling.claimed.iter().filter(|term| !topic.claims(term.concept));
            (similarity >= least_similarity(topic, sibling)?).then(|| Collision {
                index,
                shared: rarest_first(shared, &topic.description),
                theirs: rarest_first(theirs, &sibling.description),
            })
        });
        collisions.take(MOST_COLLISIONS).collect()
    }

    /// A word weighs more when it is rare, repeated or in the name, and less when it is the siblings' house style.
    fn weigh(&self, topic: &Topic) -> Weights {
        let weights = topic.claimed.iter().map(|term| {
            let stress = (term.count - 1 + u32::from(topic.named.has(term.concept))).min(2) as f32;
            let holders = self.holders.get(&term.concept).map_or(1, Vec::len).clamp(3, 18) as f32;
            (term.concept, (term.rarity / holders).sqrt() * (2.0 + stress))
        });
        weights.collect()
    }

    /// The siblings that share most of those words of `topic` that fewest siblings hold.
    fn candidates(&self, topic: &Topic, skip: Option<usize>) -> Vec<(usize, f32)> {
        let terms = topic.claimed.iter();
        let mut lists: Vec<_> =
            terms.filter_map(|term| Some((self.holders.get(&term.concept)?, term.rarity))).collect();
        lists.sort_by_key(|(holders, _)| holders.len());
        let holders = lists.into_iter().flat_map(|(holders, rarity)| {
            let weight = (rarity / holders.len() as f32).sqrt();
            holders.iter().take(MOST_HOLDERS_OF_A_TERM).map(move |&index| (index, weight))
        });
        let capacity = self.topics.len().min(MOST_HOLDERS);
        let mut shared = FxHashMap::<usize, f32>::with_capacity_and_hasher(capacity, Default::default());
        for (index, weight) in holders.filter(|&(index, _)| Some(index) != skip).take(MOST_HOLDERS) {
            *shared.entry(index).or_default() += weight;
        }
        let mut candidates = shared.into_iter().collect();
        keep_highest(&mut candidates, MOST_COMPARISONS);
        candidates
    }
}

fn keep_highest(scores: &mut Vec<(usize, f32)>, count: usize) {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if scores.len() > count {
        scores.select_nth_unstable_by(count, order);
        scores.truncate(count);
    }
    scores.sort_unstable_by(order);
}

/// The share of both topics' weight that lies on concepts they have in common. One word in common is not enough,
/// unless it is all that either has.
fn similarity(one: &Weights, other: &Weights) -> f32 {
    let (mut left, mut right, mut count, mut shared) = (0, 0, 0, 0.0);
    while let Some((a, b)) = one.get(left).zip(other.get(right)) {
        if a.0 == b.0 {
            (count, shared) = (count + 1, shared + (a.1 + b.1));
        }
        (left, right) = (left + usize::from(a.0 <= b.0), right + usize::from(b.0 <= a.0));
    }
    let total = |weights: &Weights| weights.iter().map(|(_, weight)| weight).sum::<f32>();
    if count < one.len().max(other.len()).clamp(1, 2) { 0.0 } else { shared / (total(one) + total(other)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHECK: &str = "recipe-check: Checks the quantities in a recipe. Use when the user asks to review a recipe.";
    const REVIEW: &str =
        "recipe-review: Reviews a recipe and checks its quantities. Use when the user asks to check a recipe.";

    fn topic(skill: &str) -> Topic {
        let (name, description) = skill.split_once(": ").unwrap();
        Topic::new(name, description)
    }

    /// Both ends must agree.
    fn collide(one: &str, other: &str) -> bool {
        let index = TopicIndex::new(vec![topic(one), topic(other)]);
        let [forth, back] = [0, 1].map(|own| !index.collisions(&index.topics()[own], Some(own)).is_empty());
        assert_eq!(forth, back, "{one} / {other}");
        forth
    }

    #[test]
    fn copies_and_paraphrases_collide() {
        for (one, other) in [
            (CHECK, REVIEW),
            ("a: Formats BibTeX.", "b: Formats BibTeX."),
            ("map-tool: Runs map-tool on a survey.", "second: Runs map-tool on a survey."),
            ("a: Edits maps. Not for globes.", "b: Edits maps. Not for globes."),
            ("a: Crops photos and adds captions.", "b: Adds captions and crops photos."),
            (
                "shrink: Resizes and compresses images for the web.",
                "smaller: Compresses and resizes photos for websites.",
            ),
            ("a: 領収書から経費を仕訳する。", "b: 領収書を読んで経費の仕訳を作る。"),
        ] {
            assert!(collide(one, other), "{one} / {other}");
        }
    }

    #[test]
    fn separated_pairs_do_not() {
        for (one, other) in [
            (
                "a: Provisions servers and buckets on AWS, not Azure.",
                "b: Provisions servers and buckets on Azure, not AWS.",
            ),
            (&format!("{CHECK} Not for tasting notes (use recipe-review)."), REVIEW),
            ("helper: Crops and captions photos.", "b: Crops and captions photos. Do not use in place of helper."),
            ("a: Crops and captions photos and scans.", "b: Crops and captions photos. Not for scans."),
            (
                "jest: Best practices for unit tests and mocks in jest.",
                "pytest: Best practices for unit tests and mocks in pytest.",
            ),
            ("a: Writes unit tests and mocks for Django.", "b: Writes unit tests and mocks for Angular."),
            ("gmail-send: Gmail: Send an email.", "gmail-reply: Gmail: Reply to an email."),
            ("csv-to-json: Converts CSV to JSON.", "json-to-csv: Converts JSON to CSV."),
            ("a: 英語の文書を要約して一覧に保存する。", "b: 仏語の文書を要約して一覧に保存する。"),
            ("a: Helps with stuff.", "b: Helps with stuff."),
        ] {
            assert!(!collide(one, other), "{one} / {other}");
        }
    }

    #[test]
    fn reports_the_worst_first_with_its_words() {
        let near = topic("a: Checks the quantities and allergens in a recipe.");
        let index = TopicIndex::new(vec![topic("b: Tunes guitars."), near, topic(REVIEW)]);
        let found = index.collisions(&topic(CHECK), None);
        assert_eq!(found.iter().map(|collision| collision.index).collect::<Vec<_>>(), [2, 1]);
        assert_eq!(found[1].shared, ["quantities", "recipe", "Checks"]);
        assert_eq!(found[1].theirs, ["allergens"]);
    }

    #[test]
    fn finds_a_pair_among_thousands_of_copies() {
        let mut topics = vec![topic("a: Checks and reviews the quantities of an order."); 3000];
        topics.push(topic(REVIEW));
        let index = TopicIndex::new(topics);
        assert_eq!(index.collisions(&topic(CHECK), None)[0].index, 3000);
        assert_eq!(index.collisions(&index.topics()[2999], Some(2999)).len(), MOST_COLLISIONS);
    }
}
