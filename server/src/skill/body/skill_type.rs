//! The type of skill that a description and the sections add up to.

use super::sections::Role;
use crate::skill::Skill;
use crate::syntax::markdown::{BlockKind, Heading, Marker};
use crate::syntax::prose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SkillType {
    Auditor,
    Generator,
    Methodology,
    Reference,
}

impl SkillType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Auditor => "auditor",
            Self::Generator => "generator",
            Self::Methodology => "methodology",
            Self::Reference => "reference",
        }
    }

    pub fn with_article(self) -> String {
        format!("{} {}", if self == Self::Auditor { "an" } else { "a" }, self.name())
    }

    pub fn required_sections(self) -> &'static [Role] {
        use Role::*;
        match self {
            Self::Auditor => &[Workflow, Rubric, OutputFormat, Examples],
            Self::Generator => &[Workflow, Inputs, OutputFormat, Examples],
            Self::Methodology => &[Overview, Workflow, AntiPatterns, Examples, Verification],
            Self::Reference => &[Overview, QuickReference, Details, Gotchas],
        }
    }

    /// The type with most signals. Ties go to the earlier type, and no signal at all means methodology.
    pub fn of(skill: &Skill) -> Self {
        const AUDITS: [&str; 6] = ["audit", "review", "grade", "rate", "score", "lint"];
        const GENERATES: [&str; 6] = ["generate", "create", "scaffold", "write", "build", "draft"];
        let sections = &skill.body.sections;
        // A template is prefilled with lists and tables, which must not change the type.
        let blocks = |kind| {
            skill
                .markdown()
                .blocks
                .iter()
                .filter(|block| block.kind == kind && !skill.is_in_template(block.span.start))
                .take(3)
                .count()
        };
        let verb = |verbs| 2 * usize::from(skill.description.as_ref().is_some_and(|text| text.has_main_verb(verbs)));
        let count = |signals: &[bool]| signals.iter().filter(|signal| **signal).count();
        let has_steps = sections.step_headings >= 2;
        let has_procedure = has_steps || blocks(BlockKind::Item(Marker::Number)) >= 3;
        let is_rubric =
            |heading: &Heading| prose::has_any(&skill.text()[heading.title], &["rubric", "scoring", "criteria"]);
        let is_inputs =
            |heading: &Heading| prose::has_any(&skill.text()[heading.title], &["input", "inputs", "arguments"]);
        let headings = |role| sections.filled(role).map(|index| &skill.markdown().headings[index]);
        let points = [
            (Self::Auditor, verb(&AUDITS) + count(&[headings(Role::Rubric).any(is_rubric)])),
            (Self::Generator, verb(&GENERATES) + count(&[headings(Role::Inputs).any(is_inputs)])),
            (
                Self::Methodology,
                count(&[has_steps, blocks(BlockKind::Item(Marker::Checkbox)) >= 3, sections.has(Role::AntiPatterns)]),
            ),
            (
                Self::Reference,
                count(&[sections.has(Role::QuickReference), blocks(BlockKind::Table) >= 3, !has_procedure]),
            ),
        ];
        let best = points.into_iter().rev().max_by_key(|(_, points)| *points).filter(|(_, points)| *points > 0);
        best.map_or(Self::Methodology, |(skill_type, _)| skill_type)
    }
}
