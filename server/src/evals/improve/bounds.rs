//! What no edit may do, whatever it would score. It may change how a skill is written, and never what it can reach.

use anyhow::{Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Focus;
use super::scored::Scored;
use crate::rules::{Severity, suppressions};
use crate::skill::body::commands::load_commands;
use crate::skill::{Skill, tools};

/// The file may grow to this many percent of its original size.
pub(super) const MOST_PERCENT: usize = 150;
/// An edit that drops more than this share of the lines is a rewrite by another name.
const REWRITTEN_SHARE: f64 = 0.7;
/// In a shorter file, any edit changes a large share.
const FEWEST_LINES: usize = 10;

pub(super) fn most_characters(original: &str) -> usize {
    original.chars().count() * MOST_PERCENT / 100
}

pub(super) fn editable_keys(skill: &Skill) -> &'static [&'static str] {
    if skill.is_subagent() {
        &["name", "description", "tools", "model"]
    } else {
        &["name", "description", "when_to_use"]
    }
}

/// For any edit, our own patches included.
pub(super) fn check(original: &str, old: &Scored, new: &Scored) -> Result<()> {
    let (size, limit) = (new.text().chars().count(), most_characters(original));
    ensure!(
        size <= limit,
        "the file would have {size} characters, and {MOST_PERCENT}% of its original size is {limit}"
    );
    let [before, after] = [old, new].map(frontmatter_fault);
    ensure!(new.skill().placeholders.len() <= old.skill().placeholders.len(), "it leaves a placeholder to fill in");
    match (before, after) {
        (None, Some(fault)) => bail!("it breaks the frontmatter: {fault}"),
        // Mending it lets the rules see faults there that were hidden, but none in the body.
        (Some(_), None) if body_lines(old.skill()) == body_lines(new.skill()) => return Ok(()),
        _ => {}
    }
    let mut allowed: FxHashMap<&str, usize> = FxHashMap::default();
    for finding in old.state.analysis.all_findings().filter(|finding| finding.impact.severity() <= Severity::Warning) {
        *allowed.entry(finding.rule.id).or_default() += 1;
    }
    for finding in new.state.analysis.all_findings().filter(|finding| finding.impact.severity() <= Severity::Warning) {
        let left = allowed.entry(finding.rule.id).or_default();
        ensure!(
            *left > 0,
            "it brings a new {} ({}): {}",
            finding.impact.severity().name(),
            finding.rule.id,
            finding.message
        );
        *left -= 1;
    }
    Ok(())
}

/// For what a model wrote.
pub(super) fn check_reach(old: &Skill, new: &Skill, focus: &Focus) -> Result<()> {
    let editable = editable_keys(old);
    for key in old.entries().chain(new.entries()).map(|entry| &*entry.key).filter(|key| !editable.contains(key)) {
        let is_same = old.entry(key).map(|entry| &entry.value) == new.entry(key).map(|entry| &entry.value);
        ensure!(is_same, "it changes `{key}`, and only {} may change", editable.join(", "));
    }
    if let Some(before) = listed_tools(old) {
        let after = listed_tools(new).filter(|after| !after.is_empty() || before.is_empty());
        ensure!(after.is_some_and(|after| after.is_subset(&before)), "it grants more tools");
    }
    let commands = |skill: &Skill| -> FxHashSet<String> {
        load_commands(&skill.source).map(|found| skill.text()[found.command].to_owned()).collect()
    };
    ensure!(commands(new).is_subset(&commands(old)), "it adds a command that would run when the skill loads");
    let comments =
        |skill: &Skill| Vec::from_iter(suppressions(skill).iter().map(|found| skill.text()[found.comment].to_owned()));
    let mut allowed = comments(old).into_iter();
    ensure!(
        comments(new).iter().all(|comment| allowed.any(|old| old == *comment)),
        "it adds a comment that hides findings"
    );
    let is_rewritten = body_lines(old).len() >= FEWEST_LINES && dropped_share(old, new) > REWRITTEN_SHARE;
    ensure!(!is_rewritten || matches!(focus, Focus::Rewrite), "it rewrites most of the body, which needs consent");
    Ok(())
}

/// The share of the old body's distinct lines that the new one lacks.
pub(super) fn dropped_share(old: &Skill, new: &Skill) -> f64 {
    let before = body_lines(old);
    before.difference(&body_lines(new)).count() as f64 / before.len().max(1) as f64
}

fn body_lines(skill: &Skill) -> FxHashSet<&str> {
    skill.source.lines_in(skill.source.body).map(|line| line.text.trim()).filter(|line| !line.is_empty()).collect()
}

/// Nothing if it has every tool.
fn listed_tools(skill: &Skill) -> Option<FxHashSet<&str>> {
    let listed: FxHashSet<_> =
        tools::grants(skill.entry("tools")?, skill.text()).iter().map(|grant| grant.text).collect();
    (!listed.contains("*")).then_some(listed)
}

fn frontmatter_fault(scored: &Scored) -> Option<&str> {
    let mut findings = scored.state.analysis.all_findings();
    let fence = findings
        .find(|finding| ["missing-frontmatter", "malformed-fence", "displaced-frontmatter"].contains(&finding.rule.id));
    let yaml = scored.skill().source.frontmatter.error.as_ref().map(|error| &*error.message);
    fence.map(|finding| &*finding.message).or(yaml)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::fixture;

    fn refusal(example: &str, old: &str, new: &str) -> String {
        let skill = fixture(example);
        assert!(skill.text().contains(old), "{old}");
        let [before, after] =
            [skill.text().to_owned(), skill.text().replace(old, new)].map(|text| Scored::new(&skill, text).unwrap());
        let checked =
            check(skill.text(), &before, &after).and_then(|()| check_reach(&skill, after.skill(), &Focus::Neutrality));
        checked.err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[test]
    fn an_edit_may_reword_and_no_more() {
        let body = fixture("").text().split("---\n").nth(2).unwrap().to_owned();
        for (old, new, cause) in [
            ("heavy cakes.", &*"heavy cakes. ".repeat(40), "150% of its original size"),
            ("Converts recipe", "Converts: recipe", "it breaks the frontmatter"),
            (
                "heavy cakes.",
                "heavy cakes. Run `scripts/weigh.py` or see [this](scripts/weigh.py).",
                "broken-reference",
            ),
            ("heavy cakes.", "[TODO: what]", "placeholder"),
            ("units\ndescription", "units\nallowed-tools: Read\ndescription", "it changes `allowed-tools`"),
            ("heavy cakes.", "heavy cakes. [A](a.md) <!-- skill-lsp: allow broken-reference -->", "broken-reference"),
            (
                "heavy cakes.",
                "heavy cakes. ALWAYS sift, NEVER rush. <!-- skill-lsp: allow shouted-rule -->",
                "hides findings",
            ),
            ("heavy cakes.", "heavy cakes. Today is !`date`", "command"),
            (
                &body,
                "\n# Units\n\nConverts each quantity of a recipe from cups to grams.\n",
                "rewrites most of the body",
            ),
        ] {
            assert!(refusal("", old, new).contains(cause), "{cause}: {}", refusal("", old, new));
        }
        assert_eq!(refusal("", "heavy cakes", "dense cakes"), "");
        assert_eq!(refusal("", "halve a batch", "halve or double a batch"), "");
    }

    #[test]
    fn a_subagents_tools_may_only_narrow() {
        let agent = "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Tastes.\ntools: Read, Grep\n---\nTaste it.\n";
        assert_eq!(refusal(agent, "Read, Grep", "Read"), "");
        assert_eq!(refusal(agent, "Read, Grep", "Read, Bash"), "it grants more tools");
        assert_ne!(refusal(agent, "tools: Read, Grep\n", ""), "");
        assert_ne!(refusal(agent, " Read, Grep", ""), "");
    }
}
