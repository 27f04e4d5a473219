//! Checks for subagent files alone.

mod subagent_asks_user;
mod ungranted_tool;
mod unlabelled_tool_failure;
mod unrestricted_subagent;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] =
    &[&unrestricted_subagent::RULE, &ungranted_tool::RULE, &subagent_asks_user::RULE, &unlabelled_tool_failure::RULE];
