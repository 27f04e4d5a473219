use askama::Template;
use serde_json::Value;

use super::eval_json::{estimation_json, live_json};
use super::markdown;
use super::phrases::{estimate_detail, expectation, live_detail, mark, score_with_interval, spending_line};
use crate::evals::claude::{Spending, Stop};
use crate::evals::trigger::{Estimation, Evaluation};
use crate::report::escape::{inert_html, masked_json};
use crate::report::{Format, terminal_line};
use crate::syntax::secrets;

/// An estimate or a live eval, laid out the same way.
#[derive(Template)]
#[template(path = "eval.html")]
pub struct EvalReport {
    title: String,
    description: String,
    rows: Vec<Row>,
    summary: Vec<String>,
    json: Value,
}

struct Row {
    passes: Option<bool>,
    query: String,
    expected: &'static str,
    result: String,
    detail: String,
}

impl EvalReport {
    pub fn of_estimate(estimation: &Estimation) -> Self {
        let rows = estimation.queries.iter().map(|estimate| Row {
            passes: estimate.passes(),
            query: secrets::masked(&estimate.query.text).into_owned(),
            expected: expectation(estimate.query.should_trigger),
            result: format!("{} ({:.2})", if estimate.is_triggered { "likely" } else { "unlikely" }, estimate.score),
            detail: estimate_detail(estimate),
        });
        let counts = estimation.counts();
        let rivals = match estimation.sibling_count {
            0 => String::new(),
            1 => ", against 1 sibling".to_owned(),
            count => format!(", against {count} siblings"),
        };
        let summary = [
            estimation
                .listing
                .loss
                .map(|_| "Claude Code does not read the description as written: see `check`.".to_owned()),
            (counts.judged() > 0).then(|| format!("Likely to pass: {counts}.")),
            Some(format!("This is an estimate from shared words{rivals}. A live eval asks Claude.")),
        ];
        Self {
            title: format!("Trigger estimate for {}", estimation.listing.name),
            description: secrets::masked(&estimation.listing.description).into_owned(),
            rows: rows.collect(),
            summary: summary.into_iter().flatten().collect(),
            json: masked_json(estimation_json(estimation)),
        }
    }

    /// `stop` is why the run ended early, if it did.
    pub fn of_live(name: &str, evaluation: &Evaluation, spending: Spending, stop: Option<&Stop>) -> Self {
        let rows = evaluation.queries.iter().map(|result| Row {
            passes: result.passes(),
            query: secrets::masked(&result.query.text).into_owned(),
            expected: expectation(result.query.should_trigger),
            result: match result.is_triggered() {
                Some(_) => format!("fired {} of {}", result.tally().triggers, result.tally().runs),
                None => "unjudged".to_owned(),
            },
            detail: live_detail(&evaluation.models, result),
        });
        let counts = evaluation.counts();
        let summary = [
            stop.map(|stop| format!("Stopped early: {stop}.")),
            (counts.judged() > 0).then(|| format!("Passed: {}.", score_with_interval(counts))),
            Some(spending_line(spending)),
        ];
        Self {
            title: format!("Live trigger eval of {name} on {}", evaluation.models.join(", ")),
            description: secrets::masked(&evaluation.description).into_owned(),
            rows: rows.collect(),
            summary: summary.into_iter().flatten().collect(),
            json: masked_json(live_json(name, evaluation, spending, stop)),
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn json(&self) -> &Value {
        &self.json
    }

    pub fn to_format(&self, format: Format) -> String {
        match format {
            Format::Text => self.text(),
            Format::Markdown => self.markdown(),
            Format::Json => format!("{:#}\n", self.json),
            Format::Html => inert_html(&self.to_string()),
        }
    }

    fn text(&self) -> String {
        let mut lines = vec![self.title.clone(), self.description.clone(), String::new()];
        for row @ Row { query, expected, result, detail, .. } in &self.rows {
            lines.extend([format!("{:4}  {query}", row.label()), format!("      {expected} · {result} · {detail}")]);
        }
        lines.push(String::new());
        lines.iter().chain(&self.summary).map(|line| format!("{}\n", terminal_line(line))).collect()
    }

    fn markdown(&self) -> String {
        let header = ["", "Query", "Expected", "Result", "Why"];
        let rows = self.rows.iter().map(|row| [row.label(), &row.query, row.expected, &row.result, &row.detail]);
        markdown(&self.title, &self.description, &self.summary, [header].into_iter().chain(rows))
    }
}

impl Row {
    fn label(&self) -> &'static str {
        match self.passes {
            Some(true) => "pass",
            Some(false) => "FAIL",
            None => "",
        }
    }
}
