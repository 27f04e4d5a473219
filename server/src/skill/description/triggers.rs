//! The parts of a description that say when to use the skill.

use crate::syntax::{Span, prose};

pub(super) const NEGATIVE_SCOPE: [&str; 18] = [
    "not be used",
    "not intended for",
    "does not apply",
    "does not trigger",
    "do not activate",
    "skip if",
    "do not use",
    "don't use",
    "don’t use",
    "not for",
    "instead use",
    "never use",
    "do not trigger",
    "don't trigger",
    "not when",
    "skip when",
    "skip for",
    "do not invoke",
];

#[derive(Clone, Copy, Debug)]
pub struct WhenClause {
    /// The words that open it, such as "Use when".
    pub marker: Span,
    /// From the marker to the end of its sentence, or to a "not for" in it.
    pub span: Span,
    pub is_directive: bool,
}

const CONDITIONS: [&str; 11] =
    ["when", "whenever", "if", "for", "to", "before", "after", "during", "while", "anytime", "any"];
const VERBS: [&str; 24] = [
    "reference",
    "fires",
    "use",
    "used",
    "useful",
    "invoke",
    "invoked",
    "trigger",
    "triggers",
    "triggered",
    "activate",
    "activates",
    "activated",
    "load",
    "loaded",
    "apply",
    "applies",
    "run",
    "call",
    "consult",
    "read",
    "ideal",
    "best",
    "reach",
];
const ASKERS: [&str; 9] = ["user", "users", "you", "someone", "asked", "asks", "request", "task", "needed"];
/// Words that may stand between the verb and its condition.
const BETWEEN: [&str; 20] = [
    "right",
    "just",
    "directly",
    "reactively",
    "this",
    "the",
    "it",
    "skill",
    "agent",
    "only",
    "also",
    "proactively",
    "automatically",
    "immediately",
    "first",
    "especially",
    "always",
    "even",
    "whether",
    "me",
];

pub(super) fn when_clauses(text: &str, sentences: &[Span], quotations: &[Span]) -> Vec<WhenClause> {
    let clause_of = |sentence: &Span| {
        let end = prose::find_any(&text[*sentence], &NEGATIVE_SCOPE).map_or(sentence.len(), |scope| scope.start);
        let positive = Span::sized(sentence.start, end);
        let unquoted = |word: &&str| !super::is_quoted(quotations, Span::of(word, text).start);
        let words: Vec<_> = prose::words(&text[positive]).filter(unquoted).collect();
        // In "Use `other` for this", the verb and the condition are not one marker.
        let is_unbroken = |(marker, _): &(Span, bool)| {
            let next = quotations.partition_point(|quotation| quotation.start < marker.start);
            quotations.get(next).is_none_or(|quotation| quotation.start >= marker.end)
        };
        let is_first = sentences.first() == Some(sentence);
        let mut markers =
            (0..words.len()).filter_map(|index| marker_at(text, &words, index, is_first)).filter(is_unbroken);
        let first = markers.next()?;
        let is_directive = first.1 || markers.any(|(_, is_directive)| is_directive);
        Some(WhenClause { marker: first.0, span: Span::new(first.0.start, positive.end).trimmed(text), is_directive })
    };
    sentences.iter().filter_map(clause_of).collect()
}

/// The marker that starts at a word, and whether it is the directive kind.
fn marker_at(text: &str, words: &[&str], index: usize, in_first_sentence: bool) -> Option<(Span, bool)> {
    let is = |at: usize, choices: &[&str]| words.get(at).is_some_and(|word| prose::is_one_of(word, choices));
    let through =
        |first: usize, last: usize| Span::new(Span::of(words[first], text).start, Span::of(words[last], text).end);
    if is(index, &["always"]) && is(index + 1, &["use", "invoke"]) {
        return Some((through(index, index + 1), true));
    }
    if is(index, &["when", "whenever"]) {
        // Further on, "retries when the network fails" says how the skill works and not when to use it.
        let is_about_request = is(index + 1, &ASKERS)
            || is(index + 2, &ASKERS)
            || words.get(index + 1).is_some_and(|next| next.ends_with("ing"));
        return (in_first_sentence || index < 3 || is_about_request).then(|| (through(index, index), false));
    }
    if !is(index, &VERBS) {
        return None;
    }
    let names_kind = |at: usize| is(at - 1, &["this"]) && is(at + 1, &["skill"]);
    let next = (index + 1..index + 6).find(|&at| !is(at, &BETWEEN) && !names_kind(at))?;
    let lead = text[..Span::of(words[index], text).start].trim_end();
    let opens_clause = index == 0
        || lead.ends_with([',', ';', ':', '—', '-', '('])
        || is(index - 1, &["also", "be", "and", "must"])
        || index >= 2 && is(index - 1, &["is"]) && is(index - 2, &["skill", "agent"]);
    let names_skill = (index + 1..next).any(|at| is(at, &["skill", "agent"]));
    let is_trigger_word =
        words[index].to_ascii_lowercase().starts_with("trigger") || is(index, &["activates", "activate"]);
    let has_condition = is(next, &CONDITIONS[..3])
        || (opens_clause || names_skill)
            && is(next, &CONDITIONS)
            && (next > index + 1
                || !is(index, &["run", "call", "read", "load", "apply", "reference"])
                || is(next, &CONDITIONS[5..]))
        || opens_clause && is(index, &["use"]) && (names_skill || is(next, &["on", "at", "as", "in", "with", "once"]));
    if has_condition {
        let is_directive = is(index, &["use"]) && (names_skill || is(next, &["whenever"]));
        let first = if index >= 2 && is(index - 1, &["be"]) { index - 2 } else { index };
        return Some((through(first, next.min(words.len() - 1)), is_directive));
    }
    let lists_triggers = is(next, &["on", "with", "by", "phrases", "keywords", "include", "words"])
        || text[Span::of(words[index], text).end..].starts_with(':');
    (is_trigger_word && lists_triggers).then(|| (through(index, index), false))
}

/// Quoted phrases, or the items of the when-clauses, whichever are more.
pub(super) fn count(text: &str, sentences: &[Span], clauses: &[WhenClause], quotations: &[Span]) -> usize {
    let phrases = quotations.iter().filter(|quotation| !text[**quotation].starts_with('`')).count();
    let lists = clauses.iter().flat_map(|clause| {
        let next = sentences.get(sentences.partition_point(|sentence| sentence.start < clause.span.end));
        // "This includes A, B and C" spells out the when-clause before it.
        let spelt_out = next.and_then(|next| text[*next].strip_prefix("This includes"));
        spelt_out.into_iter().chain([&text[clause.marker.end..clause.span.end.max(clause.marker.end)]])
    });
    let items = lists.map(|list| {
        let parts = list.split([',', ';', '、']).flat_map(|part| part.split(" or ")).flat_map(|part| part.split("\n-"));
        let is_item = |part: &&str| prose::words(part).any(crate::vocabulary::is_distinctive);
        // "A, B and C" has three items, though "A and B" may be one.
        let last_pair = list.rsplit_once(", ").and_then(|(_, last)| last.split_once(" and "));
        let closes_list = last_pair.is_some_and(|(one, other)| {
            is_item(&one) && is_item(&other) && !one.starts_with("or ") && !one.starts_with("and ")
        });
        parts.filter(is_item).count() + usize::from(closes_list)
    });
    phrases.max(items.sum())
}
