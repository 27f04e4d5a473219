//! Secrets, hidden text and dangerous grants.

mod download_and_run;
mod hidden_characters;
mod literal_secret;
mod unrestricted_bash;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] =
    &[&literal_secret::RULE, &hidden_characters::RULE, &download_and_run::RULE, &unrestricted_bash::RULE];
