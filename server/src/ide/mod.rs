//! Editor features, in plain types and byte ranges.

mod actions;
mod buffer;
mod outline;

pub use actions::{Action, fix_all, quick_fixes};
pub use buffer::Buffer;
pub use outline::{Symbol, SymbolKind, folds, outline};
