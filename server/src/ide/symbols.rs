//! Skills and subagents as symbols of the workspace.

use crate::skill::Location;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Span, prose};

/// A file's name, and where it declares that, or else its start.
pub fn declaration(location: &Location, text: &str) -> (String, Span) {
    let frontmatter = Frontmatter::parse(text).unwrap_or_default();
    let name = frontmatter.text("name").unwrap_or(location.implied_name());
    let span = frontmatter.get("name").map(|entry| entry.locate(text, Span::whole(entry.text().unwrap_or_default())));
    let shown = if name.len() > 64 { prose::excerpt(name) } else { name.to_owned() };
    (shown, span.unwrap_or_default())
}

/// Whether the query's letters come in the name in order. Editors rank the matches themselves.
pub fn matches_query(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query.to_lowercase().chars().filter(|c| !c.is_whitespace()).all(|wanted| letters.any(|letter| letter == wanted))
}
