use std::process::ExitCode;

use anyhow::Result;

use super::batch::{self, Selection};
use super::review::{self, ReviewArguments};
use crate::report::overview::{self, Standing};
use crate::report::{Format, Page, rating, scorecards};
use crate::scoring::Analysis;
use crate::scoring::scorecards::{Scorecard, ScorecardKind};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// What to score by
    #[arg(long, default_value = "rubric")]
    scorecard: ScorecardKind,
    /// Give only the ranked overview, without each skill's report
    #[arg(long, conflicts_with = "asks")]
    overview: bool,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    review: ReviewArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    if arguments.review.is_asked_for() {
        return review::run(&arguments.review, &arguments.selection, arguments.scorecard, arguments.format);
    }
    let has_failures = if arguments.format == Format::Json { print_json(arguments)? } else { print_pages(arguments)? };
    Ok(super::exit_status(has_failures))
}

fn print_json(arguments: &Arguments) -> Result<bool> {
    anyhow::ensure!(
        !arguments.overview,
        "--overview is for text, Markdown and HTML; `check --format json` has the grades"
    );
    let batch = batch::run(&arguments.selection, |analysis, path| {
        Ok(match Scorecard::new(arguments.scorecard, &analysis) {
            Some(scorecard) => scorecards::json(&scorecard, &analysis.skill, path).to_string(),
            None => serde_json::to_string(&rating::json(&analysis, path))?,
        })
    })?;
    super::print(&batch::skills_json(batch.results.iter().map(String::as_str)))?;
    Ok(batch.has_failures)
}

fn print_pages(arguments: &Arguments) -> Result<bool> {
    let batch = batch::run(&arguments.selection, |analysis, path| Ok(rated(arguments, &analysis, path)))?;
    let (standings, reports): (Vec<_>, Vec<_>) = batch.results.into_iter().unzip();
    let reports: Vec<_> = reports.into_iter().flatten().collect();
    let page = match (standings.len(), reports.len()) {
        (0, _) => return Ok(batch.has_failures),
        (_, 1) => Page::joined(reports),
        _ => overview::page(&standings, reports, arguments.format),
    };
    super::print_page(&page, arguments.format)?;
    Ok(batch.has_failures)
}

fn rated(arguments: &Arguments, analysis: &Analysis, path: &str) -> (Standing, Option<Page>) {
    let scorecard = Scorecard::new(arguments.scorecard, analysis);
    let report = (!arguments.overview).then(|| rating::page_by(scorecard.as_ref(), analysis, path, arguments.format));
    (Standing::new(analysis, scorecard.as_ref(), path), report)
}
