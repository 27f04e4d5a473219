use std::time::Duration;

use super::{InvalidSplit, Split};
use crate::evals::drafts::Writer;
use crate::evals::set::Query;
use crate::evals::trigger::ProbeSettings;

pub const MAX_ITERATIONS: usize = 50;

/// A run that is ready to start, and can say what it may cost.
#[derive(Clone, Debug)]
pub struct Plan {
    pub queries: Vec<Query>,
    pub split: Split,
    pub settings: OptimizerSettings,
}

#[derive(Clone, Debug)]
pub struct OptimizerSettings {
    pub probes: ProbeSettings,
    pub improver_model: String,
    pub improver_effort: Option<String>,
    pub iterations: usize,
    pub holdout: f64,
    pub seed: i64,
    /// Mean accuracies this close are a tie.
    pub epsilon: f64,
    pub max_characters: usize,
}

impl Default for OptimizerSettings {
    fn default() -> Self {
        let Writer { model, effort, max_characters, .. } = Writer::default();
        Self {
            probes: ProbeSettings::default(),
            improver_model: model,
            improver_effort: effort,
            iterations: 5,
            holdout: 0.4,
            seed: 42,
            epsilon: 0.05,
            max_characters,
        }
    }
}

impl Plan {
    pub fn new(queries: Vec<Query>, settings: OptimizerSettings) -> Result<Self, InvalidSplit> {
        Ok(Self { split: Split::new(&queries, settings.holdout, settings.seed)?, queries, settings })
    }

    /// The probes of an exhaustive run.
    pub fn most_probes(&self) -> usize {
        self.settings.probes.most_probes(self.queries.len()) * (self.settings.iterations + 1)
    }

    /// Probes, rewrites and one control for each model. Retries are extra.
    pub fn most_calls(&self) -> usize {
        self.most_probes() + self.settings.iterations + self.settings.probes.models.len()
    }

    pub(super) fn writer(&self) -> Writer {
        Writer {
            model: self.settings.improver_model.clone(),
            effort: self.settings.improver_effort.clone(),
            timeout: self.settings.probes.timeout.saturating_mul(4).max(Duration::from_secs(300)),
            max_characters: self.settings.max_characters,
        }
    }
}
