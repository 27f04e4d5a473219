//! Checks, grades and repairs Agent Skills. `docs/architecture.md` explains the layers.
//!
//! Each module uses only those declared above it.

pub mod syntax;

pub mod agents;

#[cfg(test)]
mod testing;
