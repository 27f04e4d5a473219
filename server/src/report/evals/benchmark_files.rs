//! A benchmark as skill-creator's files. Its viewer depends on these names.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::benchmark::{benchmark_page, signed};
use crate::evals::statistics::{Difference, rounded};
use crate::evals::tasks::{Arm, Benchmark, Comparison, Execution, Files, Run, Summary};
use crate::report::escape::masked_json;
use crate::syntax::secrets;

/// `benchmark.json`, as text.
pub fn benchmark_json(benchmark: &Benchmark, summary: &Summary) -> String {
    pretty(&benchmark_value(benchmark, summary))
}

pub(super) fn benchmark_value(benchmark: &Benchmark, summary: &Summary) -> Value {
    let pooled = || benchmark.paired_tasks().flatten().filter(|run| run.grades.is_ok());
    let mut metadata = json!(benchmark.metadata);
    metadata["evals_run"] = benchmark.paired_tasks().map(|runs| runs[0].task_id).collect();
    metadata["runs_per_configuration"] = json!(pooled().map(|run| run.number).max());
    metadata["candidate"] = json!(benchmark.configuration(Arm::Candidate));
    metadata["baseline"] = json!(benchmark.configuration(Arm::Baseline));
    let identity = |run: &Run| {
        json!({"eval_id": run.task_id, "eval_name": run.task_name, "configuration": benchmark.configuration(run.arm),
               "run_number": run.number})
    };
    let runs = pooled().map(|run| {
        let measures = json!({"time_seconds": run.seconds, "tokens": run.tokens, "tool_calls": run.tool_calls, "errors": run.errors});
        merged(identity(run), json!({"result": merged(tally(run), measures), "expectations": run.graded(), "notes": []}))
    });
    let lost = benchmark
        .runs
        .iter()
        .filter_map(|run| Some(merged(identity(run), json!({"cause": run.grades.as_ref().err()?}))));
    let text =
        |difference: Option<Difference>, decimals| difference.map(|difference| signed(difference.mean, decimals));
    let Summary { delta, .. } = summary;
    json!({
        "metadata": metadata,
        "runs": Value::from_iter(runs),
        // The viewer takes the first key for the candidate.
        "run_summary": {
            benchmark.configuration(Arm::Candidate): summary.candidate,
            benchmark.configuration(Arm::Baseline): summary.baseline,
            "delta": {"pass_rate": text(delta.pass_rate, 2), "time_seconds": text(delta.time_seconds, 1), "tokens": text(delta.tokens, 0)},
        },
        "notes": summary.notes,
        "differences": delta,
        "beyond_noise": summary.is_beyond_noise(),
        "blind": summary.wins,
        "incomplete_runs": Value::from_iter(lost),
        "usage": benchmark.spending,
    })
}

/// Saves every run that finished, graded or not. Without a summary there is no `benchmark.json`.
pub fn save_benchmark(benchmark: &Benchmark, summary: Option<&Summary>, folder: &Path) -> Result<()> {
    let mut files = Files::new();
    for (run, execution) in benchmark.runs.iter().filter_map(|run| Some((run, run.execution.as_ref()?))) {
        let task = format!("eval-{}", run.task_id);
        let configuration = format!("{task}/{}", benchmark.configuration(run.arm));
        // The viewer looks one level above a run, and the aggregator two.
        for folder in [&task, &configuration] {
            files.entry(format!("{folder}/eval_metadata.json")).or_insert_with(|| {
                let about = json!({"eval_id": run.task_id, "eval_name": run.task_name, "prompt": run.prompt, "assertions": run.expectations});
                pretty(&about).into()
            });
        }
        let named = run_files(run, execution).into_iter();
        files.extend(named.map(|(path, content)| (format!("{configuration}/run-{}/{path}", run.number), content)));
    }
    for comparison in &benchmark.comparisons {
        let path = format!("eval-{}/comparison-{}.json", comparison.task_id, comparison.run_number);
        files.insert(path, pretty(&comparison_json(benchmark, comparison)).into());
    }
    if let Some(summary) = summary {
        let page = benchmark_page(benchmark, summary);
        let reports = [("json", benchmark_json(benchmark, summary)), ("md", page.markdown()), ("html", page.html())];
        files.extend(reports.map(|(extension, text)| (format!("benchmark.{extension}"), text.into())));
    }
    files.into_iter().try_for_each(|(path, content)| {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, content));
        written.with_context(|| format!("cannot write {}", path.display()))
    })
}

fn run_files(run: &Run, execution: &Execution) -> Files {
    let transcript = format!("## Eval Prompt\n\n{}\n\n## Steps\n\n{}\n", run.prompt, execution.log());
    let mut tool_calls = BTreeMap::<_, usize>::new();
    execution.tools_called().for_each(|tool| *tool_calls.entry(tool).or_default() += 1);
    let texts = execution.outputs.values().map(|content| String::from_utf8_lossy(content).chars().count());
    let metrics = json!({
        "tool_calls": tool_calls, "total_tool_calls": run.tool_calls, "total_steps": execution.steps.len(),
        "files_created": Vec::from_iter(execution.outputs.keys()), "errors_encountered": run.errors,
        "output_chars": texts.sum::<usize>(), "transcript_chars": transcript.chars().count(),
    });
    let timing = json!({"total_tokens": run.tokens, "duration_ms": execution.milliseconds, "total_duration_seconds": run.seconds});
    let mut outputs = execution.outputs.clone();
    // The viewer shows only the top of `outputs`, so each file further down gets a copy there.
    let nested = execution.outputs.iter().filter(|(path, _)| path.contains('/') && path.len() < 128);
    let copies = nested.map(|(path, content)| (path.replace('/', "__"), content.clone()));
    let own = [("response.md", secrets::masked(&execution.reply).into_owned()), ("metrics.json", pretty(&metrics))];
    for (mut name, content) in own.map(|(name, text)| (name.to_owned(), text.into())).into_iter().chain(copies) {
        while outputs.keys().any(|path| path.split('/').next().is_some_and(|top| top.eq_ignore_ascii_case(&name))) {
            name.insert(0, '_');
        }
        outputs.insert(name, content);
    }
    let mut files: Files = outputs.into_iter().map(|(path, content)| (format!("outputs/{path}"), content)).collect();
    files.insert("transcript.md".to_owned(), secrets::masked(&transcript).into_owned().into());
    files.insert("timing.json".to_owned(), pretty(&timing).into());
    if let Ok(grades) = &run.grades {
        let grading =
            json!({"expectations": grades, "summary": tally(run), "execution_metrics": metrics, "timing": timing});
        files.insert("grading.json".to_owned(), pretty(&grading).into());
    }
    files
}

fn comparison_json(benchmark: &Benchmark, comparison: &Comparison) -> Value {
    let sides = || ["A", "B"].into_iter().zip(&comparison.sides);
    let results = |arm| {
        let key = (comparison.task_id, arm, comparison.run_number);
        let run = benchmark.runs.iter().find(|run| (run.task_id, run.arm, run.number) == key && run.grades.is_ok())?;
        Some(merged(tally(run), json!({"details": run.graded()})))
    };
    json!({
        "winner": sides().find(|(_, side)| Some(side.arm) == comparison.winner).map_or("TIE", |(label, _)| label),
        "reasoning": comparison.reasoning,
        "configurations": Value::from_iter(sides().map(|(label, side)| (label, benchmark.configuration(side.arm)))),
        "rubric": Value::from_iter(sides().map(|(label, side)| (label, side.rubric.clone()))),
        "output_quality": Value::from_iter(sides().map(|(label, side)| (label, side.quality.clone()))),
        "expectation_results": Value::from_iter(sides().map(|(label, side)| (label, results(side.arm)))),
    })
}

fn tally(run: &Run) -> Value {
    let (passed, total) = (run.passed(), run.graded().len());
    json!({"pass_rate": run.pass_rate().map(rounded), "passed": passed, "failed": total - passed, "total": total})
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

fn pretty(value: &Value) -> String {
    format!("{:#}\n", masked_json(value.clone()))
}
