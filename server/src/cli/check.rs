use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::batch::{self, Selection};
use crate::report::{self, unified_diff};
use crate::rules::{FixLevel, Severity};
use crate::scoring::{self, Analysis, Grade, Score};
use crate::syntax::prose::counted;
use crate::workspace;

const SEVERITIES: [Severity; 4] = [Severity::Error, Severity::Warning, Severity::Information, Severity::Hint];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true))]
pub(super) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Apply the safe fixes, which keep your words and meaning
    #[arg(long)]
    fix: bool,
    /// With --fix or --diff, also make fixes that change what a model reads, or another file
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Print the fixes as a patch and write nothing; exit 1 if there are any
    #[arg(long, conflicts_with = "format")]
    diff: bool,
    /// Exit 1 on a finding of this severity or worse
    #[arg(long, default_value = "error", value_name = "SEVERITY")]
    fail_on: Severity,
    /// Exit 1 if a skill's grade is below this
    #[arg(long, ignore_case = true, value_name = "GRADE")]
    min_grade: Option<Grade>,
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// What is kept of a skill once its analysis is dropped.
struct Outcome {
    output: String,
    counts: [usize; 4],
    fix_count: usize,
    /// Why the skill fails `--min-grade`.
    low_grade: Option<String>,
    score: Option<Score>,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let pass = || batch::run(&arguments.selection, |analysis, path| check(arguments, analysis, path));
    let mut batch = pass()?;
    // A fix to one skill can change its siblings' findings, so what is left is read from the disk again.
    if arguments.fix
        && !arguments.diff
        && !batch.has_failures
        && batch.results.iter().any(|outcome| outcome.fix_count > 0)
    {
        let first = std::mem::replace(&mut batch, pass()?);
        batch.results.iter_mut().zip(first.results).for_each(|(second, first)| second.fix_count += first.fix_count);
    }
    let outcomes = &batch.results;
    let outputs = outcomes.iter().map(|outcome| outcome.output.as_str());
    match arguments.format {
        Format::Json => super::print(&batch::skills_json(outputs))?,
        Format::Text if arguments.diff => super::print(&outputs.collect::<String>())?,
        Format::Text if outcomes.is_empty() => {}
        Format::Text => super::print(&(outputs.collect::<String>() + &summary(arguments, outcomes)))?,
    }
    outcomes.iter().filter_map(|outcome| outcome.low_grade.as_deref()).for_each(super::note);
    let fails = |outcome: &Outcome| match arguments.diff {
        true => outcome.fix_count > 0,
        false => {
            outcome.low_grade.is_some() || outcome.counts[..=arguments.fail_on as usize].iter().any(|count| *count > 0)
        }
    };
    Ok(match () {
        () if batch.has_failures => super::FAILURE.into(),
        () if outcomes.iter().any(fails) => super::FINDINGS.into(),
        () => ExitCode::SUCCESS,
    })
}

fn check(arguments: &Arguments, analysis: Analysis, path: &str) -> Result<Outcome> {
    let (analysis, fix_count, diff) = match arguments.fix || arguments.diff {
        true => fix(arguments, analysis, path)?,
        false => (analysis, 0, String::new()),
    };
    let score = analysis.score();
    let low_grade = score
        .zip(arguments.min_grade.or(analysis.skill.settings().min_grade))
        .filter(|(score, least)| score.grade() > *least);
    Ok(Outcome {
        output: match arguments.format {
            Format::Json => serde_json::to_string(&report::check::json(&analysis, path))?,
            Format::Text if arguments.diff => diff,
            Format::Text => report::check::text(&analysis, path),
        },
        counts: SEVERITIES.map(|severity| analysis.count(severity)),
        low_grade: low_grade.map(|(score, least)| format!("{path}: the grade {score} is below {least:?}")),
        fix_count,
        score,
    })
}

/// The repaired skill, the number of fixes, and with `--diff` the patch in place of any writing.
fn fix(arguments: &Arguments, analysis: Analysis, path: &str) -> Result<(Analysis, usize, String)> {
    let (original, surroundings) = (analysis.skill.text().to_owned(), analysis.skill.surroundings.clone());
    let repaired = scoring::repair(analysis, if arguments.unsafe_fixes { FixLevel::Unsafe } else { FixLevel::Safe });
    let (bundle, location) = (&surroundings.bundle, &surroundings.location);
    // Other files come first, so that an interruption never leaves a link to text that was not saved.
    let others = repaired
        .files
        .iter()
        .map(|(name, after)| (name.as_str(), bundle.get(name).and_then(|file| bundle.text(file)), after.as_str()));
    let own = (location.file_name(), Some(original.as_str()), repaired.analysis.skill.text());
    let mut diff = String::new();
    for (name, before, after) in others.chain([own]).filter(|(_, before, after)| *before != Some(*after)) {
        match arguments.diff {
            true => {
                diff +=
                    &unified_diff(&batch::relative(&Path::new(path).with_file_name(name), Path::new("")), before, after)
            }
            false => workspace::replace(&location.directory().join(name), before, after)?,
        }
    }
    Ok((repaired.analysis, repaired.fix_count, diff))
}

fn summary(arguments: &Arguments, outcomes: &[Outcome]) -> String {
    let total = |index: usize| outcomes.iter().map(|outcome| outcome.counts[index]).sum();
    let counts =
        ["error", "warning", "suggestion", "hint"].into_iter().enumerate().map(|(index, noun)| (total(index), noun));
    let counts: Vec<_> = counts.filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let found = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    let grade = match outcomes {
        [Outcome { score: Some(score), .. }] => format!(" Grade {score}."),
        _ => String::new(),
    };
    let fixed = counted(outcomes.iter().map(|outcome| outcome.fix_count).sum(), "finding");
    match () {
        () if arguments.fix => {
            format!("Checked {} and fixed {fixed}. Left: {found}.{grade}\n", counted(outcomes.len(), "file"))
        }
        () => format!("Checked {}: {found}.{grade}\n", counted(outcomes.len(), "file")),
    }
}
