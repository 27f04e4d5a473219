//! Every finding has a fix that applies, and bulk fixing settles without breaking valid frontmatter.
#![no_main]

use skill_lsp::rules::FixLevel;
use skill_lsp::scoring::{Analysis, repair};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(analysis) = skill_lsp_fuzz::skill(text).map(Analysis::new) else { return };
    for finding in &analysis.findings {
        assert!(text.get(finding.span.range()).is_some(), "{} on {text:?}", finding.rule.id);
        let fixes = finding.fixes(&analysis.skill);
        assert!(!fixes.is_empty(), "{} has no fix on {text:?}", finding.rule.id);
        fixes.iter().for_each(|fix| drop(fix.applied_to(&analysis.skill)));
    }
    let was_valid = analysis.skill.source.frontmatter.error.is_none();
    let level = if text.len().is_multiple_of(2) { FixLevel::Safe } else { FixLevel::Unsafe };
    let after = repair(analysis, level).analysis;
    let fixed = after.skill.text().to_owned();
    assert!(!was_valid || after.skill.source.frontmatter.error.is_none(), "{text:?} became {fixed:?}");
    assert_eq!(repair(after, level).fix_count, 0, "{text:?} became {fixed:?}, which changes again");
});
