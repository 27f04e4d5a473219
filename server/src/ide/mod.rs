//! Editor features, in plain types and byte ranges.

mod actions;
mod buffer;
mod outline;
mod starter;

pub use actions::{Action, fix_all, quick_fixes};
pub use buffer::Buffer;
pub use outline::{Symbol, SymbolKind, folds, outline};
pub use starter::starter_eval_set;
