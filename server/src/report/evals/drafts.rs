//! What a model wrote for the author, as a page and as JSON.

use serde_json::{Value, json};

use super::phrases::spending_line;
use crate::evals::claude::Spending;
use crate::evals::drafts::Proposal;
use crate::evals::trigger::Subject;
use crate::report::page::{Block, Page};
use crate::syntax::secrets;

pub const UNTESTED_REWRITE: &str = "This rewrite has not been tested against any query.";

pub fn rewrite_report(subject: &Subject, proposal: &Proposal, spending: Spending) -> (Page, Value) {
    let [before, after, rationale] =
        [&subject.description, &proposal.description, &proposal.rationale].map(|text| secrets::masked(text));
    let mut page = Page::new(format!("Claude's description for {}", subject.name()));
    page.push(Block::Code(after.to_string()));
    if !rationale.is_empty() {
        page.paragraph(format!("Claude's reason: {rationale}"));
    }
    page.paragraph(format!("{UNTESTED_REWRITE} It would replace:"));
    page.push(Block::Code(before.to_string()));
    page.paragraph(spending_line(spending));
    let json = json!({
        "skill": subject.name(),
        "original_description": before,
        "description": after,
        "rationale": rationale,
        "usage": spending,
    });
    (page, json)
}

/// `text` is the JSON to be saved at `path`. `existing` is the path of the set that the skill already has.
pub fn drafted_set_report(
    name: &str,
    text: &str,
    path: &str,
    existing: Option<&str>,
    spending: Spending,
) -> (Page, Value) {
    let mut page = Page::new(format!("Drafted eval set for {name}"));
    page.paragraph(format!("A model wrote these queries and labels. Check them before you save `{path}`."));
    if let Some(existing) = existing {
        page.paragraph(format!("`{existing}` is unchanged. Move the queries that you want into it."));
    }
    page.push(Block::Code(text.to_owned()));
    page.paragraph(spending_line(spending));
    let queries: Value = serde_json::from_str(text).unwrap_or_default();
    (page, json!({"skill": name, "path": path, "queries": queries, "usage": spending}))
}
