//! Examples, and the pairs of a desired and a wrong form among them.

use rustc_hash::FxHashMap;

use super::labels::{self, Form, Label};
use crate::skill::{Skill, placeholders};
use crate::syntax::markdown::BlockKind;
use crate::syntax::{Line, Source, Span, lines_in, prose};

#[derive(Default)]
pub struct Examples {
    /// In file order.
    pub labelled: Vec<Labelled>,
    pub pairs: Vec<Pair>,
    /// The first heading or line that announces an example.
    pub announced: Option<Span>,
    pub has_code_block: bool,
    /// Whether any example shows code or literal text.
    pub is_concrete: bool,
}

#[derive(Clone, Copy)]
pub struct Labelled {
    pub label: Label,
    /// The whole lines of the label and of what it labels.
    pub extent: Span,
    /// The start of the heading that it sits under.
    section: usize,
}

/// The first desired and the first wrong form in one section.
pub struct Pair {
    pub good: Labelled,
    pub bad: Labelled,
    /// Whether it uses ✅ and ❌, or sits under an "Anti-Pattern:" heading.
    pub is_marked: bool,
    /// All the labelled examples in its section, in file order.
    pub members: Vec<Labelled>,
}

impl Examples {
    pub(in crate::skill) fn new(source: &Source, placeholders: &[Span]) -> Self {
        let markdown = &source.markdown;
        let mut examples = Self {
            has_code_block: markdown.blocks.iter().any(|block| block.kind == BlockKind::Code { is_fenced: true }),
            labelled: labelled(source),
            ..Self::default()
        };
        examples.labelled.retain(|example| {
            placeholders::first_in(placeholders, example.extent).is_none()
                && !prose::line_after(&source.text, example.label.span.end).contains("[TODO")
        });
        examples.pairs = pairs(source, &examples.labelled);

        let is_example = |text: &str| prose::has_any(text, &["example", "examples", "sample", "samples"]);
        let headings = markdown.headings.iter().filter(|heading| is_example(&source.text[heading.title]));
        let lead_ins = markdown.blocks.iter().filter(|block| {
            block.is_text()
                && prose::starts_with_words(source.text[block.span].trim_start_matches(['*', '_', '<']), "example")
        });
        let announced: Vec<_> = headings
            .map(|heading| (heading.title, heading.content))
            .chain(lead_ins.map(|block| (source.line_at(block.span.start).span, with_next_block(source, block.span))))
            .filter(|(_, content)| placeholders::first_in(placeholders, *content).is_none())
            .filter(|(_, content)| super::says_something(source, placeholders, *content, 2))
            .collect();
        let paired = examples.pairs.iter().flat_map(|pair| [pair.good.extent, pair.bad.extent]);
        examples.is_concrete = examples.has_code_block
            || announced.iter().map(|(_, content)| *content).chain(paired).any(|span| is_literal(source, span));
        examples.announced = announced.first().map(|(title, _)| *title);
        examples
    }

    pub fn exist(&self) -> bool {
        self.has_code_block || self.announced.is_some() || !self.pairs.is_empty()
    }

    pub fn is_labelled_bad(&self, offset: usize) -> bool {
        let count = self.labelled.partition_point(|example| example.extent.start <= offset);
        self.labelled[..count].last().is_some_and(|example| !example.label.is_good && example.extent.contains(offset))
    }
}

impl Pair {
    pub fn is_good_first(&self) -> bool {
        self.good.label.span.start < self.bad.label.span.start
    }
}

impl Skill {
    pub fn has_examples(&self) -> bool {
        self.body.examples.exist() || self.linked_examples().any(|(_, examples)| examples.exist())
    }

    /// The examples in the documents that the body links directly, with each document's path.
    pub fn linked_examples(&self) -> impl Iterator<Item = (&str, &Examples)> {
        let documents = self.mentioned_files().into_iter().filter(|file| file.is_markdown());
        documents.filter_map(|file| Some((file.path.as_str(), self.bundle().examples_in(file)?)))
    }

    /// The examples whose pairs are scored: the body's, or else the first linked document's that has any.
    pub fn paired_examples(&self) -> Option<(Option<&str>, &Examples)> {
        if !self.body.examples.pairs.is_empty() {
            return Some((None, &self.body.examples));
        }
        self.linked_examples()
            .find(|(_, examples)| !examples.pairs.is_empty())
            .map(|(path, examples)| (Some(path), examples))
    }
}

/// A test that spares most documents a Markdown parse.
pub(in crate::skill) fn may_hold_pair(text: &str) -> bool {
    let mut seen = [false; 2];
    let mut in_table = false;
    let labels = lines_in(text, Span::whole(text)).flat_map(|line| {
        let is_row = line.text.starts_with('|');
        labels_on(line, !std::mem::replace(&mut in_table, is_row) && is_row)
    });
    labels.into_iter().any(|label| {
        seen[usize::from(label.is_good)] = true;
        seen == [true; 2]
    })
}

/// A table's header labels whole columns; any other line has at most one label.
fn labels_on(line: Line<'_>, is_table_header: bool) -> impl Iterator<Item = Label> {
    let cells = line.text.splitn(if is_table_header { 8 } else { 1 }, '|');
    cells.filter_map(move |cell| {
        let label = labels::opening(cell)?;
        Some(Label { span: label.span.shifted(line.span.start + Span::of(cell, line.text).start), ..label })
    })
}

fn labelled(source: &Source) -> Vec<Labelled> {
    let markdown = &source.markdown;
    let mut examples: Vec<Labelled> = Vec::new();
    for line in source.lines_in(source.body) {
        let is_row = line.text.starts_with('|');
        if is_row && markdown.block_at(line.span.start).is_none_or(|table| table.span.start != line.span.start) {
            continue;
        }
        for label in labels_on(line, is_row) {
            let block = markdown.block_at(label.span.start);
            let is_comment = line.text.trim_start().starts_with(['#', '/', '-']);
            let is_shouted = source.text[label.span].chars().next().is_some_and(|first| !first.is_lowercase());
            // In code, `before:` is a key and `do` is a keyword.
            let may_be_lower_case = is_row || is_comment && block.is_some_and(|block| block.is_code());
            if label.form == Form::Word && !is_shouted && !may_be_lower_case {
                continue;
            }
            let mut headings = markdown.headings_above(label.span.start).peekable();
            let own_heading = headings.next_if(|heading| heading.span.contains(label.span.start));
            let end = match (own_heading, block) {
                (Some(heading), _) => heading.content.end,
                (None, Some(block)) if block.is_text() => end_of_labelled_text(source, label, block.span),
                (None, Some(block)) => block.span.end,
                (None, None) => line.span.end,
            };
            if let Some(previous) = examples.last_mut().filter(|previous| previous.extent.start < line.span.start) {
                previous.extent.end = previous.extent.end.min(line.span.start);
            }
            let extent = Span::new(line.span.start, source.line_at(end.max(line.span.start + 1) - 1).next);
            // Without code beneath them, "Before" and "After" headings are steps.
            if own_heading.is_some()
                && prose::is_one_of(&source.text[label.span], &["before", "after"])
                && !source.text[extent].contains("```")
            {
                continue;
            }
            let section = headings.find(|heading| labels::opening(&source.text[heading.title]).is_none());
            examples.push(Labelled { label, extent, section: section.map_or(0, |heading| heading.span.start) });
        }
    }
    examples
}

/// A label that ends its paragraph, or a sentence that leads in to code, also covers the block after it.
fn end_of_labelled_text(source: &Source, label: Label, block: Span) -> usize {
    let rest = source.text[label.span.end..block.end].trim_end_matches(['*', '_']);
    let extended = with_next_block(source, block);
    let leads_in = rest.ends_with(':') || prose::words(rest).nth(1).is_none();
    let is_code_next = source.markdown.in_code_block(extended.end - 1);
    if leads_in || is_code_next { extended.end } else { block.end }
}

fn with_next_block(source: &Source, block: Span) -> Span {
    let markdown = &source.markdown;
    let rest = Span::new(block.end, source.body.end);
    let section_end = markdown.headings_in(rest).first().map_or(rest.end, |heading| heading.span.start);
    let next = markdown.blocks_in(Span::new(block.end, section_end)).first();
    Span::new(block.start, next.map_or(block.end, |next| next.span.end))
}

fn pairs(source: &Source, labelled: &[Labelled]) -> Vec<Pair> {
    let mut by_section: FxHashMap<usize, Vec<Labelled>> = FxHashMap::default();
    for example in labelled {
        by_section.entry(example.section).or_default().push(*example);
    }
    let pair = |(section, members): (usize, Vec<Labelled>)| {
        let of_kind = |is_good: bool| members.iter().filter(move |example| example.label.is_good == is_good);
        let (good, bad) = (*of_kind(true).next()?, of_kind(false).next().copied());
        let heading = source.markdown.headings_in(Span::sized(section, 1)).first();
        let anti_pattern =
            heading.filter(|heading| prose::starts_with_words(&source.text[heading.title], "anti-pattern"));
        let bad = bad.or_else(|| {
            let label = Label { span: anti_pattern?.title, is_good: false, form: Form::Word };
            Some(Labelled { label, extent: Span::new(section, good.extent.start), section })
        })?;
        let is_marked = anti_pattern.is_some()
            || [true, false]
                .into_iter()
                .all(|is_good| of_kind(is_good).any(|example| example.label.form == Form::Emoji));
        Some(Pair { good, bad, is_marked, members })
    };
    let mut pairs: Vec<_> = by_section.into_iter().filter_map(pair).collect();
    pairs.sort_by_key(|pair| pair.good.label.span);
    pairs
}

/// Code, a table, a quotation or an "Input:" line shows the thing itself.
fn is_literal(source: &Source, span: Span) -> bool {
    let text = &source.text[span];
    source.markdown.blocks_in(span).iter().any(|block| !block.is_text() || block.in_quote)
        || !prose::quotations(text).is_empty()
        || text.contains(['→', '`'])
        || prose::has_any(text, &["input:", "output:", "user:", "input**", "user**"])
}
