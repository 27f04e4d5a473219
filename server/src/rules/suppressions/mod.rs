//! The suppression comments themselves. These rules run last, since they look at what the others found.

mod invalid_suppression;
mod unused_suppression;

use super::engine::{Rule, Suppression};
use super::patches;
use crate::skill::Skill;
use crate::syntax::{Edit, Span};

pub(super) static RULES: &[&Rule] = &[&invalid_suppression::RULE, &unused_suppression::RULE];

/// What to delete so that a comment no longer names its rule at this index: the id, or the comment if that is all.
fn removal(suppression: &Suppression, index: usize) -> Removal {
    let ids = &suppression.rules;
    match (index.checked_sub(1), ids.get(index + 1)) {
        (_, Some(next)) => Removal::Id(Span::new(ids[index].start, next.start)),
        (Some(previous), None) => Removal::Id(Span::new(ids[previous].end, ids[index].end)),
        (None, None) => Removal::Comment(suppression.comment),
    }
}

#[derive(Clone, Copy)]
enum Removal {
    Id(Span),
    Comment(Span),
}

impl Removal {
    fn edit(self, skill: &Skill) -> Edit {
        match self {
            Self::Id(span) => Edit::delete(span),
            Self::Comment(span) => patches::remove_text(skill, span),
        }
    }
}
