//! The output of `check`.

use serde::Serialize;

use super::excerpt::Excerpts;
use super::terminal_line;
use crate::rules::{Finding, FixLevel, HiddenBy, Priority, Severity};
use crate::scoring::{Analysis, Grade, Score};
use crate::skill::{Kind, Skill};
use crate::syntax::{Position, secrets};

#[derive(Serialize)]
pub struct SkillJson<'a, F> {
    path: &'a str,
    name: std::borrow::Cow<'a, str>,
    kind: Kind,
    score: Option<u32>,
    grade: Option<Grade>,
    findings: Vec<F>,
    /// Not reported, but counted in the score.
    hidden: Vec<HiddenJson<'a>>,
}

#[derive(Serialize)]
struct HiddenJson<'a> {
    #[serde(flatten)]
    finding: FindingJson<'a>,
    hidden_by: HiddenBy,
}

#[derive(Serialize)]
pub struct FindingJson<'a> {
    rule: &'static str,
    severity: Severity,
    priority: Priority,
    message: &'a str,
    start: Position,
    end: Position,
    pub(super) fix: FixLevel,
}

impl<'a, F> SkillJson<'a, F> {
    pub(super) fn new(analysis: &'a Analysis, path: &'a str, findings: Vec<F>) -> Self {
        let (skill, score) = (&analysis.skill, analysis.score());
        let (score, grade) = (score.map(Score::total), score.map(Score::grade));
        let hidden = analysis.hidden.iter();
        let hidden = hidden.map(|it| HiddenJson { finding: FindingJson::new(skill, &it.finding), hidden_by: it.by });
        let (name, kind) = (secrets::masked(skill.name()), skill.location().kind);
        Self { path, name, kind, score, grade, findings, hidden: hidden.collect() }
    }
}

impl<'a> FindingJson<'a> {
    pub(super) fn new(skill: &Skill, finding: &'a Finding) -> Self {
        Self {
            rule: finding.rule.id,
            severity: finding.severity(),
            priority: finding.priority(),
            message: &finding.message,
            start: skill.source.position(finding.span.start),
            end: skill.source.position(finding.span.end),
            fix: finding.rule.fix,
        }
    }
}

/// No patch is computed here, so `fix` is the best level that the rule offers.
pub fn json<'a>(analysis: &'a Analysis, path: &'a str) -> SkillJson<'a, FindingJson<'a>> {
    SkillJson::new(
        analysis,
        path,
        analysis.findings.iter().map(|finding| FindingJson::new(&analysis.skill, finding)).collect(),
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// Only errors and warnings get their source and patch. Thousands of patches are slow to make, and bury those.
    Brief,
}

pub fn text(analysis: &Analysis, path: &str, detail: Detail) -> String {
    let excerpts = Excerpts::new(analysis, path);
    let is_in_full = |finding: &&Finding| detail == Detail::Full || finding.severity() <= Severity::Warning;
    let (in_full, in_brief): (Vec<_>, Vec<_>) = analysis.findings.iter().partition(is_in_full);
    let line = |finding: &&Finding| {
        let Position { line, column } = analysis.skill.source.position(finding.span.start);
        let level = if finding.severity() == Severity::Hint { "hint" } else { "info" };
        terminal_line(&format!("{path}:{line}:{column}: {level}[{}]: {}", finding.rule.id, finding.message)) + "\n"
    };
    let full = in_full.iter().map(|finding| excerpts.render(finding, "") + "\n");
    full.chain(in_brief.iter().map(line)).chain((!in_brief.is_empty()).then(|| "\n".to_owned())).collect()
}
