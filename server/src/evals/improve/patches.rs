//! The dry run: the static diagnosis, and the rounds that the rules' own patches can make.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::edits::MOST_EDITS;
use super::scored::Scored;
use super::{Ending, Focus, Improvement, Mode, Round, Suggestion, Verdict, bounds, priorities, related};
use crate::rules::{Finding, Fix, FixLevel, Severity};
use crate::skill::Skill;
use crate::skill::body::sections::Role;
use crate::syntax::{apply_edits, prose};

/// The rules whose patch speaks to a dimension, but may need the author's words.
const RULES_BY_DIMENSION: [(&str, &[&str]); 5] = [
    ("darwin.frontmatter", &["missing-description", "missing-when-clause", "few-triggers", "invalid-name"]),
    ("darwin.failure-modes", &["unlabelled-tool-failure"]),
    ("darwin.checkpoints", &["subagent-asks-user"]),
    ("darwin.resources", &["broken-reference", "unmentioned-file"]),
    ("darwin.architecture", &["unrestricted-subagent", "long-body"]),
];

/// `missing-section` speaks to a dimension only through these sections.
const SECTIONS_BY_DIMENSION: [(&str, Role); 4] = [
    ("darwin.workflow", Role::Workflow),
    ("darwin.workflow", Role::Inputs),
    ("darwin.workflow", Role::OutputFormat),
    ("darwin.blacklist", Role::AntiPatterns),
];

struct Patched {
    scored: Scored,
    rule: &'static str,
    fix: Fix,
}

/// Calls no model and writes nothing.
pub fn dry_run(skill: &Skill, most_rounds: usize) -> Result<Improvement> {
    let original = Scored::new(skill, skill.text().to_owned())?;
    let (mut improvement, mut latest) = (Improvement::new(&original, Mode::DryRun), None);
    let mut options = gainful_patches(skill.text(), &original);
    while let Some((mut round, result)) = next_round(skill.text(), latest.as_ref().unwrap_or(&original), &mut options) {
        if improvement.rounds.len() == most_rounds {
            improvement.ending = Ending::MostRounds;
            break;
        }
        round.number = improvement.rounds.len() + 1;
        improvement.rounds.push(round);
        latest = Some(result);
    }
    let result = latest.as_ref().unwrap_or(&original);
    improvement.set_result(&original, result);
    improvement.suggestions = suggestions(result);
    let errors = result.state.analysis.count(Severity::Error);
    let warning = format!("`skill-lsp check` finds {} that no edit here mends.", prose::counted(errors, "error"));
    improvement.warnings.extend((errors > 0).then_some(warning));
    Ok(improvement)
}

/// The patches for the neediest dimension that any patch can raise, and for its cluster. `options` are the gainful
/// patches of `start`, and afterwards those of the result.
fn next_round(original: &str, start: &Scored, options: &mut Vec<Patched>) -> Option<(Round, Scored)> {
    let raises = |old: &Scored, new: &Scored, id: &str| {
        let [before, after] = [old, new].map(|scored| scored.scorecard.item(id).and_then(|item| item.score()));
        after > before
    };
    let can_be_raised = |id| options.iter().any(|patched| raises(start, &patched.scored, id));
    let focus = if options.iter().any(|patched| patched.scored.runtime_hits() < start.runtime_hits()) {
        Focus::Neutrality
    } else {
        let lead = priorities(&start.scorecard).into_iter().find(|item| can_be_raised(item.definition.id))?;
        let cluster = [lead].into_iter().chain(related(&start.scorecard, lead)).map(|item| item.definition);
        Focus::Dimensions(cluster.filter(|dimension| can_be_raised(dimension.id)).collect())
    };
    let (mut room, mut titles, mut latest) = (MOST_EDITS, Vec::new(), None);
    loop {
        let current = latest.as_ref().unwrap_or(start);
        let serves = |patched: &Patched| match &focus {
            Focus::Neutrality => patched.scored.runtime_hits() < current.runtime_hits(),
            _ => focus.ids().iter().any(|id| raises(current, &patched.scored, id)),
        };
        let is_next = |patched: &Patched| patched.fix.edits.len() <= room && serves(patched);
        let Some(index) = options.iter().position(is_next) else { break };
        let Patched { scored, rule, fix } = options.swap_remove(index);
        room -= fix.edits.len();
        titles.push(format!("{} ({rule})", fix.title));
        *options = gainful_patches(original, &scored);
        latest = Some(scored);
    }
    let result = latest?;
    titles.dedup();
    let mut round =
        Round { verdict: Verdict::Proposed, rationale: titles.join("; "), ..Round::new(0, focus, start.total()) };
    round.set_scores(start, &result);
    Some((round, result))
}

/// Each complete patch within the bounds that raises the total or removes a hit of the neutrality scan, the best first.
fn gainful_patches(original: &str, current: &Scored) -> Vec<Patched> {
    let patched = first_findings(current).collect::<Vec<_>>().into_par_iter().filter_map(|finding| {
        let (rule, fix) = (finding.rule.id, first_fix(current, finding).filter(is_complete)?);
        let scored = Scored::new(current.skill(), apply_edits(current.text(), &fix.edits)).ok()?;
        let (gain, hits) = (scored.gain_over(current), scored.runtime_hits().cmp(&current.runtime_hits()));
        let is_better = gain >= 0.0 && hits.is_le() && (gain > 0.0 || hits.is_lt());
        (is_better && bounds::check(original, current, &scored).is_ok()).then_some(Patched { scored, rule, fix })
    });
    let mut patched: Vec<_> = patched.collect();
    patched.sort_by(|a, b| b.scored.total().total_cmp(&a.scored.total()));
    patched
}

/// For the dimensions that still fall short after the rounds, and to be made after them.
fn suggestions(result: &Scored) -> Vec<Suggestion> {
    let mut suggestions = Vec::new();
    for dimension in priorities(&result.scorecard).into_iter().map(|item| item.definition) {
        let rules = RULES_BY_DIMENSION.iter().find(|(id, _)| *id == dimension.id).map_or(&[][..], |(_, rules)| rules);
        let lacks_its_section = |finding: &Finding| {
            let mut roles = SECTIONS_BY_DIMENSION.iter().filter(|(id, _)| *id == dimension.id);
            finding.rule.id == "missing-section" && roles.any(|(_, role)| finding.message.contains(role.title()))
        };
        for finding in
            first_findings(result).filter(|finding| rules.contains(&finding.rule.id) || lacks_its_section(finding))
        {
            let fix = first_fix(result, finding).filter(|fix| fix.level == FixLevel::Template);
            suggestions.extend(fix.map(|fix| Suggestion { dimension, rule: finding.rule.id, fix }));
        }
    }
    suggestions
}

/// A round has room for only a few of any rule's, and each trial reads the whole file again.
fn first_findings(scored: &Scored) -> impl Iterator<Item = &Finding> {
    let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
    let findings = scored.state.analysis.findings.iter();
    findings
        .filter(move |finding| *seen.entry(finding.rule.id).and_modify(|count| *count += 1).or_default() < MOST_EDITS)
}

fn first_fix(scored: &Scored, finding: &Finding) -> Option<Fix> {
    scored.state.analysis.fixes(finding).into_iter().next()
}

fn is_complete(fix: &Fix) -> bool {
    fix.level < FixLevel::Template && fix.file_changes.is_empty() && (1..=MOST_EDITS).contains(&fix.edits.len())
}
