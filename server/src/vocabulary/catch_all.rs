//! Finds a sentence that claims every request: "Use for any task". "Any task involving PDFs" claims only some.

use super::words::{Pause, Word};

const VERBS: &[&str] = &[
    "use",
    "used",
    "useful",
    "invoke",
    "invoked",
    "trigger",
    "triggers",
    "activate",
    "activates",
    "apply",
    "applies",
    "load",
    "helps",
    "handles",
    "works",
    "suitable",
    "best",
    "relevant",
];
const REQUESTS: &[&str] = &[
    "task",
    "request",
    "prompt",
    "question",
    "conversation",
    "message",
    "situation",
    "query",
    "queries",
    "topic",
    "subject",
    "purpose",
    "work",
    "job",
    "problem",
    "interaction",
    "thing",
    "context",
    "response",
];
const FILLERS: &[&str] = &[
    "and", "or", "all", "any", "every", "kind", "kinds", "type", "types", "sort", "of", "user", "single", "possible",
    "the",
];
const INTENSIFIERS: &[&str] = &["absolutely", "literally", "first", "automatically", "proactively", "immediately"];
const EMPHASIS: &[&str] = &["always", "whatsoever", "ever", "regardless", "no", "at", "else", "without", "even"];

/// How far before "any" its verb may stand.
const LONGEST_LEAD: usize = 14;

pub(super) fn catch_all<'a>(sentence: &'a [Word<'a>]) -> Option<&'a [Word<'a>]> {
    // "If a PDF is attached, use this for any task" has set its scope already.
    if sentence[0].is_any(&["if", "when", "whenever", "for", "in", "once", "while"])
        && sentence[0].pause == Pause::Sentence
    {
        return None;
    }
    (1..sentence.len()).find_map(|index| {
        let end = index + claim_length(&sentence[index..])?;
        if is_narrowed(&sentence[end..]) {
            return None;
        }
        let verb = governing_verb(&sentence[..index])?;
        // The rest of the sentence goes with it when it adds nothing.
        let start = if sentence[..verb].iter().all(|word| !word.is_distinctive()) { 0 } else { verb };
        Some(&sentence[start..if sentence.len() - end <= 6 { sentence.len() } else { end }])
    })
}

/// Whether the words after a claim limit it, as "involving PDFs" does.
fn is_narrowed(rest: &[Word]) -> bool {
    match rest {
        [] => false,
        [and, all, ..] if and.is_any(&["and", "or"]) && all.is_any(&["any", "all", "every"]) => false,
        [next, ..] => next.pause < Pause::Comma && !next.is_any(EMPHASIS),
    }
}

/// Where "use" or its like stands in the words before a claim, if nothing between the two narrows the claim.
fn governing_verb(lead: &[Word]) -> Option<usize> {
    let is_empty = |word: &Word| !word.is_distinctive() || word.is_any(INTENSIFIERS) || word.is_any(VERBS);
    // "When starting any conversation" and "before any task" name a moment.
    if lead.last().is_none_or(|word| !is_empty(word) || word.is_any(&["before", "after"])) {
        return None;
    }
    let mut between = lead
        .iter()
        .rev()
        .take(LONGEST_LEAD)
        .take_while(|word| is_empty(word) || is_request(word) || word.rarity <= 0.1);
    Some(lead.len() - 1 - between.position(|word| word.is_any(VERBS) && !word.is_quoted)?)
}

/// The number of words in "any kind of task", "everything" or "no matter what" at the start of `words`.
fn claim_length(words: &[Word]) -> Option<usize> {
    match words {
        [first, ..] if first.is_quoted || first.is_distinctive() && !first.is("regardless") => None,
        [first, and, second, ..] if is_everything(first) && and.is("and") && is_everything(second) => Some(3),
        [first, ..] if is_everything(first) => Some(1),
        [first, rest @ ..] if first.is_any(&["any", "every", "all", "regardless", "whatever"]) => {
            let phrase = rest
                .iter()
                .take(8)
                .take_while(|word| word.pause == Pause::Space && (word.is_any(FILLERS) || is_request(word)));
            phrase.enumerate().filter(|(_, word)| is_request(word)).last().map(|(index, _)| index + 2)
        }
        [no, matter, rest @ ..] if no.is("no") && matter.is("matter") => Some(
            2 + rest
                .iter()
                .take(8)
                .take_while(|word| word.pause == Pause::Space && (!word.is_distinctive() || is_request(word)))
                .count(),
        ),
        _ => None,
    }
}

fn is_everything(word: &Word) -> bool {
    word.is("everything") || word.is("anything")
}

fn is_request(word: &Word) -> bool {
    let singular = word.text.strip_suffix(['s', 'S']).unwrap_or(word.text);
    word.is_any(REQUESTS) || REQUESTS.iter().any(|request| singular.eq_ignore_ascii_case(request))
}
