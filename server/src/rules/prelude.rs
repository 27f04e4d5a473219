//! What nearly every rule file needs.

pub(super) use super::engine::{Basis, Category, Check, Findings, Fix, FixLevel, Impact, Rule, Scope};
#[cfg(test)]
pub(super) use super::engine::{Severity, harness::*};
pub(super) use super::patches;
pub(super) use crate::agents::Target;
pub(super) use crate::skill::Skill;
pub(super) use crate::skill::description::Description;
pub(super) use crate::skill::placeholders::todo;
pub(super) use crate::syntax::{Edit, Span, prose, yaml};
