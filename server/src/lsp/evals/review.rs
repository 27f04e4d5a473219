//! The job in which judges, or runs of the skill's tasks, fill in a rating.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Live, benchmark};
use crate::evals::claude::Runner;
use crate::evals::judges::{self, Review};
use crate::lsp::commands::page_report;
use crate::lsp::jobs::Job;
use crate::report::Format;
use crate::report::evals::{review_json, review_page};
use crate::scoring::Analysis;

pub(super) fn plan(live: &Live) -> Result<Review> {
    let (skill, options) = (&live.inputs.skill, &live.options);
    let plan = options.live.then(|| benchmark::against_no_skill(live)).transpose()?;
    let analysis = Analysis::new(skill.with_text(skill.text().to_owned())?);
    Review::new(analysis, options.scorecard(), options.panel(), plan)
}

pub(super) async fn run(job: Job, live: Live, mut review: Review) -> Result<()> {
    let (name, options) = (live.inputs.skill.name(), &live.options);
    let judging = options.panel().map(|panel| format!("Have {} judges rate {name}, on {}?", panel.judges, panel.model));
    let tasks = options.tasks();
    let running =
        format!("Run the tasks of {name} with and without it, on {}?{}", tasks.model, benchmark::grants(&tasks));
    let question = judging.into_iter().chain(options.live.then_some(running)).collect::<Vec<_>>().join(" ");
    let most_calls = review.calls();
    let calls = async move |runner: &Runner| Ok(judges::review(runner, &mut review).await.map(|()| review));
    let review = live.call_if_allowed(&job, question, most_calls, calls).await??;
    let path = job.session.setup().shown(&live.inputs.skill.location().path);
    let json: Value = serde_json::from_str(&review_json(&review, &path))?;
    job.report(page_report(&review_page(&review, &path, Format::Markdown), json!({"skills": [json]}))).await;
    Ok(())
}
