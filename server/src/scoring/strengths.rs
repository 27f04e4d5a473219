//! What a report says besides its findings.

use super::Analysis;
use crate::rules::{Category, Impact};
use crate::skill::body::sections::SkillType;
use crate::skill::description::{LONG_LENGTH, SOFT_TARGET_LENGTH};
use crate::syntax::prose;

/// Concrete things that the skill does well. There is at least one, even for an F.
pub fn strengths(analysis: &Analysis) -> Vec<String> {
    let Some(score) = analysis.score() else { return Vec::new() };
    let skill = &analysis.skill;
    let is_full = |category| score.of(category) == 100;
    let mut strengths = Vec::new();
    let trusted = skill
        .description
        .as_ref()
        .filter(|description| description.is_checkable() && score.of(Category::Description) > 20);
    if let Some(description) = trusted {
        let merits = [
            description.is_directive().then(|| "is directive".to_owned()),
            description.has_enough_triggers().then(|| format!("names {} triggers", description.trigger_count)),
            description.has_negative_scope.then(|| "says what the skill is not for".to_owned()),
        ];
        let merits = prose::listed(merits.into_iter().flatten(), "and");
        strengths.extend((!merits.is_empty()).then(|| format!("The description {merits}.")));
    }
    if skill.bundle().ships_eval_set() {
        strengths.push("It ships an eval set.".to_owned());
    }
    if is_full(Category::Frontmatter) && analysis.all_findings().all(|finding| finding.impact != Impact::Broken) {
        strengths.push("The frontmatter is valid, and the name matches its folder.".to_owned());
    }
    if is_full(Category::Length) {
        let detail = if skill.bundle().has_references() { ", with the detail in `references/`" } else { "" };
        strengths
            .push(format!("The body is within 300 lines, at {}{detail}.", skill.source.line_count(skill.source.body)));
    }
    if is_full(Category::Structure) && skill.body.is_english {
        strengths.push(format!("It has every section that {} skill needs.", SkillType::of(skill).with_article()));
    }
    if score.of(Category::Examples) >= 70 && skill.paired_examples().is_some() {
        strengths.push("Its examples set a desired form beside a wrong one.".to_owned());
    }
    if strengths.is_empty() {
        let best =
            Category::ALL.into_iter().rev().max_by_key(|category| score.of(*category)).unwrap_or(Category::Description);
        strengths.push(format!("{} is its best category, at {}.", best.title(), score.of(best)));
    }
    strengths
}

/// Remarks that cost nothing.
pub fn notes(analysis: &Analysis) -> Vec<String> {
    let skill = &analysis.skill;
    if skill.is_subagent() {
        return vec!["The letter rubric is for skills, so a subagent gets findings and no grade.".to_owned()];
    }
    let mut notes = Vec::new();
    if let Some(description) = &skill.description {
        if description.length > SOFT_TARGET_LENGTH && description.length <= LONG_LENGTH {
            let length = description.length;
            notes.push(format!(
                "The description has {length} characters, over the soft target of {SOFT_TARGET_LENGTH}."
            ));
        }
        if !description.is_english {
            notes.push(
                "The description is not in English, so its wording was not checked and cost no points.".to_owned(),
            );
        }
    }
    if !skill.body.is_english {
        notes.push(
            "The body is not in English, so its sections and wording were not checked and cost no points.".to_owned(),
        );
    }
    notes
}
