//! The `description`, which decides whether a skill is ever used.

mod angle_brackets;
mod buried_keyword;
mod colliding_description;
mod few_triggers;
pub(super) mod first_person_description;
mod long_description;
mod manual_only_triggers;
mod mismatched_description;
mod missing_description;
mod missing_when_clause;
mod multi_line_description;
mod overlong_description;
mod passive_description;
mod slash_only_trigger;
mod stuffed_description;
mod unreadable_description;
mod vague_description;

pub(super) use self::slash_only_trigger::sole_trigger;
use super::engine::Rule;
use crate::skill::Skill;
use crate::syntax::Span;

pub(super) static RULES: &[&Rule] = &[
    &missing_description::RULE,
    &overlong_description::RULE,
    &long_description::RULE,
    &multi_line_description::RULE,
    &first_person_description::RULE,
    &vague_description::RULE,
    &missing_when_clause::RULE,
    &passive_description::RULE,
    &slash_only_trigger::RULE,
    &few_triggers::RULE,
    &buried_keyword::RULE,
    &stuffed_description::RULE,
    &mismatched_description::RULE,
    &colliding_description::RULE,
    &manual_only_triggers::RULE,
    &angle_brackets::RULE,
    &unreadable_description::RULE,
];

/// The part of the description beyond a number of characters.
fn span_past(skill: &Skill, length: usize) -> Span {
    let text = skill.source.frontmatter.text("description").unwrap_or_default();
    let start = text.char_indices().nth(length).map_or(0, |(at, _)| at);
    skill.locate_in_description(Span::new(start, text.len()))
}

/// About 520 characters, for examples of text that is too long.
macro_rules! padding {
    () => {
        " It knows flour, sugar, butter and milk by weight. It rounds to measures that a kitchen has. It keeps the order \
        of the list as written. It leaves oven times alone. It treats eggs as whole units. It reads fractions and ranges. \
        It shows the original amount in brackets. It flags an ingredient that it cannot weigh. It handles heaped and level \
        spoons. It tells fluid ounces from ounces by weight. It keeps notes beside their ingredient. It never changes the \
        method, and it ends with a short list of all that it had to guess."
    };
}
pub(super) use padding;
