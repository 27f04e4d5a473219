//! The report of a task benchmark.

use super::phrases::spending_line;
use crate::evals::statistics::{Difference, Sample};
use crate::evals::tasks::{Arm, Benchmark, Measures, Run, Summary};
use crate::report::Page;
use crate::report::chart::{Bar, Chart};
use crate::report::page::Block;
use crate::scoring::scorecards::rounded;
use crate::syntax::secrets;

/// How a measure is written.
struct Unit {
    title: &'static str,
    scale: f64,
    decimals: usize,
    suffix: &'static str,
}

const PASS_RATE: Unit = Unit { title: "Pass rate", scale: 100.0, decimals: 0, suffix: "%" };
const SECONDS: Unit = Unit { title: "Time", scale: 1.0, decimals: 1, suffix: " s" };
const TOKENS: Unit = Unit { title: "Tokens", scale: 1.0, decimals: 0, suffix: "" };

pub fn benchmark_page(benchmark: &Benchmark, summary: &Summary) -> Page {
    let mut page = Page::new(format!("Task benchmark: {}", shown(&benchmark.metadata.skill_name)));
    add_benchmark(&mut page, benchmark, summary, 2);
    page
}

/// `level` is that of its headings.
pub(super) fn add_benchmark(page: &mut Page, benchmark: &Benchmark, summary: &Summary, level: usize) {
    verdicts(benchmark, summary).into_iter().for_each(|line| page.paragraph(line));
    page.paragraph(setting(benchmark, summary));
    let [candidate, baseline] = Arm::BOTH.map(|arm| column_title(benchmark, arm));
    let row = |unit: Unit, of: fn(&Measures<Sample>) -> Option<Sample>, delta| {
        [
            unit.title.to_owned(),
            unit.sample(of(&summary.candidate)),
            unit.sample(of(&summary.baseline)),
            unit.difference(delta),
        ]
    };
    let rows = [
        row(PASS_RATE, |measures| measures.pass_rate, summary.delta.pass_rate),
        row(SECONDS, |measures| measures.time_seconds, summary.delta.time_seconds),
        row(TOKENS, |measures| measures.tokens, summary.delta.tokens),
    ];
    page.table(["Per run", &candidate, &baseline, "Difference"], rows);
    page.paragraph("Each cell is the mean ± the standard deviation, with the 95% interval in brackets.");
    if summary.delta.pass_rate.is_some() {
        page.push(Block::Chart(chart(benchmark, summary)));
    }
    for runs in benchmark.paired_tasks().filter(|runs| runs.iter().any(|run| run.pass_rate().is_some())) {
        page.heading(level, shown(&runs[0].task_name));
        let rows = Run::tallies(runs).into_iter().map(|(text, tallies)| {
            let [candidate, baseline] = tallies.map(|(passed, total)| format!("{passed} of {total}"));
            [candidate, baseline, shown(text)]
        });
        page.table([&*candidate, &baseline, "Expectation"], rows);
        let failures = first_failures(benchmark, runs);
        if !failures.is_empty() {
            page.push(Block::List(failures));
        }
    }
    if !benchmark.comparisons.is_empty() {
        page.heading(level, "Blind judgement");
        let lines = benchmark.comparisons.iter().map(|comparison| {
            let winner =
                comparison.winner.map_or("a tie".to_owned(), |arm| format!("better {}", benchmark.phrase(arm)));
            shown(&format!(
                "Task {}, run {}: {winner}. {}",
                comparison.task_id, comparison.run_number, comparison.reasoning
            ))
        });
        page.push(Block::List(lines.collect()));
    }
    if !summary.notes.is_empty() {
        page.heading(level, "Notes");
        page.push(Block::List(summary.notes.iter().map(|note| shown(note)).collect()));
    }
    benchmark.spending.into_iter().for_each(|spending| page.paragraph(spending_line(spending)));
}

fn verdicts(benchmark: &Benchmark, summary: &Summary) -> Vec<String> {
    let [candidate, baseline] = Arm::BOTH.map(|arm| benchmark.phrase(arm));
    let by_rate = summary.delta.pass_rate.map(|delta| {
        let direction = if delta.mean > 0.0 { "higher" } else { "lower" };
        let noise = if summary.is_beyond_noise() { "beyond" } else { "within" };
        match (delta.mean.abs() * 100.0).round() {
            0.0 => format!("The pass rate is the same {candidate} as {baseline}."),
            points => format!(
                "The pass rate is {points} points {direction} {candidate} than {baseline}, which is {noise} noise."
            ),
        }
    });
    let by_judge = summary.wins.map(|wins| {
        format!(
            "Judged blind, runs {candidate} won {}, lost {} and tied {} (sign test p = {:.2}).",
            wins.won, wins.lost, wins.tied, wins.p_value,
        )
    });
    by_rate.into_iter().chain(by_judge).collect()
}

fn setting(benchmark: &Benchmark, summary: &Summary) -> String {
    let (metadata, [candidate, baseline]) = (&benchmark.metadata, summary.run_counts);
    let parts = [
        Some(format!("Tasks: {}.", benchmark.paired_tasks().count())),
        Some(format!(
            "Runs: {candidate} {}, {baseline} {}.",
            benchmark.phrase(Arm::Candidate),
            benchmark.phrase(Arm::Baseline)
        )),
        metadata.baseline_path.as_ref().map(|old| format!("New: {}. Old: {old}.", metadata.skill_path)),
        metadata.executor_model.as_ref().map(|model| format!("Model: {model}.")),
        (!metadata.tools.is_empty()).then(|| format!("Tools: {}.", metadata.tools.join(", "))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn chart(benchmark: &Benchmark, summary: &Summary) -> Chart {
    let bar = |rate: Option<Sample>| Bar {
        value: rate.map(|rate| rate.mean),
        interval: rate.and_then(|rate| rate.interval).map(|interval| (interval.low, interval.high)),
        text: rate.map_or("not graded".to_owned(), |rate| format!("{:.0}%", rate.mean * 100.0)),
    };
    let order = [Arm::Baseline, Arm::Candidate];
    let tasks = benchmark.paired_tasks().map(|runs| {
        let bars = order.map(|arm| bar(Measures::of(&Vec::from_iter(arm.completed(runs))).pass_rate));
        (shown(&runs[0].task_name), bars.into())
    });
    let all = ("All tasks".to_owned(), vec![bar(summary.baseline.pass_rate), bar(summary.candidate.pass_rate)]);
    Chart {
        caption: "Pass rate, with 95% intervals".to_owned(),
        maximum: 1.0,
        series: order.map(|arm| column_title(benchmark, arm)).into(),
        rows: [all].into_iter().chain(tasks).collect(),
    }
}

/// The grader's reason, once for each expectation that the candidate missed.
fn first_failures(benchmark: &Benchmark, runs: &[Run]) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    let grades = Arm::Candidate.completed(runs).flat_map(|run| run.graded().iter().map(|grade| (run.number, grade)));
    let phrase = benchmark.phrase(Arm::Candidate);
    (grades.filter(|(_, grade)| !grade.passed && seen.insert(&grade.text)))
        .map(|(number, grade)| shown(&format!("Run {number} {phrase} failed \"{}\": {}", grade.text, grade.evidence)))
        .collect()
}

fn column_title(benchmark: &Benchmark, arm: Arm) -> String {
    benchmark.phrase(arm).replacen("with", "With", 1).replacen(" the ", " ", 1)
}

fn shown(text: &str) -> String {
    secrets::masked(text).into_owned()
}

impl Unit {
    fn sample(&self, sample: Option<Sample>) -> String {
        let Some(sample) = sample else { return "not measured".to_owned() };
        let number = |value: f64| format!("{:.*}", self.decimals, value * self.scale);
        let interval =
            sample.interval.map(|interval| format!(" [{}, {}]", number(interval.low), number(interval.high)));
        format!("{}{} ± {}{}", number(sample.mean), self.suffix, number(sample.stddev), interval.unwrap_or_default())
    }

    fn difference(&self, difference: Option<Difference>) -> String {
        let Some(difference) = difference else { return "not measured".to_owned() };
        let number = |value: f64| signed(value * self.scale, self.decimals);
        let interval =
            difference.interval.map(|interval| format!(" [{}, {}]", number(interval.low), number(interval.high)));
        let suffix = if self.suffix == "%" { " points" } else { self.suffix };
        format!("{}{suffix}{}", number(difference.mean), interval.unwrap_or_default())
    }
}

/// Never "-0".
pub(super) fn signed(value: f64, decimals: usize) -> String {
    format!("{:+.decimals$}", rounded(value, decimals as i32))
}
