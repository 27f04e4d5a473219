//! Sections that a scorecard asks for by name, in the body or in a document that it links.

use super::passages::{is_specific, rows};
use super::{Document, Effect, Evidence};
use crate::skill::body::sections::Role;
use crate::skill::placeholders;
use crate::syntax::markdown::{BlockKind, Heading};
use crate::syntax::{Span, prose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    EdgeCases,
    Validation,
    Limits,
    Risks,
    Prohibitions,
    Choices,
    Sources,
    Examples,
}

pub struct TopicSection {
    pub topic: Topic,
    /// It spans the whole section.
    pub heading: Evidence,
    /// Subsections if there are several, or else list items and table rows, or else paragraphs.
    pub entries: Vec<Evidence>,
}

/// What an entry is called, and the heading words beside those of the rubric's roles. Plurals match too.
const TOPICS: [(Topic, &str, &str); 8] = [
    (
        Topic::EdgeCases,
        "edge case",
        "edge case, edge-case, corner case, special case, troubleshooting, gotcha, failure, error handling, errors, \
         common error, common issue, known issue, common problem, recovery, fallback, goes wrong, go wrong, fails",
    ),
    (
        Topic::Validation,
        "validation criterion",
        "quality gate, success criteria, acceptance criteria, definition of done, self-check",
    ),
    (
        Topic::Limits,
        "assumption or limit",
        "assumption, limit, limitation, out of scope, non-goal, boundaries, constraint, not to use, not use",
    ),
    (Topic::Risks, "risk", "risk, caveat, warning, safety, gotcha, pitfall"),
    (
        Topic::Prohibitions,
        "thing to avoid",
        "never, do not, don't, don'ts, avoid, guardrail, blacklist, forbidden, prohibited",
    ),
    (Topic::Choices, "choice", "trade-off, tradeoff, alternative, decision, choosing, comparison, which to use"),
    (Topic::Sources, "listed source", "sources, bibliography, further reading, citation, works cited, literature"),
    (Topic::Examples, "example", "walkthrough"),
];

pub fn find(document: Document) -> Vec<TopicSection> {
    let source = document.source;
    let mut sections = Vec::new();
    for (index, heading) in source.markdown.headings.iter().enumerate() {
        // The title of a skill about errors does not make all of it a section on errors.
        if index == 0 && heading.level == 1 && source.frontmatter.fences.is_some() {
            continue;
        }
        let title = &source.text[heading.title];
        for (topic, entry_name, _) in TOPICS.into_iter().filter(|(topic, _, words)| is_about(title, *topic, words)) {
            let entries = entries(document, heading).into_iter();
            let entries: Vec<_> = entries.map(|entry| document.evidence(Effect::Credit, entry_name, entry)).collect();
            if !entries.is_empty() {
                let whole = document.evidence(Effect::Credit, "section", heading.section());
                sections.push(TopicSection {
                    topic,
                    heading: Evidence { quote: prose::excerpt(title), ..whole },
                    entries,
                });
            }
        }
    }
    sections
}

fn is_about(title: &str, topic: Topic, words: &str) -> bool {
    let role = match topic {
        Topic::Validation => Some(Role::Verification),
        Topic::Prohibitions => Some(Role::AntiPatterns),
        Topic::Examples => Some(Role::Examples),
        _ => None,
    };
    let lower = title.to_lowercase().replace('’', "'");
    let holds = |word: &str| {
        lower.match_indices(word).any(|(at, _)| {
            let plural = usize::from(lower[at + word.len()..].starts_with('s'));
            prose::is_whole_word(&lower, Span::sized(at, word.len() + plural))
        })
    };
    words.split(", ").any(holds) || role.is_some_and(|role| Role::of_title(title).any(|found| found == role))
}

fn entries(document: Document, heading: &Heading) -> Vec<Span> {
    let source = document.source;
    let blocks = source.markdown.blocks_in(heading.content);
    let subsections = source.markdown.headings_in(heading.content).iter();
    let subsections: Vec<_> = subsections
        .filter(|inner| inner.level == heading.level + 1 && !source.text[inner.content].trim().is_empty())
        .map(|inner| Span::new(inner.title.start, inner.content.end))
        .collect();
    let listed = blocks.iter().flat_map(|block| match block.kind {
        BlockKind::Table => rows(source, block).collect(),
        BlockKind::Item(_) => vec![block.span],
        _ => Vec::new(),
    });
    let listed: Vec<_> = listed.collect();
    let mut entries = match () {
        () if subsections.len() >= 3 => subsections,
        () if !listed.is_empty() => listed,
        () => blocks.iter().filter(|block| block.kind != BlockKind::Html).map(|block| block.span).collect(),
    };
    entries.retain(|entry| {
        let text = &source.text[*entry];
        placeholders::find_in(text).is_empty()
            && !is_stand_in(text)
            && is_specific(text)
            && (prose::words(text).nth(1).is_some() || !text.is_ascii())
    });
    entries
}

/// What people write under a heading that they were told to have.
fn is_stand_in(entry: &str) -> bool {
    const PHRASES: [&str; 9] =
        ["see above", "see below", "coming soon", "to be", "not applicable", "n/a", "none", "tbd", "todo"];
    prose::words(entry).nth(4).is_none() && prose::has_any(entry, &PHRASES)
}
