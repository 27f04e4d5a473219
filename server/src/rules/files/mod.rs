//! Bundled files, and references to them.

mod broken_reference;
mod ignored_openai_yaml;
mod interactive_script;
mod reference_without_contents;
mod unguided_reference;
pub(super) mod unmentioned_file;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] = &[
    &broken_reference::RULE,
    &unmentioned_file::RULE,
    &unguided_reference::RULE,
    &reference_without_contents::RULE,
    &interactive_script::RULE,
    &ignored_openai_yaml::RULE,
];
