//! Assertions for rule tests, and the promises that every rule is held to.

use super::{Finding, FixLevel, Rule, Severity, check};
use crate::rules::RULES;
use crate::skill::Skill;
use crate::testing::fixture;

pub(crate) fn findings_of(rule: &Rule, skill: &Skill) -> Vec<Finding> {
    let checked = check(skill);
    assert!(checked.failed_rules.is_empty(), "{:?} panicked on:\n{}", checked.failed_rules, skill.text());
    checked.findings.into_iter().filter(|finding| finding.rule.id == rule.id).collect()
}

/// The rule underlines exactly these words.
#[track_caller]
pub(crate) fn assert_flags(rule: &Rule, example: &str, underlined: &[&str]) {
    let skill = fixture(example);
    let findings = findings_of(rule, &skill);
    assert_eq!(findings.iter().map(|finding| &skill.text()[finding.span]).collect::<Vec<_>>(), underlined, "{example}");
    assert_fixes_keep_their_promises(rule, &skill);
}

#[track_caller]
pub(crate) fn assert_quiet(rule: &Rule, examples: &[&str]) {
    for example in examples {
        assert_flags(rule, example, &[]);
    }
}

/// The first finding has this severity, and its message holds this text.
#[track_caller]
pub(crate) fn assert_says(rule: &Rule, example: &str, severity: Severity, text: &str) {
    let findings = findings_of(rule, &fixture(example));
    let finding = findings.first().unwrap_or_else(|| panic!("nothing found in:\n{example}"));
    assert!(finding.message.contains(text), "{}", finding.message);
    assert_eq!(finding.severity(), severity, "{}", finding.message);
}

/// After the first finding's first fix, the file or the fix's command holds this text.
#[track_caller]
pub(crate) fn assert_fixed(rule: &Rule, example: &str, expected: &str) {
    let skill = fixture(example);
    let findings = findings_of(rule, &skill);
    let fix = findings.first().unwrap_or_else(|| panic!("nothing found in:\n{example}")).fixes(&skill).remove(0);
    let fixed = if fix.edits.is_empty() { fix.patch() } else { fix.applied_to(&skill).unwrap().source.text };
    assert!(fixed.contains(expected), "expected:\n{expected}\nin:\n{fixed}");
    assert_fixes_keep_their_promises(rule, &skill);
}

/// Checked in LF and in CRLF.
#[track_caller]
fn assert_fixes_keep_their_promises(rule: &Rule, skill: &Skill) {
    let crlf = skill.with_text(skill.text().replace('\n', "\r\n")).unwrap();
    let underlined = |skill| findings_of(rule, skill).len();
    assert_eq!(underlined(skill), underlined(&crlf), "CRLF changes the findings of {}:\n{}", rule.id, skill.text());
    for skill in [skill, &crlf] {
        let findings = findings_of(rule, skill);
        for finding in &findings {
            let fixes = finding.fixes(skill);
            assert!(!fixes.is_empty(), "{} offers no fix for:\n{}", rule.id, skill.text());
            for fix in fixes {
                let fixed = fix.applied_to(skill).unwrap();
                let context = format!("{}: {fix:?}\nbefore:\n{}\nafter:\n{}", rule.id, skill.text(), fixed.text());
                assert!(fix.level >= rule.fix, "better than declared: {context}");
                assert!(fixed.text() != skill.text() || !fix.patch().is_empty(), "empty: {context}");
                let has_bare_line_feed = fixed.text().replace("\r\n", "").contains('\n');
                assert!(!skill.text().contains("\r\n") || !has_bare_line_feed, "mixed line endings: {context}");
                if fix.level < FixLevel::Template {
                    assert!(findings_of(rule, &fixed).len() < findings.len(), "still flagged: {context}");
                    assert!(errors(&fixed) <= errors(skill), "new error: {context}");
                }
            }
        }
    }
}

fn errors(skill: &Skill) -> usize {
    check(skill).findings.iter().filter(|finding| finding.severity() == Severity::Error).count()
}

#[test]
fn every_rule_flags_its_bad_example_and_not_its_good_one() {
    for rule in RULES.iter() {
        let bad = fixture(rule.bad);
        let findings = findings_of(rule, &bad);
        assert!(!findings.is_empty(), "{} misses its bad example", rule.id);
        assert_eq!(findings[0].fixes(&bad).first().map(|fix| fix.level), Some(rule.fix), "{}", rule.id);
        assert_fixes_keep_their_promises(rule, &bad);
        assert_quiet(rule, &[rule.good]);
    }
}

#[test]
fn the_default_fixture_has_no_findings() {
    let messages: Vec<_> = check(&fixture("")).findings.into_iter().map(|finding| finding.message).collect();
    assert_eq!(messages, [""; 0]);
}
