//! The rubric's anti-patterns.

mod backslash_path;
mod bare_prohibition;
mod dated_note;
mod magic_number;
mod shouted_rule;
mod stray_document;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] = &[
    &shouted_rule::RULE,
    &bare_prohibition::RULE,
    &stray_document::RULE,
    &backslash_path::RULE,
    &magic_number::RULE,
    &dated_note::RULE,
];
