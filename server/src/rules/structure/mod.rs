//! The sections that each type of skill needs.

mod missing_section;
mod unstructured_body;
mod vague_integration;

use super::engine::Rule;

pub(super) static RULES: &[&Rule] = &[&missing_section::RULE, &unstructured_body::RULE, &vague_integration::RULE];
