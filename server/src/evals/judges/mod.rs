//! Fills in what a skill's files cannot settle: a panel of judges reads it, and live runs try it.
//!
//! Build a [`Review`], state its [`Review::calls`], and pass it to [`review`].

mod dossier;
mod findings;
mod items;
pub(super) mod live;
mod pair;
mod panel;

use anyhow::Result;

pub(super) use dossier::Dossier;
pub use findings::UNRELATED_JOBS;
pub(super) use items::judge_dossier;
pub use pair::Deltas;
pub(super) use pair::{MOST_PAIR_CALLS, judge_pair};
pub use panel::{Agreement, Ballot, Panel};

use super::claude::Runner;
use super::tasks::{self, Benchmark, Plan};
use crate::scoring::Analysis;
use crate::scoring::scorecards::{Scorecard, ScorecardKind};

/// One skill, and what to ask about it.
pub struct Review {
    /// The judges' rubric findings are added here.
    pub analysis: Analysis,
    /// Nothing for the rubric. Judged and live scores are set here.
    pub scorecard: Option<Scorecard>,
    pub agreement: Option<Agreement>,
    /// Kept even if it measured nothing, so that its runs can be saved.
    pub benchmark: Option<Benchmark>,
    panel: Option<Panel>,
    plan: Option<Plan>,
}

impl Review {
    pub fn new(analysis: Analysis, kind: ScorecardKind, panel: Option<Panel>, plan: Option<Plan>) -> Result<Self> {
        anyhow::ensure!(
            kind != ScorecardKind::Rubric || panel.is_none() || !analysis.skill.is_subagent(),
            "the rubric does not grade a subagent; judge it with --scorecard darwin"
        );
        let plan = plan.map(|plan| live::prepared(plan, kind));
        Ok(Self { scorecard: Scorecard::new(kind, &analysis), analysis, agreement: None, benchmark: None, panel, plan })
    }

    /// The number of `claude` calls, retries and kept answers aside.
    pub fn calls(&self) -> usize {
        let runs = self.plan.as_ref().map_or(0, |plan| plan.calls() + live::calls(self.scorecard.as_ref(), plan));
        self.panel.as_ref().map_or(0, |panel| panel.judges) + runs
    }
}

/// Fails if the judges or the runs settle nothing, so that static scores never pass for judged or live ones.
pub async fn review(runner: &Runner, review: &mut Review) -> Result<()> {
    if let Some(panel) = &review.panel {
        review.agreement = Some(match &mut review.scorecard {
            Some(scorecard) => items::judge(runner, panel, &review.analysis.skill, scorecard).await?,
            None => findings::judge(runner, panel, &mut review.analysis).await?,
        });
    }
    if let Some(plan) = &review.plan {
        // The runner's spending covers the judges and other skills too.
        let benchmark = review.benchmark.insert(Benchmark { spending: None, ..tasks::benchmark(runner, plan).await });
        benchmark.summary()?;
        if let Some(scorecard) = &mut review.scorecard {
            live::fill_in(runner, plan, benchmark, scorecard).await?;
        }
    }
    Ok(())
}
