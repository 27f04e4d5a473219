//! A change to what makes an agent pick the skill. It is breaking whatever the scores do.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::skill::Skill;
use crate::syntax::{prose, secrets};
use crate::vocabulary;

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct TriggerChange {
    /// Distinctive words and quoted phrases of `description` and `when_to_use`. Another form of a word is the same word.
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// The other keys that decide how it is invoked, where they differ.
    pub keys: Vec<&'static str>,
}

impl TriggerChange {
    pub(super) fn between(a: &Skill, b: &Skill) -> Option<Self> {
        let [before, after] = [a, b].map(triggers);
        let keys = ["name", "disable-model-invocation", "user-invocable", "paths"].into_iter();
        let keys = keys.filter(|key| a.entry(key).map(|entry| &entry.value) != b.entry(key).map(|entry| &entry.value));
        let change = Self { removed: only_in(&before, &after), added: only_in(&after, &before), keys: keys.collect() };
        (change != Self::default()).then_some(change)
    }
}

/// Each as its stems, and as it is written.
fn triggers(skill: &Skill) -> Vec<(Vec<String>, String)> {
    let texts = ["description", "when_to_use"].map(|key| skill.source.frontmatter.text(key).unwrap_or_default());
    let text = secrets::masked(&texts.join("\n")).into_owned();
    let phrases = prose::quotations(&text).into_iter().map(|span| &text[span]);
    let words = prose::words(&text).flat_map(|word| word.split(['-', '/']));
    let stemmed = phrases.chain(words).map(|written| (vocabulary::stems(written), written.to_owned()));
    stemmed.filter(|(stems, _)| !stems.is_empty()).collect()
}

fn only_in(own: &[(Vec<String>, String)], other: &[(Vec<String>, String)]) -> Vec<String> {
    let mut known: FxHashSet<&[String]> = other.iter().map(|(stems, _)| &stems[..]).collect();
    let mut found = Vec::new();
    for (stems, written) in own {
        if known.insert(stems) {
            // A phrase stands for its words.
            known.extend(stems.chunks(1));
            found.push(written.clone());
        }
    }
    found
}
