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
];
const FILLERS: &[&str] = &[
    "and", "or", "all", "any", "every", "kind", "kinds", "type", "types", "sort", "of", "user", "single", "possible",
    "the",
];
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
        let is_unqualified = sentence.get(end).is_none_or(|next| next.pause >= Pause::Comma || next.is_any(EMPHASIS));
        let lead = sentence[..index].iter().rev().take(LONGEST_LEAD);
        let mut lead = lead.take_while(|word| {
            word.rarity <= 0.1 && !word.is_any(&["before", "after"]) || word.is("literally") || word.is("absolutely")
        });
        let verb = index - 1 - lead.position(|word| word.is_any(VERBS) && !word.is_quoted)?;
        // The rest of the sentence goes with it when it adds nothing.
        let end = if sentence.len() - end <= 6 { sentence.len() } else { end };
        let start = if sentence[..verb].iter().take(LONGEST_LEAD).any(Word::is_distinctive) { verb } else { 0 };
        is_unqualified.then(|| &sentence[start..end])
    })
}

/// The number of words in "any kind of task", "everything" or "no matter what" at the start of `words`.
fn claim_length(words: &[Word]) -> Option<usize> {
    let is_request = |word: &Word| {
        word.is_any(REQUESTS)
            || word
                .text
                .strip_suffix(['s', 'S'])
                .is_some_and(|singular| REQUESTS.iter().any(|request| singular.eq_ignore_ascii_case(request)))
    };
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
