//! The report of `rate --judge` and `rate --live`: the usual one, with the judges' votes and the runs after it.

use serde_json::{Value, json};

use super::benchmark::add_benchmark;
use super::benchmark_files::benchmark_value;
use crate::evals::judges::{Agreement, Ballot, Review};
use crate::report::escape::masked_json;
use crate::report::{Format, Page, rating, scorecards};

pub fn review_page(review: &Review, path: &str, format: Format) -> Page {
    let mut page = rating::page_by(review.scorecard.as_ref(), &review.analysis, path, format);
    if let Some(agreement) = &review.agreement {
        add_agreement(&mut page, agreement, review.scorecard.is_none());
    }
    if let Some((benchmark, summary)) = review.benchmark.as_ref().and_then(|runs| Some((runs, runs.summary().ok()?))) {
        page.heading(2, "Live runs");
        if review.scorecard.is_none() {
            page.paragraph("The rubric scores only the files, so these runs do not move the grade.");
        }
        add_benchmark(&mut page, benchmark, &summary, 3);
    }
    page
}

/// One line of JSON.
pub fn review_json(review: &Review, path: &str) -> String {
    let mut value = match &review.scorecard {
        Some(scorecard) => scorecards::json(scorecard, &review.analysis.skill, path),
        None => json!(rating::json(&review.analysis, path)),
    };
    value["judges"] = json!(review.agreement);
    value["live"] = review
        .benchmark
        .as_ref()
        .and_then(|runs| Some(benchmark_value(runs, &runs.summary().ok()?)))
        .unwrap_or(Value::Null);
    masked_json(value).to_string()
}

fn add_agreement(page: &mut Page, agreement: &Agreement, is_of_findings: bool) {
    let Agreement { model, asked, answered, discarded_evidence, unshown_files, ballots } = agreement;
    page.heading(2, "Judges");
    let agreed = ballots.iter().filter(|ballot| ballot.agreed == Some(true)).count();
    let consensus = match (answered, ballots.len()) {
        (_, 0) => "Nothing was raised.".to_owned(),
        (1, _) => "One judge shows no agreement.".to_owned(),
        (_, count) if is_of_findings => format!("They were unanimous on {agreed} of {count} raised."),
        (_, count) => format!("They agreed on {agreed} of {count} items, to within one point for a score."),
    };
    page.paragraph(format!(
        "{answered} of {asked} answered, on {model}. {consensus} Citations discarded as unfounded: {discarded_evidence}."
    ));
    if !unshown_files.is_empty() {
        page.paragraph(format!(
            "Bundled files that they did not see, being binary or too long: {}.",
            unshown_files.len()
        ));
    }
    let row = |ballot: &Ballot| {
        let [no, yes] = if is_of_findings { ["no", "yes"] } else { ["FAIL", "PASS"] };
        let shown = |vote: Option<u32>| match vote {
            Some(vote) if ballot.is_yes_or_no => if vote == 0 { no } else { yes }.to_owned(),
            Some(score) => score.to_string(),
            None => "–".to_owned(),
        };
        let votes = ballot.votes.iter().map(|vote| shown(*vote)).collect::<Vec<_>>().join(" ");
        let remark = match (ballot.result, ballot.agreed) {
            (None, _) => "too few votes",
            (_, Some(false)) => "split",
            _ => "",
        };
        [
            ballot.title.clone(),
            shown(ballot.static_score),
            votes,
            shown(ballot.result.or(ballot.static_score)),
            remark.to_owned(),
        ]
    };
    if !ballots.is_empty() {
        page.table(
            [if is_of_findings { "Fault" } else { "Item" }, "Static", "Votes", "Result", ""],
            ballots.iter().map(row),
        );
    }
}
