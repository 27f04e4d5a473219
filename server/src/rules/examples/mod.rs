//! Examples, and the pairs among them.

mod abstract_examples;
mod good_bad_tags;
mod missing_examples;
mod unmarked_pair;
mod unpaired_examples;
mod wrong_form_first;

use super::engine::Rule;
use crate::skill::body::sections::{Role, SkillType};
use crate::skill::{Skill, placeholders};
use crate::syntax::Span;

pub(super) static RULES: &[&Rule] = &[
    &missing_examples::RULE,
    &unpaired_examples::RULE,
    &wrong_form_first::RULE,
    &unmarked_pair::RULE,
    &good_bad_tags::RULE,
    &abstract_examples::RULE,
];

/// Where to report that examples are lacking: on the section for them, or on its placeholder.
fn anchor(skill: &Skill) -> Span {
    let hollow = skill.body.sections.hollow(Role::Examples).map(|index| &skill.markdown().headings[index]);
    let unfilled =
        hollow.map(|heading| placeholders::first_in(&skill.placeholders, heading.content).unwrap_or(heading.title));
    unfilled.or(skill.body.examples.announced).unwrap_or(skill.body_anchor())
}

/// The structure points lost for want of an Examples section. A pair anywhere makes up for the heading.
fn section_cost(skill: &Skill) -> u32 {
    let is_present = skill.body.sections.has(Role::Examples) || skill.body.examples.announced.is_some();
    if !is_present && SkillType::of(skill).required_sections().contains(&Role::Examples) { 20 } else { 0 }
}

/// Where to report a pair, and the words that name its file when that is a linked document.
fn place(skill: &Skill, document: Option<&str>, label: Span) -> (Span, String) {
    document.map_or((label, String::new()), |path| (skill.anchor(), format!(" in `{path}`")))
}
