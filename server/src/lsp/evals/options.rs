//! The optional second argument of the commands.

use std::num::{NonZeroU8, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::evals::claude::Limits;
use crate::evals::judges::Panel;
use crate::evals::optimizer::{MAX_ITERATIONS, OptimizerSettings};
use crate::evals::tasks::{self, Access, Shell};
use crate::evals::trigger::ProbeSettings;
use crate::scoring::scorecards::ScorecardKind;

/// An unknown key is refused, because a misspelt cap would cost money.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "an object")]
pub(in crate::lsp) struct Options {
    pub query: Option<String>,
    pub live: bool,
    pub siblings: bool,
    scorecard: Option<ScorecardKind>,
    pub judge: bool,
    /// The earlier version, as a git revision or as a folder or archive.
    pub rev: Option<String>,
    pub path: Option<PathBuf>,
    pub against_standard: bool,
    blind: bool,
    allow_bash: bool,
    allow_network: bool,
    models: Vec<String>,
    repeats: Option<NonZeroU8>,
    iterations: Option<usize>,
    max_calls: Option<NonZeroUsize>,
    no_cache: bool,
}

impl Options {
    pub fn parse(argument: Value) -> Result<Self> {
        let options = serde_json::from_value::<Option<Self>>(argument)?.unwrap_or_default();
        ensure!(options.query.as_ref().is_none_or(|query| !query.trim().is_empty()), "`query` is empty");
        ensure!(options.iterations <= Some(MAX_ITERATIONS), "`iterations` must be at most {MAX_ITERATIONS}");
        let earlier = [options.rev.is_some(), options.path.is_some(), options.against_standard];
        ensure!(
            earlier.iter().filter(|is_given| **is_given).count() <= 1,
            "give only one of `rev`, `path` and `againstStandard`"
        );
        ensure!(options.path.as_ref().is_none_or(|path| path.is_absolute()), "`path` must be absolute");
        for (index, model) in options.models.iter().enumerate() {
            ensure!(model.starts_with(char::is_alphanumeric), "`{model}` is not a model name");
            ensure!(!options.models[..index].contains(model), "`models` names `{model}` twice");
        }
        Ok(options)
    }

    pub fn scorecard(&self) -> ScorecardKind {
        self.scorecard.unwrap_or(ScorecardKind::Rubric)
    }

    pub fn panel(&self) -> Option<Panel> {
        let tasks::Settings { model, timeout, .. } = self.tasks();
        self.judge.then_some(Panel { model, judges: Panel::USUAL_JUDGES, timeout })
    }

    pub fn limits(&self) -> Limits {
        Limits { max_calls: self.max_calls.map(NonZeroUsize::get), ignore_kept: self.no_cache, ..Limits::default() }
    }

    pub fn probes(&self) -> ProbeSettings {
        let usual = ProbeSettings::default();
        ProbeSettings {
            models: if self.models.is_empty() { usual.models } else { self.models.clone() },
            repeats: self.repeats.map_or(usual.repeats, |repeats| repeats.get().into()),
            ..usual
        }
    }

    pub fn tasks(&self) -> tasks::Settings {
        let usual = tasks::Settings::default();
        tasks::Settings {
            model: self.models.first().cloned().unwrap_or(usual.model),
            runs: self.repeats.map_or(usual.runs, |repeats| repeats.get().into()),
            access: Access {
                shell: if self.allow_bash { Shell::Sandboxed } else { Shell::None },
                has_network: self.allow_network,
            },
            is_blind_judged: self.blind,
            ..usual
        }
    }

    pub fn optimizer(&self) -> OptimizerSettings {
        let usual = OptimizerSettings::default();
        OptimizerSettings { probes: self.probes(), iterations: self.iterations.unwrap_or(usual.iterations), ..usual }
    }
}
