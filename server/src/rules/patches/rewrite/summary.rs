//! Turns the sentence that says what a skill does into one that says when to use it, so that nothing is said twice.

use super::actions::Actions;
use super::nouns::{guide_as_activity, resource_as_need, work_as_purpose};
use super::text::{self, after_any};
use super::verbs::{Class, Form, Verb};
use super::wording::Wording;
use crate::skill::Skill;
use crate::syntax::{Span, prose};

const HELPS: &[&str] = &[
    "helps users to",
    "helps users",
    "helps the user",
    "help the user",
    "help users",
    "helps you to",
    "helps you",
    "helps to",
    "helps",
    "help",
    "how to",
];
/// A later sentence that opens with one of these tells the reader how to get going.
const SETUP: &[&str] =
    &["install", "set", "run", "start", "check", "pick", "choose", "read", "connect", "configure", "save", "get"];

/// A longer job would read as the summary said twice.
const LONGEST_REPEATED_JOB: usize = 70;

/// A sentence as a when-clause, and how many actions it names.
pub(super) fn as_request(skill: &Skill, sentence: &str) -> Option<(String, usize)> {
    let (clause, tail) = split_tail(text::without_stop(without_subject(sentence)))?;
    // In "Scale a recipe — reads it first", the skill is the subject, and not the user.
    let goes_on_about_skill = Verb::in_form(prose::words(&tail).next().unwrap_or_default(), Form::Third).is_some();
    if let Some((request, count)) = clause_as_request(skill, clause, goes_on_about_skill && !tail.starts_with('.')) {
        return Some((text::closed(&format!("{request}{tail}")), count));
    }
    // A product's name may lead, as in "Oven: Set a timer".
    let mark = text::first_break(sentence)?;
    let (label, rest) = (&sentence[..mark.start], &sentence[mark.end..]);
    let length = prose::words(label).count();
    if &sentence[mark] == ": " && length <= 3 && !rest.contains(": ") {
        let (request, count) = as_request(skill, rest)?;
        return Some((format!("{label}: {request}"), count));
    }
    let is_label = length <= 8 && !stands_alone(label) && !prose::has_any(label, text::SUBORDINATORS);
    Some((text::joined([label, &job_after_label(rest, Wording::of(skill)).filter(|_| is_label)?]), 1))
}

/// The job in "Kitchen calculator. Scales a recipe to any pan." It may be a step and no request, so nobody asks for it.
pub(super) fn job_after_label(sentence: &str, wording: Wording) -> Option<String> {
    let (clause, tail) = split_tail(text::without_stop(sentence))?;
    let actions = Actions::parse(clause).filter(|actions| actions.is_request() && actions.form != Form::Gerund)?;
    let (verb, _) = Verb::parse(text::first_word(clause))?;
    let may_be_noun = verb.class != Class::Verb && clause[text::first_word(clause).len()..].starts_with(',');
    let is_job = !may_be_noun
        && !actions.is_procedure()
        && !SETUP.contains(&verb.base)
        && prose::words(clause).nth(3).is_some()
        && !clause.contains('`')
        && !prose::has_any(clause, &["it", "them", "this", "these", "only"]);
    Some(text::closed(&format!("{}{tail}", wording.purpose(&actions.inflected(Form::Base).filter(|_| is_job)?))))
}

/// A request for the job alone, to follow a summary that goes on to say how it is done.
pub(super) fn bare_request(sentence: &str, wording: Wording) -> Option<String> {
    let (clause, _) = split_tail(text::without_stop(without_subject(sentence)))?;
    let (job, method) = clause.split_at(method_start(clause)?);
    let (whole, actions) = (Actions::parse(clause)?, Actions::parse(job)?);
    // A product in the method narrows the job: "Sends files by posting them to Telegram".
    let is_whole_job = actions.count() == whole.count()
        && !method.contains(char::is_uppercase)
        && crate::vocabulary::stems(job).len() >= 3
        && job.len() <= method.len().min(LONGEST_REPEATED_JOB);
    let is_request = actions.is_request()
        && !actions.is_procedure()
        && !actions.is_instruction()
        && !prose::has_any(job, &["your", "the user"])
        && actions.form != Form::Gerund;
    Some(text::closed(&wording.request(&actions.as_choices().filter(|_| is_whole_job && is_request)?)))
}

/// Where a summary turns from what is done to how: "by weighing", ", weighing", "without", "with A, B and C".
fn method_start(clause: &str) -> Option<usize> {
    let mask = text::masked(clause);
    let is_gerund = |word: &str| word != "including" && Verb::in_form(word, Form::Gerund).is_some();
    prose::words(&mask).skip(2).find_map(|word| {
        let span = Span::of(word, &mask);
        let (lead, rest) = (&mask[..span.start], mask[span.end..].trim_start());
        let opens_method = match word {
            "by" => text::first_word(rest).ends_with("ing"),
            "without" => true,
            "with" => rest.matches(", ").count() >= 2 && !lead.ends_with("and "),
            // After one comma only, as more make it a list.
            _ => {
                is_gerund(word)
                    && lead.ends_with(", ")
                    && lead.matches(", ").count() == 1
                    && !rest.starts_with([',', '.'])
            }
        };
        opens_method.then(|| lead.trim_end_matches([' ', ',']).len())
    })
}

fn clause_as_request(skill: &Skill, clause: &str, tells_how: bool) -> Option<(String, usize)> {
    let wording = Wording::of(skill);
    // The agent needs such a page when it does the work, and not when someone asks for an explanation.
    if after_any(clause, &["explains how to", "describes how to", "documents how to", "shows how to"]).is_some() {
        return None;
    }
    let helped = after_any(clause, HELPS);
    if let Some(wanted) = after_any(clause, &["get"]).and_then(|wanted| resource_as_need(skill, wanted)) {
        return Some((wanted, 1));
    }
    if prose::has_any(
        &text::masked(helped.unwrap_or(clause)),
        &["you", "this skill", "and should", "and must", "and can", "and will"],
    ) {
        return None;
    }
    // Nobody asks for the method, or speaks of "the user" or "your", so such a summary stays the skill's purpose.
    let tells_how = tells_how
        || method_start(clause).is_some()
        || prose::has_any(
            helped.unwrap_or(clause),
            &[
                "the user",
                "your",
                "yours",
                "yourself",
                "automatically",
                "proactively",
                "autonomously",
                "actively",
                "continuously",
                "periodically",
                "silently",
            ],
        );
    let wish = |lead: &str, actions: &Actions| match tells_how || actions.is_instruction() {
        true => Some((wording.purpose(&(lead.to_owned() + &actions.inflected(Form::Base)?)), actions.count())),
        false => Some((wording.request(&(lead.to_owned() + &actions.as_choices()?)), actions.count())),
    };
    if let Some(field) = after_any(
        clause,
        &["expert in", "expert on", "expertise in", "specialist in", "helps with", "assists with", "assist with"],
    ) {
        let has_verb = prose::words(field)
            .any(|word| Verb::in_form(word, Form::Third).is_some_and(|verb| verb.class == Class::Verb));
        return (!has_verb).then(|| (format!("{} the task involves {field}", wording.opening()), 1));
    }
    if let Some((adverb, rest)) =
        clause.split_once(' ').filter(|(first, _)| first.ends_with("ly") && Verb::parse(first).is_none())
        && let Some(actions) =
            Actions::parse(rest).filter(|actions| actions.is_request() && actions.form != Form::Gerund)
    {
        return wish(&format!("{} ", adverb.to_lowercase()), &actions);
    }
    let actions = match helped {
        Some(helped) => Actions::after_subject(helped).filter(|actions| actions.form == Form::Base),
        None => Actions::parse(clause),
    };
    match actions {
        // One "-ing" word may be part of a name, as in "Writing style".
        Some(actions) if actions.form == Form::Gerund => (actions.count() > 1)
            .then(|| (format!("{} {}", wording.during(), text::uncapitalised(clause)), actions.count())),
        Some(actions) if actions.is_request() && actions.is_procedure() || actions.is_service() => {
            Some((wording.purpose(&actions.inflected(Form::Base)?), actions.count()))
        }
        Some(actions) if actions.is_request() => wish("", &actions),
        Some(actions) => {
            let offer = after_any(clause, &["provides", "provide", "offers"]).filter(|_| actions.count() == 1)?;
            // In "Provides bakers with ratios", the first noun is not what is provided.
            let recipient = offer
                .split_once(" with ")
                .map(|(recipient, _)| recipient)
                .filter(|words| words.split(' ').count() <= 3);
            if tells_how
                || recipient.is_some_and(|words| {
                    ["ers", "ors", "agents", "teams", "agent", "user", "Claude"].iter().any(|end| words.ends_with(end))
                })
            {
                return Some((wording.purpose(&actions.inflected(Form::Base)?), 1));
            }
            guide_as_activity(offer, wording)
                .or_else(|| Some((format!("{} the user needs {offer}", wording.opening()), 1)))
        }
        None => guide_as_activity(clause, wording)
            .or_else(|| Some((resource_as_need(skill, clause).or_else(|| work_as_purpose(skill, clause))?, 1))),
    }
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
