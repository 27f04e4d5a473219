//! The one model that rules read: a parsed skill, and what surrounds it.

pub mod body;
pub mod description;
pub mod keys;
pub mod placeholders;
mod surroundings;
pub mod tools;

use std::sync::{Arc, OnceLock};

pub use surroundings::*;

use self::body::Body;
use self::description::Description;
use crate::agents::{Loaded, Target};
use crate::syntax::frontmatter::Entry;
use crate::syntax::markdown::Markdown;
use crate::syntax::secrets::{self, Secret};
use crate::syntax::{LimitExceeded, Source, Span, prose};

/// A `SKILL.md` or a subagent file.
pub struct Skill {
    pub source: Source,
    pub surroundings: Arc<Surroundings>,
    pub description: Option<Description>,
    pub body: Body,
    /// Unfilled template text anywhere in the file, in order.
    pub placeholders: Vec<Span>,
    pub secrets: Vec<Secret>,
    masked_text: OnceLock<String>,
    loaded: OnceLock<Vec<(Target, Loaded)>>,
}

impl Skill {
    pub fn parse(text: String, surroundings: Arc<Surroundings>) -> Result<Self, LimitExceeded> {
        let saved =
            surroundings.own_index().and_then(|index| surroundings.library.members()[index].frontmatter_of(&text));
        let source = Source::with_frontmatter(text, saved)?;
        let placeholders = placeholders::find(&source);
        let description = source.frontmatter.text("description").map(Description::new);
        let body = Body::new(&source, &placeholders);
        let secrets = secrets::find(&source.text);
        Ok(Self {
            source,
            surroundings,
            description,
            body,
            placeholders,
            secrets,
            masked_text: OnceLock::new(),
            loaded: OnceLock::new(),
        })
    }

    /// The same skill with other text.
    pub fn with_text(&self, text: String) -> Result<Self, LimitExceeded> {
        Self::parse(text, Arc::clone(&self.surroundings))
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The text for output: without its secrets, and with the same offsets.
    pub fn masked_text(&self) -> &str {
        if self.secrets.is_empty() {
            self.text()
        } else {
            self.masked_text.get_or_init(|| secrets::masked(self.text()).into_owned())
        }
    }

    pub fn markdown(&self) -> &Markdown {
        &self.source.markdown
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.source.frontmatter.entries.iter().filter(|entry| entry.is_placed())
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.source.frontmatter.get(key)
    }

    pub fn location(&self) -> &Location {
        &self.surroundings.location
    }

    pub fn bundle(&self) -> &Bundle {
        &self.surroundings.bundle
    }

    pub fn settings(&self) -> &Settings {
        &self.surroundings.settings
    }

    pub fn is_subagent(&self) -> bool {
        self.location().kind == Kind::Subagent
    }

    pub fn targets(&self, target: Target) -> bool {
        self.surroundings.targets.contains(&target)
    }

    pub fn targets_claude_code(&self) -> bool {
        self.targets(Target::ClaudeCode) || self.targets(Target::ClaudeCode20)
    }

    /// The declared name, or the one that the location implies.
    pub fn name(&self) -> &str {
        self.source.frontmatter.text("name").unwrap_or(self.location().implied_name())
    }

    /// Whether `disable-model-invocation` is on.
    pub fn is_manual_only(&self) -> bool {
        self.entry("disable-model-invocation").and_then(|entry| keys::flag(&entry.value)) == Some(true)
    }

    /// Where a finding about the whole skill or about another file sits: on `name`.
    pub fn anchor(&self) -> Span {
        match self.entry("name") {
            Some(name) => name.anchor(self.text()),
            None => self.source.line_at(0).span,
        }
    }

    /// Where a finding about the body as a whole sits: on its first heading.
    pub fn body_anchor(&self) -> Span {
        let title = self.markdown().headings.first().map(|heading| heading.title);
        title.filter(|title| !title.is_empty()).unwrap_or_else(|| self.anchor())
    }

    /// Where a part of the description is written in the file.
    pub fn locate_in_description(&self, part: Span) -> Span {
        self.entry("description").map_or(self.anchor(), |entry| entry.locate(self.text(), part))
    }

    pub fn description_span(&self) -> Span {
        self.locate_in_description(Span::whole(self.source.frontmatter.text("description").unwrap_or_default()))
    }

    /// Whether the author says this in their own voice: in the body, and not as code, a quotation or a bad example.
    pub fn is_prose(&self, offset: usize) -> bool {
        self.is_instruction(offset) && !self.markdown().in_code(offset) && !prose::is_quoted(self.text(), offset)
    }

    /// Whether this is in the body, prose or code, and not in an example labelled as bad.
    pub fn is_instruction(&self, offset: usize) -> bool {
        self.source.body.contains(offset) && !self.body.examples.is_labelled_bad(offset)
    }

    /// The sentence around an offset in the body, or its line where it is in no paragraph.
    pub fn sentence_at(&self, offset: usize) -> Span {
        let block = self.markdown().block_at(offset).filter(|block| block.is_text());
        prose::sentence_at(self.text(), block.map_or(self.source.line_at(offset).span, |block| block.span), offset)
    }

    /// What a target makes of the file where it lies.
    pub fn load(&self, target: Target) -> Loaded {
        target.load_parsed(&self.surroundings.skill_file(self.text()), &self.source.frontmatter)
    }

    /// What each target makes of the text alone, as if the file were well placed.
    pub fn loaded_text(&self) -> &[(Target, Loaded)] {
        self.loaded.get_or_init(|| {
            let mut file = self.surroundings.skill_file(self.text());
            (file.file_name, file.is_symlink) = ("SKILL.md", false);
            file.folder = self.location().implied_name().trim_start_matches('.');
            let agents = self.surroundings.targets.iter().filter(|target| **target != Target::Spec);
            agents.map(|&target| (target, target.load_parsed(&file, &self.source.frontmatter))).collect()
        })
    }
}
