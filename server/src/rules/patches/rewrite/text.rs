//! Small operations on the sentences of a description.

use rustc_hash::FxHashSet;

use crate::skill::description::Description;
use crate::syntax::{Span, prose};
use crate::vocabulary;

pub(super) const DETERMINERS: &[&str] = &[
    "a", "an", "the", "this", "these", "each", "every", "all", "any", "your", "their", "its", "it", "them", "one",
    "new", "existing", "multiple",
];
pub(super) const PREPOSITIONS: &[&str] = &[
    "of", "for", "in", "on", "to", "from", "with", "without", "by", "at", "as", "into", "across", "via", "between",
    "against", "about", "through", "over", "per", "within", "before", "after", "like", "such",
];
/// Words that open a clause, whose verbs have a subject of their own.
pub(super) const SUBORDINATORS: &[&str] = &[
    "that", "which", "who", "when", "whenever", "where", "whether", "how", "what", "why", "if", "so", "until", "while",
    "because", "unless",
];

/// A stop inside brackets, or after an initial as in "E. coli", is no place to cut or to insert.
pub(super) fn sentences(text: &str) -> Vec<&str> {
    let goes_on = |sentence: &Span, next: &Span| {
        let (sentence, next) = (&text[*sentence], &text[*next]);
        let has_initial = sentence
            .rsplit([' ', '('])
            .next()
            .is_some_and(|last| last.len() == 2 && last.starts_with(char::is_uppercase));
        has_initial && next.starts_with(char::is_lowercase)
            || sentence.matches('(').count() > sentence.matches(')').count()
    };
    let spans = prose::sentences(text);
    spans.chunk_by(goes_on).map(|run| &text[run[0].start..run[run.len() - 1].end]).collect()
}

/// Sentences as one line, each with its stop. An address or a command that ends the line gets none.
pub(super) fn joined(sentences: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let sentences: Vec<_> = sentences.into_iter().filter(|sentence| !sentence.as_ref().is_empty()).collect();
    let Some((last, earlier)) = sentences.split_last() else { return String::new() };
    let last = last.as_ref();
    let is_literal = last.starts_with("Usage") || last.rsplit(' ').next().is_some_and(|word| word.starts_with("http"));
    let last = if is_literal { last.to_owned() } else { closed(last) };
    earlier.iter().map(|sentence| closed(sentence.as_ref())).chain([last]).collect::<Vec<_>>().join(" ")
}

pub(super) fn closed(sentence: &str) -> String {
    let has_stop = sentence.trim_end_matches(['"', '\'', '”', '’']).ends_with(['.', '!', '?', '。', '！', '？']);
    if has_stop { sentence.to_owned() } else { format!("{}.", sentence.trim_end_matches([',', ';', ':', ' '])) }
}

pub(super) fn without_stop(sentence: &str) -> &str {
    if sentence.ends_with("etc.") { sentence } else { sentence.trim_end_matches(['.', ',', ';', '!', ' ']) }
}

pub(super) fn replaced(text: &str, span: Span, new: &str) -> String {
    format!("{}{new}{}", &text[..span.start], &text[span.end..])
}

pub(super) fn length(text: &str) -> usize {
    text.chars().count()
}

pub(super) fn first_word(text: &str) -> &str {
    text.split([' ', ',']).next().unwrap_or_default()
}

pub(super) fn uncapitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}

/// What follows the first of these phrases that opens the text.
pub(super) fn after_any<'a>(text: &'a str, openings: &[&str]) -> Option<&'a str> {
    let ends_word = |opening: &str| !text[opening.len()..].starts_with(['-', '\'', '’', '/']);
    let opening = openings.iter().find(|opening| prose::starts_with_words(text, opening) && ends_word(opening))?;
    Some(text[opening.len()..].trim_start())
}

/// The text at the same offsets, with each quotation turned to `Q`s and each bracket to `P`s, so that what is left is
/// the sentence's own grammar. A comma inside a closing quotation mark stays a comma.
pub(super) fn masked(text: &str) -> String {
    let mut mask = text.to_owned();
    for quotation in prose::quotations(text) {
        let has_comma = text[quotation].chars().rev().nth(1) == Some(',');
        mask.replace_range(quotation.range(), &("Q".repeat(quotation.len() - 1) + if has_comma { "," } else { "Q" }));
    }
    let mut depth = 0_usize;
    let mut hidden = String::with_capacity(mask.len());
    for character in mask.chars() {
        depth += usize::from(matches!(character, '(' | '['));
        match depth {
            0 => hidden.push(character),
            _ => hidden.extend(std::iter::repeat_n('P', character.len_utf8())),
        }
        depth = depth.saturating_sub(usize::from(matches!(character, ')' | ']')));
    }
    hidden
}

/// The dash, colon or semicolon that ends a sentence's main clause.
pub(super) fn first_break(text: &str) -> Option<Span> {
    let mask = masked(text);
    let breaks = [" — ", "—", " – ", " - ", " -- ", ": ", "; "];
    breaks.iter().filter_map(|mark| Some(Span::sized(mask.find(mark)?, mark.len()))).min_by_key(|span| span.start)
}

/// The parts between a sentence's own commas, each with its comma.
pub(super) fn comma_parts(text: &str) -> Vec<&str> {
    let mask = masked(text);
    mask.split_inclusive(", ").map(|part| &text[Span::of(part, &mask)]).collect()
}

/// Whether a sentence says what the skill is not for, or sends the reader to another.
pub(super) fn is_boundary(sentence: &str) -> bool {
    let mask = masked(sentence);
    let description = Description::new(sentence);
    let redirects = prose::has_any(&mask, &["use", "see", "prefer"]) && description.when_clauses.is_empty();
    description.has_negative_scope
        || redirects && after_any(sentence, &["for", "if", "to", "use", "see", "prefer", "when"]).is_some()
        || prose::has_any(&mask, &["instead"]) && !prose::has_any(&mask, &["instead of"])
        || prose::has_any(&mask, &["out of scope", "belongs to", "belong to", "defer to", "handled by"])
        || after_any(sentence, &["not", "never", "does not", "do not", "skip", "excludes", "only", "avoid"]).is_some()
        || mask.contains('→')
}

/// The share of a text's distinctive words that another text lacks.
pub(super) fn novelty(text: &str, known: &str) -> f32 {
    let (stems, known) = (vocabulary::stems(text), FxHashSet::from_iter(vocabulary::stems(known)));
    stems.iter().filter(|stem| !known.contains(*stem)).count() as f32 / stems.len().max(1) as f32
}
