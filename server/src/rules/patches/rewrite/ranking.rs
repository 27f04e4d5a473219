//! Judges a rewrite by running the rules on it.

use super::Rewrite;
use crate::rules::engine::{Finding, Severity, check};
use crate::rules::points::{category_scores, weighted_sum};
use crate::skill::Skill;
use crate::skill::description::Description;
use crate::syntax::apply_edits;

const MOST_ALTERNATIVES: usize = 3;

/// The best few rewrites that mend the finding, lose no points and bring no new error or warning.
pub(super) fn best(
    skill: &Skill,
    mut rewrites: Vec<Rewrite>,
    is_mended: impl Fn(&Description) -> bool,
) -> Vec<Rewrite> {
    let written = super::written(skill);
    rewrites.retain(|rewrite| rewrite.text != written && is_mended(&Description::new(&rewrite.text)));
    if rewrites.is_empty() {
        return rewrites;
    }
    let before = check(skill).findings;
    let is_new_alarm = |finding: &Finding| {
        matches!(finding.severity(), Severity::Error | Severity::Warning)
            && before.iter().all(|old| old.rule.id != finding.rule.id)
    };
    let judge = |rewrite: Rewrite| {
        let after = findings_with(skill, &rewrite.text)?;
        (points(&after) >= points(&before) && !after.iter().any(is_new_alarm)).then(|| (points(&after), rewrite))
    };
    ordered(rewrites.into_iter().filter_map(judge).collect())
}

/// The best few drafts, judged in a file that may have no frontmatter yet.
pub(super) fn best_drafts(rewrites: Vec<Rewrite>) -> Vec<Rewrite> {
    let merit = |rewrite: Rewrite| {
        let measured = Description::new(&rewrite.text);
        let criteria = [measured.is_directive(), measured.has_enough_triggers(), measured.empty_opening().is_none()];
        let is_sound = !measured.is_vague() && crate::vocabulary::stuffing(&measured.split).is_none();
        is_sound.then(|| (criteria.into_iter().map(u32::from).sum(), rewrite))
    };
    ordered(rewrites.into_iter().filter_map(merit).collect())
}

pub(super) fn loses_points(skill: &Skill, description: &str) -> bool {
    findings_with(skill, description).is_none_or(|after| points(&after) < points(&check(skill).findings))
}

fn ordered(mut judged: Vec<(u32, Rewrite)>) -> Vec<Rewrite> {
    judged.sort_by_key(|(points, rewrite)| (rewrite.level, std::cmp::Reverse(*points)));
    let mut distinct: Vec<Rewrite> = Vec::new();
    for (_, rewrite) in judged {
        if distinct.len() < MOST_ALTERNATIVES
            && distinct.iter().all(|other| other.text != rewrite.text && other.title != rewrite.title)
        {
            distinct.push(rewrite);
        }
    }
    distinct
}

fn findings_with(skill: &Skill, description: &str) -> Option<Vec<Finding>> {
    let text = apply_edits(skill.text(), &[skill.source.set_text("description", description)]);
    Some(check(&skill.with_text(text).ok()?).findings)
}

/// Orders two versions of a skill as their scores do. Every category counts, as the description decides the type.
fn points(findings: &[Finding]) -> u32 {
    weighted_sum(category_scores(findings.iter().flat_map(|finding| &finding.costs), false))
}
