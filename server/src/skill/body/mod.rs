//! What the body holds, measured once for all rules.

pub mod commands;
pub mod examples;
pub mod labels;
pub mod mentions;
mod reach;
pub mod sections;
mod skill_type;

use std::sync::OnceLock;

use self::examples::Examples;
use self::mentions::Mention;
use self::reach::Route;
use self::sections::Sections;
use super::placeholders;
use crate::syntax::{Source, Span, prose};
use crate::vocabulary;

pub struct Body {
    pub is_english: bool,
    /// Whether there is anything for an agent to follow, beyond headings, a stub and placeholders.
    pub has_instructions: bool,
    pub sections: Sections,
    pub examples: Examples,
    pub mentions: Vec<Mention>,
    /// Indexes into the bundle's files.
    mentioned_files: OnceLock<Vec<usize>>,
    routes: OnceLock<Vec<Route>>,
}

impl Body {
    pub(super) fn new(source: &Source, placeholders: &[Span]) -> Self {
        Self {
            is_english: vocabulary::is_english(&source.text[source.body]),
            has_instructions: says_something(source, placeholders, source.body, 3),
            sections: Sections::new(source, placeholders),
            examples: Examples::new(source, placeholders),
            mentions: mentions::find(source),
            mentioned_files: OnceLock::new(),
            routes: OnceLock::new(),
        }
    }
}

/// Whether a span holds code, a link or enough distinct, distinctive words, outside its placeholders.
fn says_something(source: &Source, placeholders: &[Span], span: Span, least_words: usize) -> bool {
    const FILLER: [&str; 26] = [
        "above",
        "below",
        "see",
        "n/a",
        "none",
        "later",
        "soon",
        "coming",
        "here",
        "goes",
        "section",
        "content",
        "placeholder",
        "todo",
        "tbd",
        "follow",
        "instructions",
        "request",
        "carefully",
        "complete",
        "best",
        "well",
        "step",
        "steps",
        "needed",
        "appropriate",
    ];
    let markdown = &source.markdown;
    let mut seen = Vec::new();
    let filled =
        markdown.blocks_in(span).iter().filter(|block| placeholders::first_in(placeholders, block.span).is_none());
    for block in filled {
        let text = &source.text[block.span];
        if text.starts_with("<!--") {
            continue;
        }
        let points_elsewhere = text.contains('`') && !block.is_code() || !markdown.links_in(block.span).is_empty();
        if points_elsewhere || block.is_code() && text.lines().nth(2).is_some() {
            return true;
        }
        for word in prose::words(text) {
            // Scripts without spaces put a whole clause in one "word".
            if !word.is_ascii() && word.len() > 20 {
                return true;
            }
            if vocabulary::is_distinctive(word) && !prose::is_one_of(word, &FILLER) && !prose::is_one_of(word, &seen) {
                seen.push(word);
            }
            if seen.len() >= least_words {
                return true;
            }
        }
    }
    false
}
