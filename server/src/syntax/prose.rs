//! Words, quotations and sentences. Look-arounds are bounded, so that one huge line stays linear.

use super::Span;

/// How far a quotation or a sentence is followed in either direction.
const REACH: usize = 400;

/// Words keep their inner hyphens, apostrophes, dots and slashes, so `I/O` and `grill-me` are one word each.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '\'' | '’' | '.' | '/' | '_'))
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty())
}

pub fn is_one_of(word: &str, choices: &[&str]) -> bool {
    choices.iter().any(|choice| word.eq_ignore_ascii_case(choice))
}

/// Whether the text holds one of these words or phrases whole, in any letter case.
pub fn has_any(text: &str, phrases: &[&str]) -> bool {
    find_any(text, phrases).is_some()
}

/// The first of these words or phrases that the text holds whole, in any letter case.
pub fn find_any(text: &str, phrases: &[&str]) -> Option<Span> {
    let bytes = text.as_bytes();
    // A bit for each first letter, in either case, passes over most of the text.
    let firsts = phrases.iter().fold(0_u32, |bits, phrase| bits | 1 << (phrase.as_bytes()[0] & 31));
    let starts =
        (0..bytes.len()).filter(|&at| firsts >> (bytes[at] & 31) & 1 == 1 && bytes[at].is_ascii_alphanumeric());
    starts.filter(|&at| at == 0 || !bytes[at - 1].is_ascii_alphanumeric()).find_map(|at| {
        let first = bytes[at].to_ascii_lowercase();
        let mut candidates = phrases.iter().filter(|phrase| phrase.as_bytes()[0] == first);
        candidates.find(|phrase| starts_with_words(&text[at..], phrase)).map(|phrase| Span::sized(at, phrase.len()))
    })
}

/// Whether the text opens with a phrase that ends at a word's end, in any letter case.
pub fn starts_with_words(text: &str, phrase: &str) -> bool {
    text.get(..phrase.len()).is_some_and(|start| start.eq_ignore_ascii_case(phrase))
        && !text[phrase.len()..].starts_with(char::is_alphanumeric)
}

pub fn is_whole_word(text: &str, span: Span) -> bool {
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    !text[..span.start].ends_with(joins) && !text[span.end..].starts_with(joins)
}

/// Quoted phrases and code spans, with their marks. An apostrophe opens nothing.
pub fn quotations(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut resume = 0;
    for (start, opener) in text.char_indices() {
        let closer = match opener {
            '"' | '`' | '\'' => opener,
            '“' => '”',
            '‘' => '’',
            '「' => '」',
            '『' => '』',
            '„' => '“',
            '«' => '»',
            _ => continue,
        };
        let is_apostrophe = |at: usize| text[..at].ends_with(char::is_alphanumeric);
        if start < resume
            || matches!(opener, '\'' | '"') && is_apostrophe(start) && text[..start].ends_with(|c: char| c.is_ascii())
        {
            continue;
        }
        let inner = start + opener.len_utf8();
        let rest = after(text, inner, REACH);
        let close = rest.match_indices(closer).map(|(at, _)| inner + at + closer.len_utf8()).find(|&end| {
            !matches!(closer, '\'' | '’') || !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric())
        });
        if let Some(end) = close {
            spans.push(Span::new(start, end));
            resume = end;
        }
    }
    spans
}

/// Whether an offset lies in a quotation on its own line.
pub fn is_quoted(text: &str, offset: usize) -> bool {
    let line = Span::of(line_around(text, offset), text);
    quotations(&text[line]).iter().any(|quotation| quotation.contains(offset - line.start))
}

/// The line holding an offset, or the near part of a very long one.
pub fn line_around(text: &str, offset: usize) -> &str {
    &text[offset - line_before(text, offset).len()..offset + line_after(text, offset).len()]
}

pub fn line_before(text: &str, offset: usize) -> &str {
    let near = before(text, offset, REACH);
    &near[memchr::memrchr2(b'\n', b'\r', near.as_bytes()).map_or(0, |end| end + 1)..]
}

pub fn line_after(text: &str, offset: usize) -> &str {
    let near = after(text, offset, REACH);
    &near[..memchr::memchr2(b'\n', b'\r', near.as_bytes()).unwrap_or(near.len())]
}

/// Up to `length` bytes before an offset.
pub fn before(text: &str, offset: usize, length: usize) -> &str {
    &text[text.ceil_char_boundary(offset.saturating_sub(length))..offset]
}

/// Up to `length` bytes from an offset.
pub fn after(text: &str, offset: usize, length: usize) -> &str {
    &text[offset..text.floor_char_boundary(offset + length)]
}

/// Sentences, with their closing punctuation. A stop inside a quotation or an abbreviation ends none.
pub fn sentences(text: &str) -> Vec<Span> {
    let quotations = quotations(text);
    let mut spans = Vec::new();
    let mut start = 0;
    for (at, mark) in text.match_indices(['.', '!', '?', '。']) {
        let index = quotations.partition_point(|quotation| quotation.end <= at);
        let quotation = quotations.get(index).filter(|quotation| quotation.contains(at));
        let end = quotation.map_or(at + mark.len(), |quotation| quotation.end);
        let closes_quotation = text[at + mark.len()..end].chars().count() == 1;
        let next = text[end..].trim_start();
        let ends = match quotation {
            Some(_) => closes_quotation && next.starts_with(char::is_uppercase),
            None => !is_abbreviation(before(text, at, 8)),
        };
        if ends && end > start && (mark == "。" || text[end..].starts_with(char::is_whitespace)) {
            spans.push(Span::new(start, end).trimmed(text));
            start = end;
        }
    }
    spans.push(Span::new(start, text.len()).trimmed(text));
    spans.retain(|sentence| !sentence.is_empty());
    spans
}

/// The sentence that holds an offset, within the paragraph given.
pub fn sentence_at(text: &str, paragraph: Span, offset: usize) -> Span {
    let start = paragraph.start.max(offset - before(text, offset, REACH).len());
    let near = Span::new(start, paragraph.end.min(offset + after(text, offset, REACH).len()));
    let mut sentences = sentences(&text[near]).into_iter().map(|sentence| sentence.shifted(near.start));
    sentences.find(|sentence| sentence.end > offset).unwrap_or(near)
}

fn is_abbreviation(text: &str) -> bool {
    let word = text.rsplit([' ', '(']).next().unwrap_or_default();
    is_one_of(word, &["e.g", "i.e", "vs", "incl", "approx", "cf", "u.s"])
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Claude's tokenizer is not public, so a token is taken as four characters.
pub fn estimated_tokens(text: &str) -> usize {
    text.chars().filter(|character| *character != '\r').count() / 4
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Text for a message: one line, with the end of a long one left out.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let line = super::yaml::one_line(&super::secrets::masked(after(text, 0, REACH)));
    match line.char_indices().nth(LENGTH) {
        Some((cut, _)) => format!("{}…", line[..cut].rsplit_once(' ').map_or(&line[..cut], |(kept, _)| kept)),
        None => line,
    }
}

/// Lower-case words joined by hyphens.
pub fn slug(text: &str) -> String {
    let text = super::secrets::masked(text).to_lowercase().replace(['\'', '’'], "");
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str, split: fn(&str) -> Vec<Span>) -> Vec<&str> {
        split(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn apostrophes_are_not_quotes() {
        let text = "The user's and users' notes: 'what's new', “好”, a 5\" nail";
        assert_eq!(parts(text, quotations), ["'what's new'", "“好”"]);
    }

    #[test]
    fn sentences_run_over_abbreviations_file_names_and_quoted_stops() {
        let text = "Reads a.md, e.g. notes. Say \"why? how?\" or \"go.\" Then stop";
        assert_eq!(parts(text, sentences), ["Reads a.md, e.g. notes.", "Say \"why? how?\" or \"go.\"", "Then stop"]);
    }

    #[test]
    fn phrases_match_whole_words() {
        assert!(has_any("So That it works", &["so that"]));
        assert!(!has_any("also that, sincere", &["so that", "since"]));
    }
}
