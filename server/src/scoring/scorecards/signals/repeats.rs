//! Sentences that say again what the skill has already said. This works in any language.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::passages::{Passage, is_unspaced};
use super::{Document, Effect, Evidence};
use crate::syntax::markdown::BlockKind;

const RUN_WORDS: usize = 10;
const RUN_CHARACTERS: usize = 20;

/// Marks the repeats within the body as padding. Returns those, and the sentences that a linked document also holds.
pub fn find(main: &Document, linked: &[Document], passages: &mut [Passage]) -> (Vec<Evidence>, Vec<Evidence>) {
    let mut first_use: FxHashMap<u64, usize> = FxHashMap::default();
    let mut short_uses: FxHashMap<u64, usize> = FxHashMap::default();
    let mut within = Vec::new();
    let is_counted = |passage: &Passage| passage.is_sentence() && !passage.is_bad_example;
    for (index, passage) in passages.iter_mut().enumerate().filter(|(_, passage)| is_counted(passage)) {
        let text = &main.source.text[passage.span];
        let runs = runs(text);
        let shared = runs.iter().filter(|run| *first_use.entry(**run).or_insert(index) != index).count();
        // A short sentence may fairly come twice, and a label or a list item any number of times.
        let is_refrain =
            passage.kind == Some(BlockKind::Paragraph) && passage.word_count >= 4 && text.ends_with('.') && {
                let uses = short_uses.entry(FxBuildHasher.hash_one(tokens(text))).or_default();
                *uses += 1;
                *uses > 2
            };
        // Parallel sentences share an opening; a repeat shares a good part of itself.
        if shared > 0 && 3 * shared >= runs.len() || is_refrain {
            passage.is_padding = true;
            within.push(main.evidence(Effect::Fault, "repeats earlier text", passage.span));
        }
    }
    let mut elsewhere: Vec<Option<&str>> = vec![None; passages.len()];
    for document in linked {
        let blocks = document.source.markdown.blocks.iter().filter(|block| block.is_text());
        for run in blocks.flat_map(|block| runs(&document.source.text[block.span])) {
            if let Some(&index) = first_use.get(&run) {
                elsewhere[index].get_or_insert(document.path);
            }
        }
    }
    let across = passages.iter().zip(elsewhere).filter_map(|(passage, path)| {
        Some(main.evidence(Effect::Fault, format!("is also in {}", path?), passage.span))
    });
    (within, across.collect())
}

fn runs(text: &str) -> Vec<u64> {
    let length = if text.contains(is_unspaced) { RUN_CHARACTERS } else { RUN_WORDS };
    tokens(text).windows(length).map(|run| FxBuildHasher.hash_one(run)).collect()
}

/// A path or an address is one token, however many words it holds.
fn tokens(text: &str) -> Vec<u64> {
    let words = text.split_whitespace().flat_map(|word| word.split_inclusive(is_unspaced));
    let hash = |word: &str| {
        let letters = word.chars().filter(|c| c.is_alphanumeric()).map(|c| u64::from(c.to_ascii_lowercase()));
        letters.reduce(|hash, letter| hash.wrapping_mul(1_000_003) ^ letter)
    };
    words.filter_map(hash).collect()
}
