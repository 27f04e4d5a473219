//! Collisions among real siblings.

use std::collections::BTreeMap;

use skill_lsp::vocabulary::{Topic, TopicIndex};

use crate::corpus::Skill;
use crate::print_share;

/// Returns each colliding pair, for reading.
pub fn measure(skills: &[&Skill]) -> Vec<String> {
    let mut roots = BTreeMap::<_, Vec<_>>::new();
    for skill in skills {
        roots.entry(skill.root()).or_default().push(skill);
    }
    let (mut collides, mut is_mutual, mut finds_copy, mut pairs) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for siblings in roots.values() {
        let topics: Vec<_> = siblings.iter().map(|skill| skill.topic()).collect();
        let index = TopicIndex::new(topics.clone());
        let found: Vec<_> = topics.iter().enumerate().map(|(own, topic)| index.collisions(topic, Some(own))).collect();
        for (own, skill) in siblings.iter().enumerate() {
            collides.push(!found[own].is_empty());
            let copy = Topic::new("second-version", &skill.description);
            finds_copy.push(index.collisions(&copy, None).iter().any(|collision| collision.index == own));
            for collision in &found[own] {
                is_mutual.push(found[collision.index].iter().any(|back| back.index == own));
                if own < collision.index {
                    let [one, other] = [skill, siblings[collision.index]]
                        .map(|skill| format!("{}: {}", skill.name, skill.description));
                    pairs.push(format!("collision on {}\n  {one}\n  {other}", collision.shared.join(" ")));
                }
            }
        }
    }
    print_share("real skills that collide with a sibling", collides);
    print_share("collisions reported at both ends", is_mutual);
    print_share("a description copied under another name collides", finds_copy);
    pairs
}

/// Returns each invented pair that is judged wrongly.
pub fn measure_invented_pairs() -> Vec<String> {
    let mut mistakes = Vec::new();
    for (label, should_collide) in [("collide", true), ("apart", false)] {
        let pairs = include_str!("pairs.txt").split("\n\n").filter_map(|block| block.strip_prefix(label));
        let outcomes = pairs.map(|pair| {
            let skills = pair.lines().filter_map(|line| line.split_once(": "));
            let index = TopicIndex::new(skills.map(|(name, description)| Topic::new(name, description)).collect());
            let is_right = index.collisions(&index.topics()[0], Some(0)).is_empty() != should_collide;
            mistakes.extend((!is_right).then(|| format!("should be judged `{label}`:{pair}")));
            is_right
        });
        print_share(&format!("invented pairs rightly judged `{label}`"), outcomes);
    }
    mistakes
}
