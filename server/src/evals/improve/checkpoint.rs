//! Where the loop stops to ask a person.

use anyhow::Result;

use super::bounds::dropped_share;
use super::scored::Scored;
use super::{Focus, Improvement, Round};
use crate::scoring::compare::Comparison;
use crate::scoring::scorecards::Evidence;

/// An edit that drops more than this share of the body's lines is large.
const LARGE_SHARE: f64 = 0.3;

/// The terminal and the editor each implement this.
pub trait Checkpoints {
    /// Shows the checkpoint, and tells whether the loop may go on with it. The future may be dropped.
    fn approve(&self, improvement: &Improvement, checkpoint: &Checkpoint) -> impl Future<Output = Result<bool>>;

    /// Tells how a round ended. It needs no answer.
    fn announce(&self, round: &Round) -> impl Future<Output = ()>;
}

pub enum Checkpoint<'a> {
    /// Before any task is run: the diagnosis, the test prompts, and what the first round would work on.
    Diagnosis(Option<Focus>),
    /// The scores are poor enough to allow a full rewrite. A no leaves the bounded edits.
    Rewrite,
    /// An edit has passed the gate, and a higher score alone does not suffice for it.
    Edit(&'a Round, Vec<Concern>),
}

pub enum Concern {
    TriggerWords,
    LargeRewrite,
    /// Examples and failure handling that the edit takes out.
    Removal(Vec<Evidence>),
}

pub(super) fn concerns(focus: &Focus, old: &Scored, new: &Scored) -> Vec<Concern> {
    let Comparison { triggers, removed, .. } = Comparison::new(&old.state, &new.state);
    let is_large = matches!(focus, Focus::Rewrite) || dropped_share(old.skill(), new.skill()) > LARGE_SHARE;
    let removal = (!removed.is_empty()).then_some(Concern::Removal(removed));
    [triggers.map(|_| Concern::TriggerWords), is_large.then_some(Concern::LargeRewrite), removal]
        .into_iter()
        .flatten()
        .collect()
}
