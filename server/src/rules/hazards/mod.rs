//! Body text that will not reach the model as written, or will not work elsewhere.

mod accidental_command;
mod accidental_substitution;
mod fork_without_task;
mod home_folder_path;
mod inert_command;
mod missing_argument_hint;
mod shifted_argument;
mod unfilled_template;
mod unguarded_side_effects;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] = &[
    &accidental_substitution::RULE,
    &shifted_argument::RULE,
    &missing_argument_hint::RULE,
    &accidental_command::RULE,
    &inert_command::RULE,
    &home_folder_path::RULE,
    &unguarded_side_effects::RULE,
    &fork_without_task::RULE,
    &unfilled_template::RULE,
];
