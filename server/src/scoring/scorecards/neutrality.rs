//! Whether a skill reads as made for one product. It is a pass or a fail outside darwin's score.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::signals::Document;
use super::{Effect, Evidence};
use crate::skill::Skill;
use crate::syntax::{Source, Span, prose};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Neutrality {
    pub passed: bool,
    /// The number of real hits.
    pub runtime_warn: usize,
    /// Why the whole skill was not scanned.
    pub exemption: Option<String>,
    pub hits: Vec<Hit>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub kind: &'static str,
    #[serde(flatten)]
    pub evidence: Evidence,
    pub remedy: &'static str,
    /// Why it is not a real hit.
    pub excuse: Option<&'static str>,
}

/// Kind, pattern and remedy.
const KINDS: [(&str, &str, &str); 5] = [
    ("badge", r"(?m)^\[!\[(Claude Code|Codex|Cursor|Gemini CLI)", "Use a neutral badge"),
    (
        "wording",
        r"(?i:Claude Code (skill|users|用户)|Cursor only|(in|在) Claude Code)|[Ii]n Codex|Codex 中",
        "Say “Agent Skill” or “your agent”",
    ),
    (
        "path",
        r"~/\.(claude|codex|cursor)/skills/[a-z]|\.(claude|codex|cursor)/agents/",
        "Use a relative path, or give one for each runtime",
    ),
    ("install", "/plugin install", "Add a generic and a manual route"),
    ("tools", "mcp__[a-zA-Z]|(Pre|Post)ToolUse", "Name the capability, and offer a fallback"),
];
const RUNTIMES: [&str; 6] = ["claude", "codex", "cursor", "gemini", "opencode", "copilot"];

static PATTERNS: LazyLock<[Regex; 5]> =
    LazyLock::new(|| KINDS.map(|(_, pattern, _)| Regex::new(pattern).expect("a valid pattern")));

pub(super) fn scan(skill: &Skill) -> Neutrality {
    if let Some(exemption) = exemption(skill) {
        return Neutrality { passed: true, exemption: Some(exemption), ..Neutrality::default() };
    }
    let bundle = skill.bundle();
    let readme = bundle.get("README.md").and_then(|file| Source::parse(bundle.text(file)?.to_owned()).ok());
    let documents = std::iter::once(Document::main(skill))
        .chain(readme.iter().map(|source| Document { path: "README.md", source }));
    let hits: Vec<_> = documents.flat_map(hits_in).collect();
    let runtime_warn = hits.iter().filter(|hit| hit.excuse.is_none()).count();
    Neutrality { passed: runtime_warn == 0, runtime_warn, exemption: None, hits }
}

fn exemption(skill: &Skill) -> Option<String> {
    if skill.is_subagent() {
        return Some("a subagent file belongs to one runtime".to_owned());
    }
    let declared =
        [("name", skill.name()), ("compatibility", skill.source.frontmatter.text("compatibility").unwrap_or_default())];
    declared
        .iter()
        .find(|(_, text)| prose::has_any(text, &RUNTIMES))
        .map(|(key, _)| format!("its {key} declares a runtime"))
}

/// The frontmatter is left out, since a product's name there is a trigger word.
fn hits_in(document: Document) -> Vec<Hit> {
    let source = document.source;
    let section_excuses = section_excuses(source);
    let mut hits = Vec::new();
    for ((kind, _, remedy), pattern) in KINDS.into_iter().zip(&*PATTERNS) {
        for found in pattern.find_iter(&source.text[source.body]) {
            let span = Span::from(found.range()).shifted(source.body.start);
            if found.as_str().starts_with(char::is_alphabetic)
                && source.text[..span.start].ends_with(|c: char| c.is_ascii_alphabetic())
            {
                continue;
            }
            let section = source.markdown.headings.partition_point(|heading| heading.span.start <= span.start);
            let excuse = section_excuses[section].or_else(|| excuse(source, kind, span));
            let shown = Span::sized(span.start, prose::line_after(&source.text, span.start).len());
            let effect = if excuse.is_none() { Effect::Fault } else { Effect::Note };
            hits.push(Hit { kind, evidence: document.evidence(effect, kind, shown), remedy, excuse });
        }
    }
    hits.sort_by_key(|hit| hit.evidence.line);
    hits.dedup_by_key(|hit| (hit.kind, hit.evidence.line));
    hits
}

/// For the text before the first heading, and then for that under each heading. A subsection inherits its excuse.
fn section_excuses(source: &Source) -> Vec<Option<&'static str>> {
    let mut excuses = vec![None];
    let mut open: Option<(usize, &str)> = None;
    for heading in &source.markdown.headings {
        let says = |words: &[&str]| heading.level > 1 && prose::has_any(&source.text[heading.title], words);
        let own = match () {
            () if says(&RUNTIMES) || says(&["runtime-specific", "platform-specific"]) => {
                Some("its section is labelled as runtime-specific")
            }
            () => says(&["changelog", "release notes", "version history"]).then_some("it is in a changelog"),
        };
        open = open.filter(|(end, _)| heading.span.start < *end).or(own.map(|excuse| (heading.content.end, excuse)));
        excuses.push(open.map(|(_, excuse)| excuse));
    }
    excuses
}

fn excuse(source: &Source, kind: &str, span: Span) -> Option<&'static str> {
    let text = &source.text;
    let line = prose::line_around(text, span.start);
    let is_in_code = source.markdown.in_code(span.start);
    Some(match () {
        () if RUNTIMES.iter().filter(|runtime| prose::has_any(line, &[runtime])).count() > 1 => {
            "other runtimes are named beside it"
        }
        () if kind == "wording" && (is_in_code || prose::is_quoted(text, span.start))
            || !is_in_code && prose::is_quoted(text, span.start)
            || prose::has_any(prose::line_before(text, span.start), &["never", "avoid", "do not", "don't", "grep"]) =>
        {
            "it only discusses the pattern"
        }
        () if kind == "tools" && prose::has_any(line, &["if", "otherwise", "fallback", "fall back", "or"]) => {
            "an alternative is offered"
        }
        () => return None,
    })
}
