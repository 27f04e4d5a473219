//! The fences, the YAML, and the keys and their values.

mod agent_without_fork;
mod byte_order_mark;
mod cut_text;
mod displaced_frontmatter;
mod duplicate_key;
mod flow_style;
mod ignored_key;
mod invalid_compatibility;
mod invalid_value;
mod invalid_yaml;
mod lone_carriage_return;
mod malformed_fence;
mod malformed_hooks;
mod malformed_paths;
mod misplaced_key;
mod missing_frontmatter;
pub(super) mod misspelt_key;
mod non_string_metadata;
mod unknown_key;
mod unknown_tool;
mod unportable_tool_list;
mod wrong_value_type;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] = &[
    &missing_frontmatter::RULE,
    &byte_order_mark::RULE,
    &lone_carriage_return::RULE,
    &displaced_frontmatter::RULE,
    &malformed_fence::RULE,
    &duplicate_key::RULE,
    &invalid_yaml::RULE,
    &cut_text::RULE,
    &misspelt_key::RULE,
    &misplaced_key::RULE,
    &unknown_key::RULE,
    &ignored_key::RULE,
    &wrong_value_type::RULE,
    &invalid_value::RULE,
    &agent_without_fork::RULE,
    &malformed_hooks::RULE,
    &malformed_paths::RULE,
    &unknown_tool::RULE,
    &invalid_compatibility::RULE,
    &flow_style::RULE,
    &unportable_tool_list::RULE,
    &non_string_metadata::RULE,
];
