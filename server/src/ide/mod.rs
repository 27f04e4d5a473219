//! Editor features, in plain types and byte ranges.

mod actions;
mod buffer;
mod clues;
mod completion;
mod glossary;
mod hints;
mod hover;
mod links;
mod new_skill;
mod outline;
mod references;
mod selection;
mod starter_eval_set;
mod suppress;
mod symbols;

pub use actions::{Action, fix_all, quick_fixes, suppressions};
pub use buffer::Buffer;
pub use clues::{Clues, clues};
pub use completion::{Completion, CompletionKind, completions};
pub use hints::hints;
pub use hover::{Note, hover};
pub use links::{Link, heading_span, link_at, links};
pub use outline::{Symbol, SymbolKind, folds, outline};
pub use references::{Named, named_at};
pub use selection::selections;
pub use starter_eval_set::starter_eval_set;
pub use symbols::{declaration, matches_query};
