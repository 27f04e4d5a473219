use super::Score;
use crate::rules::{self, Checked, Finding, Fix, FixLevel, Priority, Severity};
use crate::skill::Skill;

/// A skill with its findings. The command line and the server both show this.
pub struct Analysis {
    pub skill: Skill,
    /// In file order.
    pub findings: Vec<Finding>,
    pub failed_rules: Vec<&'static str>,
}

impl Analysis {
    pub fn new(skill: Skill) -> Self {
        let Checked { findings, failed_rules } = rules::check(&skill);
        Self { skill, findings, failed_rules }
    }

    /// The rubric is for skills, so a subagent has no score.
    pub fn score(&self) -> Option<Score> {
        self.score_with(|_| true)
    }

    /// The score once every P0 and P1 finding is mended.
    pub fn projected_score(&self) -> Option<Score> {
        self.score_with(|finding| finding.priority() == Priority::P2)
    }

    fn score_with(&self, counts: impl Fn(&Finding) -> bool) -> Option<Score> {
        let costs = self.findings.iter().filter(|finding| counts(finding)).flat_map(|finding| &finding.costs);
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

    /// One line, usable as a commit message.
    pub fn summary(&self) -> String {
        let count = |priority| self.findings.iter().filter(|finding| finding.priority() == priority).count();
        let counts = format!("{} P0, {} P1, {} P2", count(Priority::P0), count(Priority::P1), count(Priority::P2));
        let name = crate::syntax::prose::excerpt(self.skill.name());
        match (self.score(), self.projected_score()) {
            (Some(score), Some(projected)) if projected.total() > score.total() => {
                format!("Rate {name}: {score} with {counts}; {projected} after P0 and P1")
            }
            (Some(score), _) => format!("Rate {name}: {score} with {counts}"),
            (None, _) => format!("Check subagent {name}: {counts}"),
        }
    }
}
