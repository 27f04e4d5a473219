//! The role of each heading, and whether its section has real content.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

pub use super::skill_type::SkillType;
use crate::skill::{Skill, placeholders};
use crate::syntax::markdown::{BlockKind, Heading};
use crate::syntax::{Source, Span, prose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Overview,
    Workflow,
    Inputs,
    OutputFormat,
    Rubric,
    Examples,
    AntiPatterns,
    Verification,
    QuickReference,
    /// Any two second-level sections with no other role.
    Details,
    Gotchas,
}

/// A heading has a role when it holds one of its words, or the plural.
const HEADING_WORDS: [(Role, &[&str]); 10] = [
    (Role::Overview, &["overview", "purpose", "about", "introduction", "summary", "what this skill does", "goal"]),
    (
        Role::Workflow,
        &[
            "workflow",
            "process",
            "procedure",
            "step",
            "phase",
            "instruction",
            "how it works",
            "flow",
            "stage",
            "protocol",
            "how to use",
            "quick start",
        ],
    ),
    (Role::Inputs, &["input", "argument", "parameter", "prerequisite", "usage", "requirements", "precondition"]),
    (Role::OutputFormat, &["output", "report", "template", "deliverable", "response format"]),
    (Role::Rubric, &["rubric", "criteria", "scoring", "checks", "checklist"]),
    (Role::Examples, &["example", "sample"]),
    (
        Role::AntiPatterns,
        &[
            "quality signal",
            "anti-pattern",
            "antipattern",
            "anti pattern",
            "mistake",
            "red flag",
            "pitfall",
            "what not to do",
            "don'ts",
        ],
    ),
    (Role::Verification, &["verification", "validation", "checklist", "verify", "validate"]),
    (Role::QuickReference, &["quick reference", "cheat sheet", "cheatsheet", "at a glance"]),
    (
        Role::Gotchas,
        &[
            "gotcha",
            "pitfall",
            "caveat",
            "troubleshooting",
            "edge case",
            "common issue",
            "known issue",
            "limitation",
            "failure handling",
            "failure mode",
        ],
    ),
];

static ROLE_FINDER: LazyLock<(AhoCorasick, Vec<Role>)> = LazyLock::new(|| {
    let pairs = HEADING_WORDS.iter().flat_map(|(role, words)| words.iter().map(move |word| (word, *role)));
    let (words, roles): (Vec<&&str>, _) = pairs.unzip();
    (AhoCorasick::builder().ascii_case_insensitive(true).build(words).expect("a few short patterns"), roles)
});

impl Role {
    pub fn title(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Workflow => "Workflow",
            Self::Inputs => "Inputs",
            Self::OutputFormat => "Output Format",
            Self::Rubric => "Rubric",
            Self::Examples => "Examples",
            Self::AntiPatterns => "Anti-Patterns",
            Self::Verification => "Verification Checklist",
            Self::QuickReference => "Quick Reference",
            Self::Details => "Details",
            Self::Gotchas => "Gotchas",
        }
    }

    pub fn of_title(title: &str) -> impl Iterator<Item = Self> {
        let (finder, roles) = &*ROLE_FINDER;
        finder.find_overlapping_iter(title).filter_map(move |found| {
            let plural = usize::from(title[found.end()..].starts_with(['s', 'S']));
            prose::is_whole_word(title, Span::new(found.start(), found.end() + plural))
                .then(|| roles[found.pattern().as_usize()])
        })
    }
}

pub struct Sections {
    sections: Vec<Section>,
    has_opening_paragraph: bool,
    detail_sections: usize,
    pub(super) step_headings: usize,
}

struct Section {
    heading: usize,
    role: Role,
    is_filled: bool,
}

impl Sections {
    pub(super) fn new(source: &Source, placeholders: &[Span]) -> Self {
        let markdown = &source.markdown;
        let mut result =
            Self { sections: Vec::new(), has_opening_paragraph: false, detail_sections: 0, step_headings: 0 };
        let mut seen_content = Vec::new();
        for (index, heading) in markdown.headings.iter().enumerate() {
            let title = &source.text[heading.title];
            let is_step = is_step_title(title);
            let mut roles: Vec<_> = Role::of_title(title).collect();
            roles.extend((is_step || is_numbered_title(title)).then_some(Role::Workflow));
            roles.dedup();
            let is_wanted = !roles.is_empty() || heading.level == 2 && result.detail_sections < 2;
            let content = source.text[heading.content].trim();
            // The same sentence pasted under every required heading fills only the first.
            let is_filled = is_wanted
                && !is_template(source, placeholders, heading)
                && super::says_something(source, placeholders, heading.content, 2)
                && !seen_content.iter().rev().take(16).any(|seen| *seen == content);
            seen_content.push(content);
            let has_table = || markdown.blocks_in(heading.content).iter().any(|block| block.kind == BlockKind::Table);
            let is_other = !roles.iter().any(|role| SkillType::Reference.required_sections().contains(role));
            result.step_headings += usize::from(is_step && is_filled);
            result.detail_sections += usize::from(heading.level == 2 && is_other && is_filled);
            result.sections.extend(roles.into_iter().map(|role| Section {
                heading: index,
                role,
                is_filled: is_filled && (role != Role::QuickReference || has_table()),
            }));
        }
        result.has_opening_paragraph = opening_paragraph(source)
            .is_some_and(|paragraph| super::says_something(source, placeholders, paragraph, 2));
        result
    }

    /// Whether a section with this role has real content.
    pub fn has(&self, role: Role) -> bool {
        match role {
            Role::Details => self.detail_sections >= 2,
            Role::Overview if self.has_opening_paragraph => true,
            _ => self.filled(role).next().is_some(),
        }
    }

    /// Indexes into the Markdown's headings.
    pub fn filled(&self, role: Role) -> impl Iterator<Item = usize> {
        self.sections
            .iter()
            .filter(move |section| section.role == role && section.is_filled)
            .map(|section| section.heading)
    }

    /// The first heading with this role that has nothing real beneath it.
    pub fn hollow(&self, role: Role) -> Option<usize> {
        self.sections.iter().find(|section| section.role == role && !section.is_filled).map(|section| section.heading)
    }
}

impl Skill {
    /// Whether an offset is in a section that a template prefilled, and that is not filled in yet.
    pub fn is_in_template(&self, offset: usize) -> bool {
        let section = || self.markdown().headings_above(offset).next();
        !self.placeholders.is_empty()
            && section().is_some_and(|section| is_template(&self.source, &self.placeholders, section))
    }
}

/// A prefilled section ends in a placeholder on a line of its own. A note after a real sentence does not empty a section.
fn is_template(source: &Source, placeholders: &[Span], heading: &Heading) -> bool {
    let last = source.markdown.blocks_in(heading.content).last().filter(|block| heading.level > 1 && !block.is_code());
    last.and_then(|block| placeholders::first_in(placeholders, block.span)).is_some_and(|placeholder| {
        &source.text[heading.title] == Role::Overview.title()
            || !prose::line_before(&source.text, placeholder.start).contains(char::is_alphabetic)
    })
}

/// The first paragraph before any section heading.
pub fn opening_paragraph(source: &Source) -> Option<Span> {
    let headings = &source.markdown.headings;
    let has_title = headings
        .first()
        .is_some_and(|first| first.level == 1 || headings[1..].iter().all(|heading| heading.level > first.level));
    let end = headings.get(usize::from(has_title)).map_or(source.body.end, |heading| heading.span.start);
    let blocks = source.markdown.blocks_in(Span::new(source.body.start, end));
    blocks.iter().find(|block| block.kind == BlockKind::Paragraph).map(|block| block.span)
}

/// "Step 2", "Phase B" or "Round 3: Taste".
pub fn is_step_title(title: &str) -> bool {
    let mut words = prose::words(title);
    let (Some(first), Some(second)) = (words.next(), words.next()) else { return false };
    let is_number = second.starts_with(|c: char| c.is_ascii_digit());
    prose::is_one_of(first, &["step", "phase", "stage"]) && (is_number || second.len() == 1)
        || prose::is_one_of(first, &["round", "pass", "sweep", "part"]) && is_number
}

/// "3. Convert" may be a step or only a numbered topic, so it says nothing about the skill's type.
fn is_numbered_title(title: &str) -> bool {
    let rest = title.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < title.len() && (rest.starts_with(". ") || rest.starts_with(')'))
}
