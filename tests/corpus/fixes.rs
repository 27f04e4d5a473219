//! What a fix promises: it exists, mends its finding, adds no error, lowers no grade, and settles.

use skill_lsp::rules::{FixLevel, Rule, Severity};
use skill_lsp::scoring::{Analysis, Score, repair};
use skill_lsp::skill::Skill;

pub fn broken_promises(analysis: &Analysis) -> Vec<String> {
    let unix = analysis.skill.text().replace("\r\n", "\n");
    let variants =
        [unix.replace('\n', "\r\n"), unix].map(|text| Analysis::new(analysis.skill.with_text(text).unwrap()));
    let mut broken = Vec::new();
    if variants[0].score() != variants[1].score() {
        broken.push("CRLF changes the score".to_owned());
    }
    broken.extend(of_single_fixes(&variants[1]));
    for variant in &variants {
        for level in [FixLevel::Safe, FixLevel::Unsafe] {
            broken.extend(of_bulk_fixing(variant, level).map(|promise| format!("{level:?}: {promise}")));
        }
    }
    broken.into_iter().map(|promise| format!("{}: {promise}", analysis.skill.location().path.display())).collect()
}

/// A code action applies one fix, with none of the guards of bulk fixing.
fn of_single_fixes(before: &Analysis) -> impl Iterator<Item = String> {
    before.findings.iter().filter_map(|finding| {
        let fixes = before.fixes(finding);
        let Some(fix) = fixes.first() else { return Some(format!("{} has no fix", finding.rule.id)) };
        let after = Analysis::new(fix.applied_to(&before.skill).unwrap());
        // A template for a description also quotes it, which may mend the YAML.
        let is_text_only = fix.file_changes.is_empty() && before.skill.source.frontmatter.error.is_none();
        let promise = match fix.level {
            FixLevel::Template if is_text_only && exact(&after) > exact(before) => "earns points as a template",
            FixLevel::Template => return None,
            _ if count(&after, finding.rule) >= count(before, finding.rule) => "leaves its finding",
            _ if after.count(Severity::Error) > before.count(Severity::Error) => "adds an error",
            _ if exact(&after) < exact(before) => "lowers the score",
            _ => return None,
        };
        Some(format!("the fix for {} {promise}", finding.rule.id))
    })
}

fn of_bulk_fixing(before: &Analysis, level: FixLevel) -> Option<&'static str> {
    let again = |skill: &Skill| repair(Analysis::new(skill.with_text(skill.text().to_owned()).unwrap()), level);
    let after = again(&before.skill).analysis;
    let (text, newline) = (after.skill.text(), before.skill.source.newline());
    match () {
        () if after.skill.source.frontmatter.error.is_some() => Some("the frontmatter does not parse"),
        () if after.count(Severity::Error) > before.count(Severity::Error) => Some("there is a new error"),
        () if exact(&after) < exact(before) => Some("the score is lower"),
        () if text.matches('\n').count() != text.matches(newline).count() => Some("line endings are mixed"),
        () if again(&after.skill).fix_count > 0 => Some("a second run changes it"),
        () => None,
    }
}

fn exact(analysis: &Analysis) -> Option<u32> {
    analysis.score().map(Score::exact)
}

fn count(analysis: &Analysis, rule: &Rule) -> usize {
    analysis.findings.iter().filter(|finding| finding.rule.id == rule.id).count()
}
