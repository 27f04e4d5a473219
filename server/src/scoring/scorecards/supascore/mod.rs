//! SupaScore: six dimensions of four checks each, a tier and a publish gate.

mod checks;

use serde::Serialize;

use super::{Item, Signals, rounded};

const PUBLISH_SCORE: f64 = 80.0;
const PUBLISH_GROUP: &str = "Publish gate";

pub(super) fn items(signals: &Signals) -> Vec<Item> {
    checks::CHECKS.iter().map(|definition| Item::new(definition, signals)).collect()
}

#[derive(Clone, Debug, Serialize)]
pub struct Total {
    /// Ten times the weighted mean of the dimensions that have a measured check.
    pub score: Option<f64>,
    pub tier: Option<Tier>,
    /// Whether any check is unmeasured.
    pub estimate: bool,
    pub dimensions: Vec<Dimension>,
    pub publish: Publish,
    /// What stands in the way of publishing.
    pub blockers: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Dimension {
    pub title: &'static str,
    pub weight: u32,
    /// Out of 10, scaled over the measured checks.
    pub score: Option<f64>,
    pub passed: usize,
    pub measured: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Tier {
    Diamond,
    Platinum,
    Gold,
    Silver,
    Bronze,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Publish {
    Pass,
    /// An estimate can do no better.
    Provisional,
    Fail,
}

impl Total {
    pub fn of(items: &[Item]) -> Self {
        let groups = items.chunk_by(|a, b| a.definition.group == b.definition.group);
        let dimensions: Vec<_> =
            groups.filter(|checks| checks[0].definition.group != PUBLISH_GROUP).map(Dimension::of).collect();
        let measured = || dimensions.iter().filter(|dimension| dimension.measured > 0);
        let weight: u32 = measured().map(|dimension| dimension.weight).sum();
        let points: f64 = measured().map(|one| f64::from(one.weight) * one.passed as f64 / one.measured as f64).sum();
        let score = (weight > 0).then(|| rounded(100.0 * points / f64::from(weight), 2));
        let failed = items.iter().filter(|item| item.definition.group == PUBLISH_GROUP && item.falls_short());
        let low = score.is_none_or(|score| score < PUBLISH_SCORE).then(|| "a score of 80".to_owned());
        let blockers: Vec<_> = low.into_iter().chain(failed.map(|item| item.definition.title.to_lowercase())).collect();
        let estimate = items.iter().any(Item::is_unmeasured);
        let publish = match (blockers.is_empty(), estimate) {
            (false, _) => Publish::Fail,
            (true, true) => Publish::Provisional,
            (true, false) => Publish::Pass,
        };
        Self { score, tier: score.map(Tier::of), estimate, dimensions, publish, blockers }
    }
}

impl Dimension {
    fn of(checks: &[Item]) -> Self {
        let measured = checks.iter().filter_map(Item::score).count();
        let passed = checks.iter().filter(|check| check.score() == Some(1)).count();
        let score = (measured > 0).then(|| rounded(10.0 * passed as f64 / measured as f64, 2));
        Self { title: checks[0].definition.group, weight: checks[0].definition.weight, score, passed, measured }
    }
}

impl Tier {
    pub fn of(score: f64) -> Self {
        let floors = [(95.0, Self::Diamond), (85.0, Self::Platinum), (70.0, Self::Gold), (60.0, Self::Silver)];
        floors.into_iter().find(|(floor, _)| score >= *floor).map_or(Self::Bronze, |(_, tier)| tier)
    }
}
