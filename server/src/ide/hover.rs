//! What there is to say about the place under the cursor.

use super::glossary;
use super::links::{self, Link};
use crate::rules::Rule;
use crate::scoring::Analysis;
use crate::skill::Skill;
use crate::skill::tools::{self, TOOL_KEYS};
use crate::syntax::{Span, prose};

/// Enough of a file to recognise it by.
const PREVIEW_LINES: usize = 10;
const PREVIEW_BYTES: usize = 800;

pub enum Note {
    /// Our own words, which may hold `code`.
    Text(String),
    /// Somebody's text, shown as it is.
    Quotation(String),
    /// What each agent lists for the skill.
    Listings,
    /// The reason for a finding here.
    Rule(&'static Rule),
}

/// The notes, and the span of what the first is about.
pub fn hover(analysis: &Analysis, offset: usize) -> Option<(Span, Vec<Note>)> {
    let skill = &analysis.skill;
    let subject = in_frontmatter(skill, offset).or_else(|| variable(skill, offset)).or_else(|| {
        let link = links::link_at(skill, offset)?;
        Some((link.span, destination(skill, &link)?))
    });
    let (mut span, mut notes) = subject.map(|(span, notes)| (Some(span), notes)).unwrap_or_default();
    for finding in analysis.findings.iter().filter(|finding| finding.span.contains(offset)) {
        span.get_or_insert(finding.span);
        if !notes.iter().any(|note| matches!(note, Note::Rule(rule) if rule.id == finding.rule.id)) {
            notes.push(Note::Rule(finding.rule));
        }
    }
    Some((span?, notes))
}

fn in_frontmatter(skill: &Skill, offset: usize) -> Option<(Span, Vec<Note>)> {
    let entry = skill.entries().find(|entry| entry.key_span.contains(offset) || entry.value_span.contains(offset))?;
    let kind = skill.location().kind;
    let key = kind.key(&entry.key)?;
    let on_key = entry.key_span.contains(offset);
    if key.name == "description" && !on_key {
        return Some((entry.value_span, vec![Note::Listings]));
    }
    if TOOL_KEYS.contains(&key.name) && !on_key {
        let grant = tools::grants(entry, skill.text()).into_iter().find(|grant| grant.span.contains(offset))?;
        let note = format!("`{}`: {}", prose::excerpt(grant.tool()), glossary::tool(grant.tool())?);
        return Some((grant.span, vec![Note::Text(note)]));
    }
    let values = glossary::values(key);
    let mut meaning = format!("`{}`: {}", key.name, key.meaning);
    if !values.is_empty() {
        meaning += &format!(" Usual values: {}.", prose::listed(values.iter().map(|value| format!("`{value}`")), "or"));
    }
    let notes = vec![Note::Text(meaning), Note::Text(glossary::support(kind, key))];
    (on_key || !values.is_empty()).then_some((if on_key { entry.key_span } else { entry.value_span }, notes))
}

fn variable(skill: &Skill, offset: usize) -> Option<(Span, Vec<Note>)> {
    let text = skill.text();
    let start = text[..text.ceil_char_boundary(offset + 1)].rfind('$').filter(|at| skill.source.body.contains(*at))?;
    let is_here = |name: &str| {
        let rest = text[start..].strip_prefix(name);
        rest.is_some_and(|rest| name.ends_with(['}', ']']) || !rest.starts_with(char::is_alphanumeric))
    };
    let found = glossary::variables(skill).into_iter().filter(|(name, _)| is_here(name));
    let (name, meaning) = found.max_by_key(|(name, _)| name.len())?;
    let span = Span::sized(start, name.len());
    span.contains(offset).then(|| (span, vec![Note::Text(meaning)]))
}

fn destination(skill: &Skill, link: &Link) -> Option<Vec<Note>> {
    let library = &skill.surroundings.library;
    if let Some(member) = library.position(&link.path).map(|index| &library.members()[index]) {
        let notes = vec![Note::Quotation(format!("{}: {}", member.name, member.description))];
        return link.heading.is_none().then_some(notes);
    }
    let bundle = skill.bundle();
    let file = bundle.files().iter().find(|file| skill.location().directory().join(&file.path) == link.path)?;
    // Other files, such as settings, are more likely to hold what should not be on show.
    let Some(text) = (file.is_markdown() || file.is_script()).then(|| bundle.text(file)).flatten() else {
        return Some(vec![Note::Text(format!("A bundled file of {} bytes.", bundle.size(file)))]);
    };
    let start = link.heading.as_ref().and_then(|anchor| links::heading_span(text, anchor)).unwrap_or_default().start;
    let start = start - prose::line_before(text, start).len();
    let masked = crate::syntax::secrets::masked(&text[start..]);
    let preview: Vec<_> = prose::after(&masked, 0, PREVIEW_BYTES).lines().take(PREVIEW_LINES).collect();
    Some(vec![
        Note::Text(format!("A bundled file: {}.", super::hints::size(text))),
        Note::Quotation(preview.join("\n")),
    ])
}
