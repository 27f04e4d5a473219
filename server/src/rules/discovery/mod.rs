//! Whether an agent finds the skill, and has room to list it.

mod duplicate_name;
mod listing_over_budget;
mod overlooked_folder;
mod wrong_file_name;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] =
    &[&wrong_file_name::RULE, &overlooked_folder::RULE, &duplicate_name::RULE, &listing_over_budget::RULE];
