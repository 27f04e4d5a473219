//! Finds sibling skills whose descriptions an agent could not tell apart.

use rustc_hash::FxHashMap;

use super::stem::Stem;
use super::topic::{Term, Topic, rarest_first};

/// The share of two descriptions' words, weighted by rarity, that they must have in common.
const LEAST_SIMILARITY: f32 = 0.4;
const MOST_COLLISIONS: usize = 3;

// These bound the work of one search, however many siblings there are and however alike.
const MOST_HOLDERS_OF_A_TERM: usize = 128;
const MOST_HOLDERS: usize = 512;
const MOST_COMPARISONS: usize = 24;

/// The topics of sibling skills, searchable by word.
#[derive(Debug, Default)]
pub struct TopicIndex {
    topics: Vec<Topic>,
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

impl TopicIndex {
    pub fn new(topics: Vec<Topic>) -> Self {
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for (index, topic) in topics.iter().enumerate() {
            for term in &topic.claimed.all {
                holders.entry(term.concept).or_default().push(index);
            }
        }
        Self { topics, holders }
    }

    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The few siblings that collide worst with `topic`, worst first. `skip` is the skill's own saved entry.
    pub fn collisions(&self, topic: &Topic, skip: Option<usize>) -> Vec<Collision> {
        let candidates = self.candidates(topic, skip).into_iter();
        let mut found: Vec<_> =
            candidates.filter_map(|(index, _)| Some((index, overlap(topic, &self.topics[index])?))).collect();
        keep_highest(&mut found, MOST_COLLISIONS);
        let describe = |(index, _): (usize, f32)| {
            let sibling = &self.topics[index];
            let shared = topic.claimed.all.iter().filter(|term| sibling.claimed.has(term.concept));
            let theirs = sibling.claimed.all.iter().filter(|term| !topic.claims(term.concept));
            Collision {
                index,
                shared: rarest_first(shared, topic.text()),
                theirs: rarest_first(theirs, sibling.text()),
            }
        };
        found.into_iter().map(describe).collect()
    }

    /// The siblings that share most of those words of `topic` that fewest siblings hold.
    fn candidates(&self, topic: &Topic, skip: Option<usize>) -> Vec<(usize, f32)> {
        let terms = topic.claimed.all.iter();
        let mut lists: Vec<_> =
            terms.filter_map(|term| Some((self.holders.get(&term.concept)?, term.rarity))).collect();
        lists.sort_by_key(|(holders, _)| holders.len());
        let holders = lists.into_iter().flat_map(|(holders, rarity)| {
            holders.iter().take(MOST_HOLDERS_OF_A_TERM).map(move |&index| (index, rarity))
        });
        let capacity = self.topics.len().min(MOST_HOLDERS);
        let mut shared = FxHashMap::<usize, f32>::with_capacity_and_hasher(capacity, Default::default());
        for (index, rarity) in holders.filter(|&(index, _)| Some(index) != skip).take(MOST_HOLDERS) {
            *shared.entry(index).or_default() += rarity;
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

/// How alike two topics are, if they collide. The order of the two makes no difference.
fn overlap(one: &Topic, other: &Topic) -> Option<f32> {
    let pairs = one.claimed.all.iter().filter_map(|term| Some((term, other.claimed.get(term.concept)?)));
    let (count, shared) = pairs.fold((0, 0.0), |(count, sum), (a, b)| (count + 1, sum + (a.rarity + b.rarity)));
    let similarity = shared / (one.claimed.weight + other.claimed.weight);
    let collides = count >= 2
        && similarity >= LEAST_SIMILARITY
        && !(defers_to(one, other) || defers_to(other, one))
        && !(has_own_subject(one, other) && has_own_subject(other, one));
    collides.then_some(similarity)
}

/// Whether a "not for" clause of `topic` names `sibling` or rules out its subject.
fn defers_to(topic: &Topic, sibling: &Topic) -> bool {
    let name = &sibling.name.all;
    let names_it = !name.is_empty() && name.iter().all(|term| topic.excluded.has(term.concept));
    names_it || subjects(sibling).any(|term| topic.rules_out(term.concept))
}

fn has_own_subject(topic: &Topic, sibling: &Topic) -> bool {
    subjects(topic).any(|term| !sibling.claims(term.concept))
}

/// The words that the name and the description agree on.
fn subjects(topic: &Topic) -> impl Iterator<Item = &Term> {
    topic.name.all.iter().filter(|term| topic.claimed.has(term.concept))
}
