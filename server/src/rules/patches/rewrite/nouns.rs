//! When-clauses from a summary that has no verb: "Menu planning", "A calculator for scaling recipes".

use super::actions::Actions;
use super::material;
use super::text::{self, after_any};
use super::verbs::{Class, Form, Verb};
use super::wording::Wording;
use crate::skill::Skill;
use crate::syntax::{Span, prose};
use crate::vocabulary;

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

const TOOLS: &[&str] = &["tool", "toolkit", "skill", "cli", "sdk", "utility", "library", "assistant", "workflow"];
/// Kinds of work, where the ending does not show it.
const WORK: &[&str] = &["review", "research", "design", "search", "recovery", "retrieval", "discovery", "removal"];
/// These end as kinds of work do, but are things.
const THINGS: &[&str] = &[
    "solution",
    "application",
    "extension",
    "collection",
    "environment",
    "document",
    "version",
    "edition",
    "function",
    "instrument",
    "instance",
    "session",
    "foundation",
    "station",
    "section",
    "question",
    "definition",
    "specification",
    "description",
    "implementation",
    "movement",
    "replacement",
    "complement",
    "supplement",
    "string",
    "setting",
    "introduction",
    "connection",
    "distribution",
    "combination",
    "everything",
    "anything",
    "something",
];

/// "Patterns for pastry" is something that a user needs.
pub(super) fn resource_as_need(skill: &Skill, clause: &str) -> Option<String> {
    let head = prose::find_any(clause, RESOURCES)
        .filter(|head| after_any(clause[head.end..].trim_start(), &["for", "on"]).is_some())?;
    let lead: Vec<_> = prose::words(&clause[..head.start]).collect();
    let opens_with_verb = lead.len() > 1 && Verb::parse(lead[0]).is_some()
        || lead.iter().any(|word| Verb::in_form(word, Form::Base).is_some_and(|verb| verb.class == Class::Verb))
        || lead.first().is_some_and(|first| first.ends_with('s') || first.eq_ignore_ascii_case("get"));
    (lead.len() <= 4 && !opens_with_verb && !clause[..head.start].contains(',')).then(|| {
        format!("{} the user needs {}", Wording::of(skill).opening(), material::in_running_case(skill, clause))
    })
}

/// "Menu planning with seasonal produce" names the work itself.
pub(super) fn work_as_purpose(skill: &Skill, clause: &str) -> Option<String> {
    let mask = text::masked(clause);
    let phrase = leading_phrase(&mask);
    let first = *phrase.first()?;
    let may_be_verb = Verb::parse(first).is_some_and(|(verb, _)| phrase.len() > 2 || verb.class == Class::Verb)
        || ["s", "ify", "ize", "ise"].iter().any(|ending| first.ends_with(ending))
        || first.ends_with("ly") && phrase.get(1).is_some_and(|second| Verb::parse(second).is_some());
    let has_determiner = phrase
        .iter()
        .any(|word| prose::is_one_of(word, text::DETERMINERS) || prose::is_one_of(word, text::PREPOSITIONS));
    let head = *phrase.last()?;
    // "A lint skill supporting YAML" and "Setup, tuning and usage guide" name things.
    let names_thing = mask
        .split(", ")
        .any(|part| prose::has_any(&leading_phrase(part).join(" "), &[TOOLS, &["guide", "agent", "expert"]].concat()));
    let is_list = mask[Span::of(head, &mask).end..].starts_with(',');
    let is_work = (2..=7).contains(&phrase.len())
        && is_work(head)
        && head.starts_with(char::is_lowercase)
        && (!is_list || lists_work(&mask));
    let is_sure = !may_be_verb
        && !has_determiner
        && !names_thing
        && !has_finite_verb(&mask)
        && material::is_name(skill, first).is_some();
    (is_work && is_sure).then(|| Wording::of(skill).topics(&material::in_running_case(skill, clause)))
}

/// What a thing is for gets its own sentence: "A calculator. Use this skill for scaling recipes."
pub(super) fn purpose_as_occasions(sentence: &str, wording: Wording) -> Option<String> {
    let sentence = text::without_stop(sentence);
    let mask = text::masked(sentence);
    let mut links = prose::words(&mask).filter(|word| prose::is_one_of(word, &["for", "to"]));
    links.find_map(|link| {
        let Span { start, end } = Span::of(link, &mask);
        let (lead, purpose) = (sentence[..start].trim_end(), sentence[end..].trim_start());
        let (masked_lead, masked_purpose) = (&mask[..start], mask[end..].trim_start());
        let last = prose::words(masked_lead).last().unwrap_or_default();
        let opens_with =
            |form| Actions::parse(purpose).is_some_and(|actions| actions.form == form && actions.is_request());
        let is_thing = prose::words(lead).nth(1).is_some()
            && vocabulary::is_distinctive(lead)
            && Actions::parse(lead).is_none()
            && !has_finite_verb(masked_lead)
            && !last.ends_with("ed")
            && !prose::has_any(
                masked_lead,
                &["for", "and", "or", "best", "ideal", "perfect", "useful", "ready", "suitable"],
            );
        let clause = match link {
            _ if text::first_break(sentence).is_some() || has_finite_verb(masked_purpose) => return None,
            "to" if is_thing && prose::is_one_of(last, TOOLS) && opens_with(Form::Base) => wording.purpose(purpose),
            "for" if is_thing && opens_with(Form::Gerund) => wording.topics(purpose),
            "for" | "For" if (is_thing || lead.is_empty()) && lists_work(masked_purpose) => wording.topics(purpose),
            _ => return None,
        };
        Some(text::joined([lead, &clause]))
    })
}

/// Whether this is a list of three or more, most of them kinds of work: "scaling, unit conversion and menus".
fn lists_work(mask: &str) -> bool {
    let items: Vec<_> = mask.split(", ").flat_map(|part| part.trim_start_matches("and ").split(" and ")).collect();
    let is_work_item = |item: &&&str| leading_phrase(item).last().is_some_and(|head| is_work(head));
    let is_clause = |item: &&str| {
        Verb::parse(text::first_word(item))
            .is_some_and(|(verb, form)| form != Form::Gerund && verb.class != Class::MostlyNoun)
    };
    items.len() >= 3 && items.iter().filter(is_work_item).count() * 2 > items.len() && !items.iter().any(is_clause)
}

/// The words up to the first comma or preposition, the last of which says what the phrase names.
fn leading_phrase(mask: &str) -> Vec<&str> {
    let is_link = |word: &&str| text::PREPOSITIONS.contains(word) || ["using", "including", "covering"].contains(word);
    let words = mask.split(", ").next().unwrap_or_default().split(' ').take_while(|word| !is_link(word));
    words.filter(|word| !word.starts_with("PP")).collect()
}

fn is_work(word: &str) -> bool {
    let has_ending =
        word.len() > 5 && ["tion", "sion", "sis", "ment", "ing", "ance"].iter().any(|end| word.ends_with(end));
    (has_ending || WORK.contains(&word)) && !prose::is_one_of(word, THINGS)
}

fn has_finite_verb(mask: &str) -> bool {
    prose::has_any(mask, &["is", "are", "has", "have", "can", "will", "lets", "helps", "provides", "you", "it"])
        || prose::words(mask).any(|word| {
            text::SUBORDINATORS.contains(&word)
                || Verb::in_form(word, Form::Third).is_some_and(|verb| verb.class == Class::Verb)
        })
}

/// "A guide to scaling recipes" becomes "when scaling recipes".
pub(super) fn guide_as_activity(clause: &str, wording: Wording) -> Option<(String, usize)> {
    let guide = prose::find_any(clause, GUIDES)?;
    // Only praise may be lost with the word "guide", and no subject.
    let is_praise = |word: &str| {
        !vocabulary::is_distinctive(word)
            || prose::is_one_of(word, &["operational", "complete", "practical", "step-by-step"])
    };
    let activity = clause[guide.end..].trim_start();
    let actions = Actions::parse(activity).filter(|actions| actions.form == Form::Gerund)?;
    prose::words(&clause[..guide.start])
        .all(is_praise)
        .then(|| (format!("{} {activity}", wording.during()), actions.count()))
}
