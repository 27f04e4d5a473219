//! Checks, grades and repairs Agent Skills. `docs/architecture.md` explains the layers.
//!
//! Each module uses only those declared above it.

pub mod syntax;

pub mod vocabulary;

pub mod agents;

pub mod skill;

pub mod rules;

pub mod scoring;

pub mod ide;

pub mod workspace;

pub mod evals;

pub mod report;

pub mod lsp;

pub mod cli;

#[cfg(test)]
mod testing;
