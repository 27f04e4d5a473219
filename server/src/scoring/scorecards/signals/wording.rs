//! How the author writes: hedges, filler, loose words, bare rules and unsourced claims.

use std::sync::LazyLock;

use regex::Regex;

use super::passages::{Passage, is_specific};
use super::{Cue, Effect, Evidence, Signals};
use crate::syntax::markdown::{BlockKind, Marker};

const LONG_SENTENCE_WORDS: usize = 40;
const LONG_PARAGRAPH_WORDS: usize = 120;

static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9] ?(%|percent|[x×] |times |(hours|minutes|days) (a|per|of|each) )").expect("a valid pattern")
});
static QUANTITY: LazyLock<Regex> = LazyLock::new(|| {
    let units = "%|ms|s|sec|seconds?|min|minutes?|hours?|days?|weeks?|[kmg]i?b|bytes?|px|pt|[mk]?g|ml|[cm]m|words?|lines?|\
                 char|characters?|chars|tokens?|items?|files?|times|sentences?|retries|attempts?|rows?|pages?";
    let bounds = "at least|at most|up to|under|over|within|than|max|maximum|minimum|exactly|top|below|above|[<>≤≥]=?";
    Regex::new(&format!("[0-9]\\+? ?({units})([^a-z]|$)|({bounds}) (of )?[0-9]|[<>≤≥][0-9]|[0-9](-|–| to )[0-9]"))
        .expect("a valid pattern")
});

pub struct Wording {
    pub hedges: Vec<Evidence>,
    pub filler: Vec<Evidence>,
    pub unbounded: Vec<Evidence>,
    pub unclear: Vec<Evidence>,
    pub second_person: Vec<Evidence>,
    pub unsourced_claims: Vec<Evidence>,
    pub overlong: Vec<Evidence>,
    pub reasoned_rules: Vec<Evidence>,
    pub bare_rules: Vec<Evidence>,
    /// Numbers with a unit or a bound.
    pub quantities: Vec<Evidence>,
}

impl Wording {
    pub fn new(signals: &Signals) -> Self {
        let is_unbounded = |passage: &Passage, _: &str| !passage.has_digit() && !passage.has(Cue::Bound);
        let has_no_criterion = |passage: &Passage, word: &str| {
            !passage.has_digit()
                && !passage.plain.contains('¤')
                && (word.starts_with("if") || !passage.has(Cue::Condition))
        };
        let (reasoned_rules, bare_rules) = rules(signals).partition(|rule| rule.effect == Effect::Credit);
        Self {
            hedges: phrases(signals, Cue::Hedge, "hedge", |_, _| true),
            filler: phrases(signals, Cue::Filler, "filler", |_, _| true),
            unbounded: phrases(signals, Cue::Unbounded, "unbounded word", is_unbounded),
            unclear: [phrases(signals, Cue::Unclear, "no criterion for", has_no_criterion), bare_pronouns(signals)]
                .concat(),
            second_person: phrases(signals, Cue::SecondPerson, "not imperative", |passage, word| {
                // "If you need the totals" states a condition and gives no order.
                word == "you should" || passage.orders(Cue::SecondPerson).next().is_some()
            }),
            unsourced_claims: signals
                .own_passages()
                .filter(|passage| passage.kind.is_some() && !passage.has(Cue::Sourced) && !passage.plain.contains("]("))
                .filter(|passage| passage.has(Cue::Boast) || passage.has(Cue::Gain) && FIGURE.is_match(&passage.plain))
                .map(|passage| signals.at(Effect::Fault, "claim with no source or estimate", passage.span))
                .collect(),
            overlong: overlong(signals),
            quantities: signals.credits("number with a unit or bound", |passage| QUANTITY.is_match(&passage.plain)),
            reasoned_rules,
            bare_rules,
        }
    }
}

fn phrases(signals: &Signals, cue: Cue, name: &str, counts: impl Fn(&Passage, &str) -> bool) -> Vec<Evidence> {
    let mut found = Vec::new();
    for passage in signals.own_passages().filter(|passage| passage.kind.is_some()) {
        // A few are enough to condemn one sentence, and a huge one then stays cheap.
        let words = passage.hits(cue).take(3).map(|hit| &passage.plain[hit]).filter(|word| counts(passage, word));
        found.extend(words.map(|word| signals.at(Effect::Fault, format!("{name} “{word}”"), passage.span)));
    }
    found
}

/// A paragraph that opens on a pronoun has nothing before it to stand for.
fn bare_pronouns(signals: &Signals) -> Vec<Evidence> {
    let is_bare = |passage: &&Passage| {
        let mut words = passage.plain.split(' ');
        passage.kind == Some(BlockKind::Paragraph)
            && passage.span.start == passage.block.start
            && words.next().is_some_and(|first| matches!(first, "it" | "this" | "that"))
            && words.next().is_some_and(|verb| {
                matches!(verb, "is" | "was" | "will" | "can" | "should" | "may" | "does" | "means" | "makes" | "helps")
            })
    };
    let bare = signals.own_passages().filter(is_bare);
    bare.map(|passage| signals.at(Effect::Fault, "opens on a bare pronoun", passage.span)).collect()
}

/// Each must, never, always or do not. Its reason may be in the same sentence or in a neighbour on a nearby line.
fn rules<'a>(signals: &'a Signals) -> impl Iterator<Item = Evidence> + 'a {
    let passages = &signals.passages;
    let row = |offset| signals.skill.source.lines.row(offset);
    passages.iter().enumerate().filter_map(move |(index, passage)| {
        let is_order = passage.orders(Cue::Rule).next().is_some() || passage.plain.contains("must ");
        let is_check = passage.kind == Some(BlockKind::Item(Marker::Checkbox));
        if !passage.is_sentence() || !is_order || is_check || passage.is_bad_example || passage.is_padding {
            return None;
        }
        let near = passages[index.saturating_sub(1)..].iter().take(4).filter(|other| {
            let follows = other.kind == Some(BlockKind::Paragraph)
                && other.span.start > passage.span.start
                && row(other.span.start) <= row(passage.span.end) + 2;
            other.block == passage.block || follows
        });
        let has_reason = near
            .filter(|other| !other.is_padding)
            .any(|other| other.has(Cue::Reason) && is_specific(&signals.skill.text()[other.span]));
        Some(match has_reason {
            true => signals.at(Effect::Credit, "rule with a reason", passage.span),
            false => signals.at(Effect::Fault, "rule with no reason", passage.span),
        })
    })
}

fn overlong(signals: &Signals) -> Vec<Evidence> {
    let mut found = Vec::new();
    let blocks = signals.passages.chunk_by(|a, b| a.block == b.block);
    for sentences in blocks.filter(|sentences| sentences[0].is_sentence() && !sentences[0].is_bad_example) {
        let long = sentences.iter().filter(|sentence| sentence.word_count > LONG_SENTENCE_WORDS);
        let note = format!("sentence of over {LONG_SENTENCE_WORDS} words");
        found.extend(long.map(|sentence| signals.at(Effect::Fault, &note, sentence.span)));
        if sentences.iter().map(|sentence| sentence.word_count).sum::<usize>() > LONG_PARAGRAPH_WORDS {
            let note = format!("paragraph of over {LONG_PARAGRAPH_WORDS} words");
            found.push(signals.at(Effect::Fault, note, sentences[0].block));
        }
    }
    found
}
