mod baseline;
mod fixing;
mod output;
mod stdin;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use self::fixing::Fixed;
use self::output::Rendered;
use super::batch::{Pass, Selection};
use crate::report::check::Detail;
use crate::rules::{HiddenBy, Severity};
use crate::scoring::{Analysis, Grade, HiddenCounts, Score};
use crate::skill::Location;

const MOST_FILES_IN_FULL: usize = 10;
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
    /// Exit 1 if a skill's grade is below this, whatever skill-lsp.toml says
    #[arg(long, ignore_case = true, value_name = "GRADE")]
    min_grade: Option<Grade>,
    /// Accept today's findings in skill-lsp-baseline.json, so that only new ones are reported
    #[arg(long, conflicts_with_all = ["fixing", "format", "isolated", "min_grade", "stdin_filename"])]
    write_baseline: bool,
    /// With the path `-`, check stdin as if it were this file. --fix then prints the fixed text
    #[arg(long, value_name = "FILE")]
    stdin_filename: Option<PathBuf>,
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// What is kept of a skill once its analysis is dropped.
struct Outcome {
    location: Location,
    rendered: Rendered,
    counts: [usize; 4],
    hidden: HiddenCounts,
    /// Entries of the baseline that no finding needs any more.
    spare_entries: usize,
    /// Why the skill fails the minimum grade.
    low_grade: Option<String>,
    score: Option<Score>,
    fixed: Fixed,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    if arguments.selection.names_stdin() || arguments.stdin_filename.is_some() {
        return stdin::run(arguments);
    }
    if arguments.write_baseline {
        return baseline::write(&arguments.selection);
    }
    let job = |analysis, path: &str, count| {
        let (analysis, fixed) = fixing::fix_files(arguments, analysis, path)?;
        Outcome::new(arguments, &analysis, path, fixed, detail_for(count))
    };
    let mut pass = arguments.selection.counted_pass(&mut arguments.selection.loader(), job);
    let count = pass.results.len();
    fixing::check_siblings_again(&mut pass, &arguments.selection.loader(), |analysis, path| job(analysis, path, count));
    pass.errors.extend(pass.results.iter_mut().filter_map(|outcome| outcome.fixed.failure.take()));
    pass.ensure_something_found(&arguments.selection)?;
    super::print(&output::report(arguments, &pass))?;
    Ok(conclude(arguments, &pass))
}

fn detail_for(file_count: usize) -> Detail {
    if file_count <= MOST_FILES_IN_FULL { Detail::Full } else { Detail::Brief }
}

/// Reports what went wrong, and gives the exit status.
fn conclude(arguments: &Arguments, pass: &Pass<Outcome>) -> ExitCode {
    pass.errors.iter().for_each(super::report_error);
    pass.results.iter().filter_map(|outcome| outcome.low_grade.as_deref()).for_each(super::note);
    let fails = |outcome: &Outcome| match arguments.diff {
        true => outcome.fixed.count > 0,
        false => {
            outcome.low_grade.is_some() || outcome.counts[..=arguments.fail_on as usize].iter().any(|count| *count > 0)
        }
    };
    match () {
        () if !pass.errors.is_empty() => super::FAILURE.into(),
        () if pass.results.iter().any(fails) => super::FINDINGS.into(),
        () => ExitCode::SUCCESS,
    }
}

impl Outcome {
    fn new(arguments: &Arguments, analysis: &Analysis, path: &str, fixed: Fixed, detail: Detail) -> Result<Self> {
        let (settings, score, hidden) = (analysis.skill.settings(), analysis.score(), analysis.hidden_counts());
        let least = arguments.min_grade.or(settings.min_grade).filter(|_| !arguments.diff);
        let low_grade = score.zip(least).filter(|(score, least)| score.grade() > *least).map(|(score, least)| {
            let behind = if hidden.total() > 0 { format!(", and counts {hidden}") } else { String::new() };
            format!("{path}: the grade {score} is below {least:?}{behind}")
        });
        Ok(Self {
            location: analysis.skill.location().clone(),
            rendered: Rendered::new(arguments, analysis, path, low_grade.as_deref(), detail)?,
            counts: SEVERITIES.map(|severity| analysis.count(severity)),
            spare_entries: settings.accepted.len() - hidden.of(HiddenBy::Baseline),
            hidden,
            low_grade,
            score,
            fixed,
        })
    }
}
