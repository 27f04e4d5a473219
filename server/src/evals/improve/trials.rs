//! The real runs behind a verdict: trigger probes, held-out tasks and regression evals.
//!
//! Each text is run once, and its results are set against those that are already there.

use std::cmp::Ordering;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::scored::Scored;
use super::{Plan, Regression, TestPrompts};
use crate::evals::claude::Runner;
use crate::evals::judges::live;
use crate::evals::set::Query;
use crate::evals::tasks::{self, Arm, Benchmark, Run, TaskFile, Version, compare_runs, run_candidate};
use crate::evals::trigger::{Evaluation, Subject, check_access, measure};
use crate::scoring::scorecards::ScorecardKind;
use crate::skill::Skill;

pub(super) struct Trials<'a> {
    runner: &'a Runner,
    plan: &'a Plan,
    held_out: TaskFile,
    queries: Vec<Query>,
    /// The held-out tasks with no skill, and with the original.
    without_skill: Vec<Run>,
    original: Vec<Run>,
    /// The original on the regression evals, once an edit has got that far.
    original_regression: Option<Vec<Run>>,
}

/// What is known of one text. Each part is missing until it is needed, or if it could not be measured.
#[derive(Clone, Default)]
pub(super) struct Results {
    pub tasks: Option<TaskResults>,
    triggering: Option<Evaluation>,
}

#[derive(Clone)]
pub(super) struct TaskResults {
    runs: Vec<Run>,
    pub against_no_skill: Contest,
    pub against_previous: Contest,
    /// Checks that the previous text always passed.
    pub lost_checks: Vec<String>,
}

/// Tasks, by their blind comparisons.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contest {
    pub won: usize,
    pub lost: usize,
    pub tied: usize,
}

/// The queries that passed with the previous text, and do not now.
#[derive(Default)]
pub(super) struct Triggering {
    pub failing: Vec<Query>,
    pub unjudged: usize,
}

impl<'a> Trials<'a> {
    pub fn new(runner: &'a Runner, plan: &'a Plan, prompts: &TestPrompts) -> Self {
        let mut queries: Vec<_> = prompts.queries().collect();
        let own = plan.trigger_set.iter().flat_map(|set| &set.queries);
        queries
            .extend(own.filter(|query| !prompts.prompts.iter().any(|held| held.prompt == query.text.trim())).cloned());
        let (without_skill, original) = (Vec::new(), Vec::new());
        Self {
            runner,
            plan,
            held_out: prompts.tasks.clone(),
            queries,
            without_skill,
            original,
            original_regression: None,
        }
    }

    /// Runs the held-out tasks with the original and with no skill, and scores dimension 8. Also returns the caveats.
    pub async fn baseline(&mut self, original: &mut Scored) -> Result<(Results, Vec<String>)> {
        let plan = self.held_out_plan(original.skill())?;
        let benchmark = tasks::benchmark(self.runner, &plan).await;
        self.check_not_stopped()?;
        let runs_of = |arm| Vec::from_iter(benchmark.runs.iter().filter(|run| run.arm == arm).cloned());
        (self.original, self.without_skill) = (runs_of(Arm::Candidate), runs_of(Arm::Baseline));
        let Some(against_no_skill) = Contest::of(&benchmark, &plan) else {
            let cause =
                benchmark.summary().err().map_or("no pair of runs was compared".to_owned(), |cause| cause.to_string());
            return Ok((Results::default(), vec![format!("Measured performance has no score: {cause}.")]));
        };
        live::fill_in(self.runner, &plan, &benchmark, &mut original.scorecard).await?;
        let (runs, against_previous, lost_checks) = (self.original.clone(), Contest::default(), Vec::new());
        let tasks = Some(TaskResults { runs, against_no_skill, against_previous, lost_checks });
        Ok((Results { tasks, triggering: None }, benchmark.caveats))
    }

    /// Nothing if the model is shown the same as before, or was never shown the skill.
    pub async fn triggering(
        &self,
        (old, old_results): (&Skill, &mut Results),
        (new, new_results): (&Skill, &mut Results),
    ) -> Result<Option<Triggering>> {
        if old.text()[..old.source.body.start] == new.text()[..new.source.body.start] {
            new_results.triggering = old_results.triggering.clone();
            return Ok(None);
        }
        let Some(old_subject) = self.subject(old)? else { return Ok(None) };
        let before = match &mut old_results.triggering {
            Some(evaluation) => evaluation,
            none => {
                self.runner.plan(self.plan.settings.probes.models.len());
                check_access(self.runner, &old_subject, &self.queries, &self.plan.settings.probes).await?;
                none.insert(self.probe(&old_subject).await?)
            }
        };
        let Some(new_subject) = self.subject(new)? else {
            let failing = self.queries.iter().filter(|query| query.should_trigger == Some(true)).cloned().collect();
            return Ok(Some(Triggering { failing, unjudged: 0 }));
        };
        let (after, mut triggering) =
            (new_results.triggering.insert(self.probe(&new_subject).await?), Triggering::default());
        for (before, after) in before.queries.iter().zip(&after.queries) {
            let verdicts =
                Vec::from_iter((0..after.cells.len()).map(|model| (before.passes_on(model), after.passes_on(model))));
            if verdicts.contains(&(Some(true), Some(false))) {
                triggering.failing.push(after.query.clone());
            } else if verdicts.iter().any(|verdict| matches!(verdict, (Some(true) | None, None) | (None, Some(false))))
            {
                triggering.unjudged += 1;
            }
        }
        Ok(Some(triggering))
    }

    /// Runs the held-out tasks with the new text, and scores its dimension 8.
    pub async fn tasks(&self, (old, previous): (&Skill, &Results), new: &mut Scored) -> Result<Option<TaskResults>> {
        let Some(previous) = &previous.tasks else { return Ok(None) };
        if runs_alike(old, new.skill()) {
            return Ok(Some(TaskResults {
                against_previous: Contest::default(),
                lost_checks: Vec::new(),
                ..previous.clone()
            }));
        }
        self.runner.stage("Running the held-out tasks");
        let plan = self.held_out_plan(new.skill())?;
        let runs = run_candidate(self.runner, &plan).await;
        let (with_none, with_previous) = tokio::join!(
            compare_runs(self.runner, &plan, [&runs, &self.without_skill]),
            compare_runs(self.runner, &plan, [&runs, &previous.runs]),
        );
        self.check_not_stopped()?;
        let contests = Contest::of(&with_none, &plan).zip(Contest::of(&with_previous, &plan));
        // Otherwise an edit that makes a hard task time out would gain by its absence.
        let is_whole =
            |(against_no_skill, _): &(Contest, _)| against_no_skill.tasks() >= previous.against_no_skill.tasks();
        let Some((against_no_skill, against_previous)) = contests.filter(is_whole) else { return Ok(None) };
        live::fill_in(self.runner, &plan, &with_none, &mut new.scorecard).await?;
        Ok(Some(TaskResults { runs, against_no_skill, against_previous, lost_checks: lost_checks(&with_previous) }))
    }

    /// Fresh runs of the regression evals, or else of the held-out tasks. Nothing if they measured nothing.
    pub async fn regression(&mut self, skill: &Skill) -> Result<Option<Regression>> {
        self.runner.stage("Running the regression evals");
        let (mut plan, original) = match &self.plan.regression {
            None => (self.held_out_plan(skill)?, &self.original),
            Some(file) => {
                if self.original_regression.is_none() {
                    self.original_regression =
                        Some(run_candidate(self.runner, &self.task_plan(&self.plan.skill, file)?).await);
                }
                (self.task_plan(skill, file)?, &*self.original_regression.get_or_insert_default())
            }
        };
        plan.settings.is_blind_judged = false;
        let runs = run_candidate(self.runner, &plan).await;
        let benchmark = compare_runs(self.runner, &plan, [&runs, original]).await;
        self.check_not_stopped()?;
        let [after, before] = Arm::BOTH.map(|arm| {
            let runs = benchmark.paired_tasks().flat_map(|runs| arm.completed(runs));
            runs.fold([0, 0], |[passed, made], run| [passed + run.passed(), made + run.graded().len()])
        });
        let tasks = plan.task_file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok((after[1] > 0).then(|| Regression { tasks, before, after, lost: lost_checks(&benchmark) }))
    }

    fn held_out_plan(&self, skill: &Skill) -> Result<tasks::Plan> {
        Ok(live::prepared(self.task_plan(skill, &self.held_out)?, ScorecardKind::Darwin))
    }

    fn task_plan(&self, skill: &Skill, task_file: &TaskFile) -> Result<tasks::Plan> {
        Ok(tasks::Plan {
            candidate: Version::read(skill, skill.name().to_owned(), task_file)?,
            task_file: task_file.clone(),
            baseline: None,
            settings: self.plan.settings.tasks.clone(),
            other_answers: self.plan.test_files().chain([&*self.held_out.path]).map(Path::to_owned).collect(),
        })
    }

    fn subject(&self, skill: &Skill) -> Result<Option<Subject>> {
        let skill = Arc::new(skill.with_text(skill.text().to_owned())?);
        let subject = if skill.is_subagent() { Subject::of_subagent(skill) } else { Subject::new(skill).ok() };
        Ok(if self.plan.settings.siblings_compete { subject.map(Subject::with_siblings) } else { subject })
    }

    async fn probe(&self, subject: &Subject) -> Result<Evaluation> {
        let (settings, count) = (&self.plan.settings.probes, self.queries.len());
        self.runner.stage("Checking what triggers it");
        self.runner.plan(settings.most_probes(count));
        let mut evaluation = Evaluation::unmeasured(&subject.description, &self.queries, &settings.models);
        measure(self.runner, subject, settings, &mut evaluation, &Vec::from_iter(0..count)).await?;
        Ok(evaluation)
    }

    fn check_not_stopped(&self) -> Result<()> {
        self.runner.stop().map_or(Ok(()), |stop| Err(stop.into()))
    }
}

/// A run loads the skill by name, so the words that trigger it make no difference there.
pub(super) fn runs_alike(old: &Skill, new: &Skill) -> bool {
    let is_same = |key| old.entry(key).map(|entry| &entry.value) == new.entry(key).map(|entry| &entry.value);
    old.text()[old.source.body] == new.text()[new.source.body] && ["tools", "model"].into_iter().all(is_same)
}

/// The checks that the baseline always passed, and that the candidate passes in half of its runs at most. A task that
/// it never finished has lost them all.
fn lost_checks(benchmark: &Benchmark) -> Vec<String> {
    let tallies =
        benchmark.tasks().flat_map(|runs| Run::tallies(runs).into_iter().map(|tally| (&runs[0].task_name, tally)));
    let lost = tallies.filter(|(_, (_, [(passed, made), (passed_before, made_before)]))| {
        *made_before > 0 && passed_before == made_before && 2 * passed <= *made
    });
    lost.map(|(task, (check, _))| format!("{task}: {check}")).collect()
}

impl Contest {
    fn of(benchmark: &Benchmark, plan: &tasks::Plan) -> Option<Self> {
        let outcomes = live::outcomes(benchmark, plan);
        let count = |wanted| outcomes.iter().filter(|outcome| **outcome == wanted).count();
        let [won, lost, tied] = [Ordering::Greater, Ordering::Less, Ordering::Equal].map(count);
        (!outcomes.is_empty()).then_some(Self { won, lost, tied })
    }

    pub fn tasks(self) -> usize {
        self.won + self.lost + self.tied
    }
}

impl std::fmt::Display for Contest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "won {}, lost {} and tied {}", self.won, self.lost, self.tied)
    }
}
