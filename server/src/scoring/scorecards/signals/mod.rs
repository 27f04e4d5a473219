//! What the scorecards look for, each measured once and kept as evidence with its lines.

mod actions;
mod cues;
mod files;
mod layout;
mod passages;
mod repeats;
mod sections;
mod sources;
mod wording;

use std::sync::OnceLock;

use self::actions::Actions;
pub(super) use self::cues::Cue;
use self::files::FileFaults;
use self::layout::Layout;
use self::passages::Passage;
pub(super) use self::sections::Topic;
use self::sections::TopicSection;
pub(super) use self::sources::Citation;
use self::wording::Wording;
use super::{Effect, Evidence};
use crate::scoring::Analysis;
use crate::skill::Skill;
use crate::skill::body::sections::Role;
use crate::syntax::{Source, Span, prose};

/// Up to this many words a fault counts whole. In a longer body it counts in proportion.
const USUAL_WORDS: f64 = 750.0;

pub struct Signals<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) skill: &'a Skill,
    pub(super) is_english: bool,
    /// The Markdown files that the body names, which an agent will read with it.
    linked: Vec<(&'a str, Source)>,
    passages: Vec<Passage>,
    /// Of prose, padding aside.
    word_count: usize,
    pub(super) repeats: Vec<Evidence>,
    pub(super) repeats_across_files: Vec<Evidence>,
    sections: OnceLock<Vec<TopicSection>>,
    wording: OnceLock<Wording>,
    actions: OnceLock<Actions>,
    layout: OnceLock<Layout>,
    files: OnceLock<FileFaults>,
    citations: OnceLock<Vec<Citation>>,
}

/// A parsed Markdown file of the skill.
#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub path: &'a str,
    pub source: &'a Source,
}

impl<'a> Signals<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let skill = &analysis.skill;
        let documents =
            skill.mentioned_files().into_iter().filter(|file| file.is_markdown() && !file.is_housekeeping());
        let linked: Vec<_> = documents
            .filter_map(|file| Some((&*file.path, Source::parse(skill.bundle().text(file)?.to_owned()).ok()?)))
            .collect();
        let documents: Vec<_> = linked.iter().map(|(path, source)| Document { path, source }).collect();
        let mut passages = passages::split(skill);
        let (repeats, repeats_across_files) = repeats::find(&Document::main(skill), &documents, &mut passages);
        Self {
            word_count: passages.iter().filter(|passage| !passage.is_padding).map(|passage| passage.word_count).sum(),
            is_english: skill.body.is_english || !skill.body.has_instructions,
            analysis,
            skill,
            linked,
            passages,
            repeats,
            repeats_across_files,
            sections: OnceLock::new(),
            wording: OnceLock::new(),
            actions: OnceLock::new(),
            layout: OnceLock::new(),
            files: OnceLock::new(),
            citations: OnceLock::new(),
        }
    }

    pub(super) fn wording(&self) -> &Wording {
        self.wording.get_or_init(|| Wording::new(self))
    }

    pub(super) fn actions(&self) -> &Actions {
        self.actions.get_or_init(|| Actions::new(self))
    }

    pub(super) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(self))
    }

    pub(super) fn files(&self) -> &FileFaults {
        self.files.get_or_init(|| FileFaults::new(self))
    }

    pub(super) fn citations(&self) -> &[Citation] {
        self.citations.get_or_init(|| sources::find(self))
    }

    pub(super) fn sections(&self, topic: Topic) -> impl Iterator<Item = &TopicSection> {
        let sections = self.sections.get_or_init(|| self.documents().flat_map(sections::find).collect());
        sections.iter().filter(move |section| section.topic == topic)
    }

    /// The distinct entries of all the sections on a topic.
    pub(super) fn entries(&self, topic: Topic) -> Vec<Evidence> {
        distinct(self.sections(topic).flat_map(|section| section.entries.iter().cloned()))
    }

    pub(super) fn headings(&self, topic: Topic) -> Vec<Evidence> {
        self.sections(topic).map(|section| section.heading.clone()).collect()
    }

    /// The filled sections that have one of the rubric's roles.
    pub(super) fn role_headings(&self, role: Role) -> Vec<Evidence> {
        let headings = self.skill.body.sections.filled(role).map(|index| &self.skill.markdown().headings[index]);
        headings.map(|heading| self.at(Effect::Credit, "section", heading.title)).collect()
    }

    /// The examples and the failure handling: what a skill cannot lose without becoming less useful.
    pub fn substance(&self) -> Vec<Evidence> {
        let is_telling = |passage: &Passage| passage.has(Cue::Failure) || passage.has(Cue::Example);
        let labelled = self.skill.body.examples.labelled.iter();
        let parts = [
            self.headings(Topic::Examples),
            self.headings(Topic::EdgeCases),
            self.headings(Topic::Prohibitions),
            self.layout().code_blocks.clone(),
            labelled.map(|example| self.at(Effect::Credit, "labelled example", example.extent)).collect(),
            self.actions().edge_cases.clone(),
            self.credits("speaks of a failure or an example", is_telling),
        ];
        parts.concat()
    }

    pub(super) fn first_inline_code(&self) -> Option<Evidence> {
        self.skill.markdown().code_spans.first().map(|code| self.at(Effect::Credit, "inline code", *code))
    }

    /// "3 bundled files".
    pub(super) fn bundled_count(&self) -> String {
        prose::counted(self.skill.bundle().files().len(), "bundled file")
    }

    /// A count of faults, as it would be in a body of the usual length.
    pub(super) fn rate(&self, count: usize) -> f64 {
        count as f64 * (USUAL_WORDS / self.word_count as f64).min(1.0)
    }

    /// The passages that pass a test and are not padding.
    pub(super) fn credits(&self, note: &str, test: impl Fn(&Passage) -> bool) -> Vec<Evidence> {
        let passages = self.own_passages().filter(|passage| !passage.is_padding && test(passage));
        distinct(passages.map(|passage| self.at(Effect::Credit, note, passage.span)))
    }

    /// What some rules found.
    pub(super) fn findings(&self, rules: &[&str]) -> Vec<Evidence> {
        let findings = self.analysis.all_findings().filter(|finding| rules.contains(&finding.rule.id));
        findings.map(|finding| self.unquoted(Effect::Fault, &finding.message, finding.span)).collect()
    }

    pub(super) fn at(&self, effect: Effect, note: impl Into<String>, span: Span) -> Evidence {
        Document::main(self.skill).evidence(effect, note, span)
    }

    pub(super) fn unquoted(&self, effect: Effect, note: impl Into<String>, span: Span) -> Evidence {
        Evidence { quote: String::new(), ..self.at(effect, note, span) }
    }

    /// Something absent, or true of the whole file.
    pub(super) fn overall(&self, effect: Effect, note: impl Into<String>) -> Evidence {
        Evidence { line: None, end_line: None, ..self.unquoted(effect, note, Span::at(0)) }
    }

    /// The passages outside examples labelled as bad.
    fn own_passages(&self) -> impl Iterator<Item = &Passage> {
        self.passages.iter().filter(|passage| !passage.is_bad_example)
    }

    fn documents(&self) -> impl Iterator<Item = Document<'_>> {
        let linked = self.linked.iter().map(|(path, source)| Document { path, source });
        std::iter::once(Document::main(self.skill)).chain(linked)
    }
}

impl<'a> Document<'a> {
    pub fn main(skill: &'a Skill) -> Self {
        Self { path: skill.location().file_name(), source: &skill.source }
    }

    pub fn evidence(&self, effect: Effect, note: impl Into<String>, span: Span) -> Evidence {
        let line = self.source.lines.row(span.start) + 1;
        Evidence {
            effect,
            note: note.into(),
            file: self.path.to_owned(),
            line: Some(line),
            end_line: Some(line + self.source.line_count(span).saturating_sub(1)),
            quote: prose::excerpt(&self.source.text[span]).replace("**", ""),
        }
    }
}

/// The first of each text, so that pasting a line again earns nothing.
pub(super) fn distinct(evidence: impl IntoIterator<Item = Evidence>) -> Vec<Evidence> {
    let mut seen = rustc_hash::FxHashSet::default();
    evidence.into_iter().filter(|evidence| seen.insert(evidence.quote.to_lowercase())).collect()
}
