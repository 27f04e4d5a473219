use std::process::ExitCode;

use anyhow::Result;

use super::batch::{self, Selection};
use super::review::{self, ReviewArguments};
use crate::report::{Format, Page, rating, scorecards};
use crate::scoring::scorecards::{Scorecard, ScorecardKind};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// What to score by
    #[arg(long, default_value = "rubric")]
    scorecard: ScorecardKind,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    review: ReviewArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    if arguments.review.is_asked_for() {
        return review::run(&arguments.review, &arguments.selection, arguments.scorecard, arguments.format);
    }
    let has_failures = if arguments.format == Format::Json {
        let batch = batch::run(&arguments.selection, |analysis, path| {
            Ok(match Scorecard::new(arguments.scorecard, &analysis) {
                Some(scorecard) => scorecards::json(&scorecard, &analysis.skill, path).to_string(),
                None => serde_json::to_string(&rating::json(&analysis, path))?,
            })
        })?;
        super::print(&batch::skills_json(batch.results.iter().map(String::as_str)))?;
        batch.has_failures
    } else {
        let batch = batch::run(&arguments.selection, |analysis, path| {
            Ok(match Scorecard::new(arguments.scorecard, &analysis) {
                Some(scorecard) => scorecards::page(&scorecard, &analysis.skill, path),
                None if arguments.format == Format::Text => rating::terminal_page(&analysis, path),
                None => rating::page(&analysis, path),
            })
        })?;
        if !batch.results.is_empty() {
            super::print_page(&Page::joined(batch.results), arguments.format)?;
        }
        batch.has_failures
    };
    Ok(if has_failures { super::FAILURE.into() } else { ExitCode::SUCCESS })
}
