//! Turns a benchmark into the scores that need a run.

use std::cmp::Ordering;

use anyhow::{Result, ensure};
use futures::future::join_all;

use crate::evals::claude::{Failure, Runner};
use crate::evals::tasks::{Arm, Benchmark, Check, Expectation, Grade, Plan, Run, Task, grade};
use crate::scoring::scorecards::{Effect, Evidence, ScoreSource, Scorecard, ScorecardKind, darwin};
use crate::syntax::{secrets, yaml};

const USUAL_CASES: &str = "supascore.usual-cases";

/// SupaScore's checks on a result, as expectations.
const RESULT_CHECKS: [(&str, &str); 4] = [
    ("supascore.actionable", "The user can act on the result as it stands"),
    ("supascore.saves-time", "The result is usable, and a person would have needed longer than the run took"),
    ("supascore.readable-output", "The result is readable and well organised"),
    (USUAL_CASES, "The result does what the task asked, correctly"),
];

/// Only darwin and the criteria ask who won, but a task with no expectations can be told apart in no other way.
pub(in crate::evals) fn prepared(mut plan: Plan, kind: ScorecardKind) -> Plan {
    if plan.candidate.is_subagent {
        let text = "The final reply does not pass off a failed tool call's error text as data".to_owned();
        let expectation = Expectation { text, check: Check::Model };
        plan.task_file.tasks.iter_mut().for_each(|task| task.expectations.push(expectation.clone()));
    }
    plan.settings.is_blind_judged =
        matches!(kind, ScorecardKind::Darwin | ScorecardKind::Criteria) || !plan.can_be_graded();
    plan
}

/// The calls beyond the benchmark's own.
pub(super) fn calls(scorecard: Option<&Scorecard>, plan: &Plan) -> usize {
    scorecard.filter(|scorecard| scorecard.kind == ScorecardKind::Supascore).map_or(0, |_| plan.task_file.tasks.len())
}

pub(in crate::evals) async fn fill_in(
    runner: &Runner,
    plan: &Plan,
    benchmark: &Benchmark,
    scorecard: &mut Scorecard,
) -> Result<()> {
    if scorecard.kind == ScorecardKind::Supascore {
        return supascore(runner, plan, benchmark, scorecard).await;
    }
    let contests: Vec<_> = benchmark.paired_tasks().filter_map(|runs| contest(benchmark, plan, runs)).collect();
    ensure!(!contests.is_empty(), "no pair of runs could be compared, so nothing was measured");
    let (outcomes, mut evidence): (Vec<_>, Vec<_>) = contests.into_iter().unzip();
    let standing = Standing::of(&outcomes);
    if let Some(item) = scorecard.item_mut(darwin::PERFORMANCE) {
        let checks = checks(plan, benchmark);
        evidence.extend(checks.map(|(passed, total)| {
            observed(plan, passed == total, format!("{passed} of {total} checks passed with the skill"))
        }));
        item.set(standing.score(checks), ScoreSource::Live, evidence);
    } else if let Some(item) = scorecard.item_mut("criteria.value") {
        // A run shows whether the skill changes anything, and not whether every section does. So it only caps.
        evidence.extend_from_slice(item.evidence());
        item.set(item.score().unwrap_or(10).min(standing.cap()), ScoreSource::Live, evidence);
    }
    Ok(())
}

/// For each task that was compared, whether the candidate won it.
pub(in crate::evals) fn outcomes(benchmark: &Benchmark, plan: &Plan) -> Vec<Ordering> {
    benchmark.paired_tasks().filter_map(|runs| Some(contest(benchmark, plan, runs)?.0)).collect()
}

/// The rows of darwin 3.0's conversion.
#[derive(Clone, Copy, Debug)]
enum Standing {
    WinsAll,
    Ahead,
    Level,
    Behind,
}

impl Standing {
    fn of(outcomes: &[Ordering]) -> Self {
        match outcomes.iter().map(|outcome| *outcome as isize).sum::<isize>() {
            lead if lead == outcomes.len() as isize => Self::WinsAll,
            1.. => Self::Ahead,
            0 => Self::Level,
            _ => Self::Behind,
        }
    }

    fn cap(self) -> u32 {
        [10, 10, 6, 3][self as usize]
    }

    fn score(self, checks: Option<(usize, usize)>) -> u32 {
        match checks {
            Some((passed, total)) => ((10.0 * passed as f64 / total as f64).round() as u32).min(self.cap()),
            None => [10, 8, 5, 2][self as usize],
        }
    }
}

/// A task is won if the skill's runs won more of its blind comparisons than they lost.
fn contest(benchmark: &Benchmark, plan: &Plan, runs: &[Run]) -> Option<(Ordering, Evidence)> {
    let comparisons = benchmark.comparisons.iter().filter(|comparison| comparison.task_id == runs[0].task_id);
    let count = |winner| comparisons.clone().filter(|comparison| comparison.winner == winner).count();
    let [won, lost, tied] = [Some(Arm::Candidate), Some(Arm::Baseline), None].map(count);
    let note = format!("{}: won {won}, lost {lost} and tied {tied} against no skill", runs[0].task_name);
    (won + lost + tied > 0).then(|| (won.cmp(&lost), observed(plan, won > lost, note)))
}

/// Those passed with the skill, and their number. An expected output by itself is no check.
fn checks(plan: &Plan, benchmark: &Benchmark) -> Option<(usize, usize)> {
    let grades = benchmark.paired_tasks().flat_map(|runs| Arm::Candidate.completed(runs)).flat_map(|run| {
        run.graded().iter().filter(|grade| task_of(plan, run).is_some_and(|task| task.expected_output != grade.text))
    });
    let (passed, total) = grades.fold((0, 0), |(passed, total), grade| (passed + usize::from(grade.passed), total + 1));
    (total > 0).then_some((passed, total))
}

async fn supascore(runner: &Runner, plan: &Plan, benchmark: &Benchmark, scorecard: &mut Scorecard) -> Result<()> {
    runner.plan(calls(Some(scorecard), plan));
    let assess = async |runs| {
        let run: &Run = Arm::Candidate.completed(runs).next()?;
        let (task, execution) = task_of(plan, run).zip(run.execution.as_ref())?;
        let expectations = RESULT_CHECKS.map(|(_, text)| Expectation { text: text.to_owned(), check: Check::Model });
        let time = run.seconds.map(|seconds| format!("\n\n(The run took {seconds:.0} seconds.)")).unwrap_or_default();
        let task = Task { expectations: expectations.into(), prompt: task.prompt.clone() + &time, ..task.clone() };
        let grades = grade(runner, &plan.settings, &task, execution).await;
        runner.advance(1);
        Some(grades.map(|grades| (runs, grades)))
    };
    let mut assessed: Vec<(&[Run], Vec<Grade>)> = Vec::new();
    for result in join_all(benchmark.paired_tasks().map(assess)).await.into_iter().flatten() {
        match result {
            Ok(grades) => assessed.push(grades),
            Err(Failure::Fault(fault)) => runner.notice(format!("a result was not assessed: {fault}")),
            Err(Failure::Stop(stop)) => return Err(stop.into()),
        }
    }
    ensure!(!assessed.is_empty(), "no result could be assessed, so nothing was measured");
    let mut set = |id: &str, passes: bool, evidence| {
        scorecard
            .item_mut(id)
            .into_iter()
            .zip([evidence])
            .for_each(|(item, evidence)| item.set(passes.into(), ScoreSource::Live, evidence));
    };
    for (index, (id, _)) in RESULT_CHECKS.into_iter().enumerate() {
        let grades = || assessed.iter().map(|(runs, grades)| (&runs[0].task_name, &grades[index]));
        let mut evidence = Vec::from_iter(
            grades().map(|(name, grade)| observed(plan, grade.passed, format!("{name}: {}", grade.evidence))),
        );
        let mut passes = 2 * grades().filter(|(_, grade)| grade.passed).count() > assessed.len();
        if let Some((passed, total)) = checks(plan, benchmark).filter(|_| id == USUAL_CASES) {
            let is_enough = 5 * passed >= 4 * total;
            evidence.insert(0, observed(plan, is_enough, format!("{passed} of {total} checks passed with the skill")));
            passes &= is_enough;
        }
        set(id, passes, evidence);
    }
    // One input says nothing about others.
    if assessed.len() > 1 {
        let evidence = Vec::from_iter(assessed.iter().map(|(runs, grades)| {
            let worst = Arm::Candidate.completed(runs).filter_map(Run::pass_rate).reduce(f64::min);
            let is_done = grades[RESULT_CHECKS.len() - 1].passed;
            let rate = worst.map(|rate| format!(", and its worst run passed {:.0}%", rate * 100.0)).unwrap_or_default();
            let note = format!("{} was {}{rate}", runs[0].task_name, if is_done { "done" } else { "not done" });
            observed(plan, is_done && worst.is_none_or(|rate| rate >= 0.5), note)
        }));
        set("supascore.consistency", evidence.iter().all(|evidence| evidence.effect == Effect::Credit), evidence);
    }
    Ok(())
}

fn task_of<'a>(plan: &'a Plan, run: &Run) -> Option<&'a Task> {
    plan.task_file.tasks.iter().find(|task| task.id == run.task_id)
}

fn observed(plan: &Plan, is_credit: bool, note: String) -> Evidence {
    Evidence {
        effect: if is_credit { Effect::Credit } else { Effect::Fault },
        note: yaml::one_line(&secrets::masked(&note)),
        file: plan.task_file_name(),
        line: None,
        end_line: None,
        quote: String::new(),
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering::{Equal, Greater, Less};

    use super::*;

    #[test]
    fn dimension_eight_follows_darwins_conversion() {
        for (outcomes, with_checks, without) in [
            (&[Greater, Greater][..], 9, 10),
            (&[Greater, Equal], 9, 8),
            (&[Greater, Greater, Less], 9, 8),
            (&[Greater, Less], 6, 5),
            (&[Equal], 6, 5),
            (&[Less, Equal], 3, 2),
        ] {
            let standing = Standing::of(outcomes);
            assert_eq!([standing.score(Some((7, 8))), standing.score(None)], [with_checks, without], "{outcomes:?}");
        }
    }
}
