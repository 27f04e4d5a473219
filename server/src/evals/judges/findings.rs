//! The three faults of the letter-grade rubric that only a reader can find. They are findings of one report alone.

use std::collections::BTreeMap;

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use super::dossier::{Dossier, RULES};
use super::panel::remark;
use super::{Agreement, Panel};
use crate::evals::claude::Runner;
use crate::rules::{self, Basis, Category, Check, Finding, Fix, FixLevel, Impact, Rule, Scope};
use crate::scoring::Analysis;
use crate::skill::Skill;
use crate::syntax::{Edit, Span, prose};

const LEAST_USES: usize = 3;

const QUESTION: &str = "\
Look for three faults, and nothing else. Most skills have none, and a false alarm is worse than a miss.

- unrelated-jobs: the skill does jobs so unrelated that nobody would want them together. Steps of one workflow, or \
several operations on one kind of thing, are related. Cite the line where the odd job begins. At most once.
- explained-basics: a sentence of the body explains what any programmer knows, and holds no instruction. Cite each one.
- mixed-terms: the body uses two words for one and the same thing, three times or more each. Give both as `words`, \
and cite a use of either.

Answer with one JSON object and nothing else. `note` is one short sentence:
{\"findings\": [{\"kind\": \"…\", \"line\": 12, \"quote\": \"…\", \"note\": \"…\", \"words\": [\"…\", \"…\"]}]}";

/// Not in the rule table, since no file settles it.
pub static UNRELATED_JOBS: Rule = Rule {
    id: "unrelated-jobs",
    summary: "One skill does unrelated jobs.",
    reason: "Each use loads the other job's text too. It costs 20 points of anti-pattern avoidance. Only `rate --judge` finds it.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "description: Converts recipe units, and runs the monthly payroll.",
    good: "description: Converts recipe units, and scales a batch.",
    check: Check::Skill(|_, _| {}),
};

/// What two judges must both say to have found the same thing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    UnrelatedJobs,
    /// The start of the sentence.
    ExplainedBasics(usize),
    /// The rarer word, then the commoner.
    MixedTerms(String, String),
}

struct Support {
    span: Span,
    note: String,
    votes: Vec<Option<u32>>,
}

/// Adds each fault that most of the panel found, unless a rule has found it already.
pub(super) async fn judge(runner: &Runner, panel: &Panel, analysis: &mut Analysis) -> Result<Agreement> {
    let (skill, dossier) = (&analysis.skill, Dossier::of_main_file(&analysis.skill));
    let prompt = format!(
        "You are judging an Agent Skill: instructions that an AI agent loads to do a task.\n\n{RULES}\n\n{}\n{QUESTION}\n",
        dossier.block(),
    );
    let answers = panel.ask(runner, &prompt, "findings").await?;
    let (mut agreement, mut claims) = (panel.agreement(answers.len()), BTreeMap::new());
    for (seat, entry) in
        answers.iter().enumerate().flat_map(|(seat, entries)| entries.iter().map(move |entry| (seat, entry)))
    {
        let Some((claim, span)) = dossier.locate(entry).and_then(|citation| claim(skill, entry, citation.span)) else {
            agreement.discarded_evidence += 1;
            continue;
        };
        let first = || Support { span, note: remark(&entry["note"]), votes: vec![Some(0); answers.len()] };
        claims.entry(claim).or_insert_with(first).votes[seat] = Some(1);
    }
    for (claim, Support { span, note, votes }) in claims {
        let count = votes.iter().filter(|vote| **vote == Some(1)).count();
        let mut finding = finding(skill, &claim, span, &note);
        let line = skill.source.position(span.start).line;
        let mut ballot = panel.ballot(finding.rule.id, format!("Line {line}: {}", finding.message), true, votes);
        let is_same =
            |known: &Finding| std::ptr::eq(known.rule, finding.rule) && is_found_by(skill, &claim, span, known);
        let is_known = analysis.all_findings().any(is_same);
        (ballot.static_score, ballot.result) =
            (Some(is_known.into()), Some((is_known || panel.is_majority(count)).into()));
        agreement.ballots.push(ballot);
        if !is_known && panel.is_majority(count) {
            finding.message.push_str(&format!(" ({count} of {} judges)", panel.judges));
            analysis.findings.push(finding);
        }
    }
    analysis.findings.sort_by_key(|finding| finding.span.start);
    Ok(agreement)
}

/// Nothing unless the file bears out as much of the claim as a file can.
fn claim(skill: &Skill, entry: &Value, cited: Span) -> Option<(Claim, Span)> {
    skill.text().get(cited.range())?;
    match entry["kind"].as_str()? {
        "unrelated-jobs" => Some((Claim::UnrelatedJobs, cited)),
        "explained-basics" if cited.start >= skill.source.body.start && skill.is_prose(cited.end - 1) => {
            // The middle, because a quote may begin with a list marker.
            let sentence = skill.sentence_at(skill.text().floor_char_boundary(cited.start.midpoint(cited.end)));
            Some((Claim::ExplainedBasics(sentence.start), sentence))
        }
        "mixed-terms" => {
            let word = |index: usize| Some(entry["words"][index].as_str()?.trim().to_lowercase());
            let mut words = [word(0)?, word(1)?].map(|word| (uses(skill, &word), word));
            words.sort_by_cached_key(|(uses, word)| (uses.len(), word.clone()));
            let [(rare_uses, rare), (_, common)] = words;
            let is_borne_out = rare_uses.len() >= LEAST_USES && !rare.contains(&common) && !common.contains(&rare);
            is_borne_out.then(|| (Claim::MixedTerms(rare, common), rare_uses[0]))
        }
        _ => None,
    }
}

/// A word or its plural in the body's prose, and not as part of a name or path.
fn uses(skill: &Skill, word: &str) -> Vec<Span> {
    let (text, body) = (skill.text(), skill.source.body);
    let pattern = Regex::new(&format!("(?i){}(?:e?s)?", regex::escape(word))).ok().filter(|_| !word.is_empty());
    let spans = pattern.iter().flat_map(|pattern| pattern.find_iter(&text[body]));
    let is_joined =
        |span: &Span| text[..span.start].ends_with(['-', '_', '/']) || text[span.end..].starts_with(['-', '_', '/']);
    (spans.map(|found| Span::from(found.range()).shifted(body.start)))
        .filter(|span| prose::is_whole_word(text, *span) && !is_joined(span) && skill.is_prose(span.start))
        .collect()
}

fn is_found_by(skill: &Skill, claim: &Claim, span: Span, known: &Finding) -> bool {
    match claim {
        Claim::MixedTerms(rare, common) => [rare, common].iter().any(|word| uses(skill, word).contains(&known.span)),
        _ => known.span.start < span.end && span.start < known.span.end,
    }
}

fn finding(skill: &Skill, claim: &Claim, span: Span, note: &str) -> Finding {
    let rule = |id| rules::RULES.iter().copied().find(|rule| rule.id == id).expect("a rule in the table");
    let (rule, message, fix) = match claim {
        Claim::UnrelatedJobs => {
            let line = skill.source.line_at(span.start.max(skill.source.body.start)).span.start;
            let edit = skill.source.insert_block(line, "[TODO: move this job to a skill of its own]");
            let message = format!("The skill does unrelated jobs{}{note}", if note.is_empty() { "" } else { ": " });
            (&UNRELATED_JOBS, message, Fix::template("Split the skill here", [edit]))
        }
        Claim::ExplainedBasics(_) => {
            let spaces = skill.text()[span.end..].bytes().take_while(|byte| *byte == b' ').count();
            let fix = Fix::rewrite("Delete the sentence", [Edit::delete(Span::new(span.start, span.end + spaces))]);
            (rule("explained-basics"), "The sentence explains what the model already knows".to_owned(), fix)
        }
        Claim::MixedTerms(rare, common) => {
            let edits = uses(skill, rare).into_iter().map(|used| {
                let written = &skill.text()[used];
                let word = if written.len() > rare.len() { plural(common) } else { common.clone() };
                Edit::replace(
                    used,
                    if written.starts_with(char::is_uppercase) { prose::capitalised(&word) } else { word },
                )
            });
            let message = format!("The skill says both “{rare}” and “{common}” for one thing");
            (rule("mixed-terms"), message, Fix::rewrite(format!("Say “{common}” throughout"), edits))
        }
    };
    let (category, points) =
        if *claim == Claim::UnrelatedJobs { (Category::AntiPatterns, 20) } else { (Category::Conciseness, 10) };
    let mut finding = Finding::new(rule, span, message);
    finding.deduct(category, points).fix(move |_| fix.clone());
    finding
}

fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|ending| word.ends_with(ending)) => format!("{word}es"),
        _ => format!("{word}s"),
    }
}
