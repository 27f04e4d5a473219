use std::path::PathBuf;
use std::time::Duration;

use futures::{StreamExt, stream};

use super::execution::execute;
use super::{
    Access, Arm, Benchmark, Comparison, Execution, Metadata, Run, Shell, Task, TaskFile, Version, blind, grading,
};
use crate::evals::claude::{Failure, Question, Runner};

#[derive(Clone, Debug)]
pub struct Plan {
    pub task_file: TaskFile,
    pub candidate: Version,
    /// An older version, or nothing to run without a skill.
    pub baseline: Option<Version>,
    pub settings: Settings,
    /// More places that may hold answers, such as earlier results outside the usual workspace. Absolute.
    pub other_answers: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub model: String,
    pub grader_model: String,
    /// For each task and configuration.
    pub runs: usize,
    pub max_turns: usize,
    pub timeout: Duration,
    pub access: Access,
    pub is_blind_judged: bool,
}

/// Runs the plan. If the runner stops, the result has the runs so far and the reason. [`Benchmark::summary`] tells
/// whether they measure anything.
pub async fn benchmark(runner: &Runner, plan: &Plan) -> Benchmark {
    runner.plan(plan.calls());
    runner.stage(format!("Running the tasks of {}", plan.candidate.name));
    let started = jiff::Timestamp::now();
    // Only a few pairs are under way, so that a cap leaves graded pairs.
    let pairs = stream::iter(plan.slots()).map(|(index, number)| pair(runner, plan, index, number));
    let pairs: Vec<_> = pairs.buffer_unordered(runner.workers().div_ceil(2)).collect().await;
    let (runs, comparisons): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    record(runner, plan, started, runs.into_iter().flatten().collect(), comparisons)
}

/// Only the candidate's half of the plan, to be set against earlier runs by [`compare_runs`].
pub(in crate::evals) async fn run_candidate(runner: &Runner, plan: &Plan) -> Vec<Run> {
    runner.plan(plan.candidate_calls());
    let start = |(index, number): (usize, _)| run(runner, plan, &plan.task_file.tasks[index], Arm::Candidate, number);
    stream::iter(plan.slots()).map(start).buffered(runner.workers()).collect().await
}

/// A benchmark from runs that are already made: the candidate's, then the baseline's.
pub(in crate::evals) async fn compare_runs(runner: &Runner, plan: &Plan, sides: [&[Run]; 2]) -> Benchmark {
    runner.plan(plan.comparison_calls());
    let started = jiff::Timestamp::now();
    let compare = async |(index, number): (usize, usize)| {
        let task = &plan.task_file.tasks[index];
        let executions = sides.map(|runs| {
            runs.iter()
                .find(|run| (run.task_id, run.number) == (task.id, number))
                .and_then(|run| run.execution.as_ref())
        });
        compare_blind(runner, plan, (index, number), executions).await
    };
    let comparisons = stream::iter(plan.slots()).map(compare).buffered(runner.workers()).collect().await;
    let runs =
        Arm::BOTH.into_iter().zip(sides).flat_map(|(arm, runs)| runs.iter().map(move |run| Run { arm, ..run.clone() }));
    record(runner, plan, started, runs.collect(), comparisons)
}

fn record(
    runner: &Runner,
    plan: &Plan,
    started: jiff::Timestamp,
    runs: Vec<Run>,
    comparisons: Vec<Option<Comparison>>,
) -> Benchmark {
    let benchmark = Benchmark {
        metadata: Metadata {
            skill_name: plan.candidate.name.clone(),
            skill_path: plan.candidate.label.clone(),
            baseline_path: plan.baseline.as_ref().map(|baseline| baseline.label.clone()),
            executor_model: Some(plan.settings.model.clone()),
            analyzer_model: Some(plan.settings.grader_model.clone()),
            timestamp: Some(started.strftime("%FT%TZ").to_string()),
            tools: plan.settings.access.tools().into_iter().map(str::to_owned).collect(),
        },
        has_old_skill: plan.baseline.is_some(),
        runs,
        comparisons: comparisons.into_iter().flatten().collect(),
        caveats: plan.caveats(),
        spending: Some(runner.spending()),
        stop: runner.stop(),
    };
    benchmark.sorted()
}

/// Both configurations start together, so that they meet the same load on the provider.
async fn pair(runner: &Runner, plan: &Plan, index: usize, number: usize) -> ([Run; 2], Option<Comparison>) {
    let task = &plan.task_file.tasks[index];
    let (candidate, baseline) =
        tokio::join!(run(runner, plan, task, Arm::Candidate, number), run(runner, plan, task, Arm::Baseline, number));
    let executions = [candidate.execution.as_ref(), baseline.execution.as_ref()];
    let comparison = compare_blind(runner, plan, (index, number), executions).await;
    ([candidate, baseline], comparison)
}

async fn compare_blind(
    runner: &Runner,
    plan: &Plan,
    (index, number): (usize, usize),
    executions: [Option<&Execution>; 2],
) -> Option<Comparison> {
    if !plan.settings.is_blind_judged {
        return None;
    }
    let mut comparison = None;
    if let [Some(candidate), Some(baseline)] = executions {
        let mut sides = [(Arm::Candidate, candidate), (Arm::Baseline, baseline)];
        // Judges favour one position, so each configuration takes each in turn.
        sides.rotate_left((index + number) % 2);
        let result = blind::compare(runner, &plan.settings, &plan.task_file.tasks[index], number, sides).await;
        comparison = result.map_err(|failure| cause(runner, "a pair was not compared", failure)).ok();
    }
    runner.advance(1);
    comparison
}

async fn run(runner: &Runner, plan: &Plan, task: &Task, arm: Arm, number: usize) -> Run {
    let version = if arm == Arm::Candidate { Some(&plan.candidate) } else { plan.baseline.as_ref() };
    let execution = execute(runner, plan, task, version).await;
    runner.advance(1);
    let grades = match &execution {
        Ok(execution) => (grading::grade(runner, &plan.settings, task, execution).await)
            .map_err(|failure| cause(runner, "a run was not graded", failure)),
        Err(failure) => Err(cause(runner, "a run did not finish", failure.clone())),
    };
    runner.advance(task.asked_of_a_model().take(1).count());
    let execution = execution.ok();
    Run {
        task_id: task.id,
        task_name: task.name.clone(),
        prompt: task.prompt.clone(),
        expectations: task.expectations.iter().map(|expectation| expectation.text.clone()).collect(),
        arm,
        number,
        grades,
        seconds: execution.as_ref().and_then(|execution| Some(execution.milliseconds? as f64 / 1000.0)),
        tokens: execution.as_ref().map(|execution| execution.tokens),
        tool_calls: execution.as_ref().map(|execution| execution.tools_called().count()),
        errors: execution.as_ref().map(Execution::errors),
        execution,
    }
}

fn cause(runner: &Runner, what: &str, failure: Failure) -> String {
    match failure {
        Failure::Fault(fault) => {
            runner.notice(format!("{what}: {fault}"));
            fault.to_string()
        }
        // A call that another's error ended sees only that it was cancelled.
        Failure::Stop(stop) => runner.stop().unwrap_or_else(|| runner.halt(stop)).to_string(),
    }
}

impl Plan {
    /// The number of `claude` calls, retries aside. A call that runs a task makes many model requests.
    pub fn calls(&self) -> usize {
        2 * self.candidate_calls() + self.comparison_calls()
    }

    fn candidate_calls(&self) -> usize {
        let per_run = |task: &Task| 1 + task.asked_of_a_model().take(1).count();
        self.settings.runs * self.task_file.tasks.iter().map(per_run).sum::<usize>()
    }

    fn comparison_calls(&self) -> usize {
        self.settings.runs * self.task_file.tasks.len() * usize::from(self.settings.is_blind_judged)
    }

    /// Each task's index with each run's number. Every task's first run comes first.
    fn slots(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let task_count = self.task_file.tasks.len();
        (1..=self.settings.runs).flat_map(move |number| (0..task_count).map(move |index| (index, number)))
    }

    /// Whether runs could be told apart by anything but their time and tokens.
    pub fn can_be_graded(&self) -> bool {
        self.settings.is_blind_judged || self.task_file.tasks.iter().any(|task| !task.expectations.is_empty())
    }

    /// From the skill's folder, if it lies there.
    pub fn task_file_name(&self) -> String {
        let path = &self.task_file.path;
        path.strip_prefix(&self.candidate.folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
    }

    fn versions(&self) -> impl Iterator<Item = &Version> {
        [&self.candidate].into_iter().chain(&self.baseline)
    }

    /// The places that hold expected answers, the history of the skill's repository among them.
    pub(super) fn answer_paths(&self) -> Vec<PathBuf> {
        let folders = self.versions().map(|version| version.folder.clone());
        let mut paths: Vec<_> = folders.chain([self.task_file.path.clone()]).collect();
        let histories: Vec<_> = paths.iter().flat_map(|path| path.ancestors()).map(|path| path.join(".git")).collect();
        let beside = self.versions().map(|version| super::saved::workspace_of(&version.folder));
        paths.extend(histories.into_iter().chain(beside).chain(self.other_answers.clone()));
        paths.retain(|path| path.exists());
        paths.sort();
        // The sandbox cannot hide a path inside one that it has hidden.
        paths.dedup_by(|inner, outer| inner.starts_with(outer));
        paths
    }

    fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        for version in self.versions() {
            let withheld = version.withheld.iter();
            caveats.extend(withheld.map(|path| format!("Runs did not get {path}.")));
            if let Some(model) = version.model.as_ref().filter(|model| **model != self.settings.model) {
                caveats.push(format!("{} sets `model: {model}`, so its runs may use another model.", version.label));
            }
        }
        let has_scripts = self.candidate.files().keys().any(|path| path.contains("/scripts/"));
        if has_scripts && self.settings.access.shell == Shell::None {
            caveats.push("The skill has scripts, which no run could start without `--allow-bash`.".to_owned());
        }
        if self.baseline.as_ref().is_some_and(|baseline| baseline.files() == self.candidate.files()) {
            caveats.push("The two versions are the same, so any difference is noise.".to_owned());
        }
        caveats.dedup();
        caveats
    }
}

impl Settings {
    pub(super) fn question<'a>(&'a self, prompt: &'a str) -> Question<'a> {
        Question { model: &self.grader_model, effort: None, prompt, timeout: self.timeout }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            model: "sonnet".to_owned(),
            grader_model: "sonnet".to_owned(),
            runs: 3,
            max_turns: 50,
            timeout: Duration::from_secs(600),
            access: Access::default(),
            is_blind_judged: false,
        }
    }
}
