//! Judges' scores for the items of darwin, the criteria and SupaScore.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::dossier::{Dossier, RULES};
use super::panel::remark;
use super::{Agreement, Panel};
use crate::evals::claude::Runner;
use crate::scoring::scorecards::{Class, Effect, Evidence, Item, Outcome, ScoreSource, Scorecard};
use crate::skill::Skill;
use crate::syntax::prose;

/// What the files show of these is certain. A judge may add a side effect or a typo, and cannot excuse a secret.
const ONLY_LOWERED: [&str; 2] = ["gate.security", "criteria.quality"];

const ANSWER: &str = "\
Judge each item by itself, on the substance and not on length or layout. Give each one to three citations: the lines \
that decide it, or for something missing, the line where it is most needed. A score with no valid citation is thrown away.

Answer with one JSON object and nothing else. `effect` is \"credit\" or \"fault\", and `note` is one short sentence:
{\"items\": [{\"id\": \"…\", \"evidence\": [{\"file\": \"…\", \"line\": 12, \"quote\": \"…\", \"effect\": \"fault\", \
\"note\": \"…\"}], \"score\": 7}]}";

pub(super) struct Vote {
    pub score: u32,
    pub evidence: Vec<Evidence>,
}

pub(super) async fn judge(
    runner: &Runner,
    panel: &Panel,
    skill: &Skill,
    scorecard: &mut Scorecard,
) -> Result<Agreement> {
    judge_dossier(runner, panel, skill, Dossier::new(skill), scorecard).await
}

/// The judges are not shown the static scores, which would anchor them.
pub(in crate::evals) async fn judge_dossier(
    runner: &Runner,
    panel: &Panel,
    skill: &Skill,
    dossier: Dossier,
    scorecard: &mut Scorecard,
) -> Result<Agreement> {
    let items: Vec<_> = scorecard.items.iter_mut().filter(|item| is_for_a_judge(item)).collect();
    let prompt = format!(
        "You are judging {}: instructions that an AI agent loads to do a task.\n\n{RULES}\n\n{}\nThe items:\n{}\n{ANSWER}\n",
        subject(skill),
        dossier.block(),
        items.iter().map(|item| question(item)).collect::<String>(),
    );
    let answers = panel.ask(runner, &prompt, "items").await?;
    let mut agreement = panel.agreement(answers.len());
    for item in items {
        let read = |answer: &Vec<Value>| vote(answer, item, &dossier, &mut agreement.discarded_evidence);
        let votes: Vec<_> = answers.iter().map(read).collect();
        let scores = votes.iter().map(|vote| vote.as_ref().map(|vote| vote.score)).collect();
        let mut ballot = panel.ballot(item.definition.id, item.definition.title.to_owned(), item.is_check(), scores);
        ballot.static_score = item.score();
        if let Some(score) = ballot.result {
            let votes = votes.into_iter().flatten().filter(|vote| vote.score == score);
            apply(item, score, votes.flat_map(|vote| vote.evidence).collect());
            ballot.result = item.score();
        }
        agreement.ballots.push(ballot);
    }
    let has_result = agreement.ballots.iter().any(|ballot| ballot.result.is_some());
    ensure!(has_result, "the judges cited no real lines, so none of their scores counts. Ask again with --no-cache");
    Ok(Agreement { unshown_files: dossier.unshown, ..agreement })
}

pub(super) fn subject(skill: &Skill) -> &'static str {
    if skill.is_subagent() { "a subagent's definition" } else { "an Agent Skill" }
}

pub(super) fn question(item: &Item) -> String {
    let scale = if item.is_check() { "1 for yes, 0 for no" } else { "1 to 10" };
    format!("- {} ({scale}): {}\n", item.definition.id, item.definition.question)
}

pub(super) fn is_for_a_judge(item: &Item) -> bool {
    match (&item.outcome, item.definition.class) {
        (Outcome::NotApplicable(_), _) | (_, Class::Live) => false,
        (Outcome::Unmeasured(_), _) | (_, Class::Proxy | Class::Judged) => true,
        (Outcome::Measured(_), Class::Deterministic) => ONLY_LOWERED.contains(&item.definition.id),
    }
}

pub(super) fn vote(answer: &[Value], item: &Item, dossier: &Dossier, discarded: &mut usize) -> Option<Vote> {
    let entry = answer.iter().find(|entry| entry["id"] == item.definition.id)?;
    let (range, enough) = if item.is_check() { (0.0..=1.0, 1) } else { (1.0..=10.0, 7) };
    let score = entry["score"].as_f64().or(entry["score"].as_bool().filter(|_| item.is_check()).map(f64::from));
    let score = score.filter(|score| range.contains(score))?.round() as u32;
    let cited = entry["evidence"].as_array()?;
    let real = cited.iter().filter_map(|cited| {
        let citation = dossier.locate(cited)?;
        let is_credit = cited["effect"].as_str().map_or(score >= enough, |effect| effect == "credit");
        Some(Evidence {
            effect: if is_credit { Effect::Credit } else { Effect::Fault },
            note: remark(&cited["note"]),
            file: citation.file.to_owned(),
            line: Some(citation.line),
            end_line: Some(citation.line + citation.quote.matches('\n').count()),
            quote: prose::excerpt(citation.quote),
        })
    });
    let evidence: Vec<_> = real.collect();
    *discarded += cited.len() - evidence.len();
    (!evidence.is_empty()).then_some(Vote { score, evidence })
}

fn apply(item: &mut Item, score: u32, mut evidence: Vec<Evidence>) {
    let mut seen = rustc_hash::FxHashSet::default();
    evidence.retain(|evidence| seen.insert((evidence.file.clone(), evidence.line, evidence.effect)));
    if ONLY_LOWERED.contains(&item.definition.id) {
        if item.score().is_some_and(|found| found <= score) {
            return;
        }
        evidence.extend(item.evidence().iter().filter(|evidence| evidence.effect == Effect::Fault).cloned());
    }
    item.set(score, ScoreSource::Judge, evidence);
}
