use std::time::Duration;

use futures::future::join_all;
use rustc_hash::FxHashMap;

use super::probe::Prober;
use super::{Cell, Evaluation, Subject, Tally, check_access};
use crate::evals::claude::{Runner, Stop};
use crate::evals::set::Query;

#[derive(Clone, Debug)]
pub struct ProbeSettings {
    pub models: Vec<String>,
    pub repeats: usize,
    /// The trigger rate that counts as triggered.
    pub threshold: f64,
    pub timeout: Duration,
    pub disabled_plugins: Vec<String>,
    /// Make every planned call, even those that cannot change the answer.
    pub is_exhaustive: bool,
}

impl Default for ProbeSettings {
    fn default() -> Self {
        Self {
            models: vec!["sonnet".to_owned()],
            repeats: 3,
            threshold: 0.5,
            timeout: Duration::from_secs(90),
            disabled_plugins: Vec::new(),
            is_exhaustive: false,
        }
    }
}

impl ProbeSettings {
    /// The most calls that [`evaluate`] makes, retries aside.
    pub fn most_calls(&self, queries: usize) -> usize {
        self.most_probes(queries) + self.models.len()
    }

    pub fn most_probes(&self, queries: usize) -> usize {
        queries * self.models.len() * self.repeats
    }
}

/// A whole live eval. If it is cancelled or meets a cap, it returns what it has, and [`Runner::stop`] says why.
pub async fn evaluate(
    runner: &Runner,
    subject: &Subject,
    queries: &[Query],
    settings: &ProbeSettings,
) -> Result<Evaluation, Stop> {
    runner.plan(settings.most_calls(queries.len()));
    let mut evaluation = Evaluation::unmeasured(&subject.description, queries, &settings.models);
    let mut result = check_access(runner, subject, queries, settings).await;
    if result.is_ok() {
        runner.stage("Running the queries");
        result = measure(runner, subject, settings, &mut evaluation, &Vec::from_iter(0..queries.len())).await;
    }
    match result {
        Err(stop) if !stop.is_requested() => Err(stop),
        _ => Ok(evaluation),
    }
}

/// Fills in the chosen queries of an evaluation. After a stop, it holds the runs that were finished.
pub async fn measure(
    runner: &Runner,
    subject: &Subject,
    settings: &ProbeSettings,
    evaluation: &mut Evaluation,
    indices: &[usize],
) -> Result<(), Stop> {
    let probers: Vec<_> = settings.models.iter().map(|model| Prober::new(runner, subject, settings, model)).collect();
    let mut is_chosen = vec![false; evaluation.queries.len()];
    indices.iter().for_each(|&index| is_chosen[index] = true);
    let mut copies_seen: FxHashMap<&str, usize> = FxHashMap::default();
    let mut work = Vec::new();
    for result in &mut evaluation.queries {
        let text = result.query.text.as_str();
        let copy = *copies_seen.entry(text).and_modify(|seen| *seen += 1).or_default();
        for (cell, prober) in result.cells.iter_mut().zip(&probers).filter(|_| is_chosen[result.index]) {
            work.push(settle(runner, prober, settings, (text, copy), cell));
        }
    }
    // Not `try_join_all`: at a cap, the calls under way are paid for, and must finish to be kept.
    let result = join_all(work).await.into_iter().collect::<Result<(), _>>();
    result.map_err(|stop| runner.stop().unwrap_or(stop))
}

async fn settle(
    runner: &Runner,
    prober: &Prober<'_>,
    settings: &ProbeSettings,
    (query, copy): (&str, usize),
    cell: &mut Cell,
) -> Result<(), Stop> {
    loop {
        let (made, tally) = (cell.outcomes.len(), Tally::of(&cell.outcomes));
        let needed = match settings.is_exhaustive {
            true => settings.repeats - made,
            false => tally.runs_to_settle(settings.repeats, settings.threshold),
        };
        if needed == 0 {
            (cell.is_measured, cell.is_triggered) = (true, tally.is_triggered(settings.threshold));
            runner.advance(settings.repeats - made);
            return Ok(());
        }
        let results = join_all((made..made + needed).map(|run| prober.recall_or_probe(query, (copy, run)))).await;
        cell.outcomes.extend(results.iter().flatten().cloned());
        runner.advance(cell.outcomes.len() - made);
        results.into_iter().try_for_each(|result| result.map(drop))?;
    }
}
