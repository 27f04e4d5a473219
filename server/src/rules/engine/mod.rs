//! What a rule is, and how rules are run.

mod cost;
mod finding;
mod fix;
#[cfg(test)]
pub(crate) mod harness;
mod rule;
mod run;

pub use cost::{Category, Cost, Effect};
pub use finding::{Finding, Findings, Impact, Priority, Severity};
pub use fix::{Fix, FixLevel};
pub use rule::{Basis, Check, Rule, Scope};
pub use run::{Checked, check};
