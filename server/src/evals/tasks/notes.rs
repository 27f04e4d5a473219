//! What the averages hide.

use std::collections::{BTreeMap, BTreeSet};

use super::summary::is_paired;
use super::{Arm, Benchmark, Measures, Run};
use crate::evals::statistics::Difference;

pub(super) fn of(benchmark: &Benchmark, delta: &Measures<Difference>) -> Vec<String> {
    let mut notes = Vec::from_iter(benchmark.stop.as_ref().map(|stop| format!("Stopped early: {stop}.")));
    notes.extend(lost_runs(benchmark));
    notes.extend(benchmark.caveats.iter().cloned());
    for runs in benchmark.tasks() {
        match is_paired(runs) {
            true => notes.extend(expectations(benchmark, runs)),
            false => notes.push(format!(
                "{}: left out, since only one configuration or neither completed it.",
                runs[0].task_name
            )),
        }
    }
    let executions = || benchmark.runs.iter().filter_map(|run| run.execution.as_ref());
    let refused: BTreeSet<_> = executions().flat_map(|execution| &execution.refused_tools).cloned().collect();
    if !refused.is_empty() {
        notes.push(format!("Some calls were refused, to: {}.", Vec::from_iter(refused).join(", ")));
    }
    match executions().filter(|execution| execution.has_used_its_turns).count() {
        0 => {}
        count => notes.push(format!("{count} of the runs reached `--max-turns`, and were graded as they stood.")),
    }
    if let (Some(seconds), Some(tokens)) = (delta.time_seconds, delta.tokens) {
        let phrase = benchmark.phrase(Arm::Candidate);
        notes.push(format!("On average, a run {phrase} takes {:+.1} s and {:+.0} tokens.", seconds.mean, tokens.mean));
    }
    notes
}

fn lost_runs(benchmark: &Benchmark) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for run in &benchmark.runs {
        if let Err(cause) = &run.grades {
            *counts.entry((run.arm, cause)).or_default() += 1;
        }
    }
    let note = |((arm, cause), count)| format!("Not counted: {count} of the runs {} ({cause}).", benchmark.phrase(arm));
    counts.into_iter().map(note).collect()
}

fn expectations(benchmark: &Benchmark, runs: &[Run]) -> Vec<String> {
    let note = |(text, [(passed, total), (base_passed, base_total)]): (&str, [(usize, usize); 2])| {
        let remark = if total == 0 || base_total == 0 {
            "was graded in only one configuration".to_owned()
        } else if passed + base_passed == total + base_total {
            "passes in both configurations, so it does not tell them apart".to_owned()
        } else if passed + base_passed == 0 {
            "fails in both configurations".to_owned()
        } else if passed * base_total < base_passed * total {
            format!(
                "does worse {}: {passed} of {total} against {base_passed} of {base_total}",
                benchmark.phrase(Arm::Candidate)
            )
        } else if passed % total != 0 || base_passed % base_total != 0 {
            format!("varies between runs: {passed} of {total} against {base_passed} of {base_total}")
        } else {
            return None;
        };
        Some(format!("{}: \"{text}\" {remark}.", runs[0].task_name))
    };
    Run::tallies(runs).into_iter().filter_map(note).collect()
}

impl Run {
    /// Each expectation of a task, with its passes and runs: the candidate's, then the baseline's.
    pub fn tallies(runs: &[Self]) -> Vec<(&str, [(usize, usize); 2])> {
        let (mut tallies, mut places) = (Vec::new(), BTreeMap::new());
        for (run, grade) in runs.iter().flat_map(|run| run.graded().iter().map(move |grade| (run, grade))) {
            let place = *places.entry(&grade.text).or_insert_with(|| {
                tallies.push((&*grade.text, [(0, 0); 2]));
                tallies.len() - 1
            });
            let (passed, total) = &mut tallies[place].1[run.arm as usize];
            *passed += usize::from(grade.passed);
            *total += 1;
        }
        tallies
    }
}
