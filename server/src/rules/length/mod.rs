//! Length and progressive disclosure.

mod empty_body;
mod long_body;
mod nested_reference;
mod oversized_bundle;
mod singular_reference_folder;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] = &[
    &empty_body::RULE,
    &long_body::RULE,
    &singular_reference_folder::RULE,
    &nested_reference::RULE,
    &oversized_bundle::RULE,
];
