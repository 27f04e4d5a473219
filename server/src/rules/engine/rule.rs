use super::{Findings, FixLevel, Impact};
use crate::skill::description::Description;
use crate::skill::{Kind, Skill};
use crate::syntax::Span;

/// One problem that a skill can have. `explain`, the rule reference and the tests all read this.
pub struct Rule {
    /// Names the problem, so that it reads well after "allow".
    pub id: &'static str,
    pub summary: &'static str,
    /// Why it matters, and what the fix does.
    pub reason: &'static str,
    pub basis: Basis,
    /// The usual impact. A finding may differ, for instance by its targets.
    pub impact: Impact,
    /// The best level of fix that the rule offers.
    pub fix: FixLevel,
    pub scope: Scope,
    /// Must be flagged. Examples show only what matters; `crate::testing::fixture` gives their format.
    pub bad: &'static str,
    /// Must not be flagged.
    pub good: &'static str,
    pub check: Check,
}

pub enum Check {
    Skill(fn(&Skill, &mut Findings)),
    /// Runs when the description has text.
    Description(fn(&Skill, &Description, &mut Findings)),
    /// Runs with the places in the body where these lower-case phrases occur, in any case and not inside a word.
    /// One scan serves all rules, so where phrases overlap only the first and longest is found.
    Phrases(&'static [&'static str], fn(&Skill, &[Span], &mut Findings)),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Specification,
    Agents,
    Rubric,
    Heuristic,
}

impl Basis {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Specification => "a requirement of the Agent Skills specification",
            Self::Agents => "the measured or documented behaviour of the agents",
            Self::Rubric => "the rate-skill 3.1.0 rubric, with our own detection",
            Self::Heuristic => "a heuristic",
        }
    }
}

/// The files that a rule reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Both,
    Skills,
    /// Skills whose body has instructions. An empty body is one finding, not one for each thing that it lacks.
    Bodies,
    /// As `Bodies`, for wording checks that know only English.
    EnglishBodies,
    /// Skills that target Claude Code.
    ClaudeSkills,
    Subagents,
}

impl Scope {
    pub(super) fn includes(self, skill: &Skill) -> bool {
        let is_skill = skill.location().kind == Kind::Skill;
        match self {
            Self::Both => true,
            Self::Skills => is_skill,
            Self::Bodies => is_skill && skill.body.has_instructions,
            Self::EnglishBodies => is_skill && skill.body.has_instructions && skill.body.is_english,
            Self::ClaudeSkills => is_skill && skill.targets_claude_code(),
            Self::Subagents => !is_skill,
        }
    }
}
