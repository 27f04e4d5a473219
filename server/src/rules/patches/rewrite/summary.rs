//! Turns the sentence that says what a skill does into one that says when to use it, so that nothing is said twice.

use super::actions::Actions;
use super::material;
use super::text::{self, after_any};
use super::verbs::{Class, Form, Verb};
use super::wording::Wording;
use crate::skill::Skill;
use crate::syntax::prose;

const GUIDES: &[&str] = &[
    "guide for",
    "guide to",
    "guidelines for",
    "guidance for",
    "guidance on",
    "instructions for",
    "workflow for",
    "skill for",
    "toolkit for",
    "tools for",
    "tool for",
    "patterns for",
    "practices for",
    "reference for",
    "framework for",
    "utilities for",
    "assistant for",
];
const HELPS: &[&str] = &[
    "helps users to",
    "helps users",
    "helps the user",
    "helps you to",
    "helps you",
    "helps to",
    "helps",
    "help",
    "how to",
];
const COVERAGE: &[&str] = &["covers", "also covers", "it covers", "this skill covers", "topics include"];
const WORK: &[&str] = &[
    "development",
    "analysis",
    "review",
    "optimization",
    "exploration",
    "generation",
    "automation",
    "management",
    "testing",
    "debugging",
    "refactoring",
    "migration",
    "engineering",
    "modeling",
    "planning",
    "conversion",
    "monitoring",
];
/// Things that a user can need, and that take no article.
const RESOURCES: &[&str] = &[
    "patterns",
    "guidelines",
    "guidance",
    "practices",
    "conventions",
    "standards",
    "instructions",
    "templates",
    "utilities",
    "techniques",
    "strategies",
    "recipes",
    "rules",
];

/// A sentence as a when-clause, and how many actions it names.
pub(super) fn as_request(skill: &Skill, sentence: &str) -> Option<(String, usize)> {
    let (clause, tail) = split_tail(text::without_stop(without_subject(sentence)))?;
    if let Some((request, count)) = clause_as_request(skill, clause) {
        return Some((text::closed(&format!("{request}{tail}")), count));
    }
    // A product's name may lead, as in "Oven: Set a timer".
    let (label, rest) =
        sentence.split_once(": ").filter(|(label, rest)| prose::words(label).count() <= 3 && !rest.contains(": "))?;
    let (request, count) = as_request(skill, rest)?;
    Some((format!("{label}: {request}"), count))
}

fn clause_as_request(skill: &Skill, clause: &str) -> Option<(String, usize)> {
    let wording = Wording::of(skill);
    let helped = after_any(clause, HELPS);
    if let Some(wanted) = after_any(clause, &["get"]).and_then(|wanted| resource_as_need(skill, wanted)) {
        return Some((wanted, 1));
    }
    if prose::has_any(
        &text::masked(helped.unwrap_or(clause)),
        &["you", "the user", "this skill", "and should", "and must", "and can", "and will"],
    ) {
        return None;
    }
    if let Some(field) = after_any(clause, &["expert in", "expert on", "specialist in", "helps with", "assists with"]) {
        let has_verb = prose::words(field)
            .any(|word| Verb::in_form(word, Form::Third).is_some_and(|verb| verb.class == Class::Verb));
        return (!has_verb).then(|| (format!("{} the task involves {field}", wording.opening()), 1));
    }
    if let Some((adverb, rest)) =
        clause.split_once(' ').filter(|(first, _)| first.ends_with("ly") && Verb::parse(first).is_none())
        && let Some(actions) =
            Actions::parse(rest).filter(|actions| actions.is_request() && actions.form != Form::Gerund)
    {
        return Some((
            wording.request(&format!("{} {}", adverb.to_lowercase(), actions.as_choices()?)),
            actions.count(),
        ));
    }
    let actions = match helped {
        Some(helped) => Actions::after_subject(helped).filter(|actions| actions.form == Form::Base),
        None => Actions::parse(clause),
    };
    match actions {
        // One "-ing" word may be part of a name, as in "Writing style".
        Some(actions) if actions.form == Form::Gerund => (actions.count() > 1)
            .then(|| (format!("{} {}", wording.during(), text::uncapitalised(clause)), actions.count())),
        Some(actions) if actions.is_request() && actions.is_procedure() => {
            Some((wording.purpose(&actions.as_choices()?), actions.count()))
        }
        Some(actions) if actions.is_request() => Some((wording.request(&actions.as_choices()?), actions.count())),
        Some(actions) => {
            let offer = after_any(clause, &["provides", "provide", "offers"]).filter(|_| actions.count() == 1)?;
            guide_as_activity(offer, wording)
                .or_else(|| Some((format!("{} the user needs {offer}", wording.opening()), 1)))
        }
        None => guide_as_activity(clause, wording)
            .or_else(|| Some((resource_as_need(skill, clause).or_else(|| work_as_purpose(skill, clause))?, 1))),
    }
}

/// "Patterns for pastry" is something that a user needs.
fn resource_as_need(skill: &Skill, clause: &str) -> Option<String> {
    let head = prose::find_any(clause, RESOURCES)
        .filter(|head| after_any(clause[head.end..].trim_start(), &["for", "on"]).is_some())?;
    let lead: Vec<_> = prose::words(&clause[..head.start]).collect();
    let opens_with_verb = lead.len() > 1 && Verb::parse(lead[0]).is_some()
        || lead.first().is_some_and(|first| first.ends_with('s') || first.eq_ignore_ascii_case("get"));
    (lead.len() <= 4 && !opens_with_verb && !clause[..head.start].contains(',')).then(|| {
        format!("{} the user needs {}", Wording::of(skill).opening(), material::in_running_case(skill, clause))
    })
}

/// "Menu planning with seasonal produce" names the work itself.
fn work_as_purpose(skill: &Skill, clause: &str) -> Option<String> {
    let phrase: Vec<_> =
        clause.split(' ').take_while(|word| !["for", "with", "using", "of", "in"].contains(word)).collect();
    let has_verb = prose::words(clause).any(|word| {
        text::SUBORDINATORS.contains(&word)
            || Verb::in_form(word, Form::Third).is_some_and(|verb| verb.class == Class::Verb)
    });
    let opens_with_verb = phrase.len() > 2 && Verb::parse(phrase[0]).is_some() || phrase.first()?.ends_with('s');
    let is_work = (2..=6).contains(&phrase.len()) && WORK.contains(phrase.last()?) && !phrase.concat().contains(',');
    (is_work && !has_verb && !opens_with_verb)
        .then(|| format!("Use this {} for {}", Wording::of(skill).noun, material::in_running_case(skill, clause)))
}

/// "A guide to scaling recipes" becomes "when scaling recipes".
fn guide_as_activity(clause: &str, wording: Wording) -> Option<(String, usize)> {
    let guide = prose::find_any(clause, GUIDES)?;
    // Only praise may be lost with the word "guide", and no subject.
    let is_praise = |word: &str| {
        !crate::vocabulary::is_distinctive(word)
            || prose::is_one_of(word, &["operational", "complete", "practical", "step-by-step"])
    };
    let activity = clause[guide.end..].trim_start();
    let actions = Actions::parse(activity).filter(|actions| actions.form == Form::Gerund)?;
    prose::words(&clause[..guide.start])
        .all(is_praise)
        .then(|| (format!("{} {activity}", wording.during()), actions.count()))
}

/// A when-clause that takes in the "Covers A, B and C" after it.
pub(super) fn with_coverage(request: &str, next: &str) -> Option<String> {
    let list = after_any(next, COVERAGE).filter(|list| list.starts_with(char::is_alphanumeric))?;
    let is_plain = text::first_break(request).is_none()
        && text::sentences(request).len() == 1
        && !prose::has_any(request, &["including"]);
    is_plain.then(|| format!("{}, including {list}", text::without_stop(request)))
}

/// "Covers A, B and C" as a when-clause. A list after "including" leaves the words before it as a sentence.
pub(super) fn coverage_as_occasions(sentence: &str, follows_summary: bool, wording: Wording) -> Option<String> {
    let sentence = text::without_stop(sentence);
    let (lead, list) = match after_any(sentence, COVERAGE) {
        Some(list) => ("", list),
        None => {
            let word = prose::find_any(&text::masked(sentence), &["including", "covering", "covers"])
                .filter(|_| !follows_summary)?;
            (sentence[..word.start].trim_end_matches([' ', ',', '—', '-', ';', ':']), sentence[word.end..].trim_start())
        }
    };
    let mut parts: Vec<_> = text::comma_parts(list).into_iter().map(str::to_owned).collect();
    let count = parts.len() + usize::from(parts.last()?.contains(" and "));
    let is_cut_short =
        prose::words(lead).last().is_some_and(|last| ["and", "that", "which", "it", "also"].contains(&last));
    let goes_on = parts[..parts.len() - 1].iter().any(|part| part.starts_with("and "))
        || parts.iter().any(|part| after_any(part, text::PREPOSITIONS).is_some());
    if count < 3
        || text::first_break(list).is_some()
        || is_cut_short
        || goes_on
        || !list.starts_with(char::is_alphanumeric)
    {
        return None;
    }
    let last = parts.last_mut()?;
    *last = last.strip_prefix("and ").map_or_else(|| last.replacen(" and ", " or ", 1), |item| format!("or {item}"));
    // A topic such as "storage" is a trigger only within the subject that the summary gave.
    let scope = if follows_summary || !lead.is_empty() { "work in this area" } else { "the task" };
    Some(text::joined([lead, &format!("{} {scope} involves {}", wording.opening(), parts.concat())]))
}

/// A sentence of the body as the opening of a description, if it says what the skill does.
pub(super) fn as_summary(sentence: &str) -> Option<String> {
    if let Some(role) = after_any(sentence, &["you are a", "you are an"]) {
        return (!prose::has_any(role, &["you", "your"])).then(|| text::closed(&prose::capitalised(role)));
    }
    let rest = without_subject(sentence);
    let rest = after_any(rest, &["helps you to", "helps you", "lets you"]).unwrap_or(rest);
    let first = Verb::parse(text::first_word(rest));
    let is_instruction = first.is_some_and(|(verb, form)| form == Form::Base && verb.class == Class::Manner);
    let points_elsewhere =
        prose::has_any(rest, &["below", "above", "following", "you", "your", "this", "these", "here"]);
    let is_aside = after_any(
        rest,
        &["if", "when", "before", "after", "note", "important", "always", "never", "see", "for", "it", "is"],
    )
    .is_some();
    if is_instruction || points_elsewhere || is_aside || text::is_boundary(rest) {
        return None;
    }
    let conjugated =
        Actions::parse(rest).filter(|actions| actions.form == Form::Base && text::first_break(rest).is_none());
    let summary = conjugated.and_then(|actions| actions.inflected(Form::Third)).unwrap_or_else(|| rest.to_owned());
    Some(text::closed(&prose::capitalised(&summary)))
}

/// Whether a sentence says what the skill does without leaning on an earlier one.
pub(super) fn stands_alone(sentence: &str) -> bool {
    Verb::parse(text::first_word(without_subject(sentence))).is_some_and(|(_, form)| form != Form::Gerund)
        && !text::is_boundary(sentence)
        && after_any(sentence, &["use", "trigger", "triggers"]).is_none()
}

fn without_subject(sentence: &str) -> &str {
    let sentence = after_any(sentence, &["this is"]).unwrap_or(sentence);
    let relative = after_any(
        after_any(sentence, &["a", "an"]).unwrap_or(sentence),
        &["skill that", "tool that", "agent that", "skill which"],
    );
    relative.or(after_any(sentence, &["this skill", "the skill", "this agent"])).unwrap_or(sentence)
}

/// The main clause, and what follows it in a form that can follow a when-clause.
fn split_tail(sentence: &str) -> Option<(&str, String)> {
    let Some(mark) = text::first_break(sentence) else { return Some((sentence, String::new())) };
    let (clause, tail) = (&sentence[..mark.start], &sentence[mark.end..]);
    let is_third = |part: &str| Verb::in_form(text::first_word(part), Form::Third).is_some();
    // Between two dashes lies an aside, after which the verbs may go on.
    if is_third(without_subject(clause)) && text::first_break(tail).is_some() {
        return None;
    }
    let opens_sentence = sentence[mark].starts_with(';') || is_third(tail) && Actions::parse(tail).is_some();
    let is_word = text::first_word(tail).chars().all(char::is_alphabetic);
    Some((
        clause,
        if opens_sentence && is_word {
            format!(". {}", prose::capitalised(tail))
        } else {
            sentence[mark.start..].to_owned()
        },
    ))
}
