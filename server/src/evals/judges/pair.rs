//! Judges score two versions of a skill side by side, without being told which is the newer.
//!
//! Totals vary by several points between judges, so only the difference that one judge sees is used.

use futures::future::join_all;
use serde::Serialize;
use serde_json::Value;

use super::Panel;
use super::dossier::{Dossier, RULES};
use super::items::{is_for_a_judge, question, subject, vote};
use crate::evals::claude::{Failure, Runner, Stop};
use crate::scoring::scorecards::darwin::Total;
use crate::scoring::scorecards::{Class, Item, ScoreSource, Scorecard, rounded};
use crate::skill::Skill;

pub(in crate::evals) const MOST_PAIR_CALLS: usize = 3;

const ANSWER: &str = "\
Score each item for each version, on the substance. Length and order count for nothing, and padding is a fault. Where \
the versions do not differ on an item, give both the same score. Give each score one citation from its own version: the \
line that decides it, or for something missing, the line where it is most needed. A score with no valid citation is \
thrown away.

Answer with one JSON object and nothing else. `effect` is \"credit\" or \"fault\", and `note` is one short sentence:
{\"items\": [{\"id\": \"…\", \"version\": \"A\", \"evidence\": [{\"file\": \"…\", \"line\": 12, \"quote\": \"…\", \
\"effect\": \"fault\", \"note\": \"…\"}], \"score\": 7}]}";

/// By how much each judge found the total to move. One who gave no usable answer is left out.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Deltas(pub Vec<f64>);

impl Deltas {
    /// Whether two judges found the same sign.
    pub fn are_agreed(&self) -> bool {
        let sign = |delta: &f64| delta.partial_cmp(&0.0);
        self.0.iter().enumerate().any(|(index, delta)| self.0[..index].iter().any(|other| sign(other) == sign(delta)))
    }
}

/// Each version with its scorecard: the old one's as it stands, and the new one's static. Returns the new one's by
/// the median judge, or between two by the harsher. A third judge is asked unless the first two agree.
pub(in crate::evals) async fn judge_pair(
    runner: &Runner,
    panel: &Panel,
    [(old, old_scorecard), (new, new_scorecard)]: [(&Skill, &Scorecard); 2],
    tests: &[String],
) -> Result<(Scorecard, Deltas), Stop> {
    runner.stage("Asking the judges");
    let dossiers = [old, new].map(|skill| Dossier::without(skill, tests));
    let unjudged = carried_over(old_scorecard, new_scorecard);
    let questions: String = unjudged.items.iter().filter(|item| is_asked(item)).map(question).collect();
    let ask = async |seat: usize| {
        // Judges favour one position, so neighbours see opposite orders. The lengths decide who sees which.
        let first = (seat + old.text().len() + new.text().len()) % 2;
        let prompt = format!(
            "You are judging two versions, A and B, of {}: instructions that an AI agent loads to do a task. You are \
             not told how either was made; do not guess. Both have the same bundled files.\n\n{RULES}\n\n{}\n{}\n{}\n\
             The items:\n{questions}\n{ANSWER}\n",
            subject(old),
            dossiers[first].main_block("version-A"),
            dossiers[1 - first].main_block("version-B"),
            dossiers[0].bundled_block(),
        );
        let labels = if first == 0 { ["A", "B"] } else { ["B", "A"] };
        let cause = match panel.ask_one(runner, &prompt, "items", seat).await {
            Ok(answer) => match moved(&unjudged, &answer, labels, &dossiers) {
                Some(scorecard) => return Ok(Some(scorecard)),
                None => "most of its scores cite no real line".to_owned(),
            },
            Err(Failure::Fault(fault)) => fault.to_string(),
            Err(Failure::Stop(stop)) => return Err(runner.stop().unwrap_or(stop)),
        };
        runner.notice(format!("a judge's answer does not count: {cause}"));
        Ok(None)
    };
    let delta =
        |scorecard: &Scorecard| rounded(Total::of(&scorecard.items).score - Total::of(&old_scorecard.items).score, 1);
    let (mut scorecards, mut deltas) = (Vec::new(), Deltas::default());
    for seats in [0..2, 2..MOST_PAIR_CALLS] {
        if !deltas.are_agreed() {
            runner.plan(seats.len());
            for answer in join_all(seats.map(&ask)).await {
                scorecards.extend(answer?);
            }
            deltas = Deltas(scorecards.iter().map(delta).collect());
        }
    }
    scorecards.sort_by(|a, b| delta(a).total_cmp(&delta(b)));
    let median = scorecards.len().saturating_sub(1) / 2;
    Ok((scorecards.into_iter().nth(median).unwrap_or(unjudged), deltas))
}

/// The new scorecard in which only what the files settle has moved. Both measure the same items, so their totals
/// can be compared.
fn carried_over(old: &Scorecard, new: &Scorecard) -> Scorecard {
    let mut scorecard = new.clone();
    for (item, old) in scorecard.items.iter_mut().zip(&old.items) {
        let is_settled = |item: &Item| {
            item.definition.class == Class::Deterministic
                && item.measure().is_some_and(|measure| measure.source == ScoreSource::Static)
        };
        match old.measure() {
            _ if is_settled(old) && is_settled(item) => {}
            // The old evidence would name the wrong lines.
            Some(measure) => item.set(measure.score, measure.source, item.evidence().to_vec()),
            None => item.outcome = old.outcome.clone(),
        }
    }
    scorecard
}

fn is_asked(item: &Item) -> bool {
    let is_judged = |source| source == ScoreSource::Judge || is_for_a_judge(item);
    item.definition.weight > 0 && item.measure().is_some_and(|measure| is_judged(measure.source))
}

/// Moves each score by the difference that one judge saw. `labels` and `dossiers` are the old version's, then the new's.
fn moved(unjudged: &Scorecard, answer: &[Value], labels: [&str; 2], dossiers: &[Dossier; 2]) -> Option<Scorecard> {
    let entries = labels.map(|label| Vec::from_iter(answer.iter().filter(|entry| entry["version"] == label).cloned()));
    let (mut scorecard, mut asked, mut counted) = (unjudged.clone(), 0, 0);
    for item in scorecard.items.iter_mut().filter(|item| is_asked(item)) {
        asked += 1;
        if let [Some(old), Some(new)] = [0, 1].map(|side| vote(&entries[side], item, &dossiers[side], &mut 0)) {
            counted += 1;
            item.set((item.score()? + new.score).saturating_sub(old.score), ScoreSource::Judge, new.evidence);
        }
    }
    (2 * counted > asked).then_some(scorecard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judges_agree_when_two_find_the_same_sign() {
        for (deltas, are_agreed) in [
            (&[0.6, 9.0][..], true),
            (&[0.0, 0.0], true),
            (&[1.0, -1.0, -4.0], true),
            (&[1.0, 0.0], false),
            (&[1.0, 0.0, -1.0], false),
            (&[1.0], false),
        ] {
            assert_eq!(Deltas(deltas.to_vec()).are_agreed(), are_agreed, "{deltas:?}");
        }
    }
}
