//! A stemmer that only ever shortens a word. A stem is then a prefix of every form of its word, so a body can be
//! searched for it without being split up. Snowball gives no such promise, and is too slow for a keystroke.

/// The first eight bytes of a lower-case word without its endings, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stem(u64);

impl Stem {
    pub fn of(word: &[u8]) -> Self {
        Self::verbatim(without_derivation(without_inflection(word)))
    }

    /// Joins plurals and tenses only: "works" is "work", but "worker" is not.
    pub fn of_inflected(word: &[u8]) -> Self {
        Self::verbatim(without_final_vowel(without_inflection(word)))
    }

    pub fn verbatim(word: &[u8]) -> Self {
        Self(word.iter().take(8).rev().fold(0, |packed, &byte| packed << 8 | u64::from(byte)))
    }

    pub fn len(self) -> usize {
        8 - self.0.leading_zeros() as usize / 8
    }

    /// Whether two stems open with the same six letters, as those of "convert" and "conversion" do.
    pub fn is_akin(self, other: Self) -> bool {
        self.len() >= 6 && self.padded()[..6] == other.padded()[..6] && self.padded()[0].is_ascii()
    }

    /// The first `len` of these are the stem.
    pub fn padded(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

fn without_inflection(word: &[u8]) -> &[u8] {
    let word = match word {
        [.., b's' | b'u', b's'] => word,
        [singular @ .., b's'] if singular.len() >= 3 => singular,
        _ => word,
    };
    let root = match word {
        [.., b'e', b'e', b'd'] => return word,
        [root @ .., b'e', b'd'] | [root @ .., b'i', b'n', b'g'] => root,
        _ => return word,
    };
    if root.len() < 3 || !root.iter().any(|letter| b"aeiouy".contains(letter)) { word } else { undoubled(root) }
}

fn undoubled(root: &[u8]) -> &[u8] {
    match root {
        [_, _, .., a, b] if a == b && !b"flsz".contains(b) => &root[..root.len() - 1],
        _ => root,
    }
}

fn without_derivation(word: &[u8]) -> &[u8] {
    let mut word = without_final_vowel(word);
    loop {
        // Each ending comes with the length of the shortest root that it may leave.
        let (root, shortest) = match word {
            [root @ .., b'i', b'c', b'a', b't'] if root.ends_with(b"if") => (root, 4),
            [root @ .., b'm', b'e', b'n', b't'] if root.len() >= 5 => (without_final_vowel(root), 4),
            [root @ .., b'a', b'n' | b'b', b'c' | b'l'] => (root, 5),
            [root @ .., b'i', b'o', b'n'] | [root @ .., b'e' | b'o', b'r'] | [root @ .., b'a', b't'] => (root, 4),
            [root @ .., b'i', b'z' | b's' | b'v'] | [root @ .., b'a', b'l'] => (root, 5),
            [root @ .., b'y', b's' | b'z' | b't'] => (root, 4),
            _ => return word,
        };
        if root.len() < shortest {
            return word;
        }
        word = undoubled(root);
    }
}

fn without_final_vowel(word: &[u8]) -> &[u8] {
    match word {
        [root @ .., b'i', b'e'] | [root @ .., b'e' | b'y' | b'i'] if root.len() >= 3 => root,
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn joins_the_forms_of_a_word() {
        for forms in [
            "query queries queried querying",
            "analyse analyze analysis analyzer analyzing",
            "migrate migration migrations migrated",
            "debug debugging debugger debugs",
            "deploy deployment deploys deployed",
            "optimise optimization optimizer",
            "verify verification verified",
            "process processes processing",
            "manage management manager",
            "api apis",
        ] {
            let mut stems: Vec<_> = forms.split(' ').map(|form| Stem::of(form.as_bytes())).collect();
            stems.dedup();
            assert_eq!(stems.len(), 1, "{forms}");
        }
    }

    #[test]
    fn keeps_different_words_apart() {
        for (one, other) in [("string", "str"), ("aws", "aw"), ("comment", "come"), ("jest", "pytest")] {
            assert_ne!(Stem::of(one.as_bytes()), Stem::of(other.as_bytes()), "{one} {other}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn a_stem_is_a_prefix(word in "[a-z]{1,7}(ing|ed|ies|ation|izer|s|)") {
            let stem = Stem::of(word.as_bytes());
            prop_assert!(stem.len() > 0 && word.as_bytes().starts_with(&stem.padded()[..stem.len()]));
        }
    }
}
