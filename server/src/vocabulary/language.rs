//! Tells languages apart by their script and their function words.

use super::lexicon::RAREST;
use super::words::{ENGLISH, Word, words};

/// A text up to this size is read whole. Of a longer one, this many stretches of prose are read.
const WHOLE_BYTES: usize = 1200;
const SAMPLES: usize = 6;
const SAMPLE_BYTES: usize = 80;
const OPENING_WORDS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    English,
    /// Any other language in Latin letters.
    OtherLatin,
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
        // Samples are taken by offset, which line endings must not shift.
        if text.contains("\r\n") {
            return Self::of(&text.replace('\r', ""));
        }
        if text.len() <= WHOLE_BYTES && !text.contains("```") {
            return Self::of_description(&words(text));
        }
        let samples: Vec<_> = samples(text).collect();
        let mut read = Vec::with_capacity(SAMPLES * SAMPLE_BYTES / 5);
        // The middle comes first: a translated body often keeps an English title.
        let (start, middle) = samples.split_at(samples.len() / 2);
        for sample in middle.iter().chain(start) {
            read.extend(words(sample));
            if is_plainly_english(&read) && !samples.iter().any(|sample| sample.contains(is_foreign_letter)) {
                return Self::English;
            }
        }
        Self::of_words(&read)
    }

    /// An opening in plain English settles it, whatever is listed later in the same letters.
    pub fn of_description(words: &[Word]) -> Self {
        let is_settled = words.len() > 2 * OPENING_WORDS
            && is_plainly_english(&words[..OPENING_WORDS])
            && !words.iter().any(|word| word.text.contains(is_foreign_letter));
        if is_settled { Self::English } else { Self::of_words(words) }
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
        let foreign = latin[1..].iter().copied().fold(0.0, f32::max);
        let candidates = [
            (if kana * 6.0 > han { Self::Japanese } else { Self::Chinese }, han + kana),
            (Self::Korean, hangul),
            (Self::OtherScript, other),
            // One stray "de" or "café" does not make a language.
            (Self::OtherLatin, (foreign + accented) * 1.5 - 1.5),
            (Self::English, latin[0]),
        ];
        candidates.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Self::English, |(language, _)| language)
    }
}

/// Most bodies are settled by a few words, which spares reading the rest.
fn is_plainly_english(words: &[Word]) -> bool {
    let mut function_words = words.iter().filter(|word| word.is_function_word());
    function_words.clone().filter(|word| word.languages == ENGLISH && !word.is_quoted && word.text.len() > 1).count()
        >= 3
        && function_words.all(|word| word.languages & ENGLISH != 0)
}

fn is_foreign_letter(character: char) -> bool {
    !character.is_ascii() && character.is_alphabetic()
}

fn head(text: &str) -> &str {
    let end = (0..=SAMPLE_BYTES.min(text.len())).rev().find(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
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
            Some(head(line))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terse_or_mixed_english_is_english() {
        for text in [
            "",
            "Gmail: send an email",
            "Kubernetes Helm linter",
            "Plans café menus",
            "Los Angeles parking rules",
            "Files tax returns. Triggers: \"確定申告をしたい\", 「医療費控除を計算して」, \"帮我报税\"",
            "Use when the user wants to file a tax return. Triggers: 確定申告, 医療費控除, 报税",
            "Draws charts. Triggers: 'erstelle ein Diagramm für die Daten', 'crea un gráfico de los datos'",
        ] {
            assert!(is_english(text), "{text}");
        }
    }

    #[test]
    fn other_languages_are_not() {
        for text in [
            "Genera facturas en PDF para los clientes",
            "Revisa el código del pull request",
            "Erstellt Rechnungen aus einer Excel-Tabelle",
            "Crée des factures à partir du tableur",
            "Gera relatórios de vendas",
            "Membuat laporan penjualan dari data Excel dan PDF",
            "Vytváří faktury pro zákazníky",
            "GitHub Actions の workflow を作成する",
            "使用 React、TypeScript 和 Tailwind CSS 构建页面",
            "Docker 이미지를 빌드합니다",
            "Создаёт отчёты в Google Sheets",
        ] {
            assert!(!is_english(text), "{text}");
        }
    }

    #[test]
    fn a_body_is_judged_by_its_prose() {
        let code = format!("```sh\n{}```\n", "# print the name of each file that is in the folder\n".repeat(40));
        for (prose, expected) in [("Lee la lista de los archivos.\n", false), ("Read the list of files.\n", true)] {
            for body in [prose.repeat(99), prose.replace('\n', " ").repeat(99), format!("{prose}{code}").repeat(3)] {
                assert_eq!(is_english(&body), expected, "{body}");
                assert_eq!(is_english(&body.replace('\n', "\r\n")), expected, "{body}");
            }
        }
    }
}
