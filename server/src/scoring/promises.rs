//! The promises that bulk fixing makes, checked on generated frontmatter and on arbitrary text.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::{Analysis, Score, repair};
use crate::agents::{Loaded, Target};
use crate::rules::{FixLevel, RULES, Severity};
use crate::skill::Skill;
use crate::testing::{fixture, seeded};

const OPENINGS: &[&str] =
    &["---\n", "---\n", "---\n", "\u{feff}---\n", "\n---\n", "--- \n", "# Title\n---\n", "----\n"];
const CLOSINGS: &[&str] = &["---\n", "---\n", "---\n", "", "...\n", "---  \n"];
const DESCRIPTIONS: &[&str] = &[
    "{}",
    "\"{}\"",
    "'{}'",
    "\"{}",
    ">-\n  {}",
    "|\n  {}\n  More.",
    "|\n{}",
    "{}\n  More.",
    "{}\nMore.",
    "\n  {}",
    "[Beta] {}",
    "*{}",
    "&more {}",
    "- {}",
    "{} # a comment",
];
const WORDS: &[&str] = &[
    "Converts", "recipe", "grams.", "Use when", "units:", "#kitchen", "it's", "\"cups\"", "C:\\data", "---", "技😀",
    "I", "<b>", "[x]",
];
const ENTRIES: &[&str] = &[
    "name: recipe-units",
    "# A comment",
    "version: 1.10",
    "tags: [a, b]",
    "argument-hint: [a] [b]",
    "license: MIT",
    "license: MIT",
    "allowed-tools: Read, Grep",
    "metadata:\n\tnote: see: this",
    "owner: me",
    "when-to-use: Baking.",
    "effort: hihg",
    "paths: *.md",
];

fn frontmatter() -> impl Strategy<Value = String> {
    let words = prop::collection::vec(select(WORDS), 1..7);
    let parts =
        (select(OPENINGS), select(DESCRIPTIONS), words, subsequence(ENTRIES, 0..5), any::<Index>(), select(CLOSINGS));
    parts.prop_map(|(opening, shape, words, entries, place, closing)| {
        let mut lines: Vec<_> = entries.into_iter().map(str::to_owned).collect();
        lines.insert(
            place.index(lines.len() + 1),
            format!("description: {}", shape.replace("{}", &format!("Weighs {}", words.join(" ")))),
        );
        format!("{opening}{}\n{closing}", lines.join("\n"))
    })
}

fn with_text(text: &str) -> Skill {
    fixture("").with_text(text.to_owned()).unwrap()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn broken_frontmatter_is_repaired_for_every_agent(
        head in frontmatter(),
        newline in select(&["\n", "\r\n"][..]),
        level in select(&[FixLevel::Safe, FixLevel::Unsafe][..]),
    ) {
        let model = fixture("");
        let text = format!("{head}{}", &model.text()[model.source.body]).replace('\n', newline);
        let before = Analysis::new(with_text(&text));
        let score = before.score().map(Score::exact);
        let after = repair(before, level).analysis;
        let fixed = after.skill.text().to_owned();
        let errors: Vec<_> = after.findings.iter().filter(|finding| finding.severity() == Severity::Error).map(|finding| &finding.message).collect();
        prop_assert!(errors.is_empty() && after.failed_rules.is_empty(), "{errors:?} in:\n{fixed}");
        prop_assert!(after.score().map(Score::exact) >= score);
        prop_assert_eq!(fixed.matches('\n').count(), fixed.matches(newline).count());
        for agent in Target::AGENTS {
            let loaded = after.skill.load(agent);
            prop_assert!(!matches!(loaded, Loaded::Dropped { .. }) && loaded.listing().is_none_or(|listing| listing.loss.is_none()), "{agent}:\n{fixed}");
        }
        if level == FixLevel::Safe {
            for word in ["#kitchen", "it's", "技😀", "A comment", "a comment", "1.10", "More."] {
                prop_assert_eq!(fixed.contains(word), text.contains(word), "{} in:\n{}", word, fixed);
            }
        }
        prop_assert_eq!(repair(Analysis::new(with_text(&fixed)), level).fix_count, 0, "{}", fixed);
    }

    #[test]
    fn no_text_breaks_a_rule_or_its_fixes(
        rule in select(RULES.iter().map(|rule| rule.bad).collect::<Vec<_>>()),
        edits in prop::collection::vec((any::<Index>(), 0..6_usize, "[\n\r\t :#\"'`\\[\\]{}<>|*&!$\\\\.é技😀’\u{a0}a1-]{0,3}"), 1..8),
    ) {
        let example = fixture(rule);
        let mut text = example.text().to_owned();
        for (place, length, piece) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &piece);
        }
        let analysis = Analysis::new(example.with_text(text.clone()).unwrap());
        prop_assert!(analysis.failed_rules.is_empty(), "{:?} on {text:?}", analysis.failed_rules);
        for finding in &analysis.findings {
            prop_assert!(text.get(finding.span.range()).is_some(), "{} on {text:?}", finding.rule.id);
            let fixes = finding.fixes(&analysis.skill);
            prop_assert!(!fixes.is_empty() && fixes.iter().all(|fix| fix.applied_to(&analysis.skill).is_ok()), "{} on {text:?}", finding.rule.id);
        }
    }
}
