//! Who speaks in a description, and with which verb.

use super::MAX_LENGTH;
use crate::syntax::{Span, prose};

/// After one of these, the rest of a sentence is the user's own words even without quotes.
const REPORTED_SPEECH: [&str; 19] = [
    "use for",
    "says",
    "say",
    "asks",
    "ask",
    "asked",
    "asking",
    "trigger",
    "triggers",
    "phrases",
    "keywords",
    "mentions",
    "e.g",
    "like",
    "questions",
    "requests",
    "such as",
    "examples",
    "prompts",
];

pub(super) fn first_person(text: &str, sentences: &[Span], quotations: &[Span]) -> Vec<Span> {
    let mut spans = Vec::new();
    for sentence in sentences.iter().map(|sentence| &text[*sentence]) {
        let mut previous: Option<&str> = None;
        for word in prose::words(sentence) {
            let span = Span::of(word, text);
            if is_first_person(word, previous) && !super::is_quoted(quotations, span.start) {
                let lead = prose::before(sentence, Span::of(word, sentence).start, MAX_LENGTH);
                let is_users = prose::find_any(lead, &REPORTED_SPEECH).is_some_and(|verb| {
                    // "asks me to" still speaks as the skill.
                    word != "me" || !lead[verb.end..].trim().is_empty()
                });
                let is_joined = text[..span.start].ends_with(['/', '-', '.']) || text[span.end..].starts_with('&');
                if !is_joined && (!is_users || starts_as_speaker(sentence)) {
                    spans.push(span);
                }
            }
            previous = Some(word);
        }
    }
    spans
}

fn starts_as_speaker(sentence: &str) -> bool {
    prose::words(sentence).next().is_some_and(|first| is_first_person(first, None))
}

fn is_first_person(word: &str, previous: Option<&str>) -> bool {
    const NUMBERED: [&str; 12] =
        ["type", "phase", "part", "class", "level", "tier", "stage", "annex", "title", "schedule", "grade", "war"];
    match word.split(['\'', '’']).next().unwrap_or_default() {
        "I" => previous.is_none_or(|previous| !prose::is_one_of(previous, &NUMBERED) && previous != "do"),
        // "As we go" is an idiom.
        "we" => previous != Some("as"),
        "me" | "my" | "our" => true,
        // In the middle of a sentence a capital makes it a name, as in "My Drive".
        "My" | "We" | "Our" => previous.is_none(),
        _ => false,
    }
}

/// Looks at the verbs that open the first sentence or follow "to", "when" or "and", and not at nouns such as "rate limits".
pub(super) fn has_main_verb(sentence: &str, verbs: &[&str]) -> bool {
    const LEADS: [&str; 9] = ["to", "when", "whenever", "for", "and", "or", "skill", "i", "can"];
    let mut previous: Option<&str> = None;
    prose::words(sentence).take(14).any(|word| {
        let is_led = previous.replace(word).is_none_or(|previous| prose::is_one_of(previous, &LEADS));
        is_led && verbs.iter().any(|verb| is_form_of(word, verb))
    })
}

fn is_form_of(word: &str, verb: &str) -> bool {
    let stem = verb.trim_end_matches('e');
    word.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem))
        && match &word[stem.len()..] {
            "ing" => true,
            ending => ending.strip_prefix(&verb[stem.len()..]).is_some_and(|ending| matches!(ending, "" | "s")),
        }
}
