//! Puts a when-clause that the author wrote into the directive form.

use super::actions::Actions;
use super::text::{self, after_any};
use super::verbs::{Form, Verb};
use super::wording::Wording;
use crate::skill::description::{Description, WhenClause};
use crate::syntax::{Span, prose};

/// Words before a marker that the directive replaces: "This skill is automatically triggered when".
const SUBJECT: &[&str] = &[
    "you",
    "claude",
    "this",
    "the",
    "it",
    "skill",
    "agent",
    "is",
    "should",
    "must",
    "can",
    "will",
    "be",
    "to",
    "automatically",
    "auto",
    "also",
    "always",
    "only",
    "best",
    "most",
    "especially",
    "particularly",
    "proactively",
    "typically",
    "common",
    "example",
    "typical",
];
const KEPT_ADVERBS: &[&str] =
    &["only", "proactively", "immediately", "first", "especially", "even", "right", "just", "directly"];
const LIST_OPENINGS: &[&str] = &[
    "on",
    "with",
    "by",
    "for",
    "phrases",
    "phrase",
    "keywords",
    "words",
    "terms",
    "include",
    "includes",
    "including",
    "like",
    "such as",
    "are",
];

/// The description with its first fitting when-clause made directive. Nothing, if none fits.
pub(super) fn directive(description: &str, wording: Wording) -> Option<String> {
    let measured = Description::new(description);
    if measured.is_directive() {
        return Some(description.to_owned());
    }
    let mut rewritten = measured.when_clauses.iter().filter_map(|clause| {
        let sentence = measured.sentences.iter().find(|sentence| sentence.contains(clause.marker.start))?;
        rewrite_clause(description, *sentence, clause, wording)
    });
    rewritten.find(|text| Description::new(text).is_directive())
}

/// Shorter ways to give the same directive, for a description with little room.
pub(super) fn briefer(description: &str, wording: Wording) -> [String; 2] {
    let full = format!("se this {} whenever ", wording.noun);
    [format!("se this {} when ", wording.noun), "se whenever ".to_owned()]
        .map(|brief| description.replacen(&full, &brief, 1))
}

fn rewrite_clause(description: &str, sentence: Span, clause: &WhenClause, wording: Wording) -> Option<String> {
    if let Some(split) = split_before_clause(description, sentence, clause) {
        return directive(&split, wording);
    }
    let start = clause_start(description, sentence, clause.marker)?;
    let opening = description[start..clause.marker.end].to_lowercase();
    let words: Vec<_> = prose::words(&opening).collect();
    let rest = &description[clause.marker.end..sentence.end];
    let lead = description[sentence.start..start].trim_end();
    let condition = *words.last()?;
    let is_bare = clause.marker.len() == condition.len();
    let is_in_passing = lead.ends_with(',') && !words.contains(&"use");
    if is_in_passing
        || is_bare
            && condition.starts_with("when")
            && (start > sentence.start || words.len() > 1 || has_main_clause(rest))
    {
        return None;
    }
    let (tail, end) = if condition.starts_with("trigger") || condition.starts_with("activate") {
        (listed_triggers(rest, wording)?, sentence.end)
    } else {
        let adverbs: Vec<_> =
            words.iter().copied().filter(|word| KEPT_ADVERBS.contains(word) && *word != condition).collect();
        let is_plain_when = condition == "when" && adverbs.is_empty() && !rest.starts_with(':');
        let is_applied = condition == "to" && words.iter().any(|word| word.starts_with("appl"));
        let condition = match () {
            () if is_plain_when => wording.when(),
            () if is_applied || condition == "on" && rest.trim_start().starts_with(['"', '\'', '“']) => "for",
            () => condition,
        };
        let article = rest.starts_with(" user ").then_some("the").filter(|_| condition.starts_with("when"));
        ([adverbs, vec![condition], Vec::from_iter(article)].concat().join(" "), clause.marker.end)
    };
    let verb = match () {
        () if words.contains(&"also") => "also use",
        () if (words.contains(&"must") || words.contains(&"always")) && !wording.is_manual => "always use",
        () => "use",
    };
    let new = format!("{verb} this {} {tail}", wording.noun);
    let is_capital = description[start..].starts_with(char::is_uppercase) || lead.is_empty();
    Some(text::replaced(description, Span::new(start, end), &if is_capital { prose::capitalised(&new) } else { new }))
}

/// Gives its own sentence to the clause in "Weighs flour when the user asks" or "Weighs flour, and should be used for".
fn split_before_clause(description: &str, sentence: Span, clause: &WhenClause) -> Option<String> {
    let (lead, rest) = (&description[sentence.start..clause.marker.start], &description[clause.marker.start..]);
    let is_passive = after_any(rest, &["should be used", "must be used", "can be used"]).is_some();
    let is_request =
        after_any(rest, &["when the user", "when a user", "when users", "whenever the user", "when asked"]).is_some();
    let summary =
        if is_passive { lead.strip_suffix(" and ")? } else { lead.strip_suffix(' ').filter(|_| is_request)? };
    let is_whole = Actions::parse(summary).is_some()
        && summary.split(' ').count() > 2
        && text::first_break(summary).is_none()
        && text::masked(summary).ends_with(|last: char| last.is_alphanumeric() || last == ',')
        && !prose::has_any(summary, &["use", "only", "not", "never", "even", "especially", "this"])
        && after_any(summary.rsplit(' ').next()?, &["and", "or"]).is_none()
        && summary.matches('(').count() == summary.matches(')').count();
    is_whole
        .then(|| format!("{}{} {}", &description[..sentence.start], text::closed(summary), prose::capitalised(rest)))
}

/// Where the clause of a marker starts, if only a subject stands between the two.
fn clause_start(description: &str, sentence: Span, marker: Span) -> Option<usize> {
    let lead = &description[sentence.start..marker.start];
    let subject = lead.rsplit([';', ':', '—', '–', ',', '(']).next()?.rsplit(" - ").next()?.trim_start();
    prose::words(subject).all(|word| prose::is_one_of(word, SUBJECT)).then_some(marker.start - subject.len())
}

/// Whether a sentence that opens with "When" goes on to say what happens then.
fn has_main_clause(rest: &str) -> bool {
    let parts = text::comma_parts(rest);
    let lists_verbs = prose::has_any(parts.first().unwrap_or(&""), &["to"])
        && parts.iter().any(|part| after_any(part, &["or", "and"]).is_some());
    let is_about_user =
        after_any(rest.trim_start(), &["the user", "a user", "user", "users", "you", "someone", "asked"]).is_some();
    let is_activity = Verb::in_form(text::first_word(rest.trim_start()), Form::Gerund).is_some();
    !(is_about_user || is_activity)
        || parts.iter().skip(1).any(|part| match Verb::parse(text::first_word(part)) {
            Some((_, Form::Base)) => !lists_verbs || text::first_word(part) == "use",
            Some((verb, Form::Third)) => {
                !["ask", "mention", "need", "want", "say"].contains(&verb.base) && part.trim_end().contains(' ')
            }
            _ => after_any(part, &["this", "it", "always", "first", "you", "the skill"]).is_some(),
        })
}

/// What follows "Triggers", made to follow "Use this skill".
fn listed_triggers(rest: &str, wording: Wording) -> Option<String> {
    let mut list = rest.trim_start_matches([':', ' ', '-', '—']);
    while let Some(shorter) = after_any(list, LIST_OPENINGS) {
        list = shorter.trim_start_matches([':', ' ', '-', '—']);
    }
    let mask = text::masked(list);
    let is_quoted =
        |word: &str| word.starts_with("QQ") || word.starts_with("PP") || ["or", "and", "etc"].contains(&word);
    let is_speech = list.starts_with(['"', '\'', '“', '‘']);
    let names_requests = after_any(
        list,
        &["any", "a", "an", "the", "requests", "questions", "tasks", "mentions", "queries", "explicit"],
    )
    .is_some();
    Some(match () {
        () if list.is_empty() || after_any(list, &["when", "if", "user", "users"]).is_some() => return None,
        () if rest.starts_with(" with a") && names_requests => format!("with {list}"),
        () if wording.is_manual || names_requests => format!("for {list}"),
        () if is_speech && prose::words(&mask).all(is_quoted) => format!("whenever the user says {}", with_or(list)),
        () if is_speech => format!("for requests such as {list}"),
        () if text::comma_parts(list).into_iter().any(is_command) => format!("for requests such as: {list}"),
        () => format!("whenever the request involves {}", with_or(list)),
    })
}

/// "halve a recipe" and "what is proofing" cannot follow "involves", as "oven timer" can.
fn is_command(item: &str) -> bool {
    after_any(item, &["what", "how", "why", "is", "can", "should"]).is_some()
        || Actions::parse(item).is_some_and(|actions| actions.form == Form::Base)
}

/// A bare list of keywords needs a conjunction once it is part of a sentence.
fn with_or(list: &str) -> String {
    let parts = text::comma_parts(list);
    let Some((last, earlier)) = parts.split_last().filter(|(_, earlier)| !earlier.is_empty()) else {
        return list.to_owned();
    };
    if text::first_break(list).is_some()
        || prose::has_any(&text::masked(last), &["or", "and", "etc", "when", "even", "not"])
        || parts.iter().any(|part| after_any(part, &["or", "and"]).is_some())
    {
        return list.to_owned();
    }
    match earlier {
        [only] if only.ends_with(", ") => format!("{} or {last}", only.trim_end_matches([',', ' '])),
        _ => format!("{}or {last}", earlier.concat()),
    }
}
