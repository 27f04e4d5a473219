use std::fmt;

use super::Score;
use crate::rules::{self, Checked, Finding, Fix, FixLevel, Hidden, HiddenBy, Priority, Severity};
use crate::skill::Skill;
use crate::syntax::prose;

/// A skill with its findings. The command line and the server both show this.
pub struct Analysis {
    pub skill: Skill,
    /// Those to report, in file order.
    pub findings: Vec<Finding>,
    pub hidden: Vec<Hidden>,
    pub failed_rules: Vec<&'static str>,
}

/// In the order of [`HiddenBy::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HiddenCounts([usize; 3]);

impl Analysis {
    pub fn new(skill: Skill) -> Self {
        let Checked { findings, hidden, failed_rules } = rules::check(&skill);
        Self { skill, findings, hidden, failed_rules }
    }

    /// Every score is computed from these, so hiding a finding earns nothing.
    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.hidden.iter().map(|hidden| &hidden.finding))
    }

    pub fn hidden_counts(&self) -> HiddenCounts {
        HiddenCounts(HiddenBy::ALL.map(|by| self.hidden.iter().filter(|hidden| hidden.by == by).count()))
    }

    /// The rubric is for skills, so a subagent has no score.
    pub fn score(&self) -> Option<Score> {
        self.score_with(|_| true)
    }

    /// The score once every reported P0 and P1 finding is mended.
    pub fn projected_score(&self) -> Option<Score> {
        self.score_with(|finding| finding.priority() == Priority::P2)
    }

    fn score_with(&self, counts: impl Fn(&Finding) -> bool) -> Option<Score> {
        let hidden = self.hidden.iter().map(|hidden| &hidden.finding);
        let costs = self.findings.iter().filter(|finding| counts(finding)).chain(hidden).flat_map(|it| &it.costs);
        (!self.skill.is_subagent()).then(|| Score::new(costs, self.skill.bundle().ships_eval_set()))
    }

    /// P0 first; within a priority, by weighted points lost and then by line.
    pub fn findings_by_priority(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| (finding.priority(), Score::new(&finding.costs, false).exact()));
        findings
    }

    /// A finding's fixes, best first. One that mends its finding at the price of a lower score, as by lengthening
    /// the body, is left to the author's choice.
    pub fn fixes(&self, finding: &Finding) -> Vec<Fix> {
        finding.offered.get_or_init(|| self.graded_fixes(finding)).clone()
    }

    fn graded_fixes(&self, finding: &Finding) -> Vec<Fix> {
        let mut fixes = finding.fixes(&self.skill);
        let is_large = |fix: &Fix| {
            !fix.file_changes.is_empty()
                || fix.edits.iter().any(|edit| edit.span.is_empty() && edit.text.contains('\n'))
        };
        for fix in fixes.iter_mut().filter(|fix| fix.level == FixLevel::Unsafe && is_large(fix)) {
            if self.score_after(fix).map(Score::exact) < self.score().map(Score::exact) {
                fix.level = FixLevel::Template;
            }
        }
        fixes
    }

    pub fn score_after(&self, fix: &Fix) -> Option<Score> {
        Self::new(fix.applied_to(&self.skill).ok()?).score()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity() == severity).count()
    }

    pub fn priority_counts(&self) -> [usize; 3] {
        let count = |priority| self.findings.iter().filter(|finding| finding.priority() == priority).count();
        [Priority::P0, Priority::P1, Priority::P2].map(count)
    }

    /// One line, usable as a commit message.
    pub fn summary(&self) -> String {
        let [p0, p1, p2] = self.priority_counts();
        let mut counts = format!("{p0} P0, {p1} P1, {p2} P2");
        if !self.hidden.is_empty() {
            counts += &format!(" and {}", self.hidden_counts());
        }
        let name = prose::excerpt(self.skill.name());
        match (self.score(), self.projected_score()) {
            (Some(score), Some(projected)) if projected.total() > score.total() => {
                format!("Rate {name}: {score} with {counts}; {projected} after P0 and P1")
            }
            (Some(score), _) => format!("Rate {name}: {score} with {counts}"),
            (None, _) => format!("Check subagent {name}: {counts}"),
        }
    }
}

impl HiddenCounts {
    pub fn of(self, by: HiddenBy) -> usize {
        self.0[by as usize]
    }

    pub fn total(self) -> usize {
        self.0.iter().sum()
    }
}

impl std::iter::Sum for HiddenCounts {
    fn sum<Counts: Iterator<Item = Self>>(counts: Counts) -> Self {
        counts.fold(Self::default(), |sum, counts| Self(HiddenBy::ALL.map(|by| sum.of(by) + counts.of(by))))
    }
}

/// "3 hidden findings (1 suppressed, 2 in the baseline)".
impl fmt::Display for HiddenCounts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = HiddenBy::ALL.into_iter().filter(|by| self.of(*by) > 0);
        let kinds: Vec<_> = kinds.map(|by| format!("{} {}", self.of(by), by.describe())).collect();
        write!(formatter, "{} ({})", prose::counted(self.total(), "hidden finding"), kinds.join(", "))
    }
}
