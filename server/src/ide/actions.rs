//! The fixes on offer at a place in a document.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::suppress;
use crate::rules::{Finding, Fix, FixLevel, Reach};
use crate::scoring::{self, Analysis};
use crate::syntax::{Edit, Span};

/// Grading a fix is a whole analysis, so a selection with very many findings grades only the first.
const MAX_GRADED: usize = 12;
/// So is trying out a suppression comment.
const MAX_SUPPRESSED_RULES: usize = 5;

pub struct Action<'a> {
    /// The findings that the fix answers.
    pub findings: Vec<&'a Finding>,
    /// Its title shows the grade that it leads to, where that changes.
    pub fix: Fix,
    pub is_preferred: bool,
}

/// The worst finding's fixes come first.
pub fn quick_fixes(analysis: &Analysis, range: Span) -> Vec<Action<'_>> {
    let mut actions: Vec<Action<'_>> = Vec::new();
    for finding in findings_at(analysis, range) {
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
    let complete = actions.iter_mut().filter(|action| action.fix.level < FixLevel::Template).take(MAX_GRADED);
    complete.collect::<Vec<_>>().into_par_iter().for_each(|action| {
        let after = analysis.score_after(&action.fix);
        if let Some((before, after)) =
            analysis.score().zip(after).filter(|(before, after)| before.total() != after.total())
        {
            action.fix.title += &format!(": {before} → {after}");
        }
    });
    actions
}

/// For each rule with a finding here, a comment that hides it here and one that hides it in the whole file.
/// They belong after the fixes.
pub fn suppressions(analysis: &Analysis, range: Span) -> Vec<Action<'_>> {
    let (mut findings, mut seen) = (findings_at(analysis, range), FxHashSet::default());
    findings.retain(|finding| !finding.rule.id.ends_with("-suppression") && seen.insert(finding.rule.id));
    let action = |finding, reach, place: &str| {
        let edit = suppress::comment(analysis, finding, reach)?;
        let fix = Fix::template(format!("Allow `{}` {place}", finding.rule.id), [edit]);
        Some(Action { findings: vec![finding], fix, is_preferred: false })
    };
    let both = |finding| [action(finding, Reach::NextLine, "here"), action(finding, Reach::File, "in this file")];
    findings.into_par_iter().take(MAX_SUPPRESSED_RULES).flat_map_iter(both).flatten_iter().collect()
}

/// A cursor anywhere on a finding's line is near enough, but those under it come first.
fn findings_at(analysis: &Analysis, range: Span) -> Vec<&Finding> {
    let source = &analysis.skill.source;
    let lines = Span::new(source.line_at(range.start).span.start, source.line_at(range.end).span.end);
    let mut findings = analysis.findings_by_priority();
    findings.retain(|finding| finding.span.touches(lines));
    findings.sort_by_key(|finding| !finding.span.touches(range));
    findings
}

/// Every safe fix, exactly as `check --fix` makes them.
pub fn fix_all(analysis: Analysis) -> Option<Edit> {
    let before = analysis.skill.text().to_owned();
    let repaired = scoring::repair(analysis, FixLevel::Safe);
    (repaired.fix_count > 0).then(|| Edit::between(&before, repaired.analysis.skill.text()))
}
