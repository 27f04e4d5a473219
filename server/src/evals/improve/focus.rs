//! What each round works on, and when the rounds end.

use super::{Ending, Round, Verdict};
use crate::scoring::scorecards::darwin::PERFORMANCE;
use crate::scoring::scorecards::neutrality::Hit;
use crate::scoring::scorecards::{Class, Definition, Item, Scorecard};

/// Dimensions that tend to move together: darwin's cluster, and skill-optimizer's two.
const CLUSTERS: [&[&str]; 3] = [
    &["darwin.workflow", "darwin.failure-modes", "darwin.checkpoints"],
    &["darwin.specificity", "darwin.architecture"],
    &["darwin.frontmatter", "darwin.blacklist"],
];
/// A related dimension joins a round only at this score or below.
const WEAK: u32 = 7;
/// At this score or below, a dimension counts towards a full rewrite.
const FAILING: u32 = 4;
/// Two rounds in a row that each gain less are a plateau.
const SMALL_GAIN: f64 = 2.0;

#[derive(Clone, Debug)]
pub enum Focus {
    Neutrality,
    /// The one with the most to gain, and then any that are related and weak too.
    Dimensions(Vec<&'static Definition>),
    Rewrite,
}

/// The dimensions that fall short, by the weighted points that they lack.
pub fn priorities(scorecard: &Scorecard) -> Vec<&Item> {
    let mut items: Vec<_> = dimensions(scorecard).filter(|item| item.falls_short()).collect();
    items.sort_by_key(|item| std::cmp::Reverse(item.definition.weight * (10 - item.score().unwrap_or(10))));
    items
}

/// The other weak dimensions of an item's cluster.
pub fn related<'a>(scorecard: &'a Scorecard, item: &Item) -> Vec<&'a Item> {
    let id = item.definition.id;
    let others = CLUSTERS.into_iter().filter(|cluster| cluster.contains(&id)).flatten().filter(|other| **other != id);
    others.filter_map(|other| scorecard.item(other)).filter(|other| is_at_most(other, WEAK)).collect()
}

/// The kind of edit that usually raises a dimension.
pub fn edit_kind(dimension: &Definition) -> &'static str {
    match dimension.id {
        // A subagent's variant, which faults the questions that it cannot ask.
        "darwin.checkpoints" if dimension.class == Class::Deterministic => "replace",
        "darwin.failure-modes" | "darwin.checkpoints" | "darwin.blacklist" => "add",
        "darwin.architecture" => "delete",
        _ => "replace",
    }
}

/// The neutrality scan's real hits in the one file that the loop edits.
pub(super) fn mendable_hits(scorecard: &Scorecard) -> impl Iterator<Item = &Hit> {
    let hits = scorecard.neutrality.iter().flat_map(|scan| &scan.hits);
    hits.filter(|hit| hit.excuse.is_none() && hit.evidence.file != "README.md")
}

pub(super) fn allows_rewrite(scorecard: &Scorecard) -> bool {
    let failing: Vec<_> = dimensions(scorecard).filter(|item| is_at_most(item, FAILING)).collect();
    failing.len() >= 3 || failing.iter().any(|item| item.definition.id == PERFORMANCE)
}

impl Focus {
    /// A real hit of the neutrality scan takes the first round. A cluster that fails is tried again as one dimension,
    /// and a dimension that fails alone is given up.
    pub(super) fn next(scorecard: &Scorecard, rounds: &[Round]) -> Option<Self> {
        if rounds.is_empty() && mendable_hits(scorecard).next().is_some() {
            return Some(Self::Neutrality);
        }
        let given_up = limitations(rounds);
        let is_open = |item: &&Item| !given_up.iter().any(|dimension| dimension.id == item.definition.id);
        let lead = priorities(scorecard).into_iter().find(is_open)?;
        let has_failed = failures(rounds).any(|dimensions| dimensions[0].id == lead.definition.id);
        let others = related(scorecard, lead).into_iter().filter(|item| !has_failed && is_open(item));
        Some(Self::Dimensions([lead].into_iter().chain(others).map(|item| item.definition).collect()))
    }

    pub fn title(&self) -> String {
        match self {
            Self::Neutrality => "Runtime neutrality".to_owned(),
            Self::Dimensions(dimensions) => {
                Vec::from_iter(dimensions.iter().map(|dimension| dimension.title)).join(" + ")
            }
            Self::Rewrite => "Full rewrite".to_owned(),
        }
    }

    pub fn ids(&self) -> Vec<&'static str> {
        match self {
            Self::Neutrality => vec!["neutrality"],
            Self::Dimensions(dimensions) => dimensions.iter().map(|dimension| dimension.id).collect(),
            Self::Rewrite => vec!["rewrite"],
        }
    }
}

/// Why no further round is due, if none is. A round that is not taken gains 0.
pub(super) fn ending(rounds: &[Round], most_rounds: usize) -> Option<Ending> {
    let is_small = |round: &Round| match round.focus {
        _ if !round.verdict.is_taken() => true,
        // Its gain lies outside the score.
        Focus::Neutrality => false,
        _ => round.gain().is_none_or(|gain| gain < SMALL_GAIN),
    };
    match rounds {
        [.., earlier, last] if is_small(earlier) && is_small(last) => Some(Ending::Plateau),
        _ => (rounds.len() >= most_rounds).then_some(Ending::MostRounds),
    }
}

/// The dimensions that failed in a round of their own.
pub(super) fn limitations(rounds: &[Round]) -> Vec<&'static Definition> {
    failures(rounds).filter_map(|dimensions| if let [only] = dimensions { Some(*only) } else { None }).collect()
}

/// A refused edit was never tested, so it says nothing about its dimensions.
fn failures(rounds: &[Round]) -> impl Iterator<Item = &[&'static Definition]> {
    rounds.iter().filter(|round| round.verdict == Verdict::RolledBack).filter_map(|round| match &round.focus {
        Focus::Dimensions(dimensions) => Some(&dimensions[..]),
        _ => None,
    })
}

fn dimensions(scorecard: &Scorecard) -> impl Iterator<Item = &Item> {
    scorecard.items.iter().filter(|item| item.definition.weight > 0)
}

fn is_at_most(item: &Item, limit: u32) -> bool {
    item.score().is_some_and(|score| score <= limit)
}

#[cfg(test)]
mod tests {
    use super::super::scored::Scored;
    use super::*;
    use crate::scoring::scorecards::ScoreSource;
    use crate::testing::fixture;

    fn scorecard(example: &str, scores: [u32; 9]) -> Scorecard {
        let skill = fixture(example);
        let mut scorecard = Scored::new(&skill, skill.text().to_owned()).unwrap().scorecard;
        scorecard
            .items
            .iter_mut()
            .zip(scores)
            .for_each(|(item, score)| item.set(score, ScoreSource::Judge, Vec::new()));
        scorecard
    }

    fn round(focus: Focus, verdict: Verdict, gain: f64) -> Round {
        Round { verdict, new_score: Some(50.0 + gain), ..Round::new(1, focus, 50.0) }
    }

    #[test]
    fn the_largest_weighted_gap_leads_its_cluster_then_goes_alone_then_is_given_up() {
        let scorecard = scorecard("", [10, 6, 5, 8, 10, 10, 10, 10, 3]);
        let mut rounds = Vec::new();
        while let Some(focus) = Focus::next(&scorecard, &rounds) {
            rounds.push(round(focus, Verdict::RolledBack, 0.0));
        }
        let tried = Vec::from_iter(rounds.iter().map(|round| round.focus.ids().join("+").replace("darwin.", "")));
        assert_eq!(tried, ["failure-modes+workflow", "failure-modes", "workflow", "blacklist", "checkpoints"]);
        assert_eq!(limitations(&rounds).len(), 4);
    }

    #[test]
    fn a_neutrality_hit_takes_only_the_first_round() {
        let scorecard = scorecard("Run this in Claude Code.", [10; 9]);
        assert!(matches!(Focus::next(&scorecard, &[]), Some(Focus::Neutrality)));
        assert!(Focus::next(&scorecard, &[round(Focus::Neutrality, Verdict::RolledBack, 0.0)]).is_none());
    }

    #[test]
    fn a_rewrite_needs_poor_performance_or_three_failing_dimensions() {
        assert!(allows_rewrite(&scorecard("", [9, 9, 9, 9, 9, 9, 9, 4, 9])));
        assert!(allows_rewrite(&scorecard("", [4, 4, 9, 9, 9, 9, 9, 9, 4])));
        assert!(!allows_rewrite(&scorecard("", [1, 1, 5, 5, 5, 5, 5, 5, 5])));
    }

    #[test]
    fn two_small_gains_in_a_row_are_a_plateau() {
        let kept = |gain| round(Focus::Rewrite, Verdict::Kept, gain);
        let rejected = || round(Focus::Rewrite, Verdict::RolledBack, 9.0);
        assert_eq!(ending(&[kept(1.9), rejected()], 9), Some(Ending::Plateau));
        assert_eq!(ending(&[kept(2.0), rejected()], 9), None);
        assert_eq!(ending(&[round(Focus::Neutrality, Verdict::Kept, 0.0), rejected()], 9), None);
        assert_eq!(ending(&[rejected(), kept(5.0), rejected()], 3), Some(Ending::MostRounds));
    }
}
