//! The whole-skill loop: diagnose, edit, test, and keep only what proves itself.
//!
//! [`dry_run`] calls no model. For the loop itself, build a [`Plan`], state its [`Plan::most_calls`], and pass it to
//! [`improve`].

mod bounds;
mod checkpoint;
mod edits;
mod focus;
mod gate;
mod journal;
mod patches;
mod plan;
mod proposal;
mod record;
mod rounds;
mod scored;
mod test_prompts;
mod trials;

pub use checkpoint::{Checkpoint, Checkpoints, Concern};
pub use focus::{Focus, edit_kind, priorities, related};
pub use patches::dry_run;
pub use plan::{Plan, Settings};
pub use record::{Ending, Improvement, Mode, Regression, Round, Suggestion, Verdict};
pub use rounds::improve;
pub use test_prompts::{Prompt, PromptKind, TestPrompts};
