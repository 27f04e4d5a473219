//! Checks, grades and repairs Agent Skills. `docs/architecture.md` explains the layers.
//!
//! Each module uses only those declared above it.

pub mod syntax;

pub mod vocabulary;

pub mod agents;

pub mod skill;

pub mod rules;

pub mod scoring;

#[cfg(test)]
mod testing;
