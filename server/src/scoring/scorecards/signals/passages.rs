//! The body cut into sentences, table rows and headings, each with the cues that the author says in their own voice.

use super::cues::{self, Cue};
use crate::skill::{Skill, placeholders};
use crate::syntax::markdown::{Block, BlockKind};
use crate::syntax::{Source, Span, prose};
use crate::vocabulary;

pub struct Passage {
    pub span: Span,
    /// The paragraph, list item, row or heading that holds it.
    pub block: Span,
    /// `None` for a heading.
    pub kind: Option<BlockKind>,
    /// Lower case on one line, without emphasis, and with `¤` for code and quotations.
    pub plain: String,
    pub word_count: usize,
    pub is_bad_example: bool,
    /// Filler, a placeholder or a repeat. It earns nothing.
    pub is_padding: bool,
    hits: Vec<(Cue, Span)>,
}

pub fn split(skill: &Skill) -> Vec<Passage> {
    let (text, markdown) = (skill.text(), skill.markdown());
    let mut passages: Vec<_> =
        markdown.headings.iter().map(|heading| Passage::new(skill, heading.title, heading.title, None)).collect();
    for block in markdown.blocks.iter().filter(|block| !block.is_code()) {
        if block.kind == BlockKind::Table {
            passages.extend(rows(&skill.source, block).map(|row| Passage::new(skill, row, row, Some(block.kind))));
            continue;
        }
        let sentences = pieces(&skill.source, block).flat_map(|piece| {
            let sentences = prose::sentences(&text[piece]).into_iter();
            sentences.map(move |sentence| (sentence.shifted(piece.start), piece))
        });
        passages.extend(sentences.map(|(sentence, piece)| Passage::new(skill, sentence, piece, Some(block.kind))));
    }
    passages.sort_by_key(|passage| passage.span);
    passages
}

/// A table's rows, without its header.
pub fn rows(source: &Source, table: &Block) -> impl Iterator<Item = Span> {
    source.lines_in(table.span).skip(2).map(|line| line.span)
}

/// Markdown joins lines that a reader takes apart: `**Label:**` lines, and anything inside an HTML block.
fn pieces(source: &Source, block: &Block) -> impl Iterator<Item = Span> {
    let mut pieces: Vec<Span> = Vec::new();
    for line in source.lines_in(block.span) {
        let opens_piece = line.text.trim_start_matches([' ', '>']).starts_with(['*', '-', '<', '|', '✅', '❌', '•']);
        match pieces.last_mut() {
            Some(piece) if !opens_piece && block.kind != BlockKind::Html => piece.end = line.span.end,
            _ => pieces.push(line.span),
        }
    }
    pieces.into_iter()
}

fn opens_clause(plain: &str, hit: Span) -> bool {
    let lead = prose::before(plain, hit.start, 24).trim_end();
    !lead.contains(char::is_alphabetic)
        || lead.ends_with([',', ':', ';', '—', '–', '→', '|', '(', '.'])
        || matches!(lead.rsplit(' ').next(), Some("then" | "and" | "-"))
}

impl Passage {
    fn new(skill: &Skill, span: Span, block: Span, kind: Option<BlockKind>) -> Self {
        let plain = plain(&skill.text()[span]);
        let mut hits = cues::find(&plain);
        // Inside a clause these have another sense, as in "too long to summarise".
        const ONLY_OPENING: [&str; 6] =
            ["consider", "you could", "basically", "to summarize", "to summarise", "in this section"];
        hits.retain(|(_, hit)| !ONLY_OPENING.contains(&&plain[*hit]) || opens_clause(&plain, *hit));
        Self {
            word_count: word_count(&plain),
            is_bad_example: !skill.is_instruction(span.start),
            is_padding: placeholders::first_in(&skill.placeholders, block).is_some()
                || hits.iter().any(|(cue, _)| *cue == Cue::Filler),
            span,
            block,
            kind,
            plain,
            hits,
        }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.hits(cue).next().is_some()
    }

    /// Spans of the plain text.
    pub fn hits(&self, cue: Cue) -> impl Iterator<Item = Span> {
        self.hits.iter().filter(move |hit| hit.0 == cue).map(|hit| hit.1)
    }

    /// The hits that open the passage or one of its clauses, where a verb is an order.
    pub fn orders(&self, cue: Cue) -> impl Iterator<Item = Span> {
        self.hits(cue).filter(|hit| opens_clause(&self.plain, *hit))
    }

    pub fn is_sentence(&self) -> bool {
        self.kind.is_some_and(|kind| kind != BlockKind::Table)
    }

    pub fn has_digit(&self) -> bool {
        self.plain.contains(|c: char| c.is_ascii_digit())
    }
}

fn plain(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut resume = 0;
    for quotation in prose::quotations(text) {
        kept.extend([&text[resume..quotation.start], "¤"]);
        resume = quotation.end;
    }
    kept.push_str(&text[resume..]);
    let kept = kept.to_lowercase().replace('*', "").replace('’', "'");
    kept.split_whitespace().filter(|word| *word != ">").collect::<Vec<_>>().join(" ")
}

/// Chinese and Japanese, where about two characters make a word.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn word_count(plain: &str) -> usize {
    let spaced = plain.split(' ').filter(|word| word.contains(|c: char| c.is_alphanumeric() && !is_unspaced(c)));
    spaced.count() + plain.chars().filter(|c| is_unspaced(*c)).count() / 2
}

/// Whether a text names anything in particular.
pub fn is_specific(text: &str) -> bool {
    text.contains(|c: char| c == '`' || c.is_ascii_digit() || c.is_alphabetic() && !c.is_ascii())
        || prose::words(text).any(vocabulary::is_distinctive)
}
