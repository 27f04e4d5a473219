//! Splits a text into words, each with its stem, its rarity and the punctuation before it.

use super::lexicon::{LEXICON, RAREST};
use super::stem::Stem;
use crate::syntax::{Span, prose};

/// The bit of `Word::languages` that stands for English.
pub(super) const ENGLISH: u16 = 1;

/// The rarity of two neighbouring characters of an unspaced script, unless one is a particle.
pub(super) const PAIR_RARITY: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub stem: Stem,
    /// Zero for a word that is not distinctive.
    pub rarity: f32,
    /// A bit for each language in which this is a function word.
    pub languages: u16,
    pub pause: Pause,
    pub is_quoted: bool,
}

/// What separates a word from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pause {
    /// Parts of one compound: `pull-request`, `Node.js`.
    None,
    Space,
    Comma,
    /// A colon, a bracket or a dash.
    Aside,
    Semicolon,
    Sentence,
}

/// Whether a word could tell one skill from another: it is no function word, no number, and not one that every
/// description might hold, such as "user", "helps" or "things".
pub fn is_distinctive(word: &str) -> bool {
    rarity(word) > 0.0
}

/// How few public skills hold a word: 1 for next to none, and 0 for a word that is not distinctive.
/// A compound is as rare as its rarest part.
pub fn rarity(word: &str) -> f32 {
    words(word).iter().map(|word| word.rarity).fold(0.0, f32::max)
}

/// Whether public skills write a word in lower case inside a sentence, as they write "local" and not "Docker".
pub fn is_known_in_lower_case(word: &str) -> bool {
    words(word).first().is_some_and(|word| word.rarity < RAREST && !LEXICON.is_name(word.stem))
}

/// The stems of a text's distinctive words, in order. Forms of one word have one stem.
pub fn stems(text: &str) -> Vec<String> {
    weighted_stems(text).into_iter().map(|(stem, _)| stem).collect()
}

/// The same, each with its rarity.
pub fn weighted_stems(text: &str) -> Vec<(String, f32)> {
    let written = |stem: Stem| String::from_utf8_lossy(&stem.padded()[..stem.len()]).into_owned();
    words(text).into_iter().filter(Word::is_distinctive).map(|word| (written(word.stem), word.rarity)).collect()
}

/// Scripts that put no space between words yield every pair of neighbouring characters instead.
pub(super) fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::with_capacity(text.len() / 5);
    let (mut offset, mut pause) = (0, Pause::Sentence);
    // A code span is a name, and nobody's words.
    let mut quotations = prose::quotations(text).into_iter().filter(|span| !text[*span].starts_with('`')).peekable();
    let mut quotation = Span::default();
    while let Some(character) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let mut length = character.len_utf8();
        if character.is_alphanumeric() {
            length = word_length(rest, character);
            let is_quoted = quotation.contains(offset);
            let mut push = |text| {
                words.push(Word { pause, is_quoted, ..Word::new(text) });
                pause = Pause::None;
            };
            if is_unspaced(character) { pairs(&rest[..length]).for_each(push) } else { push(&rest[..length]) }
        } else if character == ' ' {
            pause = pause.max(Pause::Space);
        } else if offset < quotation.end {
            // Punctuation in a quotation ends nothing outside it, unless it stands last, as in `"fix it." Use`.
            let is_last = quotation.end - (offset + length) <= 3 && !rest[length..].starts_with(char::is_alphanumeric);
            let ends_sentence =
                is_last && character == '.' && text[quotation.end..].trim_start().starts_with(char::is_uppercase);
            let longest = if ends_sentence {
                Pause::Sentence
            } else if is_last {
                Pause::Comma
            } else {
                Pause::Space
            };
            pause = pause.max(pause_at(character, words.last(), &rest[length..], pause).min(longest));
        } else if let Some(next) = quotations.next_if(|next| next.start <= offset) {
            quotation = next;
            // Quotations side by side are a list, with or without commas.
            let follows_quotation = words.last().is_some_and(|word: &Word| word.is_quoted);
            pause = pause.max(if follows_quotation { Pause::Comma } else { Pause::Space });
        } else {
            pause = pause.max(pause_at(character, words.last(), &rest[length..], pause));
        }
        offset += length;
    }
    words
}

pub(super) fn sentences<'a, 'b>(words: &'a [Word<'b>]) -> impl Iterator<Item = &'a [Word<'b>]> {
    words.chunk_by(|_, next| next.pause < Pause::Sentence)
}

/// From the first of `words` to the last, in the `text` that they came from.
pub(super) fn span_of(words: &[Word], text: &str) -> Option<Span> {
    Some(Span::new(Span::of(words.first()?.text, text).start, Span::of(words.last()?.text, text).end))
}

/// Chinese, Japanese, Korean (whose particles join their nouns) and Thai.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

impl<'a> Word<'a> {
    fn new(text: &'a str) -> Self {
        let (mut buffer, folded);
        let lower = if text.is_ascii() {
            buffer = [0; 24];
            let length = text.len().min(buffer.len());
            buffer[..length].copy_from_slice(&text.as_bytes()[..length]);
            buffer.make_ascii_lowercase();
            &buffer[..length]
        } else {
            folded = text.to_lowercase().replace('’', "'");
            folded.as_bytes()
        };
        let lower = lower.strip_suffix(b"'s").unwrap_or(lower);
        let lexicon = &*LEXICON;
        let languages = lexicon.languages_with_function_word(lower);
        // "DES" and "LA" are names, though "des" and "la" are French.
        let is_function_word = languages & ENGLISH != 0 || languages != 0 && !text.ends_with(char::is_uppercase);
        let is_generic = !is_function_word && lexicon.is_generic(lower);
        let is_plain = is_function_word
            || lower.iter().all(u8::is_ascii_digit)
            || lower.len() == 1 && !matches!(text, "C" | "R")
            || is_generic;
        let stem = match () {
            () if is_generic => Stem::of_inflected(lower),
            () if is_plain => Stem::verbatim(lower),
            () => Stem::of(lower),
        };
        let rarity = match text.starts_with(is_unspaced) {
            _ if is_plain => 0.0,
            true => pair_rarity(text),
            false => lexicon.rarity(stem),
        };
        Self { text, stem, rarity, languages, pause: Pause::None, is_quoted: false }
    }

    pub fn is_distinctive(&self) -> bool {
        self.rarity > 0.0
    }

    pub fn is_function_word(&self) -> bool {
        self.languages != 0 && !self.is_distinctive()
    }

    /// Whether it is written as a product is: a rare word with a capital, inside a sentence.
    pub fn is_product(&self) -> bool {
        self.rarity >= 0.5 && self.pause < Pause::Sentence && self.text.starts_with(char::is_uppercase)
    }

    pub fn is_unspaced(&self) -> bool {
        self.text.starts_with(is_unspaced)
    }

    #[inline]
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    #[inline]
    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }
}

fn word_length(text: &str, first: char) -> usize {
    let unspaced = is_unspaced(first);
    let continues = |character: char| character.is_alphanumeric() && is_unspaced(character) == unspaced;
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if text.as_bytes().get(ascii).is_none_or(|&next| next.is_ascii() && next != b'\'') {
        return ascii;
    }
    let end = text[ascii..].char_indices().find(|&(offset, character)| {
        let after = &text[ascii + offset + character.len_utf8()..];
        !(continues(character) || matches!(character, '\'' | '’') && !unspaced && after.starts_with(continues))
    });
    end.map_or(text.len(), |(offset, _)| ascii + offset)
}

/// Every character of an unspaced script takes three bytes.
fn pairs(run: &str) -> impl Iterator<Item = &str> {
    (0..(run.len() - 3).max(1)).step_by(3).map(|start| &run[start..run.len().min(start + 6)])
}

/// The table holds no pairs. One that holds hiragana or a Chinese particle is mostly grammar.
fn pair_rarity(pair: &str) -> f32 {
    let is_grammar =
        |character| matches!(character, '\u{3040}'..='\u{309f}') || "的了或和与时当在是".contains(character);
    match pair.chars().filter(|&character| !is_grammar(character)).count() {
        0 => 0.0,
        1 => 0.1,
        _ => PAIR_RARITY,
    }
}

fn pause_at(character: char, previous: Option<&Word>, after: &str, pause: Pause) -> Pause {
    match character {
        '.' if previous.is_some_and(|word| word.is_any(&["g", "e", "vs", "incl", "cf"])) && pause == Pause::None => {
            Pause::None
        }
        '.' if previous.is_some_and(|word| word.is("etc")) && !after.trim_start().starts_with(char::is_uppercase) => {
            Pause::Comma
        }
        '.' if after.starts_with(|next: char| next.is_alphanumeric() || next == ',') => Pause::None,
        '.' | '!' | '?' | '。' | '！' | '？' => Pause::Sentence,
        ';' | '；' => Pause::Semicolon,
        ':' | '(' | ')' | '—' | '–' | '：' | '（' | '）' => Pause::Aside,
        '-' if pause > Pause::None && after.starts_with(' ') => Pause::Aside,
        '/' | '*' | '+' | '&' | '→' if pause > Pause::None && after.starts_with(' ') => Pause::Comma,
        ',' | '|' | '，' | '、' | '·' | '•' => Pause::Comma,
        _ if character.is_whitespace() => Pause::Space,
        _ => Pause::None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generic_words_are_not_distinctive_in_any_form() {
        let plain =
            "use Using USED skills user's Users wants helping Tasks tools files works stuff things the don’t 42";
        for word in plain.split(' ').chain([""]) {
            assert!(!is_distinctive(word), "{word}");
        }
        for word in ["PDF", "invoices", "Jest", "Workers", "notes", "C++", "k8s", "file-upload", "請求書"] {
            assert!(is_distinctive(word), "{word}");
        }
    }

    #[test]
    fn rarity_falls_with_use() {
        let rarities = ["sourdough", "kubernetes", "database", "create", "the"].map(rarity);
        assert!(rarities.is_sorted_by(|a, b| a > b), "{rarities:?}");
    }

    #[test]
    fn knows_common_words_from_names() {
        assert_eq!(
            ["Local", "Real-time", "Docker", "Python", "Zyx"].map(is_known_in_lower_case),
            [true, true, false, false, false]
        );
    }

    #[test]
    fn knows_what_is_quoted() {
        let quoted = |text| words(text).iter().filter(|word| word.is_quoted).map(|word| word.text).collect::<Vec<_>>();
        assert_eq!(quoted("the users' files, 'it's late' and “now”"), ["it's", "late", "now"]);
        assert_eq!(quoted("a 5\" nail"), [""; 0]);
    }

    #[test]
    fn splits_unspaced_scripts_into_pairs() {
        assert_eq!(stems("PDF請求書、税"), ["pdf", "請求", "求書", "税"]);
    }
}
