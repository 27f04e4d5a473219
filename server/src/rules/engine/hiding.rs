//! Applies settings and suppression comments once, after every rule has run, so that no rule can miss them.

use rustc_hash::FxHashMap;

use super::fingerprint::are_accepted;
use super::{Finding, Impact, suppressions};
use crate::skill::{RuleLevel, Skill};
use crate::syntax::Span;

/// A finding that is not reported. It still costs its points.
pub struct Hidden {
    pub finding: Finding,
    pub by: HiddenBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HiddenBy {
    Comment,
    Configuration,
    Baseline,
}

impl HiddenBy {
    pub const ALL: [Self; 3] = [Self::Comment, Self::Configuration, Self::Baseline];

    pub fn describe(self) -> &'static str {
        match self {
            Self::Comment => "suppressed",
            Self::Configuration => "switched off",
            Self::Baseline => "in the baseline",
        }
    }
}

/// The findings to report and the others, each in the order given.
pub(super) fn sort_out(skill: &Skill, findings: Vec<Finding>) -> (Vec<Finding>, Vec<Hidden>) {
    let settings = skill.settings();
    let allowed = allowed_places(skill);
    let (mut shown, mut hidden) = (Vec::with_capacity(findings.len()), Vec::new());
    for mut finding in findings {
        let level = settings.levels.get(finding.rule.id).copied().unwrap_or(RuleLevel::On);
        if let RuleLevel::At(severity) = level {
            finding.configured_severity = Some(severity);
        }
        if level == RuleLevel::Off || settings.is_excluded || is_about_house_key(skill, &finding) {
            hidden.push(Hidden { finding, by: HiddenBy::Configuration });
        } else if allowed.get(finding.rule.id).is_some_and(|places| is_within(places, finding.span.start)) {
            hidden.push(Hidden { finding, by: HiddenBy::Comment });
        } else {
            shown.push(finding);
        }
    }
    if !settings.accepted.is_empty() {
        let mut accepted = are_accepted(skill, &shown, &settings.accepted).into_iter();
        let old = shown.extract_if(.., |_| accepted.next() == Some(true));
        hidden.extend(old.map(|finding| Hidden { finding, by: HiddenBy::Baseline }));
        hidden.sort_by_key(|hidden| hidden.finding.span.start);
    }
    (shown, hidden)
}

/// The rubric charges for a top-level `version` whoever reads it, so that finding is hidden and not dropped.
fn is_about_house_key(skill: &Skill, finding: &Finding) -> bool {
    finding.rule.id == "misplaced-key"
        && finding.impact != Impact::Broken
        && skill.settings().is_house_key(&skill.text()[finding.span])
}

/// By rule id: sorted spans that do not overlap.
fn allowed_places(skill: &Skill) -> FxHashMap<&str, Vec<Span>> {
    let mut allowed = FxHashMap::<_, Vec<Span>>::default();
    let mut comments = if skill.settings().ignores_comments { Vec::new() } else { suppressions(skill) };
    comments.sort_by_key(|comment| comment.covered);
    for comment in &comments {
        for id in &comment.rules {
            let places = allowed.entry(&skill.text()[*id]).or_default();
            match places.last_mut().filter(|last| last.touches(comment.covered)) {
                Some(last) => last.end = last.end.max(comment.covered.end),
                None => places.push(comment.covered),
            }
        }
    }
    allowed
}

fn is_within(places: &[Span], offset: usize) -> bool {
    places.get(places.partition_point(|place| place.end <= offset)).is_some_and(|place| place.contains(offset))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::rules::{RULES, Severity};
    use crate::scoring::Analysis;
    use crate::skill::{Settings, Surroundings};
    use crate::testing::fixture;

    fn analysed(text: &str, model: &Skill, settings: Settings) -> Analysis {
        let surroundings = Surroundings { settings, ..Surroundings::clone(&model.surroundings) };
        Analysis::new(Skill::parse(text.to_owned(), Arc::new(surroundings)).unwrap())
    }

    fn baseline_of(analysis: &Analysis) -> Settings {
        let accepted = analysis.findings.iter().map(|finding| finding.fingerprint(&analysis.skill)).collect();
        Settings { accepted, ..Settings::default() }
    }

    /// The lines of the findings that are reported.
    fn reported(analysis: &Analysis, rule: &str) -> Vec<String> {
        let findings = analysis.findings.iter().filter(|finding| finding.rule.id == rule);
        findings.map(|finding| analysis.skill.source.line_at(finding.span.start).text.to_owned()).collect()
    }

    #[test]
    fn every_rule_can_be_switched_off_regraded_or_baselined_and_none_of_it_moves_the_score() {
        for rule in RULES.iter() {
            let plain = Analysis::new(fixture(rule.bad));
            let with = |settings| analysed(plain.skill.text(), &plain.skill, settings);
            let at = |level| with(Settings { levels: [(rule.id, level)].into_iter().collect(), ..Settings::default() });
            let (off, regraded, old) =
                (at(RuleLevel::Off), at(RuleLevel::At(Severity::Hint)), with(baseline_of(&plain)));
            assert!(reported(&off, rule.id).is_empty() && old.findings.is_empty(), "{}", rule.id);
            assert_eq!(off.hidden.len(), reported(&plain, rule.id).len(), "{}", rule.id);
            let own = regraded.findings.iter().find(|finding| finding.rule.id == rule.id);
            assert_eq!(own.map(Finding::severity), Some(Severity::Hint), "{}", rule.id);
            assert_eq!([off.score(), regraded.score(), old.score()], [plain.score(); 3], "{}", rule.id);
            let crlf = analysed(&plain.skill.text().replace('\n', "\r\n"), &plain.skill, baseline_of(&plain));
            assert!(reported(&crlf, rule.id).is_empty(), "{}", rule.id);
        }
    }

    #[test]
    fn a_baseline_follows_moved_and_edited_lines_and_reports_the_new_finding() {
        let old = Analysis::new(fixture("ALWAYS sift the flour and NEVER pack it.\n\nALWAYS warm eggs, NEVER milk."));
        let shouts = |text: &str| reported(&analysed(text, &old.skill, baseline_of(&old)), "shouted-rule");
        let text = old.skill.text();
        assert_eq!(shouts(&text.replace("## Notes\n", "## Notes\n\nOvens differ.\n")), [""; 0]);
        assert_eq!(shouts(&text.replace("the flour", "the cocoa")), [""; 0]);
        assert_eq!(
            shouts(&text.replace("## Notes\n", "## Notes\n\nALWAYS grease, NEVER oil.\n")),
            ["ALWAYS grease, NEVER oil."]
        );
    }

    #[test]
    fn a_baselined_finding_about_one_file_does_not_stand_for_another() {
        let old = Analysis::new(fixture("==> references/a.md <==\nGas ovens."));
        let new = fixture("==> references/b.md <==\nGas ovens.");
        assert_eq!(reported(&old, "unmentioned-file").len(), 1);
        assert_eq!(reported(&analysed(new.text(), &new, baseline_of(&old)), "unmentioned-file").len(), 1);
    }

    #[test]
    fn a_comment_covers_the_next_line_and_what_starts_on_it() {
        const ALLOW: &str = "<!-- skill-lsp: allow shouted-rule -->";
        for (body, left) in [
            (
                format!("{ALLOW}\nALWAYS sift, NEVER rush.\n\nNEVER pack, ALWAYS level."),
                &["NEVER pack, ALWAYS level."][..],
            ),
            (format!("{ALLOW}\n\nSift first.\nNEVER pack, ALWAYS level."), &[]),
            (format!("{ALLOW}\n<!-- skill-lsp: allow dated-note -->\nALWAYS sift, NEVER rush."), &[]),
            (
                format!("{ALLOW}\n- ALWAYS sift, NEVER rush.\n- NEVER pack, ALWAYS level."),
                &["- NEVER pack, ALWAYS level."],
            ),
            (format!("> {ALLOW}\n> ALWAYS sift, NEVER rush."), &[]),
            (format!("ALWAYS sift, NEVER rush. {ALLOW}\n\nNEVER pack, ALWAYS level."), &["NEVER pack, ALWAYS level."]),
            (
                "<!--skill-lsp:allow dated-note shouted-rule The law says so.-->\nALWAYS sift, NEVER rush.".to_owned(),
                &[],
            ),
            ("ALWAYS sift, NEVER rush.\n\n<!-- skill-lsp: allow-file dated-note, shouted-rule -->".to_owned(), &[]),
            (format!("Write `{ALLOW}` here.\nALWAYS sift, NEVER rush."), &["ALWAYS sift, NEVER rush."]),
            (
                "```\n<!-- skill-lsp: allow-file shouted-rule -->\n```\n\nALWAYS sift, NEVER rush.".to_owned(),
                &["ALWAYS sift, NEVER rush."],
            ),
            (
                "Sift.\n\n# skill-lsp: allow-file shouted-rule\n\nALWAYS sift, NEVER rush.".to_owned(),
                &["ALWAYS sift, NEVER rush."],
            ),
        ] {
            assert_eq!(reported(&Analysis::new(fixture(&body)), "shouted-rule"), left, "{body}");
        }
    }

    #[test]
    fn only_a_real_yaml_comment_counts_in_the_frontmatter() {
        const ALLOW: &str = "# skill-lsp: allow-file shouted-rule";
        for (keys, is_hidden) in [
            (format!("license: MIT\n{ALLOW}"), true),
            (format!("license: MIT {ALLOW}"), true),
            (format!("license: |\n  MIT\n{ALLOW}"), true),
            (format!("metadata:\n  {ALLOW}\n  a: b"), true),
            (format!("license: |\n  MIT\n  {ALLOW}"), false),
            (format!("license: \"MIT {ALLOW}\""), false),
            (format!("metadata:\n  a: >-\n    {ALLOW}"), false),
            (format!("license: MIT{ALLOW}"), false),
        ] {
            let analysis = Analysis::new(fixture(&format!("{keys}\n\nALWAYS sift, NEVER rush.")));
            assert_eq!(reported(&analysis, "shouted-rule").is_empty(), is_hidden, "{keys}");
        }
    }
}
