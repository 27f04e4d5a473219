//! Measures the description rewrites on a folder of public skills.
//!
//! `cargo bench --bench rewrites -- FOLDER [sample|shuffled|all]` prints the figures in `docs/rewrites.md`,
//! and then a seeded sample of 50 rewrites to read, all that the sample is drawn from, or every skill's.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};
use skill_lsp::rules::{Category, Finding, Fix, FixLevel};
use skill_lsp::scoring::Analysis;
use skill_lsp::syntax::{prose, yaml};
use skill_lsp::workspace::{Loader, discover};

const WEAK_SCORE: u32 = 70;
const SAMPLE_SIZE: usize = 50;
/// The findings whose fix is a new description.
const RULES: [&str; 12] = [
    "missing-description",
    "mismatched-description",
    "stuffed-description",
    "overlong-description",
    "first-person-description",
    "vague-description",
    "missing-when-clause",
    "passive-description",
    "few-triggers",
    "buried-keyword",
    "long-description",
    "colliding-description",
];
/// A rewrite that adds or removes only these words is a swap to the directive form.
const MARKER_WORDS: [&str; 22] = [
    "the",
    "use",
    "used",
    "this",
    "skill",
    "it",
    "when",
    "whenever",
    "should",
    "must",
    "always",
    "be",
    "is",
    "load",
    "invoke",
    "activate",
    "activates",
    "trigger",
    "triggers",
    "triggered",
    "apply",
    "applies",
];

struct Row {
    path: PathBuf,
    outcome: &'static str,
    text: String,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [folder, listing @ ..] = &arguments[..] else { bail!("usage: FOLDER [sample|shuffled|all]") };
    let folder = std::fs::canonicalize(folder)?;
    let loader = Loader::new(Vec::new());
    let (mut rows, mut counts, mut times) = (Vec::new(), BTreeMap::<String, usize>::new(), Vec::<Duration>::new());
    for location in discover(std::slice::from_ref(&folder)).0 {
        let path = location.path.strip_prefix(&folder)?.to_owned();
        let before = Analysis::new(loader.load(location)?);
        let Some(score) = before.score().filter(|_| before.skill.description.as_ref().is_some_and(|it| it.is_english))
        else {
            continue;
        };
        let mut count = |what: &str| *counts.entry(what.to_owned()).or_default() += 1;
        count("English descriptions");
        for finding in findings(&before) {
            let start = Instant::now();
            let fixes = finding.fixes(&before.skill);
            times.push(start.elapsed());
            count(&format!("first fix of {}: {}", finding.rule.id, fixes[0].level.name()));
            for fix in fixes {
                if Analysis::new(fix.applied_to(&before.skill)?)
                    .score()
                    .is_some_and(|after| after.exact() < score.exact())
                {
                    count(&format!("FAULT, a fix of {} lowers the score", finding.rule.id));
                }
            }
        }
        let (old, points) = (description(&before), score.of(Category::Description));
        let rules: Vec<_> = findings(&before).map(|finding| finding.rule.id).collect();
        let mut text = format!("{points} {rules:?}\n- {old}");
        let mut outcome = "template only";
        if let Some(fix) = first_complete(&before) {
            let after = Analysis::new(fix.applied_to(&before.skill)?);
            let (new, new_points) = (description(&after), after.score().context("no score")?.of(Category::Description));
            outcome = match () {
                () if new_points <= points => "no gain",
                () if content(&old) == content(&new) => "swap only",
                () => "rewritten",
            };
            text += &format!("\n+ {new}\n{new_points} {}", fix.title);
            let again = findings(&after).filter(|finding| finding.rule.id != "colliding-description");
            if fix.title.contains("sibling") {
                count("boundaries added");
            } else if again.into_iter().any(|finding| finding.fixes(&after.skill)[0].level < FixLevel::Template) {
                count("a second rewrite follows the first");
                text += " (again)";
            }
            if old.chars().count() <= 500 && new.chars().count() > 500 {
                count("newly over 500 characters");
            }
        }
        if points <= WEAK_SCORE {
            count("scoring 70 or less");
            count(&format!("scoring 70 or less: {outcome}"));
        } else if outcome != "template only" {
            outcome = "already over 70";
        }
        rows.extend((!rules.is_empty()).then_some(Row { path, outcome, text }));
    }
    let mut out = std::io::stdout().lock();
    for (what, count) in counts {
        writeln!(out, "{count:5} {what}")?;
    }
    times.sort();
    writeln!(
        out,
        "one finding's fixes: median {:?}, slowest {:?}",
        times.get(times.len() / 2).context("no findings")?,
        times[times.len() - 1]
    )?;
    match listing.first().map(String::as_str) {
        Some("all") => {}
        Some(which) => {
            rows.retain(|row| row.outcome == "rewritten");
            rows.sort_by_key(|row| Sha256::digest(format!("1:{}", row.path.display())));
            rows.truncate(if which == "sample" { SAMPLE_SIZE } else { rows.len() });
        }
        None => rows.clear(),
    }
    rows.iter().try_for_each(|row| Ok(writeln!(out, "\n[{}] {}\n{}", row.outcome, row.path.display(), row.text)?))
}

fn findings(analysis: &Analysis) -> impl Iterator<Item = &Finding> {
    RULES.iter().filter_map(|id| analysis.findings.iter().find(|finding| finding.rule.id == *id))
}

/// The first fix of the gravest finding that has a complete one.
fn first_complete(analysis: &Analysis) -> Option<Fix> {
    findings(analysis)
        .map(|finding| finding.fixes(&analysis.skill).remove(0))
        .find(|fix| fix.level < FixLevel::Template)
}

fn description(analysis: &Analysis) -> String {
    yaml::one_line(analysis.skill.source.frontmatter.text("description").unwrap_or_default())
}

fn content(text: &str) -> Vec<String> {
    prose::words(text).filter(|word| !prose::is_one_of(word, &MARKER_WORDS)).map(str::to_lowercase).collect()
}
