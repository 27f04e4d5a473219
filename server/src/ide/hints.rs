//! Sizes to show inline: the description's length and the body's estimated tokens.

use crate::skill::Skill;
use crate::syntax::prose::{counted, estimated_tokens};

/// Each hint's offset and label.
pub fn hints(skill: &Skill) -> Vec<(usize, String)> {
    let (text, source) = (skill.text(), &skill.source);
    let description = skill
        .entry("description")
        .filter(|entry| entry.is_placed())
        .and_then(|entry| Some((entry.lines.trimmed(text).end, counted(entry.text()?.chars().count(), "character"))));
    let fence = source.frontmatter.fences.and_then(|fences| fences.close).filter(|_| !source.body.is_empty());
    description
        .into_iter()
        .chain(fence.map(|fence| (fence.end, format!("body: {}", size(&text[source.body])))))
        .collect()
}

pub(super) fn size(text: &str) -> String {
    format!("{}, about {}", counted(text.lines().count(), "line"), counted(estimated_tokens(text), "token"))
}
