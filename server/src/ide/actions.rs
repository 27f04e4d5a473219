//! The fixes on offer at a place in a document.

use crate::rules::{Finding, Fix, FixLevel};
use crate::scoring::{self, Analysis};
use crate::syntax::{Edit, Span};

/// Grading a fix is a whole analysis, so a selection with very many findings grades only the first.
const MAX_GRADED: usize = 12;

pub struct Action<'a> {
    /// The findings that the fix answers.
    pub findings: Vec<&'a Finding>,
    /// Its title shows the grade that it leads to, where that changes.
    pub fix: Fix,
    pub is_preferred: bool,
}

/// The worst finding's fixes come first.
pub fn quick_fixes(analysis: &Analysis, range: Span) -> Vec<Action<'_>> {
    let skill = &analysis.skill;
    // A cursor anywhere on a finding's line is near enough.
    let lines = Span::new(skill.source.line_at(range.start).span.start, skill.source.line_at(range.end).span.end);
    let mut findings: Vec<_> = analysis.findings_by_priority();
    findings.retain(|finding| finding.span.touches(lines));
    findings.sort_by_key(|finding| !finding.span.touches(range));
    let mut actions: Vec<Action<'_>> = Vec::new();
    for finding in findings {
        for (index, fix) in analysis.fixes(finding).into_iter().enumerate() {
            let is_same = |action: &&mut Action<'_>| {
                action.fix.edits == fix.edits
                    && action.fix.file_changes == fix.file_changes
                    && action.fix.command == fix.command
            };
            match actions.iter_mut().take(MAX_GRADED).find(is_same) {
                Some(action) => action.findings.push(finding),
                None => actions.push(Action {
                    findings: vec![finding],
                    is_preferred: index == 0 && fix.level < FixLevel::Template,
                    fix,
                }),
            }
        }
    }
    for action in actions.iter_mut().filter(|action| action.fix.level < FixLevel::Template).take(MAX_GRADED) {
        let after = analysis.score_after(&action.fix);
        if let Some((before, after)) =
            analysis.score().zip(after).filter(|(before, after)| before.total() != after.total())
        {
            action.fix.title += &format!(": {before} → {after}");
        }
    }
    actions
}

/// Every safe fix, exactly as `check --fix` makes them.
pub fn fix_all(analysis: Analysis) -> Option<Edit> {
    let before = analysis.skill.text().to_owned();
    let repaired = scoring::repair(analysis, FixLevel::Safe);
    (repaired.fix_count > 0).then(|| Edit::between(&before, repaired.analysis.skill.text()))
}
