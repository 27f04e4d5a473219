use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::{Check, Finding, Findings, Hidden, Rule, hiding};
use crate::rules::RULES;
use crate::skill::Skill;
use crate::syntax::Span;

static PHRASES: LazyLock<PhraseScanner> = LazyLock::new(|| PhraseScanner::new(&RULES));

pub struct Checked {
    /// In file order.
    pub findings: Vec<Finding>,
    pub hidden: Vec<Hidden>,
    /// Rules that panicked. Their findings are missing, and the other rules' are whole.
    pub failed_rules: Vec<&'static str>,
}

/// Runs every rule.
pub fn check(skill: &Skill) -> Checked {
    run(&RULES, &PHRASES, skill)
}

fn run(rules: &[&'static Rule], scanner: &PhraseScanner, skill: &Skill) -> Checked {
    let hits = scanner.scan(skill, rules.len());
    let mut findings = Findings { rule: rules[0], list: Vec::new(), has_secrets: !skill.secrets.is_empty() };
    let mut failed_rules = Vec::new();
    for (rule, hits) in rules.iter().zip(&hits).filter(|(rule, _)| rule.scope.includes(skill)) {
        let count = findings.list.len();
        findings.rule = rule;
        let outcome = catch_unwind(AssertUnwindSafe(|| match (&rule.check, &skill.description) {
            (Check::Skill(check), _) => check(skill, &mut findings),
            (Check::Description(check), Some(description)) => check(skill, description, &mut findings),
            (Check::Phrases(_, check), _) if !hits.is_empty() => check(skill, hits, &mut findings),
            _ => {}
        }));
        if outcome.is_err() {
            findings.list.truncate(count);
            failed_rules.push(rule.id);
        }
    }
    findings.list.sort_by_key(|finding| (finding.span.start, finding.impact));
    let (findings, hidden) = hiding::sort_out(skill, findings.list);
    Checked { findings, hidden, failed_rules }
}

struct PhraseScanner {
    automaton: AhoCorasick,
    /// The index of the rule that each pattern belongs to.
    owners: Vec<usize>,
}

impl PhraseScanner {
    fn new(rules: &[&'static Rule]) -> Self {
        let lists = rules.iter().enumerate().filter_map(|(index, rule)| match rule.check {
            Check::Phrases(phrases, _) => Some(phrases.iter().map(move |phrase| (*phrase, index))),
            _ => None,
        });
        let (phrases, owners): (Vec<_>, _) = lists.flatten().unzip();
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::DFA))
            .prefilter(false)
            .build(phrases);
        Self { automaton: automaton.expect("a few hundred short patterns"), owners }
    }

    /// Each rule's hits, in order.
    fn scan(&self, skill: &Skill, rule_count: usize) -> Vec<Vec<Span>> {
        let body = skill.source.body;
        let bytes = skill.text().as_bytes();
        let is_inside_word =
            |at: usize| at > 0 && bytes.get(at - 1..=at).is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
        let mut hits = vec![Vec::new(); rule_count];
        for found in self.automaton.find_iter(&bytes[body.range()]) {
            let span = Span::from(found.range()).shifted(body.start);
            if !is_inside_word(span.start) && !is_inside_word(span.end) {
                hits[self.owners[found.pattern().as_usize()]].push(span);
            }
        }
        hits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::description::first_person_description;
    use crate::testing::fixture;

    static PANICKING: Rule = Rule {
        id: "panicking",
        check: Check::Skill(|skill, findings| {
            findings.add(skill.anchor(), "half done");
            panic!("a bug");
        }),
        ..first_person_description::RULE
    };

    #[test]
    fn no_two_rules_share_a_phrase() {
        let lists = RULES
            .iter()
            .filter_map(|rule| if let Check::Phrases(phrases, _) = rule.check { Some(phrases) } else { None });
        let phrases: Vec<_> = lists.flatten().collect();
        assert_eq!(phrases.iter().collect::<std::collections::HashSet<_>>().len(), phrases.len());
    }

    #[test]
    fn a_panic_in_one_rule_leaves_the_others() {
        let rules = [&PANICKING, &first_person_description::RULE];
        let skill = fixture("description: I convert recipe quantities to grams.");
        let checked = run(&rules, &PhraseScanner::new(&rules), &skill);
        assert_eq!(checked.failed_rules, ["panicking"]);
        assert_eq!(
            checked.findings.iter().map(|finding| finding.rule.id).collect::<Vec<_>>(),
            ["first-person-description"]
        );
    }
}
