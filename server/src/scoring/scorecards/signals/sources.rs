//! The sources that a skill cites outside its code, and of what type each is.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Effect, Evidence, Signals, Topic};
use crate::syntax::{Span, prose};

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"https?://[^\s<>()\[\]"'`|]+|10\.[0-9]{4,9}/[^\s<>()\[\]]+|arXiv:? ?[0-9]{4}\.[0-9]{4,5}|ISBN[-: 0-9X]{10,22}"#)
        .expect("a valid pattern")
});

/// The first type with a mark in the address or the entry wins.
const TYPES: [(&str, &str); 4] = [
    ("paper", "arxiv, doi.org, pubmed, ncbi.nlm, acm.org, ieee, nature.com, sciencedirect, springer, et al, journal"),
    ("book", "isbn, oreilly, manning, /book, press, edition"),
    ("standard or framework", "rfc, ietf, w3.org, iso.org, nist.gov, owasp, whatwg, /spec, peps., standard, .gov"),
    (
        "official documentation",
        "docs., /docs, /doc/, developer, readthedocs, learn., documentation, /manual, /reference",
    ),
];
const NOT_SOURCES: [&str; 7] = ["localhost", "127.0.0.1", "example.", "shields.io", "your", "{", "$"];

pub struct Citation {
    pub evidence: Evidence,
    pub source_type: &'static str,
    /// The host, or the first word of an entry. Papers and books are each their own.
    pub origin: String,
}

pub fn find(signals: &Signals) -> Vec<Citation> {
    let mut citations = Vec::new();
    let mut seen = FxHashSet::default();
    let mut cited_lines = FxHashSet::default();
    for document in signals.documents() {
        let source = document.source;
        for found in ADDRESS.find_iter(&source.text[source.body]) {
            let span = Span::from(found.range()).shifted(source.body.start);
            let address =
                found.as_str().split('#').next().unwrap_or_default().trim_end_matches(['.', ',', ';', '/', '*', ' ']);
            let address = address.rsplit("://").next().unwrap_or(address).trim_start_matches("www.").to_lowercase();
            let host = address.split('/').next().unwrap_or_default();
            let is_image = [".png", ".jpg", ".svg", ".gif"].iter().any(|ending| address.ends_with(ending));
            if source.markdown.in_code(span.start) || is_image || NOT_SOURCES.iter().any(|mark| host.contains(mark)) {
                continue;
            }
            cited_lines.insert((document.path.to_owned(), source.lines.row(span.start) + 1));
            if seen.insert(address.trim_start_matches("doi.org/").to_owned()) {
                let source_type = if address.starts_with("10.") { "paper" } else { type_of(&address) };
                let origin = if matches!(source_type, "paper" | "book") { &address } else { host }.to_owned();
                citations.push(Citation {
                    evidence: document.evidence(Effect::Credit, source_type, span),
                    source_type,
                    origin,
                });
            }
        }
    }
    for entry in signals.entries(Topic::Sources) {
        // "Data sources" lists inputs; a cited work has a year or an author.
        let is_work = entry.quote.contains(['(', '“', '"', '*']) || prose::has_any(&entry.quote, &["by", "et al"]);
        if is_work
            && !entry.quote.contains(['`', '['])
            && !cited_lines.contains(&(entry.file.clone(), entry.line.unwrap_or(0)))
        {
            let text = entry.quote.to_lowercase();
            let origin = prose::words(&text).next().unwrap_or_default().to_owned();
            citations.push(Citation { source_type: type_of(&text), origin, evidence: entry });
        }
    }
    citations
}

fn type_of(text: &str) -> &'static str {
    TYPES.iter().find(|(_, marks)| marks.split(", ").any(|mark| text.contains(mark))).map_or("other", |(name, _)| name)
}
