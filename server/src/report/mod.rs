//! Turns results into text, Markdown, JSON and HTML. Whatever comes from a skill stays text in each.

mod chart;
pub mod check;
pub mod compare;
mod diff;
mod escape;
pub mod evals;
mod excerpt;
pub mod explain;
pub mod hover;
mod page;
pub mod preview;
pub mod rating;
pub mod scorecards;

pub use diff::unified_diff;
pub use escape::{markdown_text, terminal_line};
pub use page::Page;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
    Html,
}
