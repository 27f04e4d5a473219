//! Applies fixes in bulk, keeping only those that leave the skill better.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Analysis, Score};
use crate::rules::{Fix, FixLevel, Impact, RULES, Rule};
use crate::skill::FileChange;
use crate::syntax::Span;

/// Far more than any chain of fixes needs. It only bounds two rules that undo each other.
const MAX_ROUNDS: usize = 20;

pub struct Repaired {
    pub analysis: Analysis,
    /// The new text of other files, by path from the skill's folder.
    pub files: BTreeMap<String, String>,
    pub fix_count: usize,
}

/// Applies every fix up to a level, a rule at a time, until nothing changes.
pub fn repair(analysis: Analysis, level: FixLevel) -> Repaired {
    repair_with(analysis, level, &|_| true)
}

/// As [`repair`], for a caller that can save no other file.
pub fn repair_own_text(analysis: Analysis, level: FixLevel) -> Repaired {
    repair_with(analysis, level, &|fix| fix.file_changes.is_empty())
}

fn repair_with(analysis: Analysis, level: FixLevel, is_possible: &dyn Fn(&Fix) -> bool) -> Repaired {
    let mut repaired = Repaired { analysis, files: BTreeMap::new(), fix_count: 0 };
    for _ in 0..MAX_ROUNDS {
        let before = repaired.fix_count;
        for rule in RULES.iter().filter(|rule| rule.fix <= level) {
            repaired.mend(rule, |fix| fix.level <= level && is_possible(fix));
        }
        if repaired.fix_count == before {
            break;
        }
    }
    repaired
}

impl Repaired {
    fn mend(&mut self, rule: &Rule, is_wanted: impl Fn(&Fix) -> bool) {
        let findings = self.analysis.findings.iter().filter(|finding| finding.rule.id == rule.id);
        let first_fixes = findings.filter_map(|finding| finding.fixes(&self.analysis.skill).into_iter().next());
        let (batch, count) = combined(first_fixes.filter(is_wanted));
        if count == 0 {
            return;
        }
        let Ok(fixed) = batch.applied_to(&self.analysis.skill).map(Analysis::new) else { return };
        if !is_improvement(&self.analysis, &fixed, &batch) {
            return;
        }
        for change in batch.file_changes {
            if let FileChange::Write { path, text } = change {
                self.files.insert(path, text);
            }
        }
        self.analysis = fixed;
        self.fix_count += count;
    }
}

/// Merges the fixes that do not touch one another. The rest wait for the next round.
fn combined(fixes: impl Iterator<Item = Fix>) -> (Fix, usize) {
    let mut batch = Fix::safe(String::new(), []);
    let mut taken: BTreeMap<usize, Span> = BTreeMap::new();
    let mut count = 0;
    for fix in fixes {
        let is_free = |span: Span| taken.range(..=span.end).next_back().is_none_or(|(_, other)| !other.touches(span));
        if fix.edits.iter().all(|edit| is_free(edit.span)) {
            taken.extend(fix.edits.iter().map(|edit| (edit.span.start, edit.span)));
            batch.level = batch.level.max(fix.level);
            batch.edits.extend(fix.edits);
            batch.file_changes.extend(fix.file_changes);
            count += 1;
        }
    }
    (batch, count)
}

/// Mending broken frontmatter lets the rules see more, so only then may new findings show.
fn is_improvement(before: &Analysis, after: &Analysis, fix: &Fix) -> bool {
    let has_changed = before.skill.text() != after.skill.text() || !fix.file_changes.is_empty();
    let was_unreadable = before.score().is_none_or(|score| score.of(crate::rules::Category::Frontmatter) == 0);
    let errors = |analysis: &Analysis| -> FxHashSet<_> {
        analysis
            .all_findings()
            .filter(|finding| finding.impact == Impact::Broken)
            .map(|finding| finding.rule.id)
            .collect()
    };
    let keeps_errors_down = was_unreadable && fix.level == FixLevel::Safe || errors(after).is_subset(&errors(before));
    has_changed && keeps_errors_down && after.score().map(Score::exact) >= before.score().map(Score::exact)
}
