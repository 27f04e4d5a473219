//! Examples, and the pairs among them.

mod abstract_examples;
mod good_bad_tags;
mod missing_examples;
mod unmarked_pair;
mod unpaired_examples;
mod wrong_form_first;

use super::engine::Rule;
use crate::skill::Skill;
use crate::syntax::Span;

pub(super) static RULES: &[&Rule] = &[
    &missing_examples::RULE,
    &unpaired_examples::RULE,
    &wrong_form_first::RULE,
    &unmarked_pair::RULE,
    &good_bad_tags::RULE,
    &abstract_examples::RULE,
];

/// Where to report a pair, and the words that name its file when that is a linked document.
fn place(skill: &Skill, document: Option<&str>, label: Span) -> (Span, String) {
    document.map_or((label, String::new()), |path| (skill.anchor(), format!(" in `{path}`")))
}
