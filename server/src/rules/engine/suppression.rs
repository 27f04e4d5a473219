//! Reads suppression comments: `# skill-lsp: allow RULE` in the frontmatter, and the same in an HTML comment in the body.

use serde_yaml::Value;

use crate::rules;
use crate::skill::Skill;
use crate::skill::keys::nearest;
use crate::syntax::{Span, prose};

const MARK: &str = "skill-lsp";
/// In any letter case, these show that a comment is meant for us.
const SPELLINGS: [&str; 7] = [MARK, "skill_lsp", "skill lsp", "skilllsp", "skillsp", "skills-lsp", "skil-lsp"];
/// How far the end of a comment is looked for, so that one huge line stays linear.
const MAX_COMMENT_BYTES: usize = 1000;
/// What other linters say for it.
const FOREIGN_VERBS: [&str; 6] = ["allow", "disable", "ignore", "suppress", "noqa", "skip"];

pub struct Suppression {
    pub comment: Span,
    /// From the tool's name to the end of the verb.
    pub opening: Span,
    /// `None` for a comment that is meant as a suppression and is not written as one.
    pub reach: Option<Reach>,
    /// The rule ids as written. Any words after them are the author's reason.
    pub rules: Vec<Span>,
    /// The findings that start in here are hidden.
    pub covered: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The next line, with the rest of any entry or block that starts on it. After other text, its own line.
    NextLine,
    File,
}

impl Reach {
    /// How a comment opens.
    pub fn opening(self) -> &'static str {
        match self {
            Self::NextLine => "skill-lsp: allow",
            Self::File => "skill-lsp: allow-file",
        }
    }
}

/// In file order.
pub fn suppressions(skill: &Skill) -> Vec<Suppression> {
    let mut found: Vec<_> = marks(skill).filter_map(|mark| read(skill, mark)).collect();
    // Backwards, so that stacked comments all reach the line below the last.
    let mut next = None;
    for suppression in found.iter_mut().rev() {
        let near = covered_by(skill, suppression.comment, next);
        next = Some((suppression.comment.start, near));
        suppression.covered = match suppression.reach {
            Some(Reach::File) => Span::new(0, skill.text().len() + 1),
            Some(Reach::NextLine) => near,
            None => Span::default(),
        };
    }
    found
}

/// The tool's name, wherever it follows what opens a comment.
fn marks(skill: &Skill) -> impl Iterator<Item = Span> {
    let (text, body) = (skill.text(), skill.source.body);
    let in_yaml = memchr::memchr_iter(b'#', &text.as_bytes()[..body.start])
        .map(|at| text[at + 1..].trim_start_matches([' ', '\t']));
    let in_body = memchr::memmem::find_iter(text[body].as_bytes(), "<!--")
        .map(move |at| text[body.start + at + "<!--".len()..].trim_start());
    in_yaml.chain(in_body).filter_map(move |words| {
        let spelling =
            SPELLINGS.iter().find(|spelling| prose::after(words, 0, spelling.len()).eq_ignore_ascii_case(spelling))?;
        Some(Span::of(&words[..spelling.len()], text))
    })
}

fn read(skill: &Skill, mark: Span) -> Option<Suppression> {
    let text = skill.text();
    let (comment, content) = comment_at(skill, mark.start)?;
    let rest = &text[mark.end..content.end];
    let words = rest.trim_start_matches([':', '-', '_', ' ', '\t']);
    let verb = &words[..words.find(|c: char| !c.is_ascii_alphabetic() && !"-_".contains(c)).unwrap_or(words.len())];
    let is_exact = &text[mark] == MARK && rest[..rest.len() - words.len()].trim() == ":";
    let reach = match verb {
        "allow" if is_exact => Some(Reach::NextLine),
        "allow-file" if is_exact => Some(Reach::File),
        _ if verb.split(['-', '_']).next().is_some_and(is_foreign_verb) => None,
        _ => return None,
    };
    let opening = Span::new(mark.start, Span::of(verb, text).end);
    let rules = rule_ids(&words[verb.len()..]).map(|id| Span::of(id, text)).collect();
    Some(Suppression { comment, opening, reach, rules, covered: Span::default() })
}

/// "skill-lsp allows …" is a remark, and no slip of the keyboard.
fn is_foreign_verb(word: &str) -> bool {
    nearest(word, FOREIGN_VERBS).is_some_and(|verb| word.to_ascii_lowercase().strip_suffix('s') != Some(verb))
}

/// The comment that the mark is the first word of, and the comment's text.
fn comment_at(skill: &Skill, mark: usize) -> Option<(Span, Span)> {
    let text = skill.text();
    if skill.source.body.contains(mark) {
        let start = text[..mark].trim_end().strip_suffix("<!--")?.len();
        let end = mark + prose::after(text, mark, MAX_COMMENT_BYTES).find("-->")?;
        let is_code = skill.markdown().in_code(mark);
        return (!is_code).then(|| (Span::new(start, end + "-->".len()), Span::new(mark, end)));
    }
    let before = text[..mark].trim_end_matches([' ', '\t']).strip_suffix('#')?;
    let comment = Span::new(before.len(), skill.source.line_at(mark).span.end);
    let content = Span::of(prose::after(&text[..comment.end], mark, MAX_COMMENT_BYTES), text);
    let entry = skill.entries().take_while(|entry| entry.lines.start <= mark).last();
    let written = text[comment.start..content.end].split(['"', '\'', '\\']).next()?.trim_end();
    // In a quoted value or a block scalar, a `#` is text.
    let is_text = entry.is_some_and(|entry| holds(&entry.value, written));
    (before.ends_with(char::is_whitespace) && !is_text).then_some((comment, content))
}

fn holds(value: &Value, written: &str) -> bool {
    match value {
        Value::String(text) => text.contains(written),
        Value::Sequence(items) => items.iter().any(|item| holds(item, written)),
        Value::Mapping(mapping) => mapping.values().any(|item| holds(item, written)),
        _ => false,
    }
}

/// The first word, and those that follow it after a comma or are known rules.
fn rule_ids(list: &str) -> impl Iterator<Item = &str> {
    let mut rest = list.trim_start_matches([':', '=', '(', '[', ' ']);
    let mut is_expected = true;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = rest.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(rest.len());
        let (id, after) = rest.split_at(rest[..length].trim_end_matches('-').len());
        if id.is_empty() || !is_expected && rules::find(id).is_none() {
            return None;
        }
        let listed = after.trim_start().strip_prefix(',');
        (is_expected, rest) = (listed.is_some(), listed.unwrap_or(after));
        Some(id)
    })
}

/// `next` is where the following comment starts, and the line that it reaches.
fn covered_by(skill: &Skill, comment: Span, next: Option<(usize, Span)>) -> Span {
    let (text, source) = (skill.text(), &skill.source);
    let own = Span::new(source.line_at(comment.start).span.start, source.line_at(comment.end).next);
    let is_margin = |c: char| c.is_whitespace() || c == '>';
    if !text[own.start..comment.start].chars().all(is_margin) || !text[comment.end..own.end].chars().all(is_margin) {
        return own;
    }
    let below = text[own.end..].find(|c| !is_margin(c)).map_or(text.len(), |gap| own.end + gap);
    match next {
        Some((start, covered)) if start == below => covered,
        _ => unit_starting_on(skill, source.line_at(below).with_ending()),
    }
}

/// No comment can go inside a value, a code block or a table, so one above it covers all of it.
fn unit_starting_on(skill: &Skill, line: Span) -> Span {
    let unit = match skill.source.body.contains(line.start) {
        true => skill.markdown().blocks_in(line).last().map(|block| block.span),
        false => skill.entries().find(|entry| entry.lines.start == line.start).map(|entry| entry.lines),
    };
    Span::new(line.start, unit.map_or(line.end, |unit| unit.end.max(line.end)))
}
