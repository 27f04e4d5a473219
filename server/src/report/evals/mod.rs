//! Reports of trigger evals, optimizer runs, task benchmarks and judged ratings.

mod benchmark;
mod benchmark_files;
mod drafts;
mod eval;
mod eval_json;
mod improvement;
mod optimization;
mod optimization_json;
mod phrases;
mod review;

pub use benchmark::benchmark_page;
pub use benchmark_files::{benchmark_json, save_benchmark};
pub use drafts::{UNTESTED_REWRITE, drafted_set_report, rewrite_report};
pub use eval::EvalReport;
pub use improvement::{Question, improvement_json, improvement_page, question_at, round_line};
pub use optimization::{OptimizationReport, round_lines};
pub use optimization_json::{optimization_artifacts, optimization_json, plan_json};
pub use phrases::{estimate_detail, live_detail, spending_line};
pub use review::{review_json, review_page};

use super::page::{Block, Page};

/// The first row is the header.
fn markdown<'a>(
    title: &str,
    description: &str,
    summary: &[String],
    rows: impl Iterator<Item = [&'a str; 5]>,
) -> String {
    let mut page = Page::new(title.to_owned());
    page.push(Block::Code(description.to_owned()));
    summary.iter().for_each(|line| page.paragraph(line));
    page.push(Block::Table(rows.map(|row| row.map(str::to_owned).to_vec()).collect()));
    page.markdown()
}
