//! Words that the model pays for and does not need.

mod explained_basics;
mod long_rationale;
mod long_run_up;
mod mixed_terms;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] =
    &[&explained_basics::RULE, &long_rationale::RULE, &long_run_up::RULE, &mixed_terms::RULE];
