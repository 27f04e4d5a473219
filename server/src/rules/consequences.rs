//! Says, for a message, what the targets make of a faulty file.

use super::engine::{Category, Finding};
use crate::agents::{Loaded, Loss, Target};
use crate::skill::Skill;
use crate::syntax::prose;

/// "Codex and opencode drop the skill; Claude Code shows …", or nothing if every target copes.
pub(super) fn of(skill: &Skill) -> Option<String> {
    let mut groups: Vec<(Vec<Target>, &str, String)> = Vec::new();
    for (target, loaded) in skill.loaded_text() {
        let (verb, object) = match loaded {
            Loaded::Dropped { .. } if *target == Target::ClaudeUpload => ("refuse", "the upload".to_owned()),
            Loaded::Dropped { .. } => ("drop", "the skill".to_owned()),
            Loaded::Listed(listing) => match listing.loss.or(skill.description.is_none().then_some(Loss::Replaced)) {
                Some(_) if listing.description.is_empty() => ("show", "an empty description".to_owned()),
                Some(Loss::Replaced) => {
                    ("show", format!("“{}” as the description", prose::excerpt(&listing.description)))
                }
                Some(Loss::Cut) => ("show", format!("only “{}”", ending(&listing.description))),
                Some(Loss::Truncated) | None => continue,
            },
            Loaded::Hidden { .. } => continue,
        };
        match groups.iter_mut().find(|group| group.2 == object) {
            Some(group) => group.0.push(*target),
            None => groups.push((vec![*target], verb, object)),
        }
    }
    let clauses = groups.iter().map(|(targets, verb, object)| format!("{} {object}", subject(targets, verb)));
    Some(clauses.collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
}

/// A cause, followed by its consequences or else by the given clause.
pub(super) fn explain(skill: &Skill, cause: &str, otherwise: &str) -> String {
    format!("{cause}: {}", of(skill).as_deref().unwrap_or(otherwise))
}

/// "Codex drops" or "Codex and opencode drop".
pub(super) fn subject(targets: &[Target], verb: &str) -> String {
    format!("{} {verb}{}", prose::listed(targets, "and"), if targets.len() == 1 { "s" } else { "" })
}

/// The rubric's price for frontmatter that is absent or does not parse.
pub(super) fn charge_unreadable<'a>(skill: &Skill, finding: &'a mut Finding) -> &'a mut Finding {
    if of(skill).is_some() || skill.description.is_none() {
        finding.cap(Category::Description, 0);
    }
    finding.cap(Category::Frontmatter, 0)
}

/// The last words of a text, where a cut shows.
fn ending(text: &str) -> String {
    let text = crate::syntax::secrets::masked(text.trim());
    let tail = prose::before(&text, text.len(), 50);
    let words = tail.split_once(' ').map_or(tail, |(_, words)| words);
    crate::syntax::yaml::one_line(&if tail.len() < text.len() { format!("…{words}") } else { tail.to_owned() })
}
