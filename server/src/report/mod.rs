//! Turns results into text, Markdown, JSON, SARIF and HTML. Whatever comes from a skill stays text in each.

mod chart;
pub mod check;
pub mod compare;
mod diff;
mod escape;
pub mod evals;
mod excerpt;
pub mod explain;
pub mod github;
pub mod hover;
pub mod overview;
mod page;
pub mod preview;
pub mod rating;
pub mod sarif;
pub mod scorecards;

pub use diff::unified_diff;
pub use escape::{inert_json, markdown_text, terminal_line, without_workflow_commands};
pub use page::Page;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
    Html,
}
