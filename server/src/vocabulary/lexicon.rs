//! The word lists, and the tables of rarities and names that `bench/vocabulary` derives from public skills.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stem::Stem;

/// The rarity of a word that the table does not hold.
pub(super) const RAREST: f32 = 1.0;

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

pub(super) struct Lexicon {
    /// Each function word, with a bit for every language that has it. English is the lowest bit.
    function_words: FxHashMap<&'static [u8], u16>,
    generic: FxHashSet<Stem>,
    rarities: FxHashMap<Stem, f32>,
    names: FxHashSet<Stem>,
    synonyms: FxHashMap<Stem, Stem>,
    fields: FxHashMap<Stem, u16>,
}

impl Lexicon {
    fn load() -> Self {
        let mut function_words = FxHashMap::with_capacity_and_hasher(1024, Default::default());
        for (language, (_, words)) in rows(include_str!("function_words.txt")).enumerate() {
            for word in words {
                *function_words.entry(word).or_default() |= 1 << language;
            }
        }
        let generic = rows(include_str!("generic_words.txt")).flat_map(|(_, words)| words).map(Stem::of_inflected);
        let mut rarities = FxHashMap::with_capacity_and_hasher(4096, Default::default());
        for (rarity, stems) in rows(include_str!("rarities.txt")) {
            let rarity: f32 = rarity.parse().expect("each row of the table starts with a number");
            rarities.extend(stems.map(|stem| (Stem::verbatim(stem), rarity)));
        }
        let synonyms = rows(include_str!("synonyms.txt"))
            .flat_map(|(head, words)| words.map(move |word| (Stem::of(word), Stem::of(head.as_bytes()))));
        let fields = rows(include_str!("broad_words.txt"))
            .enumerate()
            .flat_map(|(field, (_, words))| words.map(move |word| (Stem::of(word), 1 << field)));
        Self {
            fields: fields.collect(),
            function_words,
            generic: generic.collect(),
            rarities,
            names: rows(include_str!("names.txt")).flat_map(|(_, stems)| stems).map(Stem::verbatim).collect(),
            synonyms: synonyms.collect(),
        }
    }

    pub fn languages_with_function_word(&self, word: &[u8]) -> u16 {
        self.function_words.get(word).copied().unwrap_or(0)
    }

    pub fn is_generic(&self, word: &[u8]) -> bool {
        self.generic.contains(&Stem::of_inflected(word))
    }

    pub fn rarity(&self, stem: Stem) -> f32 {
        self.rarities.get(&stem).copied().unwrap_or(RAREST)
    }

    pub fn is_name(&self, stem: Stem) -> bool {
        self.names.contains(&stem)
    }

    /// The bit of the field in which this is a broad word, or zero. Actions are the lowest bit.
    pub fn field(&self, stem: Stem) -> u16 {
        self.fields.get(&stem).copied().unwrap_or(0)
    }

    /// The stem that stands for this one and its synonyms.
    pub fn concept(&self, stem: Stem) -> Stem {
        self.synonyms.get(&stem).copied().unwrap_or(stem)
    }
}

/// A row is `label: words;`, over any number of lines. Lines before its label are comments.
fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static [u8]>)> {
    table.split(';').filter_map(|row| row.split_once(':')).map(|(label, words)| {
        (label.lines().next_back().unwrap_or(label), words.split_ascii_whitespace().map(str::as_bytes))
    })
}
