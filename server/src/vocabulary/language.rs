//! Tells languages apart by their script and their function words.

use super::lexicon::RAREST;
use super::words::{ENGLISH, Word, words};

/// A text up to this size is read whole. Of a longer one, this many stretches of prose are read.
const WHOLE_BYTES: usize = 1200;
const SAMPLES: usize = 6;
const SAMPLE_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    English,
    /// Another language in Latin letters, by its row in `function_words.txt`.
    Latin(usize),
    Chinese,
    Japanese,
    Korean,
    OtherScript,
}

/// Whether English wording checks apply to a description or a body. Quoted phrases, code and product names do not
/// count, and a text that gives no sign of another language is English.
pub fn is_english(text: &str) -> bool {
    Language::of(text) == Language::English
}

impl Language {
    pub fn of(text: &str) -> Self {
        if text.len() <= WHOLE_BYTES && !text.contains("```") {
            return Self::of_words(&words(text));
        }
        Self::of_words(&samples(text).flat_map(words).collect::<Vec<_>>())
    }

    pub fn of_words(words: &[Word]) -> Self {
        let is_all_quoted = words.iter().all(|word| word.is_quoted);
        let mut latin = [0.0_f32; 16];
        let (mut accented, mut han, mut kana, mut hangul, mut other) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for word in words.iter().filter(|word| is_all_quoted || !word.is_quoted) {
            match word.text.chars().next().unwrap_or_default() {
                '\u{3040}'..='\u{30ff}' => kana += 0.5,
                '\u{3100}'..='\u{9fff}' => han += 0.5,
                '\u{ac00}'..='\u{d7af}' => hangul += 0.5,
                '\u{370}'..='\u{1dff}' => other += 1.0,
                _ if word.is_function_word() => {
                    let vote = if word.languages == ENGLISH { 2.0 } else { 1.0 };
                    let rows = latin.iter_mut().enumerate().filter(|(row, _)| word.languages >> row & 1 == 1);
                    rows.for_each(|(_, votes)| *votes += vote);
                }
                _ if !word.text.is_ascii() => accented += 0.7,
                // Other languages borrow English nouns, so these count for little.
                _ if word.rarity < RAREST && word.text.ends_with(|last: char| last.is_ascii_lowercase()) => {
                    latin[0] += 0.25;
                }
                _ => {}
            }
        }
        let row = (1..latin.len()).max_by(|&a, &b| latin[a].total_cmp(&latin[b])).unwrap_or(1);
        let candidates = [
            (if kana * 6.0 > han { Self::Japanese } else { Self::Chinese }, han + kana),
            (Self::Korean, hangul),
            (Self::OtherScript, other),
            // One stray "de" or "café" does not make a language.
            (Self::Latin(row), (latin[row] + accented) * 1.5 - 1.5),
            (Self::English, latin[0]),
        ];
        candidates.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Self::English, |(language, _)| language)
    }
}

/// The starts of evenly spaced lines outside code blocks.
fn samples(text: &str) -> impl Iterator<Item = &str> {
    let mut fences = memchr::memmem::find_iter(text.as_bytes(), "```").chain([text.len()]);
    let (mut stretches, mut start) = (Vec::new(), Some(0));
    while let Some((from, to)) = start.zip(fences.next()) {
        stretches.push(&text[from..to]);
        start = fences.next().filter(|&fence| fence < text.len());
    }
    let step = stretches.iter().map(|stretch| stretch.len()).sum::<usize>().div_ceil(SAMPLES).max(1);
    let mut next = 0;
    stretches.into_iter().flat_map(move |stretch| {
        let first = next;
        next = (first + step - stretch.len() % step) % step;
        (first..stretch.len()).step_by(step).filter_map(move |offset| {
            let start = (offset..).find(|&offset| stretch.is_char_boundary(offset))?;
            let lines = stretch[start..].lines().take(8).skip(usize::from(offset > 0));
            let line = lines.max_by_key(|line| line.len().min(SAMPLE_BYTES * 2)).unwrap_or(&stretch[start..]);
            let end = (0..=SAMPLE_BYTES.min(line.len())).rev().find(|&end| line.is_char_boundary(end))?;
            Some(&line[..end])
        })
    })
}
