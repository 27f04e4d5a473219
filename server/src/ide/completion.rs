//! What can be written at the cursor. It goes by the line, because half-typed frontmatter is seldom valid YAML.

use super::{glossary, links, new_skill};
use crate::skill::keys::{Key, METADATA_KEYS, Shape};
use crate::skill::tools::{CURRENT_TOOLS, TOOL_KEYS};
use crate::skill::{Member, Skill};
use crate::syntax::{Edit, Span, prose, secrets, yaml};

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Plain text.
    pub explanation: String,
    pub edit: Edit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Tool,
    Variable,
    File,
    Heading,
    Skill,
    /// A whole file, with placeholders to fill.
    Starter,
}

/// In the order in which to show them.
pub fn completions(skill: &Skill, offset: usize) -> Vec<Completion> {
    let written = skill.text().trim_start_matches('\u{feff}').trim();
    let line = skill.source.line_at(offset).span;
    let lead = Span::of(skill.text()[line.start..offset].trim_start_matches('\u{feff}'), skill.text());
    if !skill.is_subagent() && written == skill.text()[lead].trim() && written.chars().all(char::is_alphabetic) {
        let starter = |(label, explanation, text): (String, String, String)| {
            let edit = Edit::replace(lead, skill.source.with_newlines(&text));
            Completion { label, kind: CompletionKind::Starter, explanation, edit }
        };
        return new_skill::starters(skill.location()).map(starter).collect();
    }
    match skill.source.frontmatter.fences {
        Some(fences) if fences.yaml.contains(offset) => in_frontmatter(skill, lead, fences.yaml),
        // While the closing fence is still to come, the next line may be another key.
        Some(fences) if fences.close.is_none() && line.start <= fences.yaml.end && line.start >= fences.yaml.start => {
            in_frontmatter(skill, lead, Span::new(fences.yaml.start, offset))
        }
        _ if offset >= skill.source.body.start => in_body(skill, lead),
        _ => Vec::new(),
    }
}

/// `lead` is the line up to the cursor.
fn in_frontmatter(skill: &Skill, lead: Span, block: Span) -> Vec<Completion> {
    let (text, kind) = (skill.text(), skill.location().kind);
    let word = word_before(text, lead, links::is_name_part);
    let before = &text[lead.start..word.start];
    let has_colon = prose::line_after(text, lead.end).contains(':');
    let key_item = |name: &str, explanation: String| {
        let rest = prose::line_after(text, word.end).find(|c: char| c == ':' || c.is_whitespace());
        let edit = match rest.filter(|_| has_colon && !word.is_empty()) {
            Some(rest) => Edit::replace(Span::new(word.start, word.end + rest), name),
            None => Edit::replace(word, format!("{name}: ")),
        };
        Completion { label: name.to_owned(), kind: CompletionKind::Key, explanation, edit }
    };
    if before.is_empty() && !text[word].starts_with('-') {
        let is_free = |key: &&Key| skill.entry(key.name).is_none_or(|entry| entry.key_span.start == word.start);
        let item = |key: &Key| key_item(key.name, format!("{} {}", key.meaning, glossary::support(kind, key)));
        return kind.keys().iter().filter(is_free).map(item).collect();
    }
    let lines = skill.source.lines_in(Span::new(block.start, lead.end));
    let owner = lines.filter(|line| line.text.starts_with(char::is_alphabetic)).last();
    let Some((key, value_start)) = owner.and_then(|line| {
        let (name, _) = line.text.split_once(':')?;
        Some((kind.key(name.trim())?, line.span.start + name.len() + 1))
    }) else {
        return Vec::new();
    };
    let value = text.get(value_start..word.start).unwrap_or("#");
    if before.contains('#') || before.matches('(').count() > before.matches(')').count() || text[word].starts_with('-')
    {
        return Vec::new();
    }
    let gap = if value.is_empty() { " " } else { "" };
    let item = |label: &str, kind, explanation: &str| Completion {
        label: label.to_owned(),
        kind,
        explanation: explanation.to_owned(),
        edit: Edit::replace(word, format!("{gap}{label}")),
    };
    match key.name {
        _ if key.shape == Shape::Map && before.trim().is_empty() => {
            METADATA_KEYS.iter().map(|name| key_item(name, String::new())).collect()
        }
        name if TOOL_KEYS.contains(&name) => {
            let is_new = |tool: &str| !value.split([' ', ',', '[', '\n', '\r']).any(|listed| listed == tool);
            let tools = CURRENT_TOOLS.iter().filter(|(tool, _)| is_new(tool));
            tools.map(|(tool, meaning)| item(tool, CompletionKind::Tool, meaning)).collect()
        }
        _ if !value.trim_matches([' ', '"', '\'']).is_empty() => Vec::new(),
        "name" => vec![item(&yaml::string(skill.location().implied_name()), CompletionKind::Value, key.meaning)],
        _ => glossary::values(key).iter().map(|value| item(value, CompletionKind::Value, key.meaning)).collect(),
    }
}

fn in_body(skill: &Skill, lead: Span) -> Vec<Completion> {
    let text = skill.text();
    let word = word_before(text, lead, |c| c.is_alphanumeric() || "-_./${}#%".contains(c));
    let (typed, in_link) = (&text[word], text[..word.start].ends_with("]("));
    let item = |span, label: String, kind, explanation| Completion {
        edit: Edit::replace(span, &label),
        label,
        kind,
        explanation,
    };
    if let Some(dollar) = typed.rfind('$').filter(|dollar| !typed[*dollar..].contains('/')) {
        // An editor may have closed the brace already.
        let closer = usize::from(typed[dollar..].contains('{') && text[word.end..].starts_with('}'));
        let span = Span::new(word.start + dollar, word.end + closer);
        let variables = glossary::variables(skill).into_iter();
        return variables.map(|(name, meaning)| item(span, name, CompletionKind::Variable, meaning)).collect();
    }
    if typed.starts_with('#') && in_link {
        let heading = |(anchor, title): (String, Span)| {
            item(word, format!("#{anchor}"), CompletionKind::Heading, prose::excerpt(&text[title]))
        };
        return links::anchors(&skill.source).map(heading).collect();
    }
    if typed.starts_with('/') && !typed[1..].contains('/') && links::can_start_command(text, word.start) {
        let sibling = |member: &Member| {
            let label = format!("/{}", member.location.implied_name());
            item(word, label, CompletionKind::Skill, secrets::masked(&member.description).into_owned())
        };
        return skill.surroundings.siblings().map(sibling).collect();
    }
    let prefix = ["${CLAUDE_SKILL_DIR}/", "./"].into_iter().find(|prefix| typed.starts_with(prefix));
    let path = Span::new(word.start + prefix.map_or(0, str::len), word.end);
    let is_expected = in_link && !typed.contains(['/', '#']) || prefix.is_some();
    let files = skill.bundle().files().iter();
    let files = files.filter(|file| is_expected || !path.is_empty() && file.path.starts_with(&text[path]));
    let written = |path: &str| if in_link { path.replace(' ', "%20") } else { path.to_owned() };
    files.map(|file| item(path, written(&file.path), CompletionKind::File, String::new())).collect()
}

fn word_before(text: &str, lead: Span, is_part: impl Fn(char) -> bool) -> Span {
    Span::new(lead.start + text[lead].trim_end_matches(is_part).len(), lead.end)
}
