//! The `name`.

mod invalid_name;
mod missing_name;
pub(super) mod naming;
mod reserved_name;
mod vague_name;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] =
    &[&missing_name::RULE, &invalid_name::RULE, &reserved_name::RULE, &vague_name::RULE];
