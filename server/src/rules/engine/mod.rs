//! What a rule is, and how rules are run.

mod cost;
mod finding;
mod fingerprint;
mod fix;
#[cfg(test)]
pub(crate) mod harness;
mod hiding;
mod rule;
mod run;
mod spelling;
mod suppression;

pub use cost::{Category, Cost, Effect};
pub use finding::{Finding, Findings, Impact, Priority};
pub use fix::{Fix, FixLevel};
pub use hiding::{Hidden, HiddenBy};
pub use rule::{Basis, Check, Rule, Scope};
pub use run::{Checked, check};
pub use spelling::intended_id;
pub use suppression::{Reach, Suppression, suppressions};

pub use crate::skill::Severity;
